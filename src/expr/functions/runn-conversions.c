#include "config.h"

#include "runn-call-private.h"

#include <math.h>

#include "runn-encoding.h"
#include "runn-json.h"
#include "runn-number.h"
#include "runn-stringify.h"

static RunnValue *
length (RunnCall *call)
{
  RunnValue *value = call->arguments[0];
  RunnValueKind kind = runn_value_get_kind (value);
  const RunnNode *node = call->node->children[0];
  if (kind == RUNN_VALUE_NULL && runn_evaluator_is_hollow (call->evaluator, node))
    return runn_value_new_integer (0);
  if (kind < RUNN_VALUE_STRING || kind > RUNN_VALUE_MAP)
    {
      g_autofree char *found = runn_evaluator_describe (call->evaluator, node, value);
      return runn_call_fail (call, "only a string, list or map has a length, but %s", found);
    }
  if (kind != RUNN_VALUE_STRING)
    return runn_value_new_integer (runn_value_get_length (value));

  gsize count = 0;
  gunichar character;
  const char *at = runn_value_get_string (value);
  for (const char *end = at + runn_value_get_length (value); at < end; count++)
    at = runn_read_character (at, end, &character);
  return runn_value_new_integer (count);
}

static RunnValue *
type (RunnCall *call)
{
  static const char *const by_kind[] = {
    [RUNN_VALUE_NULL] = "nil",
    [RUNN_VALUE_BOOL] = "bool",
    [RUNN_VALUE_INTEGER] = "int",
    [RUNN_VALUE_DOUBLE] = "float",
    [RUNN_VALUE_DECIMAL] = "float",
    [RUNN_VALUE_STRING] = "string",
    [RUNN_VALUE_BYTES] = "array",
    [RUNN_VALUE_LIST] = "array",
    [RUNN_VALUE_MAP] = "map",
    [RUNN_VALUE_TIME] = "time.Time",
    [RUNN_VALUE_DURATION] = "time.Duration",
    [RUNN_VALUE_FUNCTION] = "func",
  };
  static const char *const by_role[] = {
    [RUNN_ROLE_MONTH] = "time.Month",
    [RUNN_ROLE_WEEKDAY] = "time.Weekday",
    [RUNN_ROLE_ZONE] = "time.Location",
    [RUNN_ROLE_URL] = "net/url.URL",
    [RUNN_ROLE_URL_USER] = "net/url.Userinfo",
    [RUNN_ROLE_QUERY] = "net/url.Values",
    [RUNN_ROLE_COOKIE] = "net/http.Cookie",
    [RUNN_ROLE_HEADERS] = "net/http.Header",
    [RUNN_ROLE_FLOAT] = "float",
    [RUNN_ROLE_UNSIGNED] = "uint",
  };
  RunnValue *value = call->arguments[0];
  RunnRole role = runn_value_get_role (value);
  gboolean has_own_name = role < G_N_ELEMENTS (by_role) && by_role[role] != NULL;
  return runn_value_new_string (has_own_name ? by_role[role] : by_kind[runn_value_get_kind (value)],
                                -1);
}

static gboolean
parse_integer (RunnValue *string, RunnInteger *integer)
{
  const char *text = runn_value_get_string (string);
  guint64 magnitude;
  if (strlen (text) != runn_value_get_length (string) ||
      !g_ascii_string_to_unsigned (text + (*text == '-' || *text == '+'), 10, 0, G_MAXUINT64,
                                   &magnitude, NULL))
    return FALSE;
  *integer = *text == '-' ? -(RunnInteger) magnitude : magnitude;
  return *integer >= RUNN_INTEGER_MIN;
}

static RunnValue *
to_int (RunnCall *call)
{
  RunnValue *value = call->arguments[0];
  RunnInteger whole;
  if (runn_value_is (value, RUNN_VALUE_DURATION))
    return runn_value_new_integer (runn_value_get_duration (value));
  if (runn_value_is (value, RUNN_VALUE_STRING))
    return parse_integer (value, &whole)
               ? runn_value_new_integer (whole)
               : runn_call_fail (call, "the string is not a whole number of at most 64 bits");
  if (!runn_value_is_number (value))
    return runn_call_fail_on_kind (call, "a number or a string", value);

  g_autoptr (RunnValue) cut = runn_value_new_double (trunc (runn_value_get_double (value)));
  if (runn_value_get_whole (value, &whole) || runn_value_get_whole (cut, &whole))
    return runn_value_new_integer (whole);
  return runn_call_fail (call, "the number does not fit 64 bits");
}

static RunnValue *
to_float (RunnCall *call)
{
  RunnValue *value = call->arguments[0];
  RunnInteger whole;
  if (runn_value_is (value, RUNN_VALUE_INTEGER))
    return runn_number_new_whole_float (runn_value_get_integer (value));
  if (runn_value_is_number (value))
    return runn_value_ref (value);
  if (!runn_value_is (value, RUNN_VALUE_STRING))
    return runn_call_fail_on_kind (call, "a number or a string", value);
  if (parse_integer (value, &whole))
    return runn_number_new_whole_float (whole);

  const char *text = runn_value_get_string (value);
  char *end;
  double real = g_ascii_strtod (text, &end);
  if (end == text || end != text + runn_value_get_length (value) || g_ascii_isspace (*text))
    return runn_call_fail (call, "the string is not a number");
  return runn_value_new_double (real);
}

static RunnValue *
to_string (RunnCall *call)
{
  return runn_stringify (call->arguments[0]);
}

static RunnValue *
to_bool (RunnCall *call)
{
  static const char *const truths[] = { "1", "t", "T", "true", "TRUE", "True", NULL };
  RunnValue *value = call->arguments[0];
  if (runn_value_is (value, RUNN_VALUE_STRING))
    return runn_value_bool (g_strv_contains (truths, runn_value_get_string (value)));
  if (runn_value_is (value, RUNN_VALUE_DURATION))
    return runn_value_bool (runn_value_get_duration (value) != 0);
  return runn_value_bool (runn_value_is_number (value) ? runn_value_get_double (value) != 0
                                                       : runn_value_is_true (value));
}

static RunnValue *
to_json (RunnCall *call)
{
  g_autoptr (GString) text = g_string_new (NULL);
  if (!runn_json_write (text, call->arguments[0], RUNN_JSON_CANONICAL | RUNN_JSON_INDENT, NULL))
    return runn_call_fail (call, "JSON cannot hold infinity or NaN");
  return runn_value_new_from_gstring (g_steal_pointer (&text));
}

static RunnValue *
from_json (RunnCall *call)
{
  g_autoptr (GError) error = NULL;
  RunnValue *value =
      runn_json_read (runn_call_get_string (call, 0), runn_call_get_length (call, 0), &error);
  return value != NULL ? value : runn_call_fail (call, "%s", error->message);
}

static RunnValue *
to_base64 (RunnCall *call)
{
  RunnValue *value = call->arguments[0];
  if (!runn_value_is (value, RUNN_VALUE_STRING) && !runn_value_is (value, RUNN_VALUE_BYTES))
    return runn_call_fail_on_kind (call, "a string or bytes", value);
  GString *text = g_string_new (NULL);
  runn_base64_encode (text, runn_value_get_string (value), runn_value_get_length (value),
                      RUNN_BASE64_STANDARD);
  return runn_value_new_from_gstring (text);
}

static RunnValue *
from_base64 (RunnCall *call)
{
  GString *data = runn_base64_decode (runn_call_get_string (call, 0),
                                      runn_call_get_length (call, 0), RUNN_BASE64_STANDARD);
  return data != NULL ? runn_value_new_from_gstring (data)
                      : runn_call_fail (call, "the string is not standard Base64 with padding");
}

static RunnValue *
url_encode (RunnCall *call)
{
  GString *text = g_string_new (NULL);
  runn_query_encode (text, runn_call_get_string (call, 0), runn_call_get_length (call, 0));
  return runn_value_new_from_gstring (text);
}

static RunnValue *
base_name (RunnCall *call)
{
  return runn_value_new_string_take (g_path_get_basename (runn_call_get_string (call, 0)));
}

static const RunnFunctionRow conversion_rows[] = {
  { "len(value: any): int", length, 0,
    "The characters of a string, items of a list or entries of a map." },
  { "type(value: any): string", type, 0,
    "`nil`, `bool`, `int`, `uint`, `float`, `string`, `array`, `map`, `time.Time`… Numbers from JSON and `vars` are `float`." },
  { "int(value: any): int", to_int, 0,
    "A number without its fraction, or the one that a string of digits spells." },
  { "float(value: any): number", to_float, 0,
    "A number, or the one that a string spells, as a float." },
  { "string(value: any): string", to_string, 0,
    "The value as text. Null is `<nil>`, a list `[a b]` and a map `map[a:1]`." },
  { "toJSON(value: any): string", to_json, 0, "JSON, indented, with sorted keys." },
  { "fromJSON(text: string): any", from_json, 0, "The value that JSON text spells." },
  { "toBase64(data: any): string", to_base64, 0, "A string or bytes in standard Base64." },
  { "fromBase64(text: string): string", from_base64, 0, "Decodes standard, padded Base64." },
};

static const RunnFunctionRow encoding_rows[] = {
  { "bool(value: any): bool", to_bool, 0,
    "True for true, numbers other than 0, and `\"1\"`, `\"t\"`, `\"T\"`, `\"true\"`, `\"True\"`, `\"TRUE\"`." },
  { "urlencode(text: string): string", url_encode, 0,
    "Escapes text for a query; a space becomes `+`." },
  { "basename(path: string): string", base_name, 0, "The last part of a path." },
};

RUNN_DEFINE_FUNCTIONS (conversion, "Types and conversion", RUNN_TRAIT_CORE, conversion_rows);
RUNN_DEFINE_FUNCTIONS (encoding, "Types and conversion", RUNN_TRAIT_NONE, encoding_rows);

#include "config.h"

#include "runn-yaml-private.h"

#include <math.h>

#include "runn-error.h"

#define DIGITS "0123456789"

static gboolean
is_one_of (const char *text, const char *a, const char *b, const char *c)
{
  return g_str_equal (text, a) || g_str_equal (text, b) || g_str_equal (text, c);
}

static RunnValue *
read_integer (const char *text)
{
  gboolean is_negative = *text == '-';
  const char *digits = text + (is_negative || *text == '+');
  int base = 10;
  if (digits[0] == '0' && digits[1] != '\0')
    {
      base = digits[1] == 'x' ? 16 : digits[1] == 'b' ? 2 : 8;
      digits += strchr ("xob", digits[1]) != NULL ? 2 : 1;
    }

  RunnInteger number = 0;
  for (const char *at = digits; at == digits || *at != '\0'; at++)
    {
      int digit = g_ascii_xdigit_value (*at);
      if (digit < 0 || digit >= base)
        return NULL;
      if (number <= RUNN_INTEGER_MAX)
        number = number * base + digit;
    }
  if (is_negative)
    number = -number;
  if (number < RUNN_INTEGER_MIN || number > RUNN_INTEGER_MAX)
    return base == 10 ? runn_value_new_decimal (text + (*text == '+'), -1) : NULL;
  return runn_value_with_role (runn_value_new_integer (number),
                               is_negative ? RUNN_ROLE_NONE : RUNN_ROLE_UNSIGNED);
}

static RunnValue *
read_real (const char *text)
{
  const char *point = strchr (text, '.');
  if (point == NULL || text[strspn (text, DIGITS "+-.eE")] != '\0')
    return NULL;
  char *end;
  double real = g_ascii_strtod (text, &end);
  return end > point && *end == '\0' && isfinite (real) ? runn_value_new_double (real) : NULL;
}

static RunnValue *
read_number (const char *text)
{
  const char *magnitude = text + (*text == '-' || *text == '+');
  if (is_one_of (magnitude, ".inf", ".Inf", ".INF"))
    return runn_value_new_double (*text == '-' ? -INFINITY : INFINITY);
  if (is_one_of (text, ".nan", ".NaN", ".NAN"))
    return runn_value_new_double (NAN);
  if (!g_ascii_isdigit (*magnitude) && *magnitude != '.')
    return NULL;

  g_autoptr (GString) digits = g_string_new (text);
  g_string_replace (digits, "_", "", 0);
  RunnValue *integer = read_integer (digits->str);
  return integer != NULL ? integer : read_real (digits->str);
}

RunnValue *
runn_yaml_type_scalar (const char *text, gsize length)
{
  if (length == 0)
    return runn_value_null ();

  RunnValue *string = runn_value_new_string (text, (gssize) length);
  if (strchr ("~nNtTfF+-." DIGITS, text[0]) == NULL)
    return string;

  text = runn_value_get_string (string);
  RunnValue *typed;
  if (is_one_of (text, "null", "Null", "NULL") || g_str_equal (text, "~"))
    typed = runn_value_null ();
  else if (is_one_of (text, "true", "True", "TRUE"))
    typed = runn_value_bool (TRUE);
  else if (is_one_of (text, "false", "False", "FALSE"))
    typed = runn_value_bool (FALSE);
  else
    typed = read_number (text);
  if (typed != NULL)
    runn_value_replace (&string, typed);
  return string;
}

gboolean
runn_yaml_is_bare_octal (const char *text)
{
  text += *text == '-' || *text == '+';
  return text[0] == '0' && text[1] != '\0' && text[strspn (text, "01234567")] == '\0';
}

static RunnValue *
read_timestamp (const char *text)
{
  g_autofree char *with_clock = strlen (text) == 10 ? g_strconcat (text, "T00:00:00", NULL) : NULL;
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GDateTime) time =
      g_date_time_new_from_iso8601 (with_clock != NULL ? with_clock : text, utc);
  if (time == NULL)
    return NULL;
  return runn_value_new_time ((RunnTime){ g_date_time_to_unix (time),
                                          g_date_time_get_microsecond (time) * 1000,
                                          g_date_time_get_timezone (time) });
}

RunnValue *
runn_yaml_apply_tag (const char *tag,
                     const char *text,
                     gsize length,
                     RunnValue *untagged,
                     GError **error)
{
  static const char standard[] = "tag:yaml.org,2002:";
  const char *name = g_str_has_prefix (tag, standard) ? tag + strlen (standard) : "";
  g_autoptr (RunnValue) typed = runn_yaml_type_scalar (text, length);
  RunnValue *value = NULL;

  if (g_str_equal (name, "str"))
    value = runn_value_new_string (text, (gssize) length);
  else if (g_str_equal (name, "null"))
    value = runn_value_null ();
  else if (g_str_equal (name, "bool"))
    value = runn_value_is (typed, RUNN_VALUE_BOOL) ? typed : NULL;
  else if (g_str_equal (name, "int"))
    value = runn_value_is_number (typed) && !runn_value_is (typed, RUNN_VALUE_DOUBLE)
                ? g_steal_pointer (&typed)
                : NULL;
  else if (g_str_equal (name, "float"))
    {
      char *end;
      double real = g_ascii_strtod (text, &end);
      if (runn_value_is_number (typed))
        value = runn_value_new_double (runn_value_get_double (typed));
      else if (end > text && *end == '\0')
        value = runn_value_new_double (real);
    }
  else if (g_str_equal (name, "timestamp"))
    value = read_timestamp (text);
  else if (g_str_equal (name, "binary"))
    {
      gsize size;
      g_autofree guchar *data = g_base64_decode (text, &size);
      if (text[strspn (text, G_CSET_A_2_Z G_CSET_a_2_z DIGITS "+/= \n")] == '\0')
        value = runn_value_new_bytes (data, size);
    }
  else
    value = runn_value_ref (untagged);

  if (value == NULL)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_SYNTAX, "this is no valid !!%s", name);
  return value;
}

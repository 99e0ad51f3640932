/* What JSON Schema asks of a single value, and how messages speak of it. */

#include "config.h"

#include "runn-schema-private.h"

#include "runn-json.h"

#include <math.h>

const char *const runn_schema_type_names[] = { "string", "number", "integer", "boolean",
                                               "array",  "object", "null",    NULL };

/* A finite number's size as digits × 10^exponent. The digits have no trailing 0, so zero has none.
 */
static GString *
split_number (RunnValue *number, gint64 *exponent)
{
  g_autoptr (GString) text = g_string_new (NULL);
  runn_json_write (text, number, RUNN_JSON_COMPACT, NULL);
  const char *power = text->str + strcspn (text->str, "eE");
  *exponent = *power != '\0' ? g_ascii_strtoll (power + 1, NULL, 10) : 0;
  *exponent = CLAMP (*exponent, G_MININT64 / 4, G_MAXINT64 / 4);

  GString *digits = g_string_new (NULL);
  gboolean is_fraction = FALSE;
  for (const char *at = text->str; at < power; at++)
    if (g_ascii_isdigit (*at))
      {
        g_string_append_c (digits, *at);
        *exponent -= is_fraction;
      }
    else
      is_fraction = *at == '.';
  for (; digits->len > 0 && digits->str[digits->len - 1] == '0'; ++*exponent)
    g_string_truncate (digits, digits->len - 1);
  return digits;
}

gboolean
runn_schema_is_multiple (RunnValue *number, RunnValue *divisor)
{
  if (runn_value_is (number, RUNN_VALUE_DOUBLE) && !isfinite (runn_value_get_double (number)))
    return FALSE;
  gint64 exponent;
  gint64 divisor_exponent;
  g_autoptr (GString) digits = split_number (number, &exponent);
  g_autoptr (GString) divisor_digits = split_number (divisor, &divisor_exponent);
  if (digits->len == 0 || exponent < divisor_exponent)
    return digits->len == 0;

  guint64 modulus;
  if (!g_ascii_string_to_unsigned (divisor_digits->str, 10, 1, G_MAXUINT64, &modulus, NULL))
    return fmod (runn_value_get_double (number), runn_value_get_double (divisor)) == 0;
  /* The modulus has fewer than 64 factors of 2 or 5, so further zeros change nothing. */
  gsize length = digits->len + MIN (exponent - divisor_exponent, 64);
  RunnInteger remainder = 0;
  for (gsize i = 0; i < length; i++)
    remainder = (remainder * 10 + (i < digits->len ? digits->str[i] - '0' : 0)) % modulus;
  return remainder == 0;
}

static gboolean
is_whole (RunnValue *number)
{
  g_autoptr (RunnValue) one = runn_value_new_integer (1);
  return runn_schema_is_multiple (number, one);
}

gboolean
runn_schema_types_admit (RunnSchemaTypes types, RunnValue *value)
{
  switch (runn_value_get_kind (value))
    {
    case RUNN_VALUE_NULL:
      return (types & RUNN_SCHEMA_TYPE_NULL) != 0;
    case RUNN_VALUE_BOOL:
      return (types & RUNN_SCHEMA_TYPE_BOOLEAN) != 0;
    case RUNN_VALUE_INTEGER:
      return (types & (RUNN_SCHEMA_TYPE_NUMBER | RUNN_SCHEMA_TYPE_INTEGER)) != 0;
    case RUNN_VALUE_DOUBLE:
    case RUNN_VALUE_DECIMAL:
      return (types & RUNN_SCHEMA_TYPE_NUMBER) != 0 ||
             ((types & RUNN_SCHEMA_TYPE_INTEGER) != 0 && is_whole (value));
    case RUNN_VALUE_LIST:
      return (types & RUNN_SCHEMA_TYPE_ARRAY) != 0;
    case RUNN_VALUE_MAP:
      return (types & RUNN_SCHEMA_TYPE_OBJECT) != 0;
    default:
      return (types & RUNN_SCHEMA_TYPE_STRING) != 0;
    }
}

char *
runn_schema_types_describe (RunnSchemaTypes types)
{
  static const char *const words[] = { "a string",      "a number", "a whole number",
                                       "true or false", "a list",   "a map",
                                       "null" };
  GString *out = g_string_new (NULL);
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if ((types & 1U << i) != 0)
      {
        if (out->len > 0)
          g_string_append (out, types >> i == 1 ? " or " : ", ");
        g_string_append (out, words[i]);
      }
  return g_string_free (out, FALSE);
}

guint
runn_schema_hash_value (gconstpointer data)
{
  RunnValue *value = (RunnValue *) data;
  guint hash = 0;
  if (runn_value_is_number (value))
    {
      double number = runn_value_get_double (value) + 0.0; /* makes -0 into 0 */
      guint64 bits;
      memcpy (&bits, &number, sizeof bits);
      return (guint) (bits ^ bits >> 32);
    }
  if (runn_value_is (value, RUNN_VALUE_STRING))
    return g_str_hash (runn_value_get_string (value));
  if (runn_value_is (value, RUNN_VALUE_LIST))
    for (gsize i = 0; i < runn_value_get_length (value); i++)
      hash = hash * 31 + runn_schema_hash_value (runn_list_get (value, i));
  if (runn_value_is (value, RUNN_VALUE_MAP))
    for (gsize i = 0; i < runn_value_get_length (value); i++)
      hash += (runn_schema_hash_value (runn_map_get_key (value, i)) | 1) *
              runn_schema_hash_value (runn_map_get_value (value, i));
  return hash;
}

/* Long text is not cut but left out: a secret's first half would get past the mask. */
char *
runn_schema_quote (RunnValue *value)
{
  if (runn_value_is (value, RUNN_VALUE_LIST) || runn_value_is (value, RUNN_VALUE_MAP))
    return g_strdup (runn_value_describe_kind (value));
  if (runn_value_is (value, RUNN_VALUE_STRING) && runn_value_get_length (value) > 80)
    return g_strdup ("a long string");
  return runn_json_to_string (value, RUNN_JSON_COMPACT);
}

char *
runn_schema_fault_describe (const RunnSchemaFault *self, const char *name)
{
  GString *out = g_string_new (name);
  for (gsize i = 0; i < runn_value_get_length (self->path); i++)
    {
      RunnValue *part = runn_list_get (self->path, i);
      const char *key = runn_value_is_number (part) ? "" : runn_value_get_string (part);
      if (*key != '\0' && key[strspn (key, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")] == '\0')
        g_string_append_printf (out, "%s%s", out->len > 0 ? "." : "", key);
      else
        {
          runn_json_write (g_string_append_c (out, '['), part, RUNN_JSON_COMPACT, NULL);
          g_string_append_c (out, ']');
        }
    }
  g_string_append_printf (out, "%s %s (%s)", out->len > 0 ? "" : "the value", self->message,
                          self->rule);
  return g_string_free (out, FALSE);
}

#include "config.h"

#include "runn-refactor-private.h"

#include <math.h>

#include "runn-format.h"
#include "runn-json.h"

/* Loading would take `${` for a variable, and `}}` would end a template. */
static void
write_string (GString *out, RunnValue *string)
{
  g_autoptr (GString) quoted = g_string_new (NULL);
  runn_json_write_string (quoted, runn_value_get_string (string), runn_value_get_length (string),
                          RUNN_JSON_COMPACT);
  g_string_replace (quoted, "${", "\\u0024{", 0);
  g_string_replace (quoted, "}}", "\\u007d\\u007d", 0);
  g_string_append (out, quoted->str);
}

static void
write_bytes (GString *out, RunnValue *bytes)
{
  g_string_append (out, "b\"");
  for (gsize i = 0; i < runn_value_get_length (bytes); i++)
    {
      char c = runn_value_get_string (bytes)[i];
      g_string_append_printf (out, g_ascii_isalnum (c) ? "%c" : "\\x%02x", (guchar) c);
    }
  g_string_append_c (out, '"');
}

static void
write_double (GString *out, double number)
{
  if (isfinite (number))
    runn_format_double (out, number, -6, 15);
  else
    g_string_append_printf (out, "(%d / 0)", (number > 0) - (number < 0));
}

static void
write_literal (GString *out, RunnValue *value)
{
  RunnValueKind kind = runn_value_get_kind (value);
  switch (kind)
    {
    case RUNN_VALUE_NULL:
      g_string_append (out, "null");
      break;
    case RUNN_VALUE_DOUBLE:
      write_double (out, runn_value_get_double (value));
      break;
    case RUNN_VALUE_DECIMAL:
      g_string_append_printf (out, "fromJSON(\"%s\")", runn_value_get_string (value));
      break;
    case RUNN_VALUE_STRING:
      write_string (out, value);
      break;
    case RUNN_VALUE_BYTES:
      write_bytes (out, value);
      break;
    case RUNN_VALUE_TIME:
    case RUNN_VALUE_DURATION:
      runn_format_text (g_string_append (out, kind == RUNN_VALUE_TIME ? "date(\"" : "duration(\""),
                        value);
      g_string_append (out, "\")");
      break;
    case RUNN_VALUE_LIST:
      g_string_append_c (out, '[');
      for (gsize i = 0; i < runn_value_get_length (value); i++)
        write_literal (g_string_append (out, i > 0 ? ", " : ""), runn_list_get (value, i));
      g_string_append_c (out, ']');
      break;
    case RUNN_VALUE_MAP:
      g_string_append_c (out, '{');
      for (gsize i = 0; i < runn_value_get_length (value); i++)
        {
          write_string (g_string_append (out, i > 0 ? ", " : ""), runn_map_get_key (value, i));
          write_literal (g_string_append (out, ": "), runn_map_get_value (value, i));
        }
      g_string_append (out, out->str[out->len - 1] == '}' ? " }" : "}");
      break;
    default:
      runn_format_text (out, value);
    }
}

char *
runn_refactor_write_literal (RunnValue *value)
{
  GString *out = g_string_new (NULL);
  write_literal (out, value);
  return g_string_free (out, FALSE);
}

char *
runn_refactor_write_path (const char *root, RunnValue *path)
{
  GString *out = g_string_new (root);
  for (gsize i = 0; i < runn_value_get_length (path); i++)
    {
      RunnValue *member = runn_list_get (path, i);
      const char *key =
          runn_value_is (member, RUNN_VALUE_STRING) ? runn_value_get_string (member) : NULL;
      if (key != NULL && strlen (key) == runn_value_get_length (member) &&
          runn_refactor_is_word (key))
        g_string_append_printf (out, "%s%s", out->len > 0 ? "." : "", key);
      else
        {
          write_literal (g_string_append (out, out->len > 0 ? "[" : "$env["), member);
          g_string_append_c (out, ']');
        }
    }
  return g_string_free (out, FALSE);
}

#include "config.h"

#include "runn-yaml-writer.h"

#include <math.h>

#include "runn-format.h"
#include "runn-yaml.h"

#define STEP 2
#define LONGEST_IMPLICIT_KEY 1000

/* Whether YAML takes it as it is. Tabs and line ends are not. */
static gboolean
is_printable (gunichar c)
{
  return !g_unichar_iscntrl (c) && c != 0x2028 && c != 0x2029 && c != 0xfeff && c != 0xfffe &&
         c != 0xffff;
}

/* Unlike GLib's check, this lets NUL through. */
static gboolean
is_utf8 (const char *text, gsize length)
{
  const char *end = text + length;

  while (!g_utf8_validate_len (text, end - text, &text))
    if (*text++ != '\0')
      return FALSE;
  return TRUE;
}

static gboolean
is_all_printable (const char *text, gsize length, const char *also)
{
  for (const char *at = text; at < text + length; at = g_utf8_next_char (at))
    if (!is_printable (g_utf8_get_char (at)) && (*at == '\0' || strchr (also, *at) == NULL))
      return FALSE;
  return TRUE;
}

static gboolean
can_be_plain (const char *text, gsize length)
{
  g_autoptr (RunnValue) typed = runn_yaml_type_scalar (text, length);

  if (!runn_value_is (typed, RUNN_VALUE_STRING) || !is_all_printable (text, length, ""))
    return FALSE;
  if (strchr (" ,[]{}#&*!|>'\"%@`", text[0]) != NULL || strchr (" :", text[length - 1]) != NULL)
    return FALSE;
  if (strchr ("-?:", text[0]) != NULL && (text[1] == ' ' || text[1] == '\0'))
    return FALSE;
  /* A plain scalar with ${NAME} would take its type from the variable. */
  return strstr (text, ": ") == NULL && strstr (text, " #") == NULL &&
         strstr (text, "${") == NULL && !g_str_equal (text, "<<") &&
         !g_str_has_prefix (text, "---") && !g_str_has_prefix (text, "...");
}

static void
write_double_quoted (GString *out, const char *text, gsize length)
{
  g_string_append_c (out, '"');
  for (const char *at = text; at < text + length; at = g_utf8_next_char (at))
    {
      static const char special[] = "\"\\\n\r\t";
      gunichar c = g_utf8_get_char (at);
      const char *found = c != 0 && c < 0x80 ? strchr (special, *at) : NULL;

      if (found != NULL)
        g_string_append_printf (out, "\\%c", "\"\\nrt"[found - special]);
      else if (is_printable (c))
        g_string_append_unichar (out, c);
      else
        g_string_append_printf (out, "\\u%04X", c);
    }
  g_string_append_c (out, '"');
}

static void
write_binary (GString *out, const char *data, gsize length)
{
  g_autofree char *base64 = g_base64_encode ((const guchar *) data, length);
  g_string_append_printf (out, "!!binary %s", length > 0 ? base64 : "\"\"");
}

static void
write_string (GString *out, const char *text, gsize length)
{
  if (!is_utf8 (text, length))
    write_binary (out, text, length);
  else if (can_be_plain (text, length))
    g_string_append_len (out, text, (gssize) length);
  else if (strpbrk (text, "\"\\") != NULL && strchr (text, '\'') == NULL &&
           is_all_printable (text, length, ""))
    g_string_append_printf (out, "'%s'", text);
  else
    write_double_quoted (out, text, length);
}

static void
write_double (GString *out, double number)
{
  gsize start = out->len;

  if (!isfinite (number))
    {
      g_string_append (out, isnan (number) ? ".nan" : number < 0 ? "-.inf" : ".inf");
      return;
    }

  /* Without a point, 3 would be an integer and 1e+21 a string. */
  runn_format_double (out, number, -6, 21);
  gsize whole = start + strcspn (out->str + start, ".e");
  if (out->str[whole] != '.')
    g_string_insert (out, (gssize) whole, ".0");
}

void
runn_yaml_write_scalar (GString *out, RunnValue *value)
{
  switch (runn_value_get_kind (value))
    {
    case RUNN_VALUE_NULL:
      g_string_append (out, "null");
      break;
    case RUNN_VALUE_DOUBLE:
      write_double (out, runn_value_get_double (value));
      break;
    case RUNN_VALUE_STRING:
    case RUNN_VALUE_FUNCTION:
      write_string (out, runn_value_get_string (value), runn_value_get_length (value));
      break;
    case RUNN_VALUE_BYTES:
      write_binary (out, runn_value_get_string (value), runn_value_get_length (value));
      break;
    case RUNN_VALUE_TIME:
      runn_format_text (g_string_append (out, "!!timestamp "), value);
      break;
    default:
      runn_format_text (out, value);
    }
}

static gboolean
can_be_literal (RunnValue *value)
{
  if (!runn_value_is (value, RUNN_VALUE_STRING))
    return FALSE;

  const char *text = runn_value_get_string (value);
  gsize length = runn_value_get_length (value);
  return strchr (text, '\n') != NULL && !g_ascii_isspace (text[0]) &&
         !g_str_has_suffix (text, "\n\n") && is_utf8 (text, length) &&
         is_all_printable (text, length, "\n\t");
}

static void
write_spaces (GString *out, guint count)
{
  g_string_append_printf (out, "%*s", (int) count, "");
}

static void
write_literal (GString *out, const char *text, guint indent)
{
  g_string_append (out, g_str_has_suffix (text, "\n") ? "|\n" : "|-\n");
  while (*text != '\0')
    {
      const char *end = strchrnul (text, '\n');
      write_spaces (out, end > text ? indent : 0);
      g_string_append_len (out, text, end - text);
      g_string_append_c (out, '\n');
      text = end + (*end == '\n');
    }
}

static gboolean
is_block (RunnValue *value)
{
  return (runn_value_is (value, RUNN_VALUE_LIST) || runn_value_is (value, RUNN_VALUE_MAP)) &&
         runn_value_get_length (value) > 0;
}

static void
write_entry (GString *out, RunnValue *key, RunnValue *value, guint indent)
{
  gsize start = out->len;

  runn_yaml_write_scalar (out, key);
  if (out->len - start > LONGEST_IMPLICIT_KEY)
    {
      g_string_insert (out, (gssize) start, "? ");
      write_spaces (g_string_append_c (out, '\n'), indent);
    }
  runn_yaml_write_after_key (g_string_append_c (out, ':'), value, indent);
}

/* The cursor stands where the value starts; further lines start after @indent spaces. */
static void
write_here (GString *out, RunnValue *value, guint indent)
{
  if (can_be_literal (value))
    write_literal (out, runn_value_get_string (value), MAX (indent, STEP));
  else if (!is_block (value))
    {
      runn_yaml_write_scalar (out, value);
      g_string_append_c (out, '\n');
    }

  for (gsize i = 0; is_block (value) && i < runn_value_get_length (value); i++)
    {
      write_spaces (out, i > 0 ? indent : 0);
      if (runn_value_is (value, RUNN_VALUE_MAP))
        write_entry (out, runn_map_get_key (value, i), runn_map_get_value (value, i), indent);
      else
        write_here (g_string_append (out, "- "), runn_list_get (value, i), indent + STEP);
    }
}

void
runn_yaml_write (GString *out, RunnValue *value, guint indent)
{
  write_spaces (out, indent);
  write_here (out, value, indent);
}

void
runn_yaml_write_after_key (GString *out, RunnValue *value, guint indent)
{
  if (is_block (value))
    runn_yaml_write (g_string_append_c (out, '\n'), value, indent + STEP);
  else
    write_here (g_string_append_c (out, ' '), value, indent + STEP);
}

#include "config.h"

#include "runn-json.h"

#include <math.h>

#include "runn-error.h"
#include "runn-format.h"

typedef struct
{
  GString *out;
  RunnJsonStyle style;
  const char *fault;
} Writer;

static void write_value (Writer *self, RunnValue *value, guint depth);

static void
write_escape (GString *out, gunichar c)
{
  static const char escaped[] = "\"\\\b\f\n\r\t";
  const char *known = c < 0x80 ? memchr (escaped, (int) c, sizeof escaped - 1) : NULL;
  if (known == NULL)
    {
      g_string_append_printf (out, "\\u%04x", c);
      return;
    }
  g_string_append_c (out, '\\');
  g_string_append_c (out, "\"\\bfnrt"[known - escaped]);
}

void
runn_json_write_string (GString *out, const char *text, gsize length, RunnJsonStyle style)
{
  const char *end = text + length;
  const char *unwritten = text;
  gboolean escapes_html = (style & RUNN_JSON_ESCAPE_HTML) != 0;

  g_string_append_c (out, '"');
  while (text < end)
    {
      gunichar c = (guchar) *text;
      const char *next = text + 1;
      gboolean is_plain = c >= 0x20 && c != '"' && c != '\\' &&
                          !(escapes_html && (c == '<' || c == '>' || c == '&'));
      if (c >= 0x80)
        {
          c = g_utf8_get_char_validated (text, end - text);
          /* JavaScript takes these two for line ends. */
          is_plain = c <= 0x10ffff && c != 0x2028 && c != 0x2029;
          if (c <= 0x10ffff)
            next = g_utf8_next_char (text);
          else
            c = 0xfffd;
        }
      if (!is_plain)
        {
          g_string_append_len (out, unwritten, text - unwritten);
          write_escape (out, c);
          unwritten = next;
        }
      text = next;
    }
  g_string_append_len (out, unwritten, end - unwritten);
  g_string_append_c (out, '"');
}

static void
start_line (Writer *self, guint depth)
{
  if (!(self->style & RUNN_JSON_INDENT))
    return;
  gsize start = self->out->len;
  gsize indent = 2 * (gsize) depth;
  g_string_set_size (self->out, start + 1 + indent);
  self->out->str[start] = '\n';
  memset (self->out->str + start + 1, ' ', indent);
}

static void
write_list (Writer *self, RunnValue *list, guint depth)
{
  gsize length = runn_value_get_length (list);
  if (length == 0 && runn_value_get_role (list) == RUNN_ROLE_ROWS &&
      self->style & RUNN_JSON_NO_ROWS_AS_NULL)
    {
      g_string_append (self->out, "null");
      return;
    }
  g_string_append_c (self->out, '[');
  for (gsize i = 0; i < length; i++)
    {
      if (i > 0)
        g_string_append_c (self->out, ',');
      start_line (self, depth + 1);
      write_value (self, runn_list_get (list, i), depth + 1);
    }
  if (length > 0)
    start_line (self, depth);
  g_string_append_c (self->out, ']');
}

static void
write_map (Writer *self, RunnValue *map, guint depth)
{
  g_autofree guint *order =
      self->style & RUNN_JSON_SORT_KEYS ? runn_map_dup_sorted_order (map) : NULL;
  gboolean is_empty = TRUE;

  g_string_append_c (self->out, '{');
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    {
      gsize position = order != NULL ? order[i] : i;
      RunnValue *key = runn_map_get_key (map, position);
      RunnValue *value = runn_map_get_value (map, position);
      if (runn_map_hides (map, value))
        continue;
      if (!is_empty)
        g_string_append_c (self->out, ',');
      is_empty = FALSE;
      start_line (self, depth + 1);
      write_value (self, key, depth);
      g_string_append (self->out, self->style & RUNN_JSON_INDENT ? ": " : ":");
      write_value (self, value, depth + 1);
    }
  if (!is_empty)
    start_line (self, depth);
  g_string_append_c (self->out, '}');
}

/* As JavaScript writes it: 1e-7, not 1e-07. */
static void
write_double (GString *out, double value)
{
  gsize start = out->len;
  runn_format_double (out, value, -6, 21);
  const char *padded = strstr (out->str + start, "e-0");
  if (padded != NULL)
    g_string_erase (out, padded + 2 - out->str, 1);
}

static void
refuse (Writer *self, const char *fault)
{
  self->fault = fault;
  g_string_append (self->out, "null");
}

static void
write_value (Writer *self, RunnValue *value, guint depth)
{
  if (depth > 2 * RUNN_MAX_DEPTH)
    {
      refuse (self, "a value that nests so deep");
      return;
    }

  switch (runn_value_get_kind (value))
    {
    case RUNN_VALUE_NULL:
      g_string_append (self->out, "null");
      break;
    case RUNN_VALUE_DOUBLE:
      if (isfinite (runn_value_get_double (value)))
        write_double (self->out, runn_value_get_double (value));
      else
        refuse (self, "infinity or NaN");
      break;
    case RUNN_VALUE_STRING:
      runn_json_write_string (self->out, runn_value_get_string (value),
                              runn_value_get_length (value), self->style);
      break;
    case RUNN_VALUE_BYTES:
      {
        g_autofree char *encoded = g_base64_encode ((const guchar *) runn_value_get_string (value),
                                                    runn_value_get_length (value));
        runn_json_write_string (self->out, encoded, strlen (encoded), self->style);
        break;
      }
    case RUNN_VALUE_LIST:
      write_list (self, value, depth);
      break;
    case RUNN_VALUE_MAP:
      write_map (self, value, depth);
      break;
    case RUNN_VALUE_DURATION:
      runn_format_integer (self->out, runn_value_get_duration (value));
      break;
    case RUNN_VALUE_TIME:
    case RUNN_VALUE_FUNCTION:
      g_string_append_c (self->out, '"');
      runn_format_text (self->out, value);
      g_string_append_c (self->out, '"');
      break;
    default:
      runn_format_text (self->out, value);
    }
}

gboolean
runn_json_write (GString *out, RunnValue *value, RunnJsonStyle style, GError **error)
{
  Writer writer = { out, style, NULL };
  write_value (&writer, value, 0);
  if (writer.fault != NULL)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_EVAL, "JSON cannot hold %s", writer.fault);
  return writer.fault == NULL;
}

char *
runn_json_to_string (RunnValue *value, RunnJsonStyle style)
{
  GString *out = g_string_new (NULL);
  runn_json_write (out, value, style, NULL);
  return g_string_free (out, FALSE);
}

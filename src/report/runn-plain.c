#include "config.h"

#include "runn-plain.h"

static gboolean
is_harmless (gunichar c)
{
  gboolean reorders_text = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  return !g_unichar_iscntrl (c) && !reorders_text && c != 0xfffe && c != 0xffff;
}

/* Appends the character at @at, and gives the next one. */
static const char *
append_character (GString *out, const char *at, const char *end)
{
  gunichar c = g_utf8_get_char_validated (at, end - at);

  if (c < 0x20 || c == 0x7f || !g_unichar_validate (c))
    {
      g_string_append_printf (out, "\\x%02x", (guchar) *at);
      return at + 1;
    }
  if (is_harmless (c))
    g_string_append_unichar (out, c);
  else
    g_string_append_printf (out, "\\u%04x", c);
  return g_utf8_next_char (at);
}

void
runn_plain_append (GString *out, const char *text, gssize length, RunnPlainStyle style)
{
  const char *end = text + (length < 0 ? strlen (text) : (gsize) length);

  for (const char *at = text; at < end;)
    {
      gboolean starts_crlf = *at == '\r' && at + 1 < end && at[1] == '\n';

      if (!g_ascii_isprint (*at) && *at != '\n' && *at != '\t' && !starts_crlf)
        {
          at = append_character (out, at, end);
          continue;
        }

      char c = *at++;
      if (g_ascii_isprint (c) || style == RUNN_PLAIN_WIRE ||
          (style == RUNN_PLAIN_LINES && !starts_crlf))
        g_string_append_c (out, c);
      else if (!starts_crlf && at < end)
        g_string_append_c (out, ' ');
    }
}

char *
runn_plain_dup (const char *text, RunnPlainStyle style)
{
  GString *out = g_string_new (NULL);

  runn_plain_append (out, text, -1, style);
  return g_string_free (out, FALSE);
}

void
runn_plain_append_indented (GString *out, const char *prefix, const char *text)
{
  gboolean is_blank = prefix[strspn (prefix, " ")] == '\0';

  while (*text != '\0')
    {
      const char *end = strchrnul (text, '\n');
      if (end > text || !is_blank)
        g_string_append (out, prefix);
      runn_plain_append (out, text, end - text + (*end == '\n'), RUNN_PLAIN_LINES);
      if (*end == '\0')
        g_string_append_c (out, '\n');
      text = end + (*end == '\n');
    }
}

void
runn_plain_append_markup (GString *out, const char *text)
{
  g_autofree char *plain = runn_plain_dup (text, RUNN_PLAIN_LINES);
  g_autofree char *markup = g_markup_escape_text (plain, -1);

  g_string_append (out, markup);
}

void
runn_plain_append_attribute (GString *out, const char *name, const char *value)
{
  g_autofree char *line = runn_plain_dup (value, RUNN_PLAIN_LINE);

  g_string_append_printf (out, " %s=\"", name);
  runn_plain_append_markup (out, line);
  g_string_append_c (out, '"');
}

char *
runn_plain_dup_start (const char *text, gsize length, gsize limit, guint line_limit)
{
  GString *out = g_string_new (NULL);
  gsize kept = 0;

  for (guint lines = 0; kept < MIN (length, limit) && lines < line_limit; kept++)
    lines += text[kept] == '\n';
  for (guint i = 0; i < 3 && kept < length && (text[kept] & 0xc0) == 0x80; i++)
    kept++;

  runn_plain_append (out, text, (gssize) kept, RUNN_PLAIN_LINES);
  if (kept < length)
    g_string_append_printf (out, "… (%" G_GSIZE_FORMAT " more bytes)", length - kept);
  return g_string_free (out, FALSE);
}

gsize
runn_plain_measure (const char *line)
{
  gsize width = 0;

  for (const char *at = line; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);
      width += c < 0x80 ? 1 : g_unichar_iszerowidth (c) ? 0 : g_unichar_iswide (c) ? 2 : 1;
    }
  return width;
}

char *
runn_plain_dup_elapsed (gint64 nanoseconds)
{
  double milliseconds = (double) nanoseconds / 1e6;

  if (milliseconds >= 1000)
    return g_strdup_printf ("%.2f s", milliseconds / 1000);
  return g_strdup_printf ("%.*f ms", milliseconds < 10 ? 1 : 0, milliseconds);
}

#include "config.h"

#include "runn-go-template-private.h"

#include <math.h>

static gboolean
read_digits (const char **at, int count, int base, gunichar *code)
{
  *code = 0;
  for (; count > 0; count--, (*at)++)
    {
      int digit = g_ascii_xdigit_value (**at);
      if (digit < 0 || digit >= base)
        return FALSE;
      *code = *code * base + digit;
    }
  return TRUE;
}

/* *@at is just after the backslash. */
static gboolean
read_escape (const char **at, char quote, GString *out)
{
  static const char letters[] = "abfnrtv\\";
  char letter = **at;
  gunichar code = (guchar) letter;
  if (letter == '\0')
    return FALSE;
  *at += !g_ascii_isdigit (letter);

  if (letter == 'u' || letter == 'U')
    {
      if (!read_digits (at, letter == 'u' ? 4 : 8, 16, &code) || !g_unichar_validate (code))
        return FALSE;
      g_string_append_unichar (out, code);
      return TRUE;
    }

  const char *known = strchr (letters, letter);
  if (known != NULL)
    code = (guchar) "\a\b\f\n\r\t\v\\"[known - letters];
  else if (letter != quote &&
           !(letter == 'x' ? read_digits (at, 2, 16, &code)
                           : g_ascii_isdigit (letter) && read_digits (at, 3, 8, &code)))
    return FALSE;
  g_string_append_c (out, (char) code);
  return code <= G_MAXUINT8;
}

static RunnValue *
read_quoted (const char **at)
{
  char quote = *(*at)++;
  gboolean is_raw = quote == '`';
  g_autoptr (GString) text = g_string_new (NULL);
  while (**at != quote)
    {
      if (**at == '\0' || (**at == '\n' && !is_raw))
        return NULL;
      char c = *(*at)++;
      if (c == '\\' && !is_raw)
        {
          if (!read_escape (at, quote, text))
            return NULL;
        }
      else if (c != '\r')
        g_string_append_c (text, c);
    }
  (*at)++;

  if (quote != '\'')
    return runn_value_new_from_gstring (g_steal_pointer (&text));
  if (text->len == 1)
    return runn_value_new_integer ((guchar) text->str[0]);
  if (g_utf8_validate_len (text->str, text->len, NULL) && g_utf8_strlen (text->str, -1) == 1)
    return runn_value_new_integer (g_utf8_get_char (text->str));
  return NULL;
}

static RunnValue *
parse_number (const char *text)
{
  const char *digits = text + (*text == '-' || *text == '+');
  char prefix = digits[0] == '0' ? g_ascii_tolower (digits[1]) : '\0';
  guint base = prefix == 'x' ? 16 : prefix == 'o' ? 8 : prefix == 'b' ? 2 : 0;

  if (strpbrk (digits, base == 0 ? ".eE" : ".pP") != NULL)
    {
      char *end;
      double real = g_ascii_strtod (text, &end);
      return *end == '\0' && isfinite (real) ? runn_value_new_double (real) : NULL;
    }

  guint64 magnitude;
  if (base != 0)
    digits += 2;
  else
    base = digits[0] == '0' ? 8 : 10;
  if (!g_ascii_string_to_unsigned (digits, base, 0, G_MAXUINT64, &magnitude, NULL))
    return NULL;
  return runn_value_new_integer (*text == '-' ? -(RunnInteger) magnitude : magnitude);
}

RunnValue *
runn_go_read_literal (const char **at)
{
  if (**at == '"' || **at == '`' || **at == '\'')
    return read_quoted (at);

  g_autoptr (GString) number = g_string_new_len ((*at)++, 1);
  for (; g_ascii_isalnum (**at) || (**at != '\0' && strchr ("_.+-", **at) != NULL); (*at)++)
    if (**at != '_')
      g_string_append_c (number, **at);
  return parse_number (number->str);
}

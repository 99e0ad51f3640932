#include "config.h"

#include "runn-token.h"

#include <math.h>

#include "runn-error.h"

#define LAST_CODE_POINT 0x10FFFF

/* FALSE if there is no digit or a wrong one. Past the integers' range, *@value stops growing. */
static gboolean
read_digits (const char *digits, int base, RunnInteger *value)
{
  *value = 0;
  for (const char *at = digits; *at != '\0'; at++)
    {
      int digit = g_ascii_xdigit_value (*at);
      if (digit < 0 || digit >= base)
        return FALSE;
      if (*value <= RUNN_INTEGER_MAX)
        *value = *value * base + digit;
    }
  return *digits != '\0';
}

static int
base_of (const char *text)
{
  char mark = text[0] == '0' ? g_ascii_tolower (text[1]) : '\0';
  return mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 10;
}

static RunnValue *
decode_number (const char *start, const char *end, GError **error)
{
  g_autoptr (GString) text = g_string_new_len (start, end - start);
  g_string_replace (text, "_", "", 0);

  int base = base_of (text->str);
  RunnInteger integer;
  if (read_digits (text->str + (base == 10 ? 0 : 2), base, &integer) && integer <= RUNN_INTEGER_MAX)
    return runn_value_new_integer (integer);
  if (strspn (text->str, "0123456789") == text->len)
    return runn_value_new_decimal (text->str + strspn (text->str, "0"), -1);

  char *rest;
  double real = g_ascii_strtod (text->str, &rest);
  if (base == 10 && *rest == '\0' && isfinite (real))
    return runn_value_new_double (real);
  g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_SYNTAX, "this is not a valid number");
  return NULL;
}

/* Reads @least to @most digits; NULL if there are too few. */
static const char *
read_code (const char *at, int base, int least, int most, gunichar *code)
{
  int count = 0;
  for (*code = 0; count < most && (guint) g_ascii_xdigit_value (at[count]) < (guint) base; count++)
    *code = *code * base + g_ascii_xdigit_value (at[count]);
  return count >= least && *code <= LAST_CODE_POINT ? at + count : NULL;
}

/* @at follows the backslash. Gives the escape's end, or NULL if it is none. */
static const char *
read_escape (const char *at, gunichar *code)
{
  static const char letters[] = "abfnrtv\\'\"`";
  static const char meanings[] = "\a\b\f\n\r\t\v\\'\"`";
  const char *letter = memchr (letters, *at, sizeof letters - 1);
  if (letter != NULL)
    {
      *code = (guchar) meanings[letter - letters];
      return at + 1;
    }
  if (at[0] == 'u' && at[1] == '{')
    {
      const char *close = read_code (at + 2, 16, 1, 6, code);
      return close != NULL && *close == '}' ? close + 1 : NULL;
    }
  int digits = *at == 'x' ? 2 : *at == 'u' ? 4 : *at == 'U' ? 8 : 0;
  if (digits > 0)
    return read_code (at + 1, 16, digits, digits, code);
  return *at <= '3' ? read_code (at, 8, 3, 3, code) : NULL;
}

static RunnValue *
decode_string (const char *start, const char *end, GError **error)
{
  gboolean is_bytes = g_ascii_tolower (*start) == 'b';
  gboolean is_raw = *start == '`';
  g_autoptr (GString) text = g_string_sized_new (end - start);

  for (const char *at = start + is_bytes + 1; at < end - 1;)
    {
      if (is_raw || *at != '\\')
        {
          g_string_append_c (text, *at);
          at += is_raw && *at == '`' ? 2 : 1;
          continue;
        }
      gunichar code;
      gboolean is_byte = is_bytes && g_ascii_tolower (at[1]) != 'u';
      at = read_escape (at + 1, &code);
      if (at == NULL)
        {
          g_set_error_literal (
              error, RUNN_ERROR, RUNN_ERROR_SYNTAX,
              "unknown escape in this string: write \\\\ for a backslash, or use `backquotes`");
          return NULL;
        }
      if (is_byte)
        g_string_append_c (text, (char) code);
      else
        g_string_append_unichar (text, g_unichar_validate (code) ? code : 0xFFFD);
    }
  return is_bytes ? runn_value_new_bytes (text->str, text->len)
                  : runn_value_new_string (text->str, (gssize) text->len);
}

RunnValue *
runn_token_decode (const RunnToken *self, const char *source, GError **error)
{
  const char *start = source + self->span.start;
  const char *end = source + self->span.end;
  return self->kind == RUNN_TOKEN_NUMBER ? decode_number (start, end, error)
                                         : decode_string (start, end, error);
}

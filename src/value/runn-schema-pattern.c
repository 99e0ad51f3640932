/* JSON Schema's patterns are ECMAScript's; this spells them for PCRE. */

#include "config.h"

#include "runn-schema-private.h"

#define WORD "0-9A-Z_a-z"
#define SPACE                                                                                      \
  "\\t-\\r \\xa0\\x{1680}\\x{2000}-\\x{200a}\\x{2028}\\x{2029}\\x{202f}\\x{205f}\\x{3000}\\x{feff}"
#define NOT_SPACE                                                                                  \
  "\\x00-\\x08\\x0e-\\x1f!-\\x9f\\xa1-\\x{167f}\\x{1681}-\\x{1fff}\\x{200b}-\\x{2027}"             \
  "\\x{202a}-\\x{202e}\\x{2030}-\\x{205e}\\x{2060}-\\x{2fff}\\x{3001}-\\x{fefe}\\x{ff00}-"         \
  "\\x{10ffff}"

/* The members of the class that `\` and @letter stand for, or NULL. */
static const char *
get_class (char letter)
{
  switch (letter)
    {
    case 'd':
      return "0-9";
    case 'D':
      return "\\x00-/:-\\x{10ffff}";
    case 'w':
      return WORD;
    case 'W':
      return "\\x00-/:-@\\[-\\^`{-\\x{10ffff}";
    case 's':
      return SPACE;
    case 'S':
      return NOT_SPACE;
    case 'v':
      return "\\x0b";
    default:
      return NULL;
    }
}

/* @at is past `\p{`. */
static const char *
append_property (GString *out, const char *at)
{
  static const char *const short_names[][2] = {
    { "Letter", "L" },
    { "Uppercase_Letter", "Lu" },
    { "Lowercase_Letter", "Ll" },
    { "Mark", "M" },
    { "Number", "N" },
    { "Decimal_Number", "Nd" },
    { "digit", "Nd" },
    { "Punctuation", "P" },
    { "Symbol", "S" },
    { "Currency_Symbol", "Sc" },
    { "Separator", "Z" },
    { "Space_Separator", "Zs" },
    { "Control", "Cc" },
    { "Other", "C" },
  };
  g_autofree char *written = g_strndup (at, strcspn (at, "}"));
  const char *name = strchr (written, '=') != NULL ? strchr (written, '=') + 1 : written;
  for (gsize i = 0; i < G_N_ELEMENTS (short_names); i++)
    if (g_str_equal (name, short_names[i][0]))
      name = short_names[i][1];
  g_string_append (out, name);
  return at + strlen (written);
}

/* The UTF-16 unit of a `\uXXXX` at @at, or -1. */
static int
read_unit (const char *at)
{
  if (!g_str_has_prefix (at, "\\u") || strspn (at + 2, "0123456789abcdefABCDEF") < 4)
    return -1;
  int unit = 0;
  for (int i = 2; i < 6; i++)
    unit = unit * 16 + g_ascii_xdigit_value (at[i]);
  return unit;
}

static const char *
append_code_point (GString *out, const char *at)
{
  int high = read_unit (at);
  int low = read_unit (at + 6);
  gboolean is_pair = high >= 0xd800 && high < 0xdc00 && low >= 0xdc00 && low < 0xe000;
  g_string_append_printf (out, "\\x{%x}",
                          is_pair ? 0x10000 + (high - 0xd800) * 0x400 + (low - 0xdc00) : high);
  return at + (is_pair ? 12 : 6);
}

static const char *
append_escape (GString *out, const char *at, gboolean is_in_class)
{
  const char *members = get_class (at[1]);
  if (members != NULL && is_in_class)
    {
      /* A dash after a class is itself, and starts no range. */
      g_string_append_printf (out, "%s%s", members, at[2] == '-' ? "\\" : "");
      if (at[2] == '-')
        g_string_append_c (out, *(at++ + 2));
    }
  else if (members != NULL)
    g_string_append_printf (out, "[%s]", members);
  else if (g_ascii_tolower (at[1]) == 'b' && !is_in_class)
    g_string_append_printf (out, "(?%c(?<=[" WORD "])(?![" WORD "])|(?<![" WORD "])(?=[" WORD "]))",
                            at[1] == 'b' ? ':' : '!');
  else if (read_unit (at) >= 0)
    return append_code_point (out, at);
  else if (at[1] == 'u' && at[2] == '{')
    g_string_append (out, "\\x");
  else if (g_ascii_tolower (at[1]) == 'p' && at[2] == '{')
    return append_property (g_string_append_len (out, at, 3), at + 3);
  else
    g_string_append_len (out, at, 2);
  return at + 2;
}

static char *
translate (const char *at, const char *end)
{
  GString *out = g_string_new (NULL);
  gboolean is_in_class = FALSE;
  while (at < end)
    {
      if (*at == '\\' && at[1] != '\0')
        at = append_escape (out, at, is_in_class);
      else if (!is_in_class && (g_str_has_prefix (at, "[]") || g_str_has_prefix (at, "[^]")))
        {
          g_string_append (out, at[1] == '^' ? "(?s:.)" : "(?!)");
          at = strchr (at, ']') + 1;
        }
      else
        {
          if (*at == '\0')
            g_string_append (out, "\\x00");
          else if (*at == '.' && !is_in_class)
            g_string_append (out, "[^\\n\\r\\x{2028}\\x{2029}]");
          else if (*at == '[' && is_in_class)
            g_string_append (out, "\\[");
          else
            g_string_append_c (out, *at);
          is_in_class = *at == '[' || (is_in_class && *at != ']');
          at++;
        }
    }
  return g_string_free (out, FALSE);
}

GRegex *
runn_schema_pattern_new (RunnValue *source, GError **error)
{
  const char *text = runn_value_get_string (source);
  g_autofree char *translated = translate (text, text + runn_value_get_length (source));
  GRegex *regex = g_utf8_validate (translated, -1, NULL)
                      ? g_regex_new (translated, G_REGEX_DOLLAR_ENDONLY, 0, NULL)
                      : NULL;
  if (regex == NULL)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "`%s` is no valid pattern", text);
  return regex;
}

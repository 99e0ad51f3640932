#include "config.h"

#include "runn-go-template-private.h"

#include <math.h>

#include "runn-format.h"

#define MAX_WIDTH 1000000

/* One `%…` of a format. */
typedef struct
{
  char verb;
  gboolean left;
  gboolean plus;
  gboolean space;
  gboolean zero;
  gboolean alternate;
  int width;
  int precision; /* negative if absent */
} Directive;

typedef struct
{
  const char *at;
  RunnValue **arguments;
  guint n;
  guint next;
  gboolean is_reordered;
} Format;

static const Directive plain = { .verb = 'v', .precision = -1 };

static void print_value (GString *out, const Directive *directive, RunnValue *value);

static gboolean
is_among (char c, const char *set)
{
  return c != '\0' && strchr (set, c) != NULL;
}

gboolean
runn_go_is_printable (gunichar c)
{
  return c == ' ' || (g_unichar_isgraph (c) && !g_unichar_isspace (c));
}

static void
insert_copies (GString *out, gsize position, char c, glong count)
{
  g_autofree char *copies = count > 0 ? g_strnfill (count, c) : NULL;
  if (copies != NULL)
    g_string_insert_len (out, (gssize) position, copies, count);
}

/* Widens what was written from @start on. Zeros go in at @digits, which is after any sign. */
static void
pad (GString *out, const Directive *directive, gsize start, gsize digits)
{
  glong missing = directive->width;
  for (gsize i = start; i < out->len && missing > 0; i++)
    missing -= (out->str[i] & 0xc0) != 0x80;
  if (directive->left)
    insert_copies (out, out->len, ' ', missing);
  else
    insert_copies (out, directive->zero ? digits : start, directive->zero ? '0' : ' ', missing);
}

static void
append_sign (GString *out, const Directive *directive, gboolean is_negative)
{
  g_string_append (out, is_negative ? "-" : directive->plus ? "+" : directive->space ? " " : "");
}

static void
print_integer (GString *out, const Directive *directive, RunnInteger value)
{
  char verb = directive->verb;
  guint base = verb == 'b' ? 2 : verb == 'o' ? 8 : is_among (verb, "xX") ? 16 : 10;
  gsize start = out->len;
  append_sign (out, directive, value < 0);
  if (directive->alternate && base != 10)
    g_string_append_len (out, (char[]){ '0', verb }, base == 8 ? 1 : 2);

  gsize digits = out->len;
  guint64 rest = (guint64) (value < 0 ? -value : value);
  do
    g_string_insert_c (out, (gssize) digits,
                       (verb == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[rest % base]);
  while ((rest /= base) > 0);
  insert_copies (out, digits, '0', directive->precision - (glong) (out->len - digits));

  Directive padding = *directive;
  padding.zero &= directive->precision < 0;
  pad (out, &padding, start, digits);
}

static void
print_real (GString *out, const Directive *directive, double value)
{
  gsize start = out->len;
  append_sign (out, directive, signbit (value) != 0);
  gsize digits = out->len;
  char verb = directive->verb == 'v' ? 'g' : directive->verb;

  if (!isfinite (value))
    runn_format_double (g_string_truncate (out, start), value, 0, 0);
  else if (is_among (verb, "gG") && directive->precision < 0)
    runn_format_double (out, fabs (value), -4, 6);
  else
    {
      int precision = directive->precision < 0 ? 6 : directive->precision;
      int size = precision + DBL_MAX_10_EXP + G_ASCII_DTOSTR_BUF_SIZE;
      g_autofree char *format = g_strdup_printf ("%%.%d%c", precision, verb);
      g_autofree char *text = g_malloc (size);
      g_string_append (out, g_ascii_formatd (text, size, format, fabs (value)));
    }
  pad (out, directive, start, MIN (digits, out->len));
}

static void
append_quoted (GString *out, const char *text, gsize length, char quote)
{
  static const char controls[] = "\a\b\f\n\r\t\v";
  g_string_append_c (out, quote);
  for (gsize i = 0, size; i < length; i += size)
    {
      gunichar c = g_utf8_get_char_validated (text + i, (gssize) (length - i));
      size = g_unichar_validate (c) ? g_unichar_to_utf8 (c, NULL) : 1;
      if (text[i] == quote || text[i] == '\\')
        g_string_append_printf (out, "\\%c", text[i]);
      else if (is_among (text[i], controls))
        g_string_append_printf (out, "\\%c", "abfnrtv"[strchr (controls, text[i]) - controls]);
      else if (g_unichar_validate (c) && runn_go_is_printable (c))
        g_string_append_unichar (out, c);
      else if (size == 1)
        g_string_append_printf (out, "\\x%02x", (guchar) text[i]);
      else
        g_string_append_printf (out, c > 0xffff ? "\\U%08x" : "\\u%04x", c);
    }
  g_string_append_c (out, quote);
}

static gsize
measure_characters (const char *text, gsize length, int count)
{
  for (gsize i = 0; i < length && count >= 0; i++)
    if ((text[i] & 0xc0) != 0x80 && count-- == 0)
      return i;
  return length;
}

static gboolean
print_text (GString *out, const Directive *directive, const char *text, gsize length)
{
  gsize start = out->len;
  length = measure_characters (text, length, directive->precision);
  if (directive->verb == 'q' || (directive->verb == 'v' && directive->alternate))
    append_quoted (out, text, length, '"');
  else if (is_among (directive->verb, "sv"))
    g_string_append_len (out, text, (gssize) length);
  else if (is_among (directive->verb, "xX"))
    for (gsize i = 0; i < length; i++)
      g_string_append_printf (out, directive->verb == 'x' ? "%02x" : "%02X", (guchar) text[i]);
  else
    return FALSE;
  pad (out, directive, start, start);
  return TRUE;
}

static void
print_character (GString *out, const Directive *directive, RunnInteger code)
{
  gboolean is_valid = code >= 0 && code <= G_MAXINT && g_unichar_validate ((gunichar) code);
  char text[8];
  int length = g_unichar_to_utf8 (is_valid ? (gunichar) code : 0xfffd, text);
  gsize start = out->len;
  if (directive->verb == 'U')
    g_string_append_printf (out, "U+%04" G_GINT64_MODIFIER "X", (guint64) code);
  else if (directive->verb == 'q')
    append_quoted (out, text, length, '\'');
  else
    g_string_append_len (out, text, length);
  pad (out, directive, start, start);
}

/* A whole number serves as an integer and as a float, and is written with all its digits. */
static gboolean
print_number (GString *out, const Directive *directive, RunnValue *number)
{
  char verb = directive->verb;
  RunnInteger whole;
  gboolean is_whole = runn_value_get_whole (number, &whole);
  if (runn_value_is (number, RUNN_VALUE_DECIMAL) && (verb == 'v' || (verb == 'd' && !is_whole)))
    {
      gsize start = out->len;
      runn_format_text (out, number);
      pad (out, directive, start, start + (out->str[start] == '-'));
    }
  else if (is_whole && is_among (verb, "vdboxX"))
    print_integer (out, directive, whole);
  else if (is_whole && is_among (verb, "cqU"))
    print_character (out, directive, whole);
  else if (is_among (verb, "veEfFgG"))
    print_real (out, directive, runn_value_get_double (number));
  else
    return FALSE;
  return TRUE;
}

static void
print_list (GString *out, const Directive *directive, RunnValue *list)
{
  g_string_append_c (out, '[');
  for (gsize i = 0; i < runn_value_get_length (list); i++)
    {
      g_autoptr (RunnValue) item =
          runn_value_is (list, RUNN_VALUE_LIST)
              ? runn_value_ref (runn_list_get (list, i))
              : runn_value_new_integer ((guchar) runn_value_get_string (list)[i]);
      print_value (g_string_append (out, i > 0 ? " " : ""), directive, item);
    }
  g_string_append_c (out, ']');
}

static void
print_map (GString *out, const Directive *directive, RunnValue *map)
{
  g_autofree guint *order = runn_map_dup_sorted_order (map);
  const char *separator = "";
  g_string_append (out, "map[");
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    {
      RunnValue *value = runn_map_get_value (map, order[i]);
      if (runn_map_hides (map, value))
        continue;
      print_value (g_string_append (out, separator), directive, runn_map_get_key (map, order[i]));
      print_value (g_string_append_c (out, ':'), directive, value);
      separator = " ";
    }
  g_string_append_c (out, ']');
}

/* `2024-03-09 14:05:07.5 +0100 CET` */
static void
append_time (GString *out, RunnTime time)
{
  const char *zone;
  int offset = runn_time_get_offset (time, &zone);
  gsize start = out->len;
  runn_format_time (out, (RunnTime){ time.seconds + offset, time.nanoseconds, NULL });
  *strchr (out->str + start, 'T') = ' ';
  g_string_append_printf (g_string_truncate (out, out->len - 1), " %c%02d%02d %s",
                          offset < 0 ? '-' : '+', ABS (offset) / 3600, ABS (offset) / 60 % 60,
                          zone);
}

static gboolean
print_scalar (GString *out, const Directive *directive, RunnValue *value)
{
  Directive as_text = *directive;
  g_autoptr (GString) text = g_string_new (NULL);
  if (runn_value_is (value, RUNN_VALUE_TIME))
    append_time (text, runn_value_get_time (value));
  else if (runn_value_is_nothing (value))
    g_string_append (text, "<nil>");
  else
    runn_format_text (text, value);

  gboolean is_bool = runn_value_is (value, RUNN_VALUE_BOOL);
  if (is_bool || runn_value_is_nothing (value))
    {
      if (!is_among (directive->verb, is_bool ? "tv" : "v"))
        return FALSE;
      as_text.verb = 's';
    }
  return print_text (out, &as_text, text->str, text->len);
}

static const char *
get_type_name (RunnValue *value)
{
  static const char *const names[] = {
    [RUNN_VALUE_NULL] = "<nil>",
    [RUNN_VALUE_BOOL] = "bool",
    [RUNN_VALUE_INTEGER] = "int",
    [RUNN_VALUE_DOUBLE] = "float64",
    [RUNN_VALUE_DECIMAL] = "float64",
    [RUNN_VALUE_STRING] = "string",
    [RUNN_VALUE_BYTES] = "[]uint8",
    [RUNN_VALUE_LIST] = "[]interface {}",
    [RUNN_VALUE_MAP] = "map[string]interface {}",
    [RUNN_VALUE_TIME] = "time.Time",
    [RUNN_VALUE_DURATION] = "time.Duration",
    [RUNN_VALUE_FUNCTION] = "func",
  };
  return runn_value_get_role (value) == RUNN_ROLE_FLOAT ? "float64"
                                                        : names[runn_value_get_kind (value)];
}

static void
print_with_type (GString *out, RunnValue *value)
{
  if (!runn_value_is_nothing (value))
    g_string_append_printf (out, "%s=", get_type_name (value));
  runn_go_print (out, value);
}

static void
print_value (GString *out, const Directive *directive, RunnValue *value)
{
  if (out->len > RUNN_GO_MAX_OUTPUT)
    return;

  if (runn_value_is (value, RUNN_VALUE_LIST) ||
      (runn_value_is (value, RUNN_VALUE_BYTES) && is_among (directive->verb, "vd")))
    print_list (out, directive, value);
  else if (runn_value_is (value, RUNN_VALUE_MAP))
    print_map (out, directive, value);
  else if (!(runn_value_is_number (value) ? print_number : print_scalar) (out, directive, value))
    {
      g_string_append_printf (out, "%%!%c(", directive->verb);
      print_with_type (out, value);
      g_string_append_c (out, ')');
    }
}

void
runn_go_print (GString *out, RunnValue *value)
{
  print_value (out, &plain, value);
}

void
runn_go_print_result (GString *out, RunnValue *value)
{
  if (runn_value_is_nothing (value))
    g_string_append (out, "<no value>");
  else
    runn_go_print (out, value);
}

static int
read_digits (Format *format)
{
  int number = 0;
  for (; g_ascii_isdigit (*format->at); format->at++)
    number = MIN (number * 10 + (*format->at - '0'), MAX_WIDTH);
  return number;
}

/* `[2]` chooses the next argument. */
static void
read_position (Format *format)
{
  if (*format->at != '[')
    return;
  format->at++;
  format->next = read_digits (format) - 1;
  format->at += *format->at == ']';
  format->is_reordered = TRUE;
}

static RunnValue *
take_argument (Format *format)
{
  return format->next < format->n ? format->arguments[format->next++] : NULL;
}

/* Digits, or a `*` for the next argument. */
static int
read_size (Format *format)
{
  read_position (format);
  if (*format->at != '*')
    return read_digits (format);
  format->at++;
  RunnInteger size = 0;
  runn_value_get_whole (take_argument (format), &size);
  return (int) CLAMP (size, -MAX_WIDTH, MAX_WIDTH);
}

static Directive
read_directive (Format *format)
{
  Directive directive = plain;
  for (; is_among (*format->at, "-+ 0#"); format->at++)
    {
      directive.left |= *format->at == '-';
      directive.plus |= *format->at == '+';
      directive.space |= *format->at == ' ';
      directive.zero |= *format->at == '0';
      directive.alternate |= *format->at == '#';
    }
  int width = read_size (format);
  directive.width = ABS (width);
  directive.left |= width < 0;
  if (*format->at == '.')
    {
      format->at++;
      directive.precision = read_size (format);
    }
  read_position (format);
  directive.verb = *format->at;
  directive.plus &= directive.verb != 'v';
  format->at += directive.verb != '\0';
  return directive;
}

static void
print_directive (GString *out, Format *format)
{
  Directive directive = read_directive (format);
  if (directive.verb == '\0' || directive.verb == '%')
    {
      g_string_append (out, directive.verb == '%' ? "%" : "%!(NOVERB)");
      return;
    }

  RunnValue *value = take_argument (format);
  if (value == NULL)
    g_string_append_printf (out, "%%!%c(%s)", directive.verb,
                            format->is_reordered ? "BADINDEX" : "MISSING");
  else if (directive.verb == 'T')
    g_string_append (out, get_type_name (value));
  else
    print_value (out, &directive, value);
}

void
runn_go_printf (GString *out, const char *format, RunnValue **arguments, guint n)
{
  Format state = { .at = format, .arguments = arguments, .n = n };
  while (*state.at != '\0')
    {
      char c = *state.at++;
      if (c == '%')
        print_directive (out, &state);
      else
        g_string_append_c (out, c);
    }

  if (state.is_reordered || state.next == n)
    return;
  for (guint i = state.next; i < n; i++)
    print_with_type (g_string_append (out, i == state.next ? "%!(EXTRA " : ", "), arguments[i]);
  g_string_append_c (out, ')');
}

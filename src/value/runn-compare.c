#include "config.h"

#include "runn-value-private.h"

#include <math.h>

#include "runn-format.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* A finite number as sign × 0.digits × 10^exponent, with no zero at either end of the digits. */
typedef struct
{
  int sign;
  GString *digits;
  gint64 exponent;
} Digits;

static void
digits_clear (Digits *self)
{
  g_string_free (self->digits, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Digits, digits_clear)

static Digits
digits_of (RunnValue *number)
{
  g_autoptr (GString) text = g_string_new (NULL);
  RunnInteger whole;
  /* Past 2^53, a double's shortest digits are not its value. */
  if (number->kind == RUNN_VALUE_DOUBLE && runn_value_get_whole (number, &whole))
    runn_format_integer (text, whole);
  else
    runn_format_text (text, number);

  Digits result = { text->str[0] == '-' ? -1 : 1, g_string_new (NULL), 0 };
  gboolean in_fraction = FALSE;
  const char *at = text->str + (result.sign < 0);
  for (; g_ascii_isdigit (*at) || *at == '.'; at++)
    {
      if (*at == '.')
        in_fraction = TRUE;
      else if (*at == '0' && result.digits->len == 0)
        result.exponent -= in_fraction;
      else
        {
          g_string_append_c (result.digits, *at);
          result.exponent += !in_fraction;
        }
    }
  if (*at != '\0')
    {
      gint64 power = g_ascii_strtoll (at + 1, NULL, 10);
      result.exponent += CLAMP (power, G_MININT64 / 2, G_MAXINT64 / 2);
    }
  while (result.digits->len > 0 && result.digits->str[result.digits->len - 1] == '0')
    g_string_truncate (result.digits, result.digits->len - 1);
  if (result.digits->len == 0)
    result = (Digits){ 0, result.digits, 0 };
  return result;
}

static int
compare_digits (RunnValue *a, RunnValue *b)
{
  if (a->kind == RUNN_VALUE_DOUBLE && isinf (a->real))
    return ORDER (a->real, 0);
  if (b->kind == RUNN_VALUE_DOUBLE && isinf (b->real))
    return ORDER (0, b->real);

  g_auto (Digits) x = digits_of (a);
  g_auto (Digits) y = digits_of (b);
  if (x.sign != y.sign)
    return ORDER (x.sign, y.sign);
  if (x.exponent != y.exponent)
    return x.sign * ORDER (x.exponent, y.exponent);
  int order = strcmp (x.digits->str, y.digits->str);
  return x.sign * ORDER (order, 0);
}

static int
compare_integer_with_double (RunnInteger integer, double real)
{
  if (fabs (real) >= 0x1p100)
    return ORDER (0, real);
  double whole = trunc (real);
  if (integer != (RunnInteger) whole)
    return ORDER (integer, (RunnInteger) whole);
  return ORDER (whole, real);
}

int
runn_value_compare_numbers (RunnValue *a, RunnValue *b)
{
  if (a->kind == RUNN_VALUE_DECIMAL || b->kind == RUNN_VALUE_DECIMAL)
    return compare_digits (a, b);
  if (a->kind == RUNN_VALUE_DOUBLE && b->kind == RUNN_VALUE_DOUBLE)
    return ORDER (a->real, b->real);
  if (b->kind == RUNN_VALUE_DOUBLE)
    return compare_integer_with_double (runn_value_get_integer (a), b->real);
  if (a->kind == RUNN_VALUE_DOUBLE)
    return -compare_integer_with_double (runn_value_get_integer (b), a->real);
  RunnInteger x = runn_value_get_integer (a);
  RunnInteger y = runn_value_get_integer (b);
  return ORDER (x, y);
}

static gboolean
get_whole_of_decimal (RunnValue *self, RunnInteger *out)
{
  g_auto (Digits) number = digits_of (self);
  if (number.exponent < (gint64) number.digits->len || number.exponent > 20)
    return FALSE;
  RunnInteger magnitude = 0;
  for (gint64 i = 0; i < number.exponent; i++)
    magnitude =
        magnitude * 10 + (i < (gint64) number.digits->len ? number.digits->str[i] - '0' : 0);
  *out = number.sign * magnitude;
  return TRUE;
}

gboolean
runn_value_get_whole (RunnValue *self, RunnInteger *out)
{
  RunnInteger whole;
  if (runn_value_is (self, RUNN_VALUE_INTEGER))
    whole = runn_value_get_integer (self);
  else if (runn_value_is (self, RUNN_VALUE_DOUBLE) && fabs (self->real) < 0x1p100 &&
           self->real == trunc (self->real))
    whole = (RunnInteger) self->real;
  else if (!runn_value_is (self, RUNN_VALUE_DECIMAL) || !get_whole_of_decimal (self, &whole))
    return FALSE;

  if (whole < RUNN_INTEGER_MIN || whole > RUNN_INTEGER_MAX)
    return FALSE;
  *out = whole;
  return TRUE;
}

int
runn_value_compare_strings (RunnValue *a, RunnValue *b)
{
  int order = memcmp (a->string.data, b->string.data, MIN (a->string.length, b->string.length));
  return order != 0 ? order : ORDER (a->string.length, b->string.length);
}

static gboolean
is_nan (RunnValue *number)
{
  return number->kind == RUNN_VALUE_DOUBLE && isnan (number->real);
}

static gboolean
lists_equal (RunnValue *a, RunnValue *b)
{
  if (a->list.length != b->list.length)
    return FALSE;
  for (gsize i = 0; i < a->list.length; i++)
    if (!runn_value_equal (runn_list_get (a, i), runn_list_get (b, i)))
      return FALSE;
  return TRUE;
}

static gboolean
maps_equal (RunnValue *a, RunnValue *b)
{
  if (a->map.keys == b->map.keys)
    return lists_equal (a->map.values, b->map.values);
  if (runn_value_get_length (a) != runn_value_get_length (b))
    return FALSE;
  for (gsize i = 0; i < runn_value_get_length (a); i++)
    {
      RunnValue *other = runn_map_lookup (b, runn_map_get_key (a, i));
      if (other == NULL || !runn_value_equal (runn_map_get_value (a, i), other))
        return FALSE;
    }
  return TRUE;
}

gboolean
runn_value_equal (RunnValue *a, RunnValue *b)
{
  if (runn_value_is_number (a) && runn_value_is_number (b))
    return !is_nan (a) && !is_nan (b) && runn_value_compare_numbers (a, b) == 0;
  if (a == b || a->kind != b->kind)
    return a == b;

  switch ((RunnValueKind) a->kind)
    {
    case RUNN_VALUE_STRING:
    case RUNN_VALUE_BYTES:
    case RUNN_VALUE_FUNCTION:
      return runn_string_equals (a, b->string.data, b->string.length);
    case RUNN_VALUE_LIST:
      return lists_equal (a, b);
    case RUNN_VALUE_MAP:
      return maps_equal (a, b);
    case RUNN_VALUE_TIME:
      return a->time.seconds == b->time.seconds && a->time.nanoseconds == b->time.nanoseconds;
    default:
      return a->integer == b->integer;
    }
}

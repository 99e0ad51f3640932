#include "config.h"

#include "runn-number.h"

#include <math.h>

gboolean
runn_number_is_nan (RunnValue *value)
{
  return runn_value_is (value, RUNN_VALUE_DOUBLE) && isnan (runn_value_get_double (value));
}

gboolean
runn_number_is_float (RunnValue *number)
{
  return !runn_value_is (number, RUNN_VALUE_INTEGER) ||
         runn_value_get_role (number) == RUNN_ROLE_FLOAT;
}

RunnValue *
runn_number_new_whole_float (RunnInteger value)
{
  return runn_value_with_role (runn_value_new_integer (value), RUNN_ROLE_FLOAT);
}

gint64
runn_number_truncate (RunnValue *number)
{
  RunnInteger whole;
  if (!runn_value_get_whole (number, &whole))
    whole = (RunnInteger) fmin (fmax (runn_value_get_double (number), -0x1p64), 0x1p64);
  return (gint64) CLAMP (whole, G_MININT64, G_MAXINT64);
}

RunnValue *
runn_number_negate (RunnValue *number)
{
  if (runn_value_is (number, RUNN_VALUE_DOUBLE))
    return runn_value_new_double (-runn_value_get_double (number));
  if (runn_value_is (number, RUNN_VALUE_INTEGER))
    {
      RunnInteger opposite = -runn_value_get_integer (number);
      return runn_number_is_float (number) ? runn_number_new_whole_float (opposite)
                                           : runn_value_new_integer (opposite);
    }
  const char *digits = runn_value_get_string (number);
  g_autofree char *negated =
      *digits == '-' ? g_strdup (digits + 1) : g_strconcat ("-", digits, NULL);
  return runn_value_new_decimal (negated, -1);
}

static gboolean
calculate_exactly (RunnSymbol symbol, RunnInteger a, RunnInteger b, RunnInteger *result)
{
  switch (symbol)
    {
    case RUNN_SYMBOL_PLUS:
      return !__builtin_add_overflow (a, b, result);
    case RUNN_SYMBOL_MINUS:
      return !__builtin_sub_overflow (a, b, result);
    case RUNN_SYMBOL_TIMES:
      return !__builtin_mul_overflow (a, b, result);
    case RUNN_SYMBOL_REMAINDER:
      *result = b != 0 ? a % b : 0;
      return b != 0;
    default:
      return FALSE;
    }
}

RunnValue *
runn_number_calculate (RunnSymbol symbol, RunnValue *a, RunnValue *b)
{
  RunnInteger whole_a, whole_b, exact;
  if (runn_value_get_whole (a, &whole_a) && runn_value_get_whole (b, &whole_b) &&
      calculate_exactly (symbol, whole_a, whole_b, &exact))
    return symbol != RUNN_SYMBOL_REMAINDER && (runn_number_is_float (a) || runn_number_is_float (b))
               ? runn_number_new_whole_float (exact)
               : runn_value_new_integer (exact);

  double x = runn_value_get_double (a), y = runn_value_get_double (b);
  switch (symbol)
    {
    case RUNN_SYMBOL_PLUS:
      return runn_value_new_double (x + y);
    case RUNN_SYMBOL_MINUS:
      return runn_value_new_double (x - y);
    case RUNN_SYMBOL_TIMES:
      return runn_value_new_double (x * y);
    case RUNN_SYMBOL_DIVIDE:
      return runn_value_new_double (x / y);
    case RUNN_SYMBOL_POWER:
      return runn_value_new_double (pow (x, y));
    default:
      return NULL;
    }
}

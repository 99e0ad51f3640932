#include "config.h"

#include "runn-call-private.h"

#include <math.h>

#include "runn-number.h"

enum
{
  BIT_AND,
  BIT_OR,
  BIT_XOR,
  BIT_AND_NOT,
  BIT_NOT,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SHIFT_RIGHT_UNSIGNED,
};

static RunnValue *
absolute (RunnCall *call)
{
  RunnValue *number = call->arguments[0];
  return signbit (runn_value_get_double (number)) ? runn_number_negate (number)
                                                  : runn_value_ref (number);
}

/* The variant is the direction. */
static RunnValue *
round_off (RunnCall *call)
{
  RunnInteger whole;
  if (runn_value_get_whole (call->arguments[0], &whole))
    return runn_number_new_whole_float (whole);
  double real = runn_value_get_double (call->arguments[0]);
  real = call->variant > 0 ? ceil (real) : call->variant < 0 ? floor (real) : round (real);
  return runn_value_new_double (real == 0 ? 0 : real);
}

static gboolean
collect (RunnCall *call, GPtrArray *numbers, RunnValue *value)
{
  if (runn_value_is_number (value))
    g_ptr_array_add (numbers, value);
  else if (!runn_value_is (value, RUNN_VALUE_LIST))
    return runn_call_fail_on_kind (call, "numbers or lists of them", value) != NULL;
  else
    for (gsize i = 0; i < runn_value_get_length (value); i++)
      if (!collect (call, numbers, runn_list_get (value, i)))
        return FALSE;
  return TRUE;
}

/* The numbers among the arguments, at any depth. */
static GPtrArray *
dup_numbers (RunnCall *call)
{
  g_autoptr (GPtrArray) numbers = g_ptr_array_new ();
  for (guint i = 0; i < call->n_arguments; i++)
    if (!collect (call, numbers, call->arguments[i]))
      return NULL;
  return g_steal_pointer (&numbers);
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  int order = 0;
  runn_values_order (*(RunnValue *const *) a, *(RunnValue *const *) b, &order);
  return order;
}

/* The variant is the direction. */
static RunnValue *
extreme (RunnCall *call)
{
  g_autoptr (GPtrArray) numbers = dup_numbers (call);
  if (numbers == NULL)
    return NULL;
  RunnValue *best = runn_value_null ();
  for (guint i = 0; i < numbers->len; i++)
    if (i == 0 || compare_numbers (&numbers->pdata[i], &best) * call->variant > 0)
      best = numbers->pdata[i];
  return runn_value_ref (best);
}

static RunnValue *
mean_of (gpointer *numbers, guint count)
{
  RunnInteger whole, whole_total = 0;
  gboolean are_whole = TRUE;
  double total = 0;
  for (guint i = 0; i < count; i++)
    {
      total += runn_value_get_double (numbers[i]);
      are_whole = are_whole && runn_value_get_whole (numbers[i], &whole);
      whole_total += are_whole ? whole : 0;
    }
  if (are_whole && whole_total % MAX (count, 1) == 0)
    return runn_number_new_whole_float (whole_total / MAX (count, 1));
  return runn_value_new_double (total / count);
}

/* The variant is whether to take only the middle. */
static RunnValue *
average (RunnCall *call)
{
  g_autoptr (GPtrArray) numbers = dup_numbers (call);
  if (numbers == NULL)
    return NULL;
  if (!call->variant || numbers->len == 0)
    return mean_of (numbers->pdata, numbers->len);
  g_ptr_array_sort (numbers, compare_numbers);
  return mean_of (numbers->pdata + (numbers->len - 1) / 2, 2 - numbers->len % 2);
}

/* The 64 bits read as signed, unless an operand needed them unsigned. */
static RunnValue *
new_bits (RunnInteger bits, gboolean is_unsigned)
{
  return runn_value_new_integer (is_unsigned ? (RunnInteger) (guint64) bits : (gint64) bits);
}

static RunnValue *
combine_bits (RunnCall *call)
{
  RunnInteger a = 0, b = 0;
  runn_value_get_whole (call->arguments[0], &a);
  runn_value_get_whole (call->arguments[call->n_arguments - 1], &b);
  if (call->variant >= SHIFT_LEFT && b < 0)
    return runn_call_fail (call, "the count cannot be negative");

  gboolean is_unsigned = a > G_MAXINT64 || b > G_MAXINT64;
  switch (call->variant)
    {
    case BIT_AND:
      return new_bits (a & b, is_unsigned);
    case BIT_OR:
      return new_bits (a | b, is_unsigned);
    case BIT_XOR:
      return new_bits (a ^ b, is_unsigned);
    case BIT_AND_NOT:
      return new_bits (a & ~b, is_unsigned);
    case BIT_NOT:
      return new_bits (~a, is_unsigned);
    case SHIFT_LEFT:
      return new_bits (b < 64 ? (guint64) a << (int) b : 0, is_unsigned);
    case SHIFT_RIGHT:
      return new_bits (a >> (int) MIN (b, 64), is_unsigned);
    default:
      return new_bits (b < 64 ? (guint64) a >> (int) b : 0, is_unsigned);
    }
}

static const RunnFunctionRow rows[] = {
  { "abs(value: number): number", absolute, 0, "The number without its sign." },
  { "ceil(value: number): number", round_off, 1, "Rounds up." },
  { "floor(value: number): number", round_off, -1, "Rounds down." },
  { "round(value: number): number", round_off, 0,
    "Rounds to the nearest whole number; a half goes away from zero." },
  { "max(value: any, more...: any): number", extreme, 1,
    "The greatest of numbers and lists of numbers, or null." },
  { "min(value: any, more...: any): number", extreme, -1,
    "The least of numbers and lists of numbers, or null." },
  { "mean(value: any, more...: any): number", average, FALSE,
    "The average of numbers and lists of numbers, or 0." },
  { "median(value: any, more...: any): number", average, TRUE,
    "The middle one of numbers and lists of numbers, or 0." },
  { "bitand(a: int, b: int): int", combine_bits, BIT_AND, "The bits that both have." },
  { "bitor(a: int, b: int): int", combine_bits, BIT_OR, "The bits that either has." },
  { "bitxor(a: int, b: int): int", combine_bits, BIT_XOR, "The bits that just one has." },
  { "bitnand(a: int, b: int): int", combine_bits, BIT_AND_NOT, "The bits of `a` that `b` lacks." },
  { "bitnot(a: int): int", combine_bits, BIT_NOT, "All 64 bits flipped." },
  { "bitshl(a: int, count: int): int", combine_bits, SHIFT_LEFT, "Shifts left, within 64 bits." },
  { "bitshr(a: int, count: int): int", combine_bits, SHIFT_RIGHT,
    "Shifts right, keeping the sign." },
  { "bitushr(a: int, count: int): int", combine_bits, SHIFT_RIGHT_UNSIGNED,
    "Shifts right, filling with zeros." },
};

RUNN_DEFINE_FUNCTIONS (number, "Numbers", RUNN_TRAIT_CORE, rows);

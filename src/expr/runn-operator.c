#include "config.h"

#include "runn-evaluator-private.h"

#include <math.h>

#include "runn-calendar.h"
#include "runn-number.h"
#include "runn-regex.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

gboolean
runn_values_order (RunnValue *a, RunnValue *b, int *order)
{
  RunnValueKind kind = runn_value_get_kind (a);
  if (runn_value_is_number (a) && runn_value_is_number (b))
    *order = runn_number_is_nan (a) || runn_number_is_nan (b)
                 ? runn_number_is_nan (b) - runn_number_is_nan (a)
                 : runn_value_compare_numbers (a, b);
  else if (kind == RUNN_VALUE_STRING && runn_value_is (b, kind))
    *order = runn_value_compare_strings (a, b);
  else if (kind == RUNN_VALUE_DURATION && runn_value_is (b, kind))
    *order = ORDER (runn_value_get_duration (a), runn_value_get_duration (b));
  else if (kind == RUNN_VALUE_TIME && runn_value_is (b, kind))
    *order = ORDER (runn_time_subtract (runn_value_get_time (a), runn_value_get_time (b)), 0);
  else
    return FALSE;
  return TRUE;
}

static RunnValue *
fail_on_operands (RunnEvaluator *self, RunnSymbol symbol, RunnValue *a, RunnValue *b)
{
  gboolean joins_text = symbol == RUNN_SYMBOL_PLUS && (runn_value_is (a, RUNN_VALUE_STRING) ||
                                                       runn_value_is (b, RUNN_VALUE_STRING));
  return runn_evaluator_fail (self, "`%s` does not work on %s and %s%s",
                              runn_symbol_get_spelling (symbol), runn_value_describe_kind (a),
                              runn_value_describe_kind (b),
                              joins_text && (runn_value_is_number (a) || runn_value_is_number (b))
                                  ? ": convert the number with string()"
                                  : "");
}

static RunnValue *
compare (RunnEvaluator *self, RunnSymbol symbol, RunnValue *a, RunnValue *b)
{
  int order;
  self->last_compared = b;
  if (!runn_values_order (a, b, &order))
    return fail_on_operands (self, symbol, a, b);
  gboolean holds = symbol == RUNN_SYMBOL_LESS            ? order < 0
                   : symbol == RUNN_SYMBOL_LESS_OR_EQUAL ? order <= 0
                   : symbol == RUNN_SYMBOL_GREATER       ? order > 0
                                                         : order >= 0;
  return runn_value_bool (holds && !runn_number_is_nan (a) && !runn_number_is_nan (b));
}

static gboolean
is_calendar_name (RunnValue *value)
{
  RunnRole role = runn_value_get_role (value);
  return role == RUNN_ROLE_MONTH || role == RUNN_ROLE_WEEKDAY;
}

gboolean
runn_stands_for_null (RunnValue *value)
{
  return runn_value_is_nothing (value) ||
         (runn_value_get_role (value) == RUNN_ROLE_ROWS && runn_value_get_length (value) == 0);
}

static gboolean
is_equal (RunnEvaluator *self, const RunnNode *node, RunnValue *a, RunnValue *b)
{
  if (G_UNLIKELY (is_calendar_name (a) != is_calendar_name (b)))
    {
      runn_evaluator_warn (self, node,
                           "a month or weekday equals no number or name: use int() or string()");
      return FALSE;
    }
  return runn_value_equal (a, b) || (runn_stands_for_null (a) && runn_stands_for_null (b));
}

static RunnValue *
is_in (RunnEvaluator *self, const RunnNode *node, RunnValue *item, RunnValue *collection)
{
  switch (runn_value_get_kind (collection))
    {
    case RUNN_VALUE_NULL:
      return runn_value_bool (FALSE);
    case RUNN_VALUE_MAP:
      return runn_value_bool (runn_evaluator_get_item (self, collection, item) != NULL);
    case RUNN_VALUE_LIST:
      for (gsize i = 0, n = runn_value_get_length (collection); i < n; i++)
        if (is_equal (self, node, item, runn_list_get (collection, i)))
          return runn_value_bool (TRUE);
      return runn_value_bool (FALSE);
    default:
      {
        g_autofree char *found = runn_evaluator_describe (self, node->children[1], collection);
        return runn_evaluator_fail (
            self, "`in` needs a list or a map, but %s%s", found,
            runn_value_is (collection, RUNN_VALUE_STRING) ? ": use `contains`" : "");
      }
    }
}

static RunnValue *
search_text (RunnEvaluator *self, RunnSymbol symbol, RunnValue *a, RunnValue *b)
{
  if (runn_value_is_nothing (a) || runn_value_is_nothing (b))
    return runn_value_bool (FALSE);
  if (!(runn_value_is (a, RUNN_VALUE_STRING) || runn_value_is (a, RUNN_VALUE_BYTES)) ||
      !runn_value_is (b, RUNN_VALUE_STRING))
    return fail_on_operands (self, symbol, a, b);

  const char *text = runn_value_get_string (a), *part = runn_value_get_string (b);
  gsize length = runn_value_get_length (a), part_length = runn_value_get_length (b);
  if (symbol == RUNN_SYMBOL_MATCHES)
    {
      gboolean matches = runn_regex_search (b, text, length, &self->error);
      return self->error == NULL ? runn_value_bool (matches) : NULL;
    }
  if (symbol == RUNN_SYMBOL_CONTAINS)
    return runn_value_bool (memmem (text, length, part, part_length) != NULL);
  gsize offset = symbol == RUNN_SYMBOL_ENDS_WITH ? length - part_length : 0;
  return runn_value_bool (part_length <= length && memcmp (text + offset, part, part_length) == 0);
}

static RunnValue *
concatenate (RunnEvaluator *self, RunnValue *a, RunnValue *b)
{
  gsize length = runn_value_get_length (a) + runn_value_get_length (b);
  if (!runn_evaluator_check_string (self, length))
    return NULL;
  GString *text = g_string_sized_new (length);
  g_string_append_len (text, runn_value_get_string (a), (gssize) runn_value_get_length (a));
  g_string_append_len (text, runn_value_get_string (b), (gssize) runn_value_get_length (b));
  return runn_value_new_from_gstring (text);
}

static RunnValue *
new_duration (RunnEvaluator *self, long double nanoseconds)
{
  if (!(fabsl (nanoseconds) <= G_MAXINT64))
    return runn_evaluator_fail (self, "a duration cannot be longer than 292 years");
  return runn_value_new_duration ((gint64) roundl (nanoseconds));
}

/* @b is a duration. */
static RunnValue *
calculate_with_duration (RunnEvaluator *self, RunnSymbol symbol, RunnValue *a, RunnValue *b)
{
  RunnInteger duration = runn_value_get_duration (b);
  RunnInteger term = symbol == RUNN_SYMBOL_MINUS ? -duration : duration;
  gboolean is_sum = symbol == RUNN_SYMBOL_PLUS || symbol == RUNN_SYMBOL_MINUS;
  if (is_sum && runn_value_is (a, RUNN_VALUE_TIME))
    return runn_value_new_time (runn_time_add (runn_value_get_time (a), term));
  if (is_sum && runn_value_is (a, RUNN_VALUE_DURATION))
    return new_duration (self, runn_value_get_duration (a) + term);
  if (symbol == RUNN_SYMBOL_TIMES && runn_value_is_number (a))
    return new_duration (self, (long double) duration * runn_value_get_double (a));
  return fail_on_operands (self, symbol, a, b);
}

static RunnValue *
calculate (RunnEvaluator *self, RunnSymbol symbol, RunnValue *a, RunnValue *b)
{
  if (runn_value_is_number (a) && runn_value_is_number (b))
    {
      RunnValue *result = runn_number_calculate (symbol, a, b);
      if (result != NULL)
        return result;
      return runn_evaluator_fail (self, runn_value_get_double (b) == 0
                                            ? "`%%` divides by zero"
                                            : "`%%` needs whole numbers");
    }
  if (symbol == RUNN_SYMBOL_PLUS && runn_value_is (a, RUNN_VALUE_STRING) &&
      runn_value_is (b, RUNN_VALUE_STRING))
    return concatenate (self, a, b);
  if (symbol == RUNN_SYMBOL_MINUS && runn_value_is (a, RUNN_VALUE_TIME) &&
      runn_value_is (b, RUNN_VALUE_TIME))
    return runn_value_new_duration (
        runn_time_subtract (runn_value_get_time (a), runn_value_get_time (b)));
  if (runn_value_is (b, RUNN_VALUE_DURATION))
    return calculate_with_duration (self, symbol, a, b);
  if (runn_value_is (a, RUNN_VALUE_DURATION) &&
      ((symbol == RUNN_SYMBOL_PLUS && runn_value_is (b, RUNN_VALUE_TIME)) ||
       (symbol == RUNN_SYMBOL_TIMES && runn_value_is_number (b))))
    return calculate_with_duration (self, symbol, b, a);
  return fail_on_operands (self, symbol, a, b);
}

RunnValue *
runn_evaluator_calculate (RunnEvaluator *self, RunnSymbol symbol, RunnValue *a, RunnValue *b)
{
  return runn_evaluator_keep (self, calculate (self, symbol, a, b));
}

static gboolean
evaluate_range_ends (RunnEvaluator *self, const RunnNode *node, RunnInteger ends[static 2])
{
  for (guint i = 0; i < 2; i++)
    {
      RunnValue *end = runn_evaluate (self, node->children[i]);
      if (end == NULL)
        return FALSE;
      if (!runn_value_is_number (end))
        {
          g_autofree char *found = runn_evaluator_describe (self, node->children[i], end);
          runn_evaluator_fail (self, "`..` needs numbers, but %s", found);
          return FALSE;
        }
      if (!runn_value_get_whole (end, &ends[i]))
        ends[i] = runn_number_truncate (end);
    }
  return TRUE;
}

static RunnValue *
evaluate_range (RunnEvaluator *self, const RunnNode *node)
{
  RunnInteger ends[2];
  if (!evaluate_range_ends (self, node, ends) ||
      !runn_evaluator_spend (self, MAX (ends[1] - ends[0] + 1, 0)))
    return NULL;
  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  for (RunnInteger i = ends[0]; i <= ends[1]; i++)
    runn_builder_add (&items, runn_value_new_integer (i));
  return runn_evaluator_keep (self, runn_builder_end_list (&items));
}

/* `in` needs neither a range nor `$env` to be built. */
static RunnValue *
evaluate_in (RunnEvaluator *self, const RunnNode *node, RunnValue *item)
{
  const RunnNode *right = node->children[1];
  if (right->kind == RUNN_NODE_STORE)
    return runn_value_bool (runn_value_is (item, RUNN_VALUE_STRING) &&
                            runn_evaluator_look_up (self, item) != NULL);
  if (right->symbol == RUNN_SYMBOL_RANGE)
    {
      RunnInteger ends[2], whole;
      if (!evaluate_range_ends (self, right, ends))
        return NULL;
      return runn_value_bool (runn_value_get_whole (item, &whole) && whole >= ends[0] &&
                              whole <= ends[1]);
    }
  RunnValue *collection = runn_evaluate (self, right);
  return collection != NULL ? is_in (self, node, item, collection) : NULL;
}

static RunnValue *
evaluate_with_left (RunnEvaluator *self, const RunnNode *node, RunnValue *left)
{
  RunnSymbol symbol = node->symbol;
  if (symbol == RUNN_SYMBOL_IN)
    return evaluate_in (self, node, left);
  if (node->is_chained ? !runn_value_is_true (left)
                       : symbol == RUNN_SYMBOL_COALESCE && !runn_value_is_nothing (left))
    return left;
  if (node->is_chained)
    left = self->last_compared;

  RunnValue *right = runn_evaluate (self, node->children[1]);
  if (right == NULL)
    return NULL;
  switch (symbol)
    {
    case RUNN_SYMBOL_COALESCE:
      return right;
    case RUNN_SYMBOL_EQUAL:
    case RUNN_SYMBOL_NOT_EQUAL:
      return runn_value_bool (is_equal (self, node, left, right) == (symbol == RUNN_SYMBOL_EQUAL));
    case RUNN_SYMBOL_LESS ... RUNN_SYMBOL_GREATER_OR_EQUAL:
      return compare (self, symbol, left, right);
    case RUNN_SYMBOL_MATCHES ... RUNN_SYMBOL_ENDS_WITH:
      return search_text (self, symbol, left, right);
    default:
      return runn_evaluator_calculate (self, symbol, left, right);
    }
}

RunnValue *
runn_evaluate_binary (RunnEvaluator *self, const RunnNode *node)
{
  if (node->symbol == RUNN_SYMBOL_RANGE)
    return evaluate_range (self, node);
  RunnValue *left = runn_evaluate (self, node->children[0]);
  RunnValue *result = left != NULL ? evaluate_with_left (self, node, left) : NULL;
  return result != NULL && node->is_negated ? runn_value_bool (!runn_value_is_true (result))
                                            : result;
}

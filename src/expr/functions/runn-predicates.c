#include "config.h"

#include "runn-call-private.h"

#include "runn-number.h"

/* Variants of the searches */
enum
{
  FROM_THE_END = 1 << 0,
  GIVES_INDEX = 1 << 1,
};

#define NOT_FOUND (-1)
#define FAILED (-2)

static RunnValue *
item_at (RunnCall *call, gsize index)
{
  return runn_list_get (call->arguments[0], index);
}

/* The predicate's value for an item, or the item itself where the predicate is left out. */
static RunnValue *
project (RunnCall *call, gsize index)
{
  gboolean has_predicate =
      call->n_arguments > 1 && runn_function_takes_predicate (call->function, 1);
  return has_predicate ? runn_call_apply (call, index, NULL) : item_at (call, index);
}

/* TRUE, FALSE or FAILED */
static int
test (RunnCall *call, gsize index)
{
  RunnValue *value = project (call, index);
  if (runn_value_is (value, RUNN_VALUE_BOOL))
    return runn_value_is_true (value);
  if (value != NULL)
    runn_call_fail (call, "the test must give true or false, but gives %s for item %zu",
                    runn_value_describe_kind (value), index);
  return FAILED;
}

/* An index, NOT_FOUND or FAILED */
static gssize
search (RunnCall *call, gboolean wanted, gboolean from_the_end)
{
  for (gsize i = 0, n = runn_call_get_length (call, 0); i < n; i++)
    {
      gsize index = from_the_end ? n - 1 - i : i;
      int verdict = test (call, index);
      if (verdict == wanted || verdict == FAILED)
        return verdict == FAILED ? FAILED : (gssize) index;
    }
  return NOT_FOUND;
}

/* Whether no item's test gives the variant. */
static RunnValue *
never (RunnCall *call)
{
  gssize index = search (call, call->variant, FALSE);
  return index != FAILED ? runn_value_bool (index == NOT_FOUND) : NULL;
}

static RunnValue *
any (RunnCall *call)
{
  gssize index = search (call, TRUE, FALSE);
  return index != FAILED ? runn_value_bool (index != NOT_FOUND) : NULL;
}

static RunnValue *
find (RunnCall *call)
{
  gssize index = search (call, TRUE, call->variant & FROM_THE_END);
  if (index < 0)
    return index == FAILED ? NULL : runn_value_null ();
  return call->variant & GIVES_INDEX ? runn_value_new_integer (index)
                                     : runn_value_ref (item_at (call, index));
}

/* With a variant, whether the count is that. */
static RunnValue *
count (RunnCall *call)
{
  gint64 total = 0;
  for (gsize i = 0, n = runn_call_get_length (call, 0); i < n; i++)
    {
      int verdict = test (call, i);
      if (verdict == FAILED)
        return NULL;
      total += verdict;
    }
  return call->variant > 0 ? runn_value_bool (total == call->variant)
                           : runn_value_new_integer (total);
}

static RunnValue *
filter (RunnCall *call)
{
  g_auto (RunnBuilder) kept = RUNN_BUILDER_INIT;
  for (gsize i = 0, n = runn_call_get_length (call, 0); i < n; i++)
    {
      int verdict = test (call, i);
      if (verdict == FAILED)
        return NULL;
      if (verdict)
        runn_builder_add (&kept, runn_value_ref (item_at (call, i)));
    }
  return runn_evaluator_spend (call->evaluator, kept.length) ? runn_builder_end_list (&kept) : NULL;
}

static RunnValue *
project_all (RunnCall *call)
{
  g_auto (RunnBuilder) results = RUNN_BUILDER_INIT;
  for (gsize i = 0, n = runn_call_get_length (call, 0); i < n; i++)
    {
      RunnValue *value = project (call, i);
      if (value == NULL)
        return NULL;
      runn_builder_add (&results, runn_value_ref (value));
    }
  return runn_builder_end_list (&results);
}

static RunnValue *
map (RunnCall *call)
{
  return runn_evaluator_spend (call->evaluator, runn_call_get_length (call, 0)) ? project_all (call)
                                                                                : NULL;
}

static RunnValue *
sum (RunnCall *call)
{
  g_autoptr (RunnValue) total = runn_value_new_integer (0);
  for (gsize i = 0, n = runn_call_get_length (call, 0); i < n; i++)
    {
      RunnValue *term = project (call, i);
      if (term == NULL)
        return NULL;
      if (!runn_value_is_number (term))
        return runn_call_fail (call, "item %zu is %s, not a number", i,
                               runn_value_describe_kind (term));
      runn_value_replace (&total, runn_number_calculate (RUNN_SYMBOL_PLUS, total, term));
    }
  return g_steal_pointer (&total);
}

/* Looks at no more than *@budget values. */
static gboolean
nests_too_deep (RunnValue *value, guint depth, gsize *budget)
{
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  if (!is_map && !runn_value_is (value, RUNN_VALUE_LIST))
    return FALSE;
  for (gsize i = 0; i < runn_value_get_length (value) && *budget > 0; i++)
    {
      --*budget;
      RunnValue *child = is_map ? runn_map_get_value (value, i) : runn_list_get (value, i);
      if (depth > RUNN_MAX_DEPTH || nests_too_deep (child, depth + 1, budget))
        return TRUE;
    }
  return FALSE;
}

static RunnValue *
reduce (RunnCall *call)
{
  gsize n = runn_call_get_length (call, 0);
  gboolean has_start = call->n_arguments > 2;
  if (!has_start && n == 0)
    return runn_call_fail (call, "an empty list needs a starting value");

  g_autoptr (RunnValue) result =
      runn_value_ref (has_start ? call->arguments[2] : item_at (call, 0));
  for (gsize i = !has_start; i < n; i++)
    {
      RunnValue *next = runn_call_apply (call, i, result);
      if (next == NULL)
        return NULL;
      runn_value_replace (&result, runn_value_ref (next));

      /* Each round can wrap the last; checking at the powers of two keeps the check cheap. */
      gsize budget = RUNN_MAX_BUILT;
      if (i > RUNN_MAX_DEPTH && (i & (i - 1)) == 0 && nests_too_deep (result, 0, &budget))
        return runn_call_fail (call, "the result nests deeper than %d levels", RUNN_MAX_DEPTH);
    }
  return g_steal_pointer (&result);
}

static RunnValue *
group_by (RunnCall *call)
{
  g_autoptr (RunnValue) groups = runn_value_empty_map ();
  for (gsize i = 0, n = runn_call_get_length (call, 0); i < n; i++)
    {
      RunnValue *label = project (call, i);
      if (label == NULL)
        return NULL;
      g_autoptr (RunnValue) key = runn_key_from_value (label);
      RunnValue *group = runn_map_lookup (groups, key);
      group = runn_list_with_appended (group != NULL ? group : runn_value_empty_list (),
                                       runn_value_ref (item_at (call, i)));
      runn_value_replace (&groups, runn_map_with_entry (groups, key, group));
    }
  return g_steal_pointer (&groups);
}

typedef struct
{
  RunnValue *key;
  RunnValue *item;
} Sorted;

static int
compare_sorted (gconstpointer a, gconstpointer b, gpointer is_descending)
{
  int order = 0;
  runn_values_order (((const Sorted *) a)->key, ((const Sorted *) b)->key, &order);
  return is_descending != NULL ? -order : order;
}

/* The variant is the position of the `order` argument. */
static RunnValue *
sort (RunnCall *call)
{
  const char *direction = runn_call_get_string (call, call->variant);
  gboolean is_descending = strcmp (direction, "desc") == 0;
  if (call->n_arguments > (guint) call->variant && !is_descending && strcmp (direction, "asc") != 0)
    return runn_call_fail (call, "the order must be \"asc\" or \"desc\"");
  g_autoptr (RunnValue) keys = project_all (call);
  if (keys == NULL)
    return NULL;

  gsize n = runn_value_get_length (keys);
  g_autofree Sorted *entries = g_new (Sorted, n + 1);
  for (gsize i = 0; i < n; i++)
    {
      int order;
      entries[i] = (Sorted){ runn_list_get (keys, i), item_at (call, i) };
      if (i > 0 && !runn_values_order (entries[0].key, entries[i].key, &order))
        return runn_call_fail (call, "cannot order %s (item 0) and %s (item %zu)",
                               runn_value_describe_kind (entries[0].key),
                               runn_value_describe_kind (entries[i].key), i);
    }
  g_qsort_with_data (entries, (int) n, sizeof (Sorted), compare_sorted,
                     is_descending ? call : NULL);

  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < n; i++)
    runn_builder_add (&items, runn_value_ref (entries[i].item));
  return runn_builder_end_list (&items);
}

static const RunnFunctionRow rows[] = {
  { "all(items: list, test: predicate): bool", never, FALSE,
    "Whether every item passes; true of an empty list." },
  { "any(items: list, test: predicate): bool", any, 0, "Whether at least one item passes." },
  { "one(items: list, test: predicate): bool", count, 1, "Whether exactly one item passes." },
  { "none(items: list, test: predicate): bool", never, TRUE, "Whether no item passes." },
  { "count(items: list, test?: predicate): int", count, 0,
    "How many items pass or, without a test, are true." },
  { "filter(items: list, test: predicate): list", filter, 0, "The items that pass." },
  { "map(items: list, result: predicate): list", map, 0, "The result for each item." },
  { "find(items: list, test: predicate): any", find, 0, "The first item that passes, or null." },
  { "findIndex(items: list, test: predicate): int", find, GIVES_INDEX,
    "The index of the first item that passes, or null." },
  { "findLast(items: list, test: predicate): any", find, FROM_THE_END,
    "The last item that passes, or null." },
  { "findLastIndex(items: list, test: predicate): int", find, FROM_THE_END | GIVES_INDEX,
    "The index of the last item that passes, or null." },
  { "sum(items: list, term?: predicate): number", sum, 0,
    "The total of the items, or of a term for each; 0 for an empty list." },
  { "reduce(items: list, next: predicate, start?: any): any", reduce, 0,
    "Folds the list. `#acc` is the result so far: at first `start`, or else the first item." },
  { "groupBy(items: list, key: predicate): map", group_by, 0, "A list of the items for each key." },
  { "sort(items: list, order?: string): list", sort, 1,
    "Numbers, strings, times or durations in `\"asc\"` (default) or `\"desc\"` order." },
  { "sortBy(items: list, key: predicate, order?: string): list", sort, 2,
    "The items in the order of their keys; equal ones stay in place." },
};

RUNN_DEFINE_FUNCTIONS (predicate, "Lists", RUNN_TRAIT_CORE, rows);

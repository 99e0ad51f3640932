#include "config.h"

#include "runn-call-private.h"

enum
{
  KEYS,
  VALUES,
  PAIRS,
};

static RunnValue *
item_or_null (RunnCall *call, RunnValue *key)
{
  RunnValue *item = runn_evaluator_get_item (call->evaluator, call->arguments[0], key);
  return item != NULL ? runn_value_ref (item) : runn_value_null ();
}

static RunnValue *
get (RunnCall *call)
{
  return item_or_null (call, call->arguments[1]);
}

/* The variant is the index. */
static RunnValue *
get_end (RunnCall *call)
{
  g_autoptr (RunnValue) index = runn_value_new_integer (call->variant);
  return item_or_null (call, index);
}

static RunnValue *
take (RunnCall *call)
{
  gint64 count = runn_call_get_int (call, 1);
  if (count < 0)
    return runn_call_fail (call, "the count cannot be negative");
  return runn_list_slice (call->arguments[0], 0,
                          MIN ((gsize) count, runn_call_get_length (call, 0)));
}

static RunnValue *
reverse (RunnCall *call)
{
  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  for (gsize i = runn_call_get_length (call, 0); i > 0; i--)
    runn_builder_add (&items, runn_value_ref (runn_list_get (call->arguments[0], i - 1)));
  return runn_builder_end_list (&items);
}

/* Equal values hash alike. */
static guint
hash_value (gconstpointer data)
{
  RunnValue *value = (RunnValue *) data;
  RunnInteger whole;
  guint hash = 0;
  switch (runn_value_get_kind (value))
    {
    case RUNN_VALUE_INTEGER ... RUNN_VALUE_DECIMAL:
      if (runn_value_get_whole (value, &whole))
        return (guint) (whole ^ (whole >> 32));
      union
      {
        double real;
        guint64 bits;
      } number = { runn_value_get_double (value) };
      return (guint) (number.bits ^ (number.bits >> 32));
    case RUNN_VALUE_STRING:
      return g_str_hash (runn_value_get_string (value));
    case RUNN_VALUE_TIME:
      return runn_value_get_time (value).seconds ^ runn_value_get_time (value).nanoseconds;
    case RUNN_VALUE_LIST:
      for (gsize i = 0; i < runn_value_get_length (value); i++)
        hash = hash * 1000003 + hash_value (runn_list_get (value, i));
      return hash;
    case RUNN_VALUE_MAP:
      for (gsize i = 0; i < runn_value_get_length (value); i++)
        hash += (hash_value (runn_map_get_key (value, i)) * 2654435761U | 1) *
                (hash_value (runn_map_get_value (value, i)) + 1);
      return hash;
    default:
      return runn_value_get_kind (value);
    }
}

static GHashTable *
new_value_set (void)
{
  return g_hash_table_new (hash_value, (GEqualFunc) runn_value_equal);
}

static RunnValue *
uniq (RunnCall *call)
{
  g_autoptr (GHashTable) seen = new_value_set ();
  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_call_get_length (call, 0); i++)
    {
      RunnValue *item = runn_list_get (call->arguments[0], i);
      if (g_hash_table_add (seen, item))
        runn_builder_add (&items, runn_value_ref (item));
    }
  return runn_builder_end_list (&items);
}

static RunnValue *
intersect (RunnCall *call)
{
  g_autoptr (GHashTable) others = new_value_set ();
  for (gsize i = 0; i < runn_call_get_length (call, 1); i++)
    g_hash_table_add (others, runn_list_get (call->arguments[1], i));

  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_call_get_length (call, 0); i++)
    {
      RunnValue *item = runn_list_get (call->arguments[0], i);
      if (g_hash_table_contains (others, item))
        runn_builder_add (&items, runn_value_ref (item));
    }
  return runn_builder_end_list (&items);
}

static gboolean
add_items (RunnCall *call, RunnBuilder *items, RunnValue *list, gboolean is_deep)
{
  if (!runn_evaluator_spend (call->evaluator, runn_value_get_length (list)))
    return FALSE;
  for (gsize i = 0; i < runn_value_get_length (list); i++)
    {
      RunnValue *item = runn_list_get (list, i);
      if (!is_deep || !runn_value_is (item, RUNN_VALUE_LIST))
        runn_builder_add (items, runn_value_ref (item));
      else if (!add_items (call, items, item, is_deep))
        return FALSE;
    }
  return TRUE;
}

/* The variant is whether to open nested lists too. */
static RunnValue *
concat (RunnCall *call)
{
  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  for (guint i = 0; i < call->n_arguments; i++)
    if (!add_items (call, &items, call->arguments[i], call->variant))
      return NULL;
  return runn_builder_end_list (&items);
}

static RunnValue *
list_entries (RunnCall *call)
{
  RunnValue *map = call->arguments[0];
  g_autofree guint *order = runn_map_dup_sorted_order (map);
  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    {
      RunnValue *key = runn_map_get_key (map, order[i]),
                *value = runn_map_get_value (map, order[i]);
      if (runn_map_hides (map, value))
        continue;
      if (call->variant == PAIRS)
        runn_builder_add (
            &items,
            runn_list_new ((RunnValue *[]){ runn_key_to_value (key), runn_value_ref (value) }, 2));
      else
        runn_builder_add (&items,
                          call->variant == KEYS ? runn_key_to_value (key) : runn_value_ref (value));
    }
  return runn_builder_end_list (&items);
}

static RunnValue *
from_pairs (RunnCall *call)
{
  g_auto (RunnBuilder) entries = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_call_get_length (call, 0); i++)
    {
      RunnValue *pair = runn_list_get (call->arguments[0], i);
      if (!runn_value_is (pair, RUNN_VALUE_LIST) || runn_value_get_length (pair) != 2)
        return runn_call_fail (call, "item %zu is not a list of a key and a value", i);
      g_autoptr (RunnValue) key = runn_key_from_value (runn_list_get (pair, 0));
      runn_builder_put_entry (&entries, key, runn_value_ref (runn_list_get (pair, 1)));
    }
  return runn_builder_end_map (&entries);
}

/* The variant is whether to keep the named keys or the others. */
static RunnValue *
select_keys (RunnCall *call)
{
  RunnValue *map = call->arguments[0];
  g_auto (RunnBuilder) entries = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    {
      RunnValue *key = runn_map_get_key (map, i), *value = runn_map_get_value (map, i);
      gboolean is_named = FALSE;
      for (guint j = 1; j < call->n_arguments && !is_named; j++)
        is_named = runn_value_equal (key, call->arguments[j]);
      if (is_named == call->variant && (is_named || !runn_map_hides (map, value)))
        runn_builder_put_entry (&entries, key, runn_value_ref (value));
    }
  return runn_builder_end_map (&entries);
}

static RunnValue *
merge (RunnCall *call)
{
  g_auto (RunnBuilder) entries = RUNN_BUILDER_INIT;
  for (RunnValue **map = call->arguments; map < call->arguments + call->n_arguments; map++)
    for (gsize i = 0; i < runn_value_get_length (*map); i++)
      if (!runn_map_hides (*map, runn_map_get_value (*map, i)))
        runn_builder_put_entry (&entries, runn_map_get_key (*map, i),
                                runn_value_ref (runn_map_get_value (*map, i)));
  return runn_builder_end_map (&entries);
}

static const RunnFunctionRow list_rows[] = {
  { "first(items: any): any", get_end, 0, "The first item, or null." },
  { "last(items: any): any", get_end, -1, "The last item, or null." },
  { "get(collection: any, key: any): any", get, 0,
    "Like `collection[key]`, but null wherever that finds nothing." },
  { "take(items: list, count: int): list", take, 0,
    "The first `count` items, or all if there are fewer." },
  { "reverse(items: list): list", reverse, 0, "The items, last first." },
  { "uniq(items: list): list", uniq, 0, "The items without repeats." },
  { "concat(items: list, more...: list): list", concat, FALSE, "The items of all the lists." },
  { "flatten(items: list): list", concat, TRUE,
    "The items, with nested lists opened at any depth." },
};

static const RunnFunctionRow map_rows[] = {
  { "keys(entries: map): list", list_entries, KEYS, "The keys, in byte order." },
  { "values(entries: map): list", list_entries, VALUES, "The values, in the order of `keys()`." },
  { "toPairs(entries: map): list", list_entries, PAIRS,
    "A `[key, value]` for each entry, in the order of `keys()`." },
  { "fromPairs(pairs: list): map", from_pairs, 0,
    "A map of `[key, value]` pairs; of equal keys the last wins." },
};

static const RunnFunctionRow selection_rows[] = {
  { "pick(entries: map, keys...: string): map", select_keys, TRUE,
    "Only the entries with these keys." },
  { "omit(entries: map, keys...: string): map", select_keys, FALSE,
    "All entries but those with these keys." },
  { "merge(maps...: map): map", merge, 0,
    "The entries of all the maps. A later value replaces an earlier one whole." },
  { "intersect(items: list, others: list): list", intersect, 0,
    "The items that equal one of the others, repeats included." },
};

RUNN_DEFINE_FUNCTIONS (list, "Lists", RUNN_TRAIT_CORE, list_rows);
RUNN_DEFINE_FUNCTIONS (map, "Maps and sets", RUNN_TRAIT_CORE, map_rows);
RUNN_DEFINE_FUNCTIONS (selection, "Maps and sets", RUNN_TRAIT_NONE, selection_rows);

#include "config.h"

#include "runn-value-private.h"

#define NOT_FOUND G_MAXSIZE

guint
runn_hash_bytes (const char *data, gsize length)
{
  guint64 hash = 0xcbf29ce484222325;
  for (gsize i = 0; i < length; i++)
    hash = (hash ^ (guchar) data[i]) * 0x100000001b3;
  return (guint) (hash ^ (hash >> 32));
}

static gsize
index_size_for (gsize entries)
{
  return (gsize) 1 << g_bit_storage (entries * 2);
}

/* The slot of @index that holds the key's position, or else the free one where it would go. */
static gsize
probe (RunnValue *index, RunnValue *keys, const char *key, gsize length)
{
  gsize mask = index->list.length - 1;
  for (gsize slot = runn_hash_bytes (key, length) & mask;; slot = (slot + 1) & mask)
    {
      RunnValue *position = runn_list_get (index, slot);
      if (position->kind == RUNN_VALUE_NULL ||
          runn_string_equals (runn_list_get (keys, position->integer), key, length))
        return slot;
    }
}

RunnValue *
runn_map_build_index (RunnValue *keys)
{
  gsize size = index_size_for (keys->list.length);
  g_autoptr (RunnArena) arena =
      runn_arena_new (RUNN_LIST_SIZE (size) + keys->list.length * RUNN_SIZE_THROUGH (integer));
  RunnValue *index = runn_arena_allocate (arena, RUNN_VALUE_LIST, RUNN_LIST_SIZE (size));
  index->list.length = size;
  index->list.shift = 0;
  for (gsize slot = 0; slot < size; slot++)
    runn_list_slots (index)[slot] = runn_value_null ();

  for (gsize i = 0; i < keys->list.length; i++)
    {
      RunnValue *key = runn_list_get (keys, i);
      RunnValue *position =
          runn_arena_allocate (arena, RUNN_VALUE_INTEGER, RUNN_SIZE_THROUGH (integer));
      position->integer = (gint64) i;
      runn_list_slots (index)[probe (index, keys, key->string.data, key->string.length)] = position;
    }
  return runn_value_ref (index);
}

static gsize
find (RunnValue *self, const char *key, gsize length)
{
  RunnValue *keys = self->map.keys;
  if (self->map.index != NULL)
    {
      RunnValue *position =
          runn_list_get (self->map.index, probe (self->map.index, keys, key, length));
      return position->kind == RUNN_VALUE_NULL ? NOT_FOUND : (gsize) position->integer;
    }
  for (gsize i = 0; i < keys->list.length; i++)
    if (runn_string_equals (runn_list_slots (keys)[i], key, length))
      return i;
  return NOT_FOUND;
}

static RunnValue *
get (RunnValue *self, const char *key, gsize length)
{
  if (!runn_value_is (self, RUNN_VALUE_MAP))
    return NULL;
  gsize position = find (self, key, length);
  return position == NOT_FOUND ? NULL : runn_list_get (self->map.values, position);
}

RunnValue *
runn_map_get (RunnValue *self, const char *key)
{
  return get (self, key, strlen (key));
}

RunnValue *
runn_map_lookup (RunnValue *self, RunnValue *key)
{
  g_return_val_if_fail (key->kind == RUNN_VALUE_STRING, NULL);
  return get (self, key->string.data, key->string.length);
}

const char *
runn_map_get_string (RunnValue *self, const char *key)
{
  RunnValue *value = runn_map_get (self, key);
  return runn_value_is (value, RUNN_VALUE_STRING) ? value->string.data : NULL;
}

RunnValue *
runn_map_get_key (RunnValue *self, gsize index)
{
  g_return_val_if_fail (self->kind == RUNN_VALUE_MAP, runn_value_null ());
  return runn_list_get (self->map.keys, index);
}

RunnValue *
runn_map_get_value (RunnValue *self, gsize index)
{
  g_return_val_if_fail (self->kind == RUNN_VALUE_MAP, runn_value_null ());
  return runn_list_get (self->map.values, index);
}

gboolean
runn_map_hides (RunnValue *self, RunnValue *value)
{
  if (self->role == RUNN_ROLE_URL_USER)
    return TRUE;
  return self->role == RUNN_ROLE_INCLUDE &&
         (value->role == RUNN_ROLE_ENV || value->role == RUNN_ROLE_NAMESPACE ||
          value->kind == RUNN_VALUE_FUNCTION);
}

static int
compare_positions (gconstpointer a, gconstpointer b, gpointer keys)
{
  return runn_value_compare_strings (runn_list_get (keys, *(const guint *) a),
                                     runn_list_get (keys, *(const guint *) b));
}

guint *
runn_map_dup_sorted_order (RunnValue *self)
{
  gsize length = runn_value_get_length (self);
  guint *order = g_new (guint, length + 1);
  for (gsize i = 0; i < length; i++)
    order[i] = i;
  g_qsort_with_data (order, (int) length, sizeof (guint), compare_positions, self->map.keys);
  return order;
}

/* Takes all three. */
static RunnValue *
assemble (RunnRole role, RunnValue *keys, RunnValue *values, RunnValue *index)
{
  RunnValue *self = runn_value_allocate (RUNN_VALUE_MAP, 0);
  self->role = role;
  self->map.keys = keys;
  self->map.values = values;
  self->map.index =
      index == NULL && keys->list.length > RUNN_SMALL_MAP ? runn_map_build_index (keys) : index;
  return self;
}

static RunnValue *
with_values (RunnValue *self, RunnValue *values_take)
{
  return assemble (self->role, runn_value_ref (self->map.keys), values_take,
                   self->map.index == NULL ? NULL : runn_value_ref (self->map.index));
}

RunnValue *
runn_map_new_like (RunnValue *self, RunnValue *const *values_take)
{
  return with_values (self, runn_list_new (values_take, runn_value_get_length (self)));
}

RunnValue *
runn_map_with_entry (RunnValue *self, RunnValue *key, RunnValue *value_take)
{
  g_return_val_if_fail (self->kind == RUNN_VALUE_MAP && key->kind == RUNN_VALUE_STRING, NULL);

  gsize position = find (self, key->string.data, key->string.length);
  if (position != NOT_FOUND)
    return with_values (self, runn_list_with_item (self->map.values, position, value_take));

  position = self->map.keys->list.length;
  RunnValue *index = self->map.index;
  if (index != NULL && index->list.length == index_size_for (position + 1))
    index = runn_list_with_item (
        index, probe (index, self->map.keys, key->string.data, key->string.length),
        runn_value_new_integer (position));
  else
    index = NULL;
  return assemble (self->role, runn_list_with_appended (self->map.keys, runn_value_ref (key)),
                   runn_list_with_appended (self->map.values, value_take), index);
}

RunnValue *
runn_map_with (RunnValue *self, const char *key, RunnValue *value_take)
{
  g_autoptr (RunnValue) name = runn_value_new_string (key, -1);
  return runn_map_with_entry (self, name, value_take);
}

RunnValue *
runn_map_new (RunnRole role, ...)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  va_list arguments;
  va_start (arguments, role);
  for (const char *key; (key = va_arg (arguments, const char *)) != NULL;)
    {
      RunnValue *value = va_arg (arguments, RunnValue *);
      if (value != NULL)
        runn_builder_put (&builder, key, value);
    }
  va_end (arguments);
  return runn_value_with_role (runn_builder_end_map (&builder), role);
}

gsize
runn_pairs_merge_duplicates (RunnValue **pairs, gsize n, void (*drop) (RunnValue *))
{
  gsize size = n > RUNN_SMALL_MAP ? index_size_for (n) : 0;
  g_autofree guint *seen = g_new0 (guint, size); /* positions, from 1 */
  gsize kept = 0;

  for (gsize i = 0; i < n; i++)
    {
      RunnValue *key = pairs[2 * i];
      const char *data = key->string.data;
      gsize length = key->string.length;
      gsize position = 0;
      if (size == 0)
        {
          while (position < kept && !runn_string_equals (pairs[2 * position], data, length))
            position++;
        }
      else
        {
          gsize slot = runn_hash_bytes (data, length) & (size - 1);
          while (seen[slot] != 0 &&
                 !runn_string_equals (pairs[2 * (gsize) (seen[slot] - 1)], data, length))
            slot = (slot + 1) & (size - 1);
          if (seen[slot] == 0)
            seen[slot] = kept + 1;
          position = seen[slot] - 1;
        }

      if (position == kept)
        pairs[2 * kept++] = key;
      else if (drop != NULL)
        {
          drop (key);
          drop (pairs[2 * position + 1]);
        }
      pairs[2 * position + 1] = pairs[2 * i + 1];
    }
  return kept;
}

void
runn_builder_put (RunnBuilder *self, const char *key, RunnValue *value_take)
{
  runn_builder_add (self, runn_value_new_string (key, -1));
  runn_builder_add (self, value_take);
}

void
runn_builder_put_entry (RunnBuilder *self, RunnValue *key, RunnValue *value_take)
{
  g_return_if_fail (key->kind == RUNN_VALUE_STRING);
  runn_builder_add (self, runn_value_ref (key));
  runn_builder_add (self, value_take);
}

static RunnValue *
new_column (RunnValue *const *pairs, gsize n)
{
  RunnValue *list = runn_value_allocate (RUNN_VALUE_LIST, RUNN_LIST_SIZE (n));
  list->list.length = n;
  list->list.shift = 0;
  for (gsize i = 0; i < n; i++)
    runn_list_slots (list)[i] = pairs[2 * i];
  return list;
}

RunnValue *
runn_builder_end_map (RunnBuilder *self)
{
  if (self->length == 0)
    return runn_value_empty_map ();

  gsize n = runn_pairs_merge_duplicates (self->items, self->length / 2, runn_value_unref);
  RunnValue *map =
      assemble (RUNN_ROLE_NONE, new_column (self->items, n), new_column (self->items + 1, n), NULL);
  self->length = 0;
  runn_builder_clear (self);
  return map;
}

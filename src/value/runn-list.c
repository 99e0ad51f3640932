#include "config.h"

#include "runn-value-private.h"

/* A list is a flat array until it is changed. A long one then becomes a trie of lists, of which a
 * change copies one path. */
#define BRANCH_BITS 4
#define BRANCHES (1 << BRANCH_BITS)

static RunnValue *
allocate (gsize length, guint shift)
{
  gsize slots = length == 0 ? 0 : ((length - 1) >> shift) + 1;
  RunnValue *self = runn_value_allocate (RUNN_VALUE_LIST, RUNN_LIST_SIZE (slots));
  self->list.length = length;
  self->list.shift = shift;
  return self;
}

RunnValue *
runn_list_new (RunnValue *const *items_take, gsize length)
{
  if (length == 0)
    return runn_value_empty_list ();
  RunnValue *self = allocate (length, 0);
  memcpy (runn_list_slots (self), items_take, length * sizeof (RunnValue *));
  return self;
}

RunnValue *
runn_list_copy (RunnValue *self)
{
  RunnValue *copy = allocate (self->list.length, self->list.shift);
  for (gsize i = 0, slots = runn_list_count_slots (self); i < slots; i++)
    runn_list_slots (copy)[i] = runn_value_ref (runn_list_slots (self)[i]);
  return copy;
}

RunnValue *
runn_list_get (RunnValue *self, gsize index)
{
  g_return_val_if_fail (self->kind == RUNN_VALUE_LIST && index < self->list.length,
                        runn_value_null ());
  while (self->list.shift > 0)
    {
      guint shift = self->list.shift;
      self = runn_list_slots (self)[index >> shift];
      index &= ((gsize) 1 << shift) - 1;
    }
  return runn_list_slots (self)[index];
}

static RunnValue *
build_trie (RunnValue *const *items, gsize length)
{
  guint shift = 0;
  while (length > (gsize) BRANCHES << shift)
    shift += BRANCH_BITS;

  RunnValue *node = allocate (length, shift);
  gsize width = (gsize) 1 << shift;
  for (gsize start = 0; start < length; start += width)
    runn_list_slots (node)[start >> shift] =
        shift == 0 ? runn_value_ref (items[start])
                   : build_trie (items + start, MIN (width, length - start));
  return node;
}

/* @index may be the length, to append. */
static RunnValue *
with_slot (RunnValue *node, gsize index, RunnValue *item)
{
  guint shift = node->list.shift;
  gsize slot = index >> shift;
  gsize slots = runn_list_count_slots (node);

  if (slots > BRANCHES)
    {
      g_autoptr (RunnValue) trie = build_trie (runn_list_slots (node), node->list.length);
      return with_slot (trie, index, item);
    }
  if (slot == BRANCHES)
    {
      RunnValue *root = allocate (index + 1, shift + BRANCH_BITS);
      runn_list_slots (root)[0] = runn_value_ref (node);
      runn_list_slots (root)[1] = runn_list_new (&item, 1);
      return root;
    }

  RunnValue *copy = allocate (MAX (node->list.length, index + 1), shift);
  for (gsize i = 0; i < slots; i++)
    if (i != slot)
      runn_list_slots (copy)[i] = runn_value_ref (runn_list_slots (node)[i]);
  if (shift > 0)
    item = with_slot (slot < slots ? runn_list_slots (node)[slot] : runn_value_empty_list (),
                      index & (((gsize) 1 << shift) - 1), item);
  runn_list_slots (copy)[slot] = item;
  return copy;
}

RunnValue *
runn_list_with_appended (RunnValue *self, RunnValue *item_take)
{
  g_return_val_if_fail (self->kind == RUNN_VALUE_LIST, NULL);
  return with_slot (self, self->list.length, item_take);
}

RunnValue *
runn_list_with_item (RunnValue *self, gsize index, RunnValue *item_take)
{
  g_return_val_if_fail (self->kind == RUNN_VALUE_LIST && index < self->list.length, NULL);
  return with_slot (self, index, item_take);
}

void
runn_builder_add (RunnBuilder *self, RunnValue *item_take)
{
  if (self->length == self->capacity)
    {
      self->capacity = MAX (16, 2 * self->capacity);
      self->items = g_renew (RunnValue *, self->items, self->capacity);
    }
  self->items[self->length++] = item_take;
}

RunnValue *
runn_builder_end_list (RunnBuilder *self)
{
  RunnValue *list = runn_list_new (self->items, self->length);
  self->length = 0;
  runn_builder_clear (self);
  return list;
}

void
runn_builder_clear (RunnBuilder *self)
{
  for (gsize i = 0; i < self->length; i++)
    runn_value_unref (self->items[i]);
  g_free (self->items);
  *self = RUNN_BUILDER_INIT;
}

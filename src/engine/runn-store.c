#include "config.h"

#include "runn-store.h"

void
runn_store_init (RunnStore *self, RunnValue *vars, gboolean has_named_steps)
{
  self->vars = runn_value_ref (vars);
  self->steps = has_named_steps ? runn_value_with_role (runn_value_empty_map (), RUNN_ROLE_STEPS)
                                : runn_value_empty_list ();
  self->names = runn_value_empty_map ();
  self->cookies = runn_value_empty_list ();
}

void
runn_store_assign (RunnStore *self, const RunnStore *from)
{
  runn_value_replace (&self->vars, runn_value_ref (from->vars));
  runn_value_replace (&self->steps, runn_value_ref (from->steps));
  runn_value_replace (&self->names, runn_value_ref (from->names));
  runn_value_replace (&self->cookies, runn_value_ref (from->cookies));
}

void
runn_store_clear (RunnStore *self)
{
  g_clear_pointer (&self->vars, runn_value_unref);
  g_clear_pointer (&self->steps, runn_value_unref);
  g_clear_pointer (&self->names, runn_value_unref);
  g_clear_pointer (&self->cookies, runn_value_unref);
}

void
runn_store_record (RunnStore *self, guint index, RunnValue *key, RunnValue *record)
{
  RunnValue *steps = self->steps;
  if (runn_value_is (steps, RUNN_VALUE_MAP))
    steps = runn_map_with_entry (steps, key, runn_value_ref (record));
  else if (index < runn_value_get_length (steps))
    steps = runn_list_with_item (steps, index, runn_value_ref (record));
  else
    steps = runn_list_with_appended (steps, runn_value_ref (record));
  runn_value_replace (&self->steps, steps);
}

RunnValue *
runn_store_get_record (const RunnStore *self, gssize index)
{
  if (index < 0 || (gsize) index >= runn_value_get_length (self->steps))
    return NULL;
  return runn_value_is (self->steps, RUNN_VALUE_MAP) ? runn_map_get_value (self->steps, index)
                                                     : runn_list_get (self->steps, index);
}

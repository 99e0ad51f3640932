#include "config.h"

#include "runn-store.h"

void
runn_store_init (RunnStore *self, RunnValue *vars, gboolean has_named_steps)
{
  self->vars = runn_value_ref (vars);
  self->steps = runn_records_new (has_named_steps);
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

RunnValue *
runn_records_new (gboolean are_named)
{
  return are_named ? runn_value_with_role (runn_value_empty_map (), RUNN_ROLE_STEPS)
                   : runn_value_empty_list ();
}

void
runn_records_set (RunnValue **records, guint index, RunnValue *key, RunnValue *record)
{
  if (runn_value_is (*records, RUNN_VALUE_MAP))
    runn_value_replace (records, runn_map_with_entry (*records, key, runn_value_ref (record)));
  else if (index < runn_value_get_length (*records))
    runn_value_replace (records, runn_list_with_item (*records, index, runn_value_ref (record)));
  else
    runn_value_replace (records, runn_list_with_appended (*records, runn_value_ref (record)));
}

RunnValue *
runn_records_get (RunnValue *records, gssize index)
{
  if (index < 0 || (gsize) index >= runn_value_get_length (records))
    return NULL;
  return runn_value_is (records, RUNN_VALUE_MAP) ? runn_map_get_value (records, index)
                                                 : runn_list_get (records, index);
}

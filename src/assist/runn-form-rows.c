/* The rows for one value: a field, a switch or a table, by its schema. */

#include "config.h"

#include "runn-form-private.h"

#include <glib/gi18n.h>

#include "runn-json.h"
#include "runn-refactor.h"

/* Past this, a table is one text. */
#define MAX_TABLE_ROWS 200

static RunnValue *
get_value (const RunnFormPlace *place)
{
  return place->node != NULL ? place->node->value : NULL;
}

static RunnValue *
get_example (RunnValue *schema)
{
  RunnValue *examples = runn_map_get (schema, "examples");
  RunnValue *fallback = runn_map_get (schema, "default");
  return fallback != NULL || examples == NULL ? fallback : runn_list_get (examples, 0);
}

static gboolean
change_scalar (const RunnFormRow *row,
               RunnEditChain *chain,
               const char *name,
               const char *text,
               GError **error)
{
  const RunnFormPlace *place = row->place;
  g_autoptr (RunnValue) value = *text != '\0' || place->is_kept
                                    ? runn_form_read_text (text, place->schema, get_value (place))
                                    : NULL;
  return runn_form_set (chain, place, value, error);
}

RunnFormRow *
runn_form_add_scalar (RunnForm *self, RunnFormKind kind, const RunnFormPlace *place)
{
  RunnFormRow *row = runn_form_add_row (self, kind, place, "");
  row->change = change_scalar;
  row->example = runn_form_write_text (get_example (place->schema), place->schema);
  runn_form_row_fill (row, NULL, runn_form_write_text (get_value (place), place->schema));
  return row;
}

static gboolean
change_json (const RunnFormRow *row,
             RunnEditChain *chain,
             const char *name,
             const char *text,
             GError **error)
{
  if (*text == '\0')
    return runn_form_set (chain, row->place, row->place->is_kept ? runn_value_empty_map () : NULL,
                          error);
  g_autoptr (RunnValue) value = runn_json_read (text, strlen (text), error);
  if (value == NULL && strstr (text, "{{") != NULL)
    g_prefix_error (error, "%s; ", _("a {{ }} needs quotes around it here"));
  return value != NULL && runn_form_set (chain, row->place, value, error);
}

void
runn_form_add_json (RunnForm *self, const RunnFormPlace *place)
{
  RunnFormRow *row = runn_form_add_row (self, RUNN_FORM_TEXT, place, "#json");
  row->change = change_json;
  if (place->node != NULL)
    runn_form_row_fill (row, NULL, runn_json_to_string (place->node->value, RUNN_JSON_INDENT));
}

static gboolean
change_switch (const RunnFormRow *row,
               RunnEditChain *chain,
               const char *name,
               const char *text,
               GError **error)
{
  RunnValue *value = runn_value_bool (g_str_equal (name, _("Yes")) || g_str_equal (text, "true"));
  RunnValue *usual = runn_map_get (row->place->schema, "default");
  gboolean is_usual =
      usual != NULL ? runn_value_equal (usual, value) : g_str_equal (name, _("Default"));
  return runn_form_set (chain, row->place, is_usual ? NULL : value, error);
}

/* Without a default, leaving the key out is a third answer. */
static void
add_switch (RunnForm *self, const RunnFormPlace *place)
{
  RunnValue *usual = runn_map_get (place->schema, "default");
  gboolean is_on = runn_value_is_true (place->node != NULL ? place->node->value
                                       : usual != NULL     ? usual
                                                           : runn_value_null ());
  RunnFormRow *row =
      runn_form_add_row (self, usual != NULL ? RUNN_FORM_SWITCH : RUNN_FORM_CHOICE, place, "");
  row->change = change_switch;
  if (usual != NULL)
    runn_form_row_fill (row, NULL, g_strdup (is_on ? "true" : "false"));
  else
    {
      row->choices = g_strdupv ((char *[]){ _("Default"), _("Yes"), _("No"), NULL });
      runn_form_row_fill (row, g_strdup (row->choices[!row->is_set ? 0 : is_on ? 1 : 2]), NULL);
    }
}

static gboolean
is_list (const RunnFormPlace *table)
{
  return runn_form_is (table->node, RUNN_YAML_LIST) ||
         (!runn_form_is (table->node, RUNN_YAML_MAP) && runn_form_allows (table->schema, "array"));
}

static RunnValue *
get_cell_schema (const RunnFormPlace *table)
{
  return runn_map_get (table->schema, is_list (table) ? "items" : "additionalProperties");
}

/* A list of browser actions: each is a name, or a map of one name to its arguments. */
static gboolean
has_named_items (const RunnFormPlace *table)
{
  return is_list (table) && runn_map_get (get_cell_schema (table), "maxProperties") != NULL;
}

static gboolean
change_item (const RunnFormRow *row,
             RunnEditChain *chain,
             const char *name,
             const char *text,
             GError **error)
{
  const RunnFormPlace *table = row->place;
  RunnValue *old = row->is_set ? table->node->children[row->index]->value : NULL;
  g_autoptr (RunnValue) path = runn_edit_path_with_index (table->path, row->index);
  g_autoptr (RunnValue) value = NULL;
  if (row->kind == RUNN_FORM_ITEM)
    value = runn_form_read_text (text, get_cell_schema (table), old);
  else if (!runn_form_require_name (name, error))
    return FALSE;
  else if (*text == '\0')
    value = runn_value_new_string (name, -1);
  else
    value = runn_map_new (RUNN_ROLE_NONE, name, runn_form_read_text (text, NULL, NULL), NULL);

  if (row->is_set)
    return runn_form_merge (chain, path, value, error);
  g_autoptr (RunnValue) list = runn_list_with_appended (
      runn_form_is (table->node, RUNN_YAML_LIST) ? table->node->value : runn_value_empty_list (),
      runn_value_ref (value));
  return runn_form_set (chain, table, list, error);
}

/* Vars, runners and bound names take their references along. */
static gboolean
rename_entry (RunnEditChain *chain,
              const RunnFormPlace *table,
              RunnValue *path,
              const char *old_name,
              const char *name,
              GError **error)
{
  static const char *const defining[] = { "book/vars", "book/runners", "step/bind", NULL };
  const RunnYamlNode *key =
      runn_yaml_node_get_key (runn_edit_path_find (chain->yaml, table->path), old_name);
  if (g_strv_contains (defining, table->id) && strpbrk (old_name, ".[") == NULL &&
      strpbrk (name, ".[") == NULL)
    return runn_edit_chain_add (
        chain, runn_refactor_rename (chain->yaml, key->span.start, name, error), error);
  return runn_edit_chain_add (chain, runn_edit_rename_key (chain->yaml, path, name, error), error);
}

/* A runner's row shows one key of its definition, and has the place of that. */
static const RunnFormPlace *
get_table (const RunnFormRow *row)
{
  const RunnFormPlace *table = row->place;
  while (!g_str_has_prefix (row->id, table->id) || row->id[strlen (table->id)] != '#')
    table = table->parent;
  return table;
}

static gboolean
change_entry (const RunnFormRow *row,
              RunnEditChain *chain,
              const char *name,
              const char *text,
              GError **error)
{
  const RunnFormPlace *table = get_table (row);
  if (!runn_form_require_name (name, error))
    return FALSE;
  if (!g_str_equal (name, row->name) && runn_yaml_node_get (table->node, name) != NULL)
    return runn_set_error_at (error, RUNN_ERROR_INVALID, NULL, (RunnSpan){ 0 },
                              _("another row has this name"));

  RunnValue *old = row->is_set ? table->node->children[row->index]->value : NULL;
  g_autoptr (RunnValue) value = runn_form_read_text (text, get_cell_schema (table), old);
  if (!row->is_set)
    {
      g_autoptr (RunnValue) map = runn_map_with (
          runn_form_is (table->node, RUNN_YAML_MAP) ? table->node->value : runn_value_empty_map (),
          name, runn_value_ref (value));
      return runn_form_set (chain, table, map, error);
    }

  g_autoptr (RunnValue) path = runn_edit_path_with_key (table->path, row->name);
  if (!g_str_equal (text, row->text) &&
      !(table == row->place ? runn_form_merge (chain, path, value, error)
                            : change_scalar (row, chain, name, text, error)))
    return FALSE;
  return g_str_equal (name, row->name) || rename_entry (chain, table, path, row->name, name, error);
}

static gboolean
change_table_row (const RunnFormRow *row,
                  RunnEditChain *chain,
                  const char *name,
                  const char *text,
                  GError **error)
{
  const RunnFormPlace *table = get_table (row);
  if (text != NULL)
    return (is_list (table) ? change_item : change_entry) (row, chain, name, text, error);
  if (!row->is_set)
    return TRUE;
  if (table->node->length == 1 && !table->is_kept)
    return runn_form_set (chain, table, NULL, error);
  g_autoptr (RunnValue) path = is_list (table) ? runn_edit_path_with_index (table->path, row->index)
                                               : runn_edit_path_with_key (table->path, row->name);
  return runn_edit_chain_add (chain, runn_edit_remove (chain->yaml, path, error), error);
}

static void
show_table_example (RunnFormRow *row, const RunnFormPlace *table)
{
  RunnValue *example = get_example (table->schema);
  if (runn_value_is (example, RUNN_VALUE_LIST))
    row->example = runn_form_write_text (runn_list_get (example, 0), NULL);
  else if (runn_value_is (example, RUNN_VALUE_MAP))
    {
      row->name_example = g_strdup (runn_value_get_string (runn_map_get_key (example, 0)));
      row->example = runn_form_write_text (runn_map_get_value (example, 0), NULL);
    }
}

RunnFormRow *
runn_form_add_table_row (RunnForm *self, const RunnFormPlace *table, guint index)
{
  g_autofree char *suffix = g_strdup_printf ("#%u", index);
  gboolean is_pair = !is_list (table) || has_named_items (table);
  RunnFormRow *row =
      runn_form_add_row (self, is_pair ? RUNN_FORM_PAIR : RUNN_FORM_ITEM, table, suffix);
  row->change = change_table_row;
  row->index = index;
  row->is_set = table->node != NULL && index < table->node->length;
  if (index == 0)
    show_table_example (row, table);
  if (!row->is_set)
    return row;

  const RunnYamlNode *cell = table->node->children[index];
  if (!has_named_items (table))
    runn_form_row_fill (row, is_pair ? g_strdup (runn_form_get_key (table->node, index)) : NULL,
                        runn_form_write_text (cell->value, get_cell_schema (table)));
  else if (cell->kind == RUNN_YAML_MAP && cell->length == 1)
    runn_form_row_fill (row, g_strdup (runn_form_get_key (cell, 0)),
                        runn_form_write_text (cell->children[0]->value, NULL));
  else
    runn_form_row_fill (row, runn_form_write_text (cell->value, NULL), NULL);
  return row;
}

void
runn_form_add_table (RunnForm *self, const RunnFormPlace *place)
{
  for (guint i = 0; i <= (place->node != NULL ? place->node->length : 0); i++)
    runn_form_add_table_row (self, place, i);
}

static gboolean
suits_table (const RunnFormPlace *place)
{
  RunnValue *cell = get_cell_schema (place);
  return (place->node == NULL || place->node->length <= MAX_TABLE_ROWS) &&
         (has_named_items (place) || !runn_form_allows (cell, "object"));
}

void
runn_form_add_value (RunnForm *self, const RunnFormPlace *place)
{
  RunnValue *schema = place->schema;
  gboolean is_scalar = runn_form_is (place->node, RUNN_YAML_SCALAR);
  gboolean is_collection =
      !is_scalar && (!runn_value_is_nothing (get_value (place)) ||
                     runn_form_prefers (schema, "object") || runn_form_prefers (schema, "array"));
  const char *format = runn_map_get_string (schema, "format");
  if (runn_map_get (schema, "$ref") != NULL && place->node == NULL)
    return;

  if (runn_map_get (schema, "properties") != NULL)
    {
      runn_form_add_row (self, RUNN_FORM_HEADING, place, "#heading");
      runn_form_add_properties (self, place, TRUE);
      runn_form_add_properties (self, place, FALSE);
    }
  else if (is_collection && suits_table (place))
    {
      runn_form_add_row (self, RUNN_FORM_HEADING, place, "#heading");
      runn_form_add_table (self, place);
    }
  else if (is_collection)
    runn_form_add_json (self, place);
  else if (runn_form_prefers (schema, "boolean") &&
           (!is_scalar || runn_value_is (get_value (place), RUNN_VALUE_BOOL)))
    add_switch (self, place);
  else if (g_strcmp0 (format, "sql") == 0 || g_strcmp0 (format, "shell") == 0)
    runn_form_add_scalar (self, RUNN_FORM_TEXT, place);
  else
    runn_form_add_scalar (self, RUNN_FORM_LINE, place);
}

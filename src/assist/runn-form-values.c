/* Values as the text of a field, and as the smallest edits. */

#include "config.h"

#include "runn-form-private.h"

#include <glib/gi18n.h>

#include "runn-json.h"

static gboolean
names_type (RunnValue *name, const char *type)
{
  return runn_value_is (name, RUNN_VALUE_STRING) &&
         g_str_equal (runn_value_get_string (name), type);
}

gboolean
runn_form_prefers (RunnValue *schema, const char *type)
{
  RunnValue *types = runn_map_get (schema, "type");
  return names_type (runn_value_is (types, RUNN_VALUE_LIST) ? runn_list_get (types, 0) : types,
                     type);
}

gboolean
runn_form_allows (RunnValue *schema, const char *type)
{
  RunnValue *types = runn_map_get (schema, "type");
  for (gsize i = 0; runn_value_is (types, RUNN_VALUE_LIST) && i < runn_value_get_length (types);
       i++)
    if (names_type (runn_list_get (types, i), type))
      return TRUE;
  return names_type (types, type);
}

/* Where any value may stand, a field is JSON if it reads as JSON: 1 is a number, and "1" text. */
static gboolean
takes_any_value (RunnValue *schema)
{
  return runn_map_get (schema, "type") == NULL && runn_map_get (schema, "title") == NULL;
}

static RunnValue *
read_json (const char *text)
{
  return runn_json_read (text, strlen (text), NULL);
}

/* The line end of a block scalar is not part of what people mean by it. */
static gboolean
ends_line (RunnValue *value)
{
  return runn_value_is (value, RUNN_VALUE_STRING) &&
         g_str_has_suffix (runn_value_get_string (value), "\n");
}

char *
runn_form_write_text (RunnValue *value, RunnValue *schema)
{
  if (value == NULL || (runn_value_is_nothing (value) && !takes_any_value (schema)))
    return NULL;
  if (!runn_value_is (value, RUNN_VALUE_STRING))
    return runn_json_to_string (value, RUNN_JSON_COMPACT);
  g_autoptr (RunnValue) misread =
      takes_any_value (schema) ? read_json (runn_value_get_string (value)) : NULL;
  if (misread != NULL)
    return runn_json_to_string (value, RUNN_JSON_COMPACT);
  return g_utf8_make_valid (runn_value_get_string (value),
                            (gssize) runn_value_get_length (value) - ends_line (value));
}

static gboolean
keeps_type (RunnValue *value, RunnValue *schema, RunnValue *old)
{
  if (takes_any_value (schema))
    return TRUE;
  if (!runn_value_is_nothing (old) && !runn_value_is (old, RUNN_VALUE_STRING))
    return !runn_value_is (value, RUNN_VALUE_STRING);
  if (runn_value_is (old, RUNN_VALUE_STRING) && runn_form_allows (schema, "string"))
    return FALSE;
  if (runn_value_is_number (value))
    return runn_form_allows (schema, "number") || runn_form_allows (schema, "integer");
  return runn_value_is (value, RUNN_VALUE_BOOL) && runn_form_allows (schema, "boolean");
}

RunnValue *
runn_form_read_text (const char *text, RunnValue *schema, RunnValue *old)
{
  g_autoptr (RunnValue) value = read_json (text);
  if (value != NULL && keeps_type (value, schema, old))
    return g_steal_pointer (&value);
  return runn_value_new_printf ("%s%s", text, ends_line (old) && *text != '\0' ? "\n" : "");
}

gboolean
runn_form_require_name (const char *name, GError **error)
{
  if (*name == '\0')
    g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_INVALID, _("this needs a name"));
  return *name != '\0';
}

gboolean
runn_form_rename (RunnEditChain *chain, const RunnFormPlace *place, const char *key, GError **error)
{
  RunnValue *old = runn_list_get (place->path, runn_value_get_length (place->path) - 1);
  return g_str_equal (runn_value_get_string (old), key) ||
         (runn_form_require_name (key, error) &&
          runn_edit_chain_add (chain, runn_edit_rename_key (chain->yaml, place->path, key, error),
                               error));
}

static gboolean
merge_entry (RunnEditChain *chain,
             RunnValue *path,
             RunnValue *old,
             RunnValue *map,
             gsize index,
             GError **error)
{
  const char *key = runn_value_get_string (runn_map_get_key (map, index));
  RunnValue *value = runn_map_get_value (map, index);
  g_autoptr (RunnValue) inner = runn_edit_path_with_key (path, key);
  if (runn_map_get (old, key) != NULL)
    return runn_form_merge (chain, inner, value, error);

  /* A new key in the place of one that goes is the same entry, renamed. */
  gsize length = runn_value_get_length (old);
  RunnValue *former = index < length ? runn_map_get_key (old, index) : NULL;
  if (former != NULL && runn_map_lookup (map, former) == NULL)
    {
      g_autoptr (RunnValue) from = runn_list_with_appended (path, runn_value_ref (former));
      return runn_edit_chain_add (chain, runn_edit_rename_key (chain->yaml, from, key, error),
                                  error) &&
             runn_form_merge (chain, inner, value, error);
    }
  int position = index < runn_edit_path_find (chain->yaml, path)->length ? (int) index : -1;
  return runn_edit_chain_add (
      chain, runn_edit_insert (chain->yaml, path, position, key, value, error), error);
}

static gboolean
merge_map (RunnEditChain *chain, RunnValue *path, RunnValue *old, RunnValue *map, GError **error)
{
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    if (!merge_entry (chain, path, old, map, i, error))
      return FALSE;
  for (gsize i = 0; i < runn_value_get_length (old); i++)
    {
      RunnValue *key = runn_map_get_key (old, i);
      g_autoptr (RunnValue) inner = runn_list_with_appended (path, runn_value_ref (key));
      if (runn_map_lookup (map, key) == NULL && runn_edit_path_find (chain->yaml, inner) != NULL &&
          !runn_edit_chain_add (chain, runn_edit_remove (chain->yaml, inner, error), error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
merge_list (RunnEditChain *chain, RunnValue *path, RunnValue *old, RunnValue *list, GError **error)
{
  gsize old_end = runn_value_get_length (old);
  gsize end = runn_value_get_length (list);
  while (old_end > 0 && end > 0 &&
         runn_value_equal (runn_list_get (old, old_end - 1), runn_list_get (list, end - 1)))
    old_end--, end--;

  for (gsize i = 0; i < MAX (end, old_end); i++)
    {
      g_autoptr (RunnValue) inner = runn_edit_path_with_index (path, MIN (i, end));
      gboolean is_done;
      if (i >= end)
        is_done = runn_edit_chain_add (chain, runn_edit_remove (chain->yaml, inner, error), error);
      else if (i < old_end)
        is_done = runn_form_merge (chain, inner, runn_list_get (list, i), error);
      else
        is_done = runn_edit_chain_add (
            chain,
            runn_edit_insert (chain->yaml, path, (int) i, NULL, runn_list_get (list, i), error),
            error);
      if (!is_done)
        return FALSE;
    }
  return TRUE;
}

/* JSON has no bytes and no infinity, so they come back from a field as something else. */
static gboolean
is_shown_as (RunnValue *old, RunnValue *value)
{
  if (!runn_value_is (old, RUNN_VALUE_BYTES) && !runn_value_is (old, RUNN_VALUE_DOUBLE))
    return runn_value_equal (old, value);
  g_autofree char *text = runn_json_to_string (old, RUNN_JSON_COMPACT);
  g_autoptr (RunnValue) shown = read_json (text);
  return runn_value_equal (shown, value);
}

gboolean
runn_form_merge (RunnEditChain *chain, RunnValue *path, RunnValue *value, GError **error)
{
  const RunnYamlNode *node = runn_edit_path_find (chain->yaml, path);
  g_autoptr (RunnValue) old = node != NULL ? runn_value_ref (node->value) : NULL;
  if (old != NULL && is_shown_as (old, value))
    return TRUE;
  if (node == NULL || node->length == 0 || !runn_value_is (value, runn_value_get_kind (old)))
    return runn_edit_chain_add (chain, runn_edit_set (chain->yaml, path, value, error), error);
  return (node->kind == RUNN_YAML_MAP ? merge_map : merge_list) (chain, path, old, value, error);
}

/* `loop: 3` becomes `loop: {count: 3}` to make room for another key. */
static gboolean
expand_short_form (RunnEditChain *chain, const RunnFormPlace *place, GError **error)
{
  while (place != NULL && place->node == NULL)
    place = place->parent;
  RunnValue *properties = place != NULL ? runn_map_get (place->schema, "properties") : NULL;
  if (properties == NULL || !runn_form_is (place->node, RUNN_YAML_SCALAR))
    return TRUE;

  g_autoptr (RunnValue) first = runn_value_ref (place->node->value);
  if (runn_value_is (first, RUNN_VALUE_STRING) && strstr (runn_value_get_string (first), "grpc://"))
    {
      GString *address = g_string_new (runn_value_get_string (first));
      g_string_replace (address, "grpc://", "", 1);
      runn_value_replace (&first, runn_value_new_from_gstring (address));
    }
  g_autoptr (RunnValue) map = runn_map_with_entry (
      runn_value_empty_map (), runn_map_get_key (properties, 0), g_steal_pointer (&first));
  return runn_form_merge (chain, place->path, map, error);
}

gboolean
runn_form_set (RunnEditChain *chain, const RunnFormPlace *place, RunnValue *value, GError **error)
{
  if (value != NULL)
    return expand_short_form (chain, place->parent, error) &&
           runn_form_merge (chain, place->path, value, error);
  if (place->node == NULL)
    return TRUE;
  while (!place->parent->is_kept && place->parent->node->length == 1)
    place = place->parent;
  return runn_edit_chain_add (chain, runn_edit_remove (chain->yaml, place->path, error), error);
}

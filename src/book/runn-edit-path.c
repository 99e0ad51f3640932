#include "config.h"

#include "runn-edit-private.h"

#include <glib/gi18n.h>

#include "runn-error.h"
#include "runn-json.h"

static const char *const conventional_order[] = {
  "desc",     "labels",      "needs",     "if",      "loop", "interval", "debug", "force", "trace",
  "skipTest", "concurrency", "hostRules", "runners", "vars", "secrets",  "steps", NULL
};

RunnValue *
runn_edit_path_new (const char *first_key, ...)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  va_list keys;
  va_start (keys, first_key);
  for (const char *key = first_key; key != NULL; key = va_arg (keys, const char *))
    runn_builder_add (&builder, runn_value_new_string (key, -1));
  va_end (keys);
  return runn_builder_end_list (&builder);
}

RunnValue *
runn_edit_path_with_key (RunnValue *path, const char *key)
{
  return runn_list_with_appended (path, runn_value_new_string (key, -1));
}

RunnValue *
runn_edit_path_with_index (RunnValue *path, guint index)
{
  return runn_list_with_appended (path, runn_value_new_integer (index));
}

int
runn_edit_find_member (RunnValue *collection, RunnValue *member)
{
  if (runn_value_is (collection, RUNN_VALUE_LIST) && runn_value_is (member, RUNN_VALUE_INTEGER))
    {
      RunnInteger index = runn_value_get_integer (member);
      return index >= 0 && index < runn_value_get_length (collection) ? (int) index : -1;
    }
  if (runn_value_is (collection, RUNN_VALUE_MAP))
    for (guint i = 0; i < runn_value_get_length (collection); i++)
      if (runn_value_equal (runn_map_get_key (collection, i), member))
        return (int) i;
  return -1;
}

/* The last node that exists along the first @limit members of @path; *@depth says how many. */
static const RunnYamlNode *
follow (RunnYaml *yaml, RunnValue *path, guint limit, guint *depth)
{
  const RunnYamlNode *node = runn_yaml_get_root (yaml);
  for (*depth = 0; *depth < limit; ++*depth)
    {
      int index = runn_edit_find_member (node->value, runn_list_get (path, *depth));
      if (index < 0)
        break;
      node = node->children[index];
    }
  return node;
}

const RunnYamlNode *
runn_edit_path_find (RunnYaml *yaml, RunnValue *path)
{
  guint depth;
  const RunnYamlNode *node = follow (yaml, path, runn_value_get_length (path), &depth);
  return depth == runn_value_get_length (path) ? node : NULL;
}

static RunnEdit *
refuse_member (RunnYaml *yaml, const RunnYamlNode *node, RunnValue *member, GError **error)
{
  g_autofree char *name = runn_json_to_string (member, RUNN_JSON_COMPACT);
  runn_set_error_at (error, RUNN_ERROR_INVALID, runn_yaml_get_text (yaml), node->span,
                     "this is %s with no entry %s", runn_value_describe_kind (node->value), name);
  return NULL;
}

/* Aims @change at the entry that its path names, and gives the list or map that holds it. */
static const RunnYamlNode *
aim (RunnChange *change, RunnYaml *yaml, GError **error)
{
  guint length = runn_value_get_length (change->path);
  g_return_val_if_fail (length > 0, NULL);
  const RunnYamlNode *parent = follow (yaml, change->path, length - 1, &change->depth);
  RunnValue *member = runn_list_get (change->path, change->depth);
  int index = runn_edit_find_member (parent->value, member);
  if (index < 0)
    {
      refuse_member (yaml, parent, member, error);
      return NULL;
    }
  change->index = index;
  return parent;
}

static gboolean
check_key (RunnYaml *yaml, const RunnYamlNode *node, const char *key, GError **error)
{
  RunnText *text = runn_yaml_get_text (yaml);
  if (node->kind != (key != NULL ? RUNN_YAML_MAP : RUNN_YAML_LIST))
    return runn_set_error_at (error, RUNN_ERROR_INVALID, text, node->span, "this is %s, not %s",
                              runn_value_describe_kind (node->value),
                              key != NULL ? "a map" : "a list");
  const RunnYamlNode *taken = key != NULL ? runn_yaml_node_get_key (node, key) : NULL;
  return taken == NULL || runn_set_error_at (error, RUNN_ERROR_INVALID, text, taken->span,
                                             _("the key `%s` is already in this map"), key);
}

static int
get_rank (const char *key)
{
  for (int i = 0; conventional_order[i] != NULL; i++)
    if (g_str_equal (key, conventional_order[i]))
      return i;
  return -1;
}

static guint
find_conventional_position (const RunnYamlNode *root, const char *key)
{
  int rank = get_rank (key);
  for (guint i = 0; rank >= 0 && i < root->length; i++)
    if (get_rank (runn_value_get_string (root->keys[i]->value)) > rank)
      return i;
  return root->length;
}

/* Puts @value in the lists and maps that @path names from @depth on; NULL for an index past 0. */
static RunnValue *
wrap (RunnValue *value, RunnValue *path, guint depth)
{
  if (depth == runn_value_get_length (path))
    return runn_value_ref (value);
  RunnValue *member = runn_list_get (path, depth);
  gboolean is_key = runn_value_is (member, RUNN_VALUE_STRING);
  RunnValue *inner =
      is_key || runn_value_get_integer (member) == 0 ? wrap (value, path, depth + 1) : NULL;
  if (inner == NULL)
    return NULL;
  return is_key ? runn_map_with_entry (runn_value_empty_map (), member, inner)
                : runn_list_new (&inner, 1);
}

static RunnEdit *
replace_node (RunnYaml *yaml, RunnValue *path, guint depth, RunnValue *value, GError **error)
{
  RunnChange change = { .kind = RUNN_CHANGE_SET, .path = path, .index = G_MAXUINT, .value = value };
  if (depth > 0)
    {
      const RunnYamlNode *parent = follow (yaml, path, depth - 1, &change.depth);
      change.index = runn_edit_find_member (parent->value, runn_list_get (path, depth - 1));
    }
  return runn_change_make_edit (&change, yaml, error);
}

RunnEdit *
runn_edit_set (RunnYaml *yaml, RunnValue *path, RunnValue *value, GError **error)
{
  guint depth;
  const RunnYamlNode *node = follow (yaml, path, runn_value_get_length (path), &depth);
  if (depth == runn_value_get_length (path))
    return replace_node (yaml, path, depth, value, error);

  RunnValue *member = runn_list_get (path, depth);
  gboolean is_null = runn_value_is_nothing (node->value);
  gboolean is_key = runn_value_is (member, RUNN_VALUE_STRING);
  gboolean fits =
      is_key ? node->kind == RUNN_YAML_MAP
             : node->kind == RUNN_YAML_LIST && runn_value_get_integer (member) == node->length;
  g_autoptr (RunnValue) wrapped = wrap (value, path, depth + !is_null);
  if (wrapped == NULL || !(is_null || fits))
    return refuse_member (yaml, node, member, error);
  if (is_null)
    return replace_node (yaml, path, depth, wrapped, error);

  RunnChange change = { .kind = RUNN_CHANGE_INSERT,
                        .path = path,
                        .depth = depth,
                        .index = node->length,
                        .key = is_key ? runn_value_get_string (member) : NULL,
                        .value = wrapped };
  if (depth == 0 && is_key)
    change.index = find_conventional_position (node, change.key);
  return runn_change_make_edit (&change, yaml, error);
}

RunnEdit *
runn_edit_insert (RunnYaml *yaml,
                  RunnValue *path,
                  int position,
                  const char *key,
                  RunnValue *value,
                  GError **error)
{
  const RunnYamlNode *node = runn_edit_path_find (yaml, path);
  if (node == NULL || runn_value_is_nothing (node->value))
    {
      g_autoptr (RunnValue) first =
          key != NULL ? runn_edit_path_with_key (path, key) : runn_edit_path_with_index (path, 0);
      return runn_edit_set (yaml, first, value, error);
    }
  if (!check_key (yaml, node, key, error))
    return NULL;
  RunnChange change = { .kind = RUNN_CHANGE_INSERT,
                        .path = path,
                        .depth = runn_value_get_length (path),
                        .index = MIN ((guint) position, node->length),
                        .key = key,
                        .value = value };
  return runn_change_make_edit (&change, yaml, error);
}

RunnEdit *
runn_edit_remove (RunnYaml *yaml, RunnValue *path, GError **error)
{
  RunnChange change = { .kind = RUNN_CHANGE_REMOVE, .path = path };
  return aim (&change, yaml, error) != NULL ? runn_change_make_edit (&change, yaml, error) : NULL;
}

RunnEdit *
runn_edit_rename_key (RunnYaml *yaml, RunnValue *path, const char *key, GError **error)
{
  RunnChange change = { .kind = RUNN_CHANGE_RENAME, .path = path, .key = key };
  const RunnYamlNode *map = aim (&change, yaml, error);
  if (map == NULL)
    return NULL;
  if (map->kind == RUNN_YAML_MAP && runn_yaml_node_get_key (map, key) == map->keys[change.index])
    return runn_edit_new ();
  return check_key (yaml, map, key, error) ? runn_change_make_edit (&change, yaml, error) : NULL;
}

RunnEdit *
runn_edit_move (RunnYaml *yaml, RunnValue *path, guint position, GError **error)
{
  RunnChange change = { .kind = RUNN_CHANGE_MOVE, .path = path };
  const RunnYamlNode *parent = aim (&change, yaml, error);
  if (parent == NULL)
    return NULL;
  change.destination = MIN (position, parent->length - 1);
  return change.destination == change.index ? runn_edit_new ()
                                            : runn_change_make_edit (&change, yaml, error);
}

RunnEdit *
runn_edit_duplicate (RunnYaml *yaml, RunnValue *path, const char *key, GError **error)
{
  RunnChange change = { .kind = RUNN_CHANGE_DUPLICATE, .path = path, .key = key };
  const RunnYamlNode *parent = aim (&change, yaml, error);
  return parent != NULL && check_key (yaml, parent, key, error)
             ? runn_change_make_edit (&change, yaml, error)
             : NULL;
}

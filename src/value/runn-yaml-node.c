#include "config.h"

#include "runn-yaml.h"

static int
find_position (const RunnYamlNode *map, const char *key)
{
  for (guint i = 0; map != NULL && map->kind == RUNN_YAML_MAP && i < map->length; i++)
    if (g_str_equal (runn_value_get_string (runn_map_get_key (map->value, i)), key))
      return (int) i;
  return -1;
}

const RunnYamlNode *
runn_yaml_node_get (const RunnYamlNode *map, const char *key)
{
  int position = find_position (map, key);
  return position < 0 ? NULL : map->children[position];
}

const RunnYamlNode *
runn_yaml_node_get_key (const RunnYamlNode *map, const char *key)
{
  int position = find_position (map, key);
  return position < 0 ? NULL : map->keys[position];
}

const RunnYamlNode *
runn_yaml_node_find (const RunnYamlNode *node, RunnValue *value)
{
  if (node->value == value)
    return node;
  for (guint i = 0; i < node->length; i++)
    {
      if (node->kind == RUNN_YAML_MAP && runn_map_get_key (node->value, i) == value)
        return node->keys[i];
      const RunnYamlNode *found = runn_yaml_node_find (node->children[i], value);
      if (found != NULL)
        return found;
    }
  return NULL;
}

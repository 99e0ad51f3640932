#include "config.h"

#include "runn-tree.h"

RunnValue *
runn_tree_rewrite_strings (RunnValue *tree, RunnStringFunc func, gpointer user_data)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  switch (runn_value_get_kind (tree))
    {
    case RUNN_VALUE_STRING:
      return func (tree, FALSE, user_data);
    case RUNN_VALUE_LIST:
      for (gsize i = 0; i < runn_value_get_length (tree); i++)
        runn_builder_add (&builder,
                          runn_tree_rewrite_strings (runn_list_get (tree, i), func, user_data));
      return runn_builder_end_list (&builder);
    case RUNN_VALUE_MAP:
      for (gsize i = 0; i < runn_value_get_length (tree); i++)
        {
          g_autoptr (RunnValue) key = func (runn_map_get_key (tree, i), TRUE, user_data);
          runn_builder_put_entry (
              &builder, key,
              runn_tree_rewrite_strings (runn_map_get_value (tree, i), func, user_data));
        }
      return runn_builder_end_map (&builder);
    default:
      return runn_value_ref (tree);
    }
}

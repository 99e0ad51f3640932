#include "config.h"

#include "runn-earlier-replies.h"

#include "runn-inspection.h"
#include "runn-step-cursor.h"

/* A token from a reply is masked once a request has used it, which is just when it matters. */
static RunnValue *
unmask (RunnEvent *event, RunnValue *value, RunnValue *path)
{
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  if (!is_map && !runn_value_is (value, RUNN_VALUE_LIST))
    {
      gboolean is_masked = runn_value_is (value, RUNN_VALUE_STRING) &&
                           strstr (runn_value_get_string (value), RUNN_MASK_STARS) != NULL;
      RunnValue *real = is_masked ? runn_event_reveal (event, RUNN_PART_RECORD, path) : NULL;
      return real != NULL ? real : runn_value_ref (value);
    }

  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (value); i++)
    {
      g_autoptr (RunnValue) inner =
          is_map ? runn_list_with_appended (path, runn_value_ref (runn_map_get_key (value, i)))
                 : runn_edit_path_with_index (path, i);
      if (is_map)
        runn_builder_put_entry (&builder, runn_map_get_key (value, i),
                                unmask (event, runn_map_get_value (value, i), inner));
      else
        runn_builder_add (&builder, unmask (event, runn_list_get (value, i), inner));
    }
  return runn_value_with_role (is_map ? runn_builder_end_map (&builder)
                                      : runn_builder_end_list (&builder),
                               runn_value_get_role (value));
}

static RunnValue *
dup_record (RunnItem *step)
{
  RunnEvent *event = step != NULL ? runn_item_get_event (step) : NULL;
  g_autoptr (RunnValue) record = event ? runn_event_dup_record (event, RUNN_MASK_AS_STARS) : NULL;
  return record != NULL ? unmask (event, record, runn_value_empty_list ())
                        : runn_value_empty_map ();
}

RunnValue *
runn_project_dup_earlier_replies (RunnProject *project,
                                  const char *path,
                                  RunnYaml *yaml,
                                  guint position)
{
  RunnItem *file = runn_item_find (runn_project_get_root (project), path);
  const RunnYamlNode *steps = runn_yaml_get_steps (yaml);
  if (file == NULL || steps == NULL || runn_item_get_child_count (file) != steps->length)
    return runn_value_empty_list ();

  g_auto (RunnBuilder) records = RUNN_BUILDER_INIT;
  for (guint i = 0; i < position; i++)
    if (steps->kind == RUNN_YAML_MAP)
      runn_builder_put_entry (&records, steps->keys[i]->value,
                              dup_record (runn_item_get_child (file, i)));
    else
      runn_builder_add (&records, dup_record (runn_item_get_child (file, i)));
  return steps->kind == RUNN_YAML_MAP ? runn_builder_end_map (&records)
                                      : runn_builder_end_list (&records);
}

#include "config.h"

#include "runn-result-edits.h"

#include "runn-error.h"
#include "runn-format.h"
#include "runn-interpolate.h"
#include "runn-refactor.h"

#define LONGEST_LITERAL 200

typedef struct
{
  RunnValue *book; /* the path of an inline include; NULL for the text's own */
  RunnValue *path;
  guint index;
  const RunnYamlNode *node;
} StepPlace;

static void
step_place_clear (StepPlace *self)
{
  runn_value_replace (&self->book, NULL);
  runn_value_replace (&self->path, NULL);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StepPlace, step_place_clear)

static RunnTrail *
find_caller (RunnTrail *trail)
{
  while (trail->kind != RUNN_TRAIL_BOOK)
    trail = trail->parent;
  return trail->parent;
}

static gboolean
locate (RunnTrail *trail, RunnYaml *yaml, StepPlace *place)
{
  if (trail == NULL || trail->step == NULL || trail->step->text != trail->book->text)
    return FALSE;
  if (trail->book->is_inline)
    {
      g_auto (StepPlace) caller = { 0 };
      if (!locate (find_caller (trail), yaml, &caller))
        return FALSE;
      place->book = runn_edit_path_with_key (caller.path, "include");
    }
  g_autoptr (RunnValue) path =
      runn_edit_path_with_key (place->book ? place->book : runn_value_empty_list (), "steps");
  const RunnYamlNode *steps = runn_edit_path_find (yaml, path);
  const char *key = runn_value_get_string (trail->step->key);
  for (guint i = 0; steps != NULL && i < steps->length; i++)
    {
      gboolean is_named = steps->kind == RUNN_YAML_MAP;
      if (is_named ? steps->keys[i] != runn_yaml_node_get_key (steps, key)
                   : i != trail->step->index)
        continue;
      place->path =
          is_named ? runn_edit_path_with_key (path, key) : runn_edit_path_with_index (path, i);
      place->index = i;
      place->node = steps->children[i];
      return trail->step->runner_key == NULL ||
             runn_yaml_node_get (place->node, trail->step->runner_key) != NULL;
    }
  return FALSE;
}

static gboolean
find_step (RunnEvent *event, RunnYaml *yaml, StepPlace *place, GError **error)
{
  if (locate (runn_event_get_trail (event), yaml, place))
    return TRUE;
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
               "the runbook no longer has the step that ran; run it again");
  return FALSE;
}

static gboolean
can_be_written (RunnValue *value)
{
  gboolean is_string = runn_value_is (value, RUNN_VALUE_STRING);
  if (!is_string && !runn_value_is (value, RUNN_VALUE_BYTES))
    return !runn_value_is (value, RUNN_VALUE_MAP);
  const char *text = runn_value_get_string (value);
  gsize length = runn_value_get_length (value);
  return length <= LONGEST_LITERAL &&
         !memmem (text, length, RUNN_MASK_DOTS, strlen (RUNN_MASK_DOTS)) &&
         (!is_string || g_utf8_validate_len (text, length, NULL));
}

static char *
write_condition (RunnEvent *event, const char *expression, RunnValue *value)
{
  if (runn_value_is (value, RUNN_VALUE_LIST))
    return g_strdup_printf ("len(%s) == %" G_GSIZE_FORMAT, expression,
                            runn_value_get_length (value));
  g_autoptr (RunnValue) masked =
      runn_mask_value (runn_event_get_mask (event), value, RUNN_MASK_AS_DOTS);
  if (can_be_written (masked))
    {
      g_autofree char *literal = runn_refactor_write_literal (masked);
      return g_strdup_printf ("%s == %s", expression, literal);
    }

  /* A masked number reads as a string, but has no length. */
  g_autofree char *condition = g_strdup_printf ("len(%s) > 0", expression);
  g_autoptr (RunnEvaluation) trial =
      runn_event_evaluate (event, condition, NULL, RUNN_MASK_AS_DOTS);
  return runn_value_is_true (trial->value ? trial->value : runn_value_null ())
             ? g_steal_pointer (&condition)
             : g_strdup_printf ("%s != null", expression);
}

RunnEdit *
runn_result_add_test (RunnEvent *event,
                      RunnYaml *yaml,
                      const char *expression,
                      RunnValue *value,
                      GError **error)
{
  g_auto (StepPlace) place = { 0 };
  if (!find_step (event, yaml, &place, error))
    return NULL;
  g_autofree char *condition = write_condition (event, expression, value);
  return runn_refactor_add_condition (yaml, place.book, place.index, condition, error);
}

RunnEdit *
runn_result_bind (RunnEvent *event,
                  RunnYaml *yaml,
                  const char *name,
                  const char *expression,
                  GError **error)
{
  g_auto (StepPlace) place = { 0 };
  if (!find_step (event, yaml, &place, error))
    return NULL;
  return runn_refactor_bind (yaml, place.book, place.index, name, expression, error);
}

char *
runn_result_dup_edited_test (RunnEvent *event, RunnYaml *yaml, RunnValue *environment)
{
  g_auto (StepPlace) place = { 0 };
  RunnTrail *trail = runn_event_get_trail (event);
  const RunnYamlNode *test =
      locate (trail, yaml, &place) ? runn_yaml_node_get (place.node, "test") : NULL;
  if (test == NULL || test->kind != RUNN_YAML_SCALAR || runn_value_is_nothing (test->value))
    return NULL;

  g_autoptr (RunnValue) written = runn_value_to_text (test->value);
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnValue) filled =
      strstr (runn_value_get_string (written), "${")
          ? runn_interpolate (runn_value_get_string (written), test->style, environment, &error)
          : NULL;
  g_autoptr (RunnValue) source = runn_value_to_text (filled ? filled : written);
  g_autoptr (RunnValue) ran =
      trail->step->test.node ? runn_value_to_text (trail->step->test.node->value) : NULL;
  return ran && runn_value_equal (ran, source) ? NULL : g_strdup (runn_value_get_string (source));
}

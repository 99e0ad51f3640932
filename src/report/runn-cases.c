#include "config.h"

#include "runn-cases.h"

static void
case_free (gpointer data)
{
  RunnCase *self = data;

  g_free (self->title);
  g_ptr_array_unref (self->failures);
  g_free (self);
}

static RunnCase *
add_case (GPtrArray *cases, RunnResults *results, RunnResult *result)
{
  RunnCase *self = g_new (RunnCase, 1);

  *self = (RunnCase){
    .result = result,
    .title = runn_results_dup_title (results, result->trail),
    .outcome = result->outcome,
    .failures = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_failure_free),
  };
  g_ptr_array_add (cases, self);
  return self;
}

/* The root's step that @result is in, or NULL. */
static const RunnStep *
get_outermost_step (const RunnResult *result)
{
  const RunnStep *step = NULL;

  for (; result != NULL; result = result->parent)
    if (result->trail->step != NULL)
      step = result->trail->step;
  return step;
}

GPtrArray *
runn_cases_list (RunnResults *results, RunnResult *root)
{
  GPtrArray *cases = g_ptr_array_new_with_free_func (case_free);
  g_autoptr (GHashTable) by_step = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) failures = runn_failures_find (root);
  RunnResult *holder = runn_result_get_last_round (root);

  for (guint i = 0; i < runn_result_count_children (holder); i++)
    {
      RunnResult *step = holder->children->pdata[i];
      g_hash_table_insert (by_step, (gpointer) step->trail->step, add_case (cases, results, step));
    }
  if (cases->len == 0)
    g_hash_table_insert (by_step, NULL, add_case (cases, results, root));

  g_ptr_array_set_free_func (failures, NULL);
  for (guint i = 0; i < failures->len; i++)
    {
      RunnFailure *failure = failures->pdata[i];
      const RunnStep *step = get_outermost_step (failure->result);
      RunnCase *owner = g_hash_table_lookup (by_step, step);

      if (owner == NULL)
        {
          owner = add_case (cases, results, root);
          g_hash_table_insert (by_step, (gpointer) step, owner);
        }
      owner->outcome = RUNN_OUTCOME_FAILURE;
      g_ptr_array_add (owner->failures, failure);
    }
  return cases;
}

char *
runn_case_describe_failures (const RunnCase *self)
{
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < self->failures->len; i++)
    {
      g_autofree char *description = runn_failure_describe (self->failures->pdata[i]);
      g_string_append_printf (out, "%s%s", i > 0 ? "\n" : "", description);
    }
  return g_string_free (out, FALSE);
}

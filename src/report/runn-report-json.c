#include "config.h"

#include "runn-reports.h"

#include "runn-failure.h"
#include "runn-fields.h"
#include "runn-json.h"

static RunnValue *
new_id (RunnResult *result)
{
  return runn_value_new_string_take (runn_trail_dup_id (result->trail));
}

static RunnValue *
new_elapsed (RunnResults *results, RunnResult *result)
{
  gboolean is_shown =
      (results->flags & RUNN_RESULTS_PROFILE) != 0 && result->skip != RUNN_SKIP_NOT_REACHED;
  return is_shown ? runn_value_new_integer (MAX (result->elapsed, 1)) : NULL;
}

/* A runbook has one only for what no step of it reports. */
static RunnValue *
new_error (RunnResult *result)
{
  g_autoptr (RunnProblem) problem =
      result->outcome == RUNN_OUTCOME_FAILURE ? runn_result_dup_problem (result) : NULL;
  if (problem == NULL || (problem->is_summary && result->trail->step == NULL))
    return NULL;

  g_autoptr (GPtrArray) failures = runn_failures_find (result);
  const RunnFailure *cause = failures->pdata[problem->is_summary ? 0 : failures->len - 1];
  g_autoptr (GString) message = g_string_new (problem->message);

  if (strstr (message->str, cause->problem->cause) == NULL)
    g_string_append_printf (message, "\n%s", cause->problem->message);
  return runn_map_new (RUNN_ROLE_NONE, "message", runn_field_new_text (message->str), "condition",
                       runn_field_new_text (cause->problem->condition), "expr_trace",
                       runn_field_new_text (cause->operands), NULL);
}

typedef RunnValue *(*Converter) (RunnResults *results, RunnResult *result);

/* NULL for an empty list. */
static RunnValue *
convert_all (RunnResults *results, GPtrArray *items, Converter convert)
{
  g_auto (RunnBuilder) list = RUNN_BUILDER_INIT;

  for (guint i = 0; items != NULL && i < items->len; i++)
    runn_builder_add (&list, convert (results, items->pdata[i]));
  return list.length > 0 ? runn_builder_end_list (&list) : NULL;
}

static RunnValue *
or_null (RunnValue *value)
{
  return value != NULL ? value : runn_value_null ();
}

static RunnValue *convert_book (RunnResults *results, RunnResult *result);

static RunnValue *
convert_step (RunnResults *results, RunnResult *result)
{
  const RunnStep *step = result->trail->step;
  GPtrArray *included = runn_result_get_last_round (result)->children;

  /* clang-format off */
  return runn_map_new (RUNN_ROLE_NONE,
                       "id", new_id (result),
                       "index", runn_value_new_integer (step->index),
                       "key", runn_field_new_masked (results->mask, runn_value_get_string (step->key)),
                       "desc", runn_field_new_masked (results->mask, step->desc),
                       "runner_type", runn_field_new_text (result->runner_type),
                       "runner_key", runn_field_new_masked (results->mask, step->runner_key),
                       "result", runn_field_new_text (runn_outcome_get_name (result->outcome)),
                       "error", new_error (result),
                       "included_run_result", convert_all (results, included, convert_book),
                       "elapsed", new_elapsed (results, result),
                       NULL);
  /* clang-format on */
}

static RunnValue *
convert_book (RunnResults *results, RunnResult *result)
{
  const RunnBook *book = result->trail->book;
  GPtrArray *steps = runn_result_get_last_round (result)->children;

  /* clang-format off */
  return runn_map_new (RUNN_ROLE_NONE,
                       "id", new_id (result),
                       "desc", runn_field_new_masked (results->mask, book->desc),
                       "labels", runn_field_new_labels (results->mask, book->labels),
                       "path", runn_value_new_string_take (runn_results_dup_path (results, book->path)),
                       "result", runn_field_new_text (runn_outcome_get_name (result->outcome)),
                       "error", new_error (result),
                       "steps", or_null (convert_all (results, steps, convert_step)),
                       "elapsed", new_elapsed (results, result),
                       NULL);
  /* clang-format on */
}

void
runn_report_write_json (RunnResults *results, GString *out)
{
  /* clang-format off */
  g_autoptr (RunnValue) report =
      runn_map_new (RUNN_ROLE_NONE,
                    "total", runn_value_new_integer (results->roots->len),
                    "success", runn_value_new_integer (results->counts[RUNN_OUTCOME_SUCCESS]),
                    "failure", runn_value_new_integer (results->counts[RUNN_OUTCOME_FAILURE]),
                    "skipped", runn_value_new_integer (results->counts[RUNN_OUTCOME_SKIPPED]),
                    "results", or_null (convert_all (results, results->roots, convert_book)),
                    NULL);
  /* clang-format on */

  runn_json_write (out, report, RUNN_JSON_INDENT | RUNN_JSON_ESCAPE_HTML, NULL);
  g_string_append_c (out, '\n');
}

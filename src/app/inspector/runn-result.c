#include "config.h"

#include "runn-result.h"

#include "runn-json.h"

void
runn_result_free (RunnResult *self)
{
  runn_value_replace (&self->arguments, NULL);
  runn_value_replace (&self->details, NULL);
  runn_value_replace (&self->record, NULL);
  runn_value_replace (&self->request_body, NULL);
  g_clear_pointer (&self->problem, runn_problem_free);
  g_clear_pointer (&self->explanation, runn_explanation_free);
  runn_event_unref (self->event);
  g_free (self);
}

static void
read_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  RunnEvent *event = data;
  RunnResult *self = g_new0 (RunnResult, 1);
  self->event = runn_event_ref (event);
  self->outcome = runn_event_get_outcome (event);
  self->skip = runn_event_get_skip (event);
  self->runner_type = runn_event_get_runner_type (event);
  self->arguments = runn_event_dup_arguments (event, RUNN_MASK_AS_DOTS);
  self->details = runn_event_dup_details (event, RUNN_MASK_AS_DOTS);
  self->record = runn_event_dup_record (event, RUNN_MASK_AS_DOTS);
  self->problem = runn_event_dup_problem (event, RUNN_MASK_AS_DOTS);
  self->explanation = runn_event_dup_explanation (event, RUNN_MASK_AS_DOTS);

  RunnValue *body = runn_map_get (self->details, "body");
  g_autoptr (GError) error = NULL;
  if (runn_value_is (body, RUNN_VALUE_STRING))
    self->request_body =
        runn_json_read (runn_value_get_string (body), runn_value_get_length (body), &error);
  g_task_return_pointer (task, self, (GDestroyNotify) runn_result_free);
}

void
runn_result_read_async (RunnEvent *event,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  g_task_set_task_data (task, runn_event_ref (event), (GDestroyNotify) runn_event_unref);
  g_task_run_in_thread (task, read_in_thread);
}

RunnResult *
runn_result_read_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}

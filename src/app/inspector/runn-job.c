#include "config.h"

#include "runn-job.h"

static GQuark
get_key (const RunnJobKind *kind)
{
  g_autofree char *name = g_strdup_printf ("runn-job-%p", (gconstpointer) kind);
  return g_quark_from_string (name);
}

static void
work_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  const RunnJobKind *kind = g_task_get_source_tag (task);
  if (!g_cancellable_is_cancelled (cancellable))
    kind->work (data, cancellable);
  g_task_return_boolean (task, TRUE);
}

static void
done_cb (GObject *object, GAsyncResult *result, gpointer owner)
{
  const RunnJobKind *kind = g_task_get_source_tag (G_TASK (result));
  if (g_task_propagate_boolean (G_TASK (result), NULL))
    kind->done (owner, g_task_get_task_data (G_TASK (result)));
}

static void
cancel (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  g_object_unref (cancellable);
}

void
runn_job_start (gpointer owner, const RunnJobKind *kind, gpointer data_take)
{
  GCancellable *cancellable = g_cancellable_new ();
  g_object_set_qdata_full (owner, get_key (kind), cancellable, cancel);
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, done_cb, owner);
  g_task_set_source_tag (task, (gpointer) kind);
  g_task_set_task_data (task, data_take, kind->free);
  g_task_run_in_thread (task, work_in_thread);
}

void
runn_job_cancel (gpointer owner, const RunnJobKind *kind)
{
  g_object_set_qdata (owner, get_key (kind), NULL);
}

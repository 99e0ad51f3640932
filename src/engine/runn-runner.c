#include "config.h"

#include "runn-runner.h"

G_DEFINE_INTERFACE (RunnRunner, runn_runner, G_TYPE_OBJECT)

static void
open_nothing (RunnRunner *self, GTask *task_take)
{
  g_autoptr (GTask) task = task_take;
  runn_task_return_value (task, runn_value_null ());
}

static void
close_nothing (RunnRunner *self, GTask *task_take)
{
  g_autoptr (GTask) task = task_take;
  g_task_return_boolean (task, TRUE);
}

static void
runn_runner_default_init (RunnRunnerInterface *iface)
{
  iface->open = open_nothing;
  iface->close = close_nothing;
}

void
runn_task_return_value (GTask *task, RunnValue *value_take)
{
  g_task_return_pointer (task, value_take, (GDestroyNotify) runn_value_unref);
}

gboolean
runn_runner_opens (RunnRunner *self)
{
  return RUNN_RUNNER_GET_IFACE (self)->open != open_nothing;
}

void
runn_runner_open_async (RunnRunner *self,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  RUNN_RUNNER_GET_IFACE (self)->open (self, g_task_new (self, cancellable, callback, user_data));
}

RunnValue *
runn_runner_open_finish (RunnRunner *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

void
runn_runner_run_async (RunnRunner *self,
                       RunnCall *call,
                       GCancellable *cancellable,
                       GAsyncReadyCallback callback,
                       gpointer user_data)
{
  RUNN_RUNNER_GET_IFACE (self)->run (self, call,
                                     g_task_new (self, cancellable, callback, user_data));
}

RunnValue *
runn_runner_run_finish (RunnRunner *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

void
runn_runner_close_async (RunnRunner *self, GAsyncReadyCallback callback, gpointer user_data)
{
  RUNN_RUNNER_GET_IFACE (self)->close (self, g_task_new (self, NULL, callback, user_data));
}

gboolean
runn_runner_close_finish (RunnRunner *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

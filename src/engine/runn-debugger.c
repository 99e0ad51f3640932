#include "config.h"

#include "runn-debugger-private.h"

#include "runn-error.h"

G_DEFINE_FINAL_TYPE (RunnDebugger, runn_debugger, G_TYPE_OBJECT)

static void
breakpoint_clear (gpointer data)
{
  RunnBreakpoint *breakpoint = data;
  g_clear_pointer (&breakpoint->file, g_free);
  g_clear_pointer (&breakpoint->condition, runn_expr_unref);
}

static void
runn_debugger_finalize (GObject *object)
{
  RunnDebugger *self = RUNN_DEBUGGER (object);
  g_array_unref (self->breakpoints);
  breakpoint_clear (&self->goal);
  g_mutex_clear (&self->mutex);
  G_OBJECT_CLASS (runn_debugger_parent_class)->finalize (object);
}

static void
runn_debugger_class_init (RunnDebuggerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_debugger_finalize;
}

static void
runn_debugger_init (RunnDebugger *self)
{
  g_mutex_init (&self->mutex);
  self->breakpoints = g_array_new (FALSE, FALSE, sizeof (RunnBreakpoint));
  g_array_set_clear_func (self->breakpoints, breakpoint_clear);
}

RunnDebugger *
runn_debugger_new (void)
{
  return g_object_new (RUNN_TYPE_DEBUGGER, NULL);
}

void
runn_debugger_set_pauses_on_failure (RunnDebugger *self, gboolean pauses)
{
  g_atomic_int_set (&self->pauses_on_failure, pauses);
}

void
runn_debugger_set_holds_at_end (RunnDebugger *self, gboolean holds)
{
  g_atomic_int_set (&self->holds_at_end, holds);
}

void
runn_debugger_add_breakpoint (RunnDebugger *self,
                              const char *file,
                              guint line,
                              const char *condition)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  RunnBreakpoint breakpoint = { g_strdup (file), line,
                                condition == NULL || *condition == '\0'
                                    ? NULL
                                    : runn_expr_new (condition, -1, RUNN_EXPR_BARE) };
  g_array_append_val (self->breakpoints, breakpoint);
}

void
runn_debugger_clear_breakpoints (RunnDebugger *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  g_array_set_size (self->breakpoints, 0);
}

void
runn_debugger_set_goal (RunnDebugger *self, const char *file, guint line)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  g_free (self->goal.file);
  self->goal = (RunnBreakpoint){ .file = g_strdup (file), .line = line };
}

void
runn_debugger_interrupt (RunnDebugger *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  if (self->sending != NULL)
    g_cancellable_cancel (self->sending);
  else
    self->is_interrupted = self->wake == NULL;
}

static void
command_free (gpointer data)
{
  RunnDebugCommand *command = data;
  g_clear_pointer (&command->loader, runn_loader_unref);
  g_free ((char *) command->file);
  g_free ((char *) command->name);
  g_free ((char *) command->text);
  g_free (command);
}

void
runn_debugger_command_async (RunnDebugger *self,
                             const RunnDebugCommand *command,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  RunnDebugCommand *copy = g_memdup2 (command, sizeof *command);
  copy->loader = command->loader == NULL ? NULL : runn_loader_ref (command->loader);
  copy->file = g_strdup (command->file);
  copy->name = g_strdup (command->name);
  copy->text = g_strdup (command->text);
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, user_data);
  g_task_set_source_tag (task, runn_debugger_command_async);
  g_task_set_task_data (task, copy, command_free);

  g_mutex_lock (&self->mutex);
  gboolean is_waiting = self->wake != NULL && self->command == NULL;
  if (is_waiting)
    {
      self->command = g_object_ref (task);
      g_cancellable_cancel (self->wake);
    }
  g_mutex_unlock (&self->mutex);
  if (!is_waiting)
    g_task_return_new_error (task, RUNN_ERROR, RUNN_ERROR_INVALID, "the run is not paused");
}

gboolean
runn_debugger_command_finish (RunnDebugger *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);
  return g_task_propagate_boolean (G_TASK (result), error);
}

#include "config.h"

#include "runn-attach.h"

#include "runn-attach-commands.h"
#include "runn-error.h"
#include "runn-failure.h"
#include "runn-line-editor.h"
#include "runn-module.h"
#include "runn-plain.h"

struct _RunnAttach
{
  RunnSetup *setup;
  RunnOptions *options;
  RunnConsole *console;
  RunnResults *results;
  RunnDebugger *debugger;
  RunnAttachState state;
  guint commands_under_way;

  const RunnLineEditor *module;
  gpointer editor;
  FILE *input;
  FILE *output;
  GCancellable *reading; /* while a thread reads a line, from the two below */
  char *prompt;
  GStrv completions;
};

static void ask (RunnAttach *self);

static void
print (RunnAttach *self, RunnStream stream, const char *text)
{
  g_autoptr (GString) out = g_string_new (NULL);
  if (*text == '\0')
    return;
  runn_plain_append_indented (out, "", text);
  runn_console_print (self->console, stream, out);
}

static void
print_error (RunnAttach *self, const GError *error)
{
  g_autofree char *message = runn_error_describe (error);
  g_autofree char *masked = runn_results_mask (self->results, message);
  print (self, RUNN_STREAM_STDERR, masked);
}

static void take_pause (RunnAttach *self, gboolean is_new);

static void
commanded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  RunnAttach *self = user_data;
  g_autoptr (GError) error = NULL;
  gboolean is_done = runn_debugger_command_finish (self->debugger, result, &error);

  self->commands_under_way--;
  if (!is_done)
    print_error (self, error);
  if (self->state.pause != NULL)
    take_pause (self, is_done);
}

/* The run stops before every step, and take_pause() lets it go on unless the user wants it. */
static void
send_command (RunnAttach *self, RunnDebugAction action)
{
  g_autoptr (RunnLoader) saved =
      action == RUNN_DEBUG_RETRY ? runn_setup_new_loader (self->setup, self->options, NULL) : NULL;
  RunnDebugCommand command = { .kind =
                                   action == RUNN_DEBUG_CONTINUE ? RUNN_DEBUG_STEP_NEXT : action,
                               .loader = saved,
                               .then_pauses =
                                   action == RUNN_DEBUG_RETRY || action == RUNN_DEBUG_SKIP };

  self->state.is_continuing = action == RUNN_DEBUG_CONTINUE;
  self->commands_under_way++;
  runn_debugger_command_async (self->debugger, &command, commanded_cb, self);
}

static void
read_in_thread (GTask *task, gpointer source, gpointer attach, GCancellable *cancellable)
{
  RunnAttach *self = attach;
  g_task_return_pointer (
      task, self->module->read (self->editor, self->prompt, self->completions, cancellable),
      g_free);
}

static void
line_read_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  RunnAttach *self = user_data;
  g_autofree char *line = g_task_propagate_pointer (G_TASK (result), NULL);
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  RunnDebugAction action = RUNN_DEBUG_QUIT;

  g_clear_object (&self->reading);
  g_clear_pointer (&self->prompt, g_free);
  g_clear_pointer (&self->completions, g_strfreev);
  self->console->is_asking = FALSE;
  if (self->state.pause == NULL)
    return;
  if (line == NULL || runn_attach_obey (&self->state, line, &action, out, &error))
    {
      send_command (self, action);
      return;
    }
  print (self, RUNN_STREAM_STDOUT, out->str);
  if (error != NULL)
    print_error (self, error);
  ask (self);
}

/* On a thread, so that mocks keep serving. */
static void
ask (RunnAttach *self)
{
  self->reading = g_cancellable_new ();
  self->prompt = runn_attach_dup_prompt (&self->state);
  self->completions = runn_attach_dup_completions (&self->state);
  self->console->is_asking = TRUE;
  runn_console_set_status (self->console, NULL);

  g_autoptr (GTask) task = g_task_new (NULL, self->reading, line_read_cb, self);
  g_task_set_task_data (task, self, NULL);
  g_task_run_in_thread (task, read_in_thread);
}

static void
print_failure (RunnAttach *self)
{
  RunnResult *result = runn_results_find (self->results, runn_event_get_trail (self->state.pause));
  g_autoptr (GPtrArray) failures =
      result != NULL ? runn_failures_find (result) : g_ptr_array_new ();

  for (guint i = 0; i < failures->len; i++)
    {
      g_autofree char *description = runn_failure_describe (failures->pdata[i]);
      print (self, RUNN_STREAM_STDOUT, description);
    }
  print (self, RUNN_STREAM_STDOUT, "The step failed: retry, skip, continue or quit.");
}

static void
take_pause (RunnAttach *self, gboolean is_new)
{
  gboolean has_failed = runn_event_get_pause (self->state.pause) == RUNN_PAUSE_FAILURE;

  if (self->commands_under_way > 0 || self->reading != NULL)
    return;
  if (is_new && has_failed)
    print_failure (self);
  if (is_new && !has_failed && self->state.is_continuing &&
      !runn_attach_is_at_breakpoint (&self->state))
    send_command (self, RUNN_DEBUG_CONTINUE);
  else
    ask (self);
}

static void
paused_cb (RunnSuite *suite, RunnEvent *event, RunnAttach *self)
{
  g_clear_pointer (&self->state.pause, runn_event_unref);
  self->state.pause = runn_event_ref (event);
  take_pause (self, TRUE);
}

static void
resumed_cb (RunnSuite *suite, RunnEvent *event, RunnAttach *self)
{
  g_clear_pointer (&self->state.pause, runn_event_unref);
  g_cancellable_cancel (self->reading);
}

RunnAttach *
runn_attach_new (RunnSetup *setup, RunnOptions *options, RunnConsole *console, GError **error)
{
  g_autoptr (RunnAttach) self = g_new (RunnAttach, 1);
  *self = (RunnAttach){ .setup = setup,
                        .options = options,
                        .console = console,
                        .debugger = runn_debugger_new (),
                        .input = fopen ("/dev/tty", "re"),
                        .output = fopen ("/dev/tty", "we") };
  runn_attach_state_init (&self->state, setup->plan, setup->loader);

  if (setup->suite.concurrency > 1)
    runn_options_refuse (error, "attach", "it takes one runbook at a time, so not --concurrent");
  else if (self->input == NULL || self->output == NULL)
    runn_options_refuse (error, "attach", "it needs a terminal");
  else
    self->module = runn_module_get_symbol ("editline", "runn_line_editor", error);
  if (self->module == NULL)
    return NULL;

  self->editor = self->module->open (self->input, self->output);
  setup->suite.debugger = self->debugger;
  runn_debugger_set_pauses_on_failure (self->debugger, TRUE);
  runn_debugger_interrupt (self->debugger);
  return g_steal_pointer (&self);
}

void
runn_attach_listen (RunnAttach *self, RunnSuite *suite, RunnResults *results)
{
  self->results = results;
  g_signal_connect (suite, "event::paused", G_CALLBACK (paused_cb), self);
  g_signal_connect (suite, "event::resumed", G_CALLBACK (resumed_cb), self);
}

void
runn_attach_finish (RunnAttach *self)
{
  resumed_cb (NULL, NULL, self);
  while (self->reading != NULL || self->commands_under_way > 0)
    g_main_context_iteration (NULL, TRUE);
}

void
runn_attach_free (RunnAttach *self)
{
  if (self->editor != NULL)
    self->module->close (self->editor);
  g_clear_pointer (&self->input, fclose);
  g_clear_pointer (&self->output, fclose);
  runn_attach_state_clear (&self->state);
  g_object_unref (self->debugger);
  g_free (self);
}

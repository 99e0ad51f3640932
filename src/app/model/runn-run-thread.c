#include "config.h"

#include "runn-run-thread.h"

#include <glib/gi18n.h>

#include "runn-error.h"
#include "runn-history.h"
#include "runn-remote-source.h"
#include "runn-suite.h"

struct _RunnRunThread
{
  GThread *thread;
  GAsyncQueue *messages;
  GCancellable *stop;
  GCancellable *abandon;
  RunnSource *source;
  RunnLoader *loader;
  GHashTable *books; /* those whose digest has been posted */

  GStrv paths;
  RunnSuiteOptions options;
  guint64 history_size;
  GPtrArray *unloadable; /* relative paths, which point into @paths */
  RunnRunFile *file;     /* in place of those */
};

void
runn_message_free (RunnMessage *self)
{
  g_clear_pointer (&self->event, runn_event_unref);
  g_clear_pointer (&self->digest, runn_digest_unref);
  g_clear_error (&self->error);
  g_free (self->path);
  if (self->task != NULL)
    g_task_return_new_error (self->task, RUNN_ERROR, RUNN_ERROR_FAILED, "its folder is closed");
  g_clear_object (&self->task);
  g_free (self);
}

static void
post (RunnRunThread *self, RunnMessage message)
{
  g_async_queue_push (self->messages, g_memdup2 (&message, sizeof message));
}

static void
event_cb (RunnSuite *suite, RunnEvent *event, RunnRunThread *self)
{
  RunnMessage message = { .kind = RUNN_MESSAGE_EVENT, .event = runn_event_ref (event) };
  RunnTrail *trail = runn_event_get_trail (event);
  if (trail != NULL && trail->kind != RUNN_TRAIL_ROUND && !trail->is_ad_hoc &&
      !g_hash_table_contains (self->books, trail->book))
    {
      g_hash_table_add (self->books, runn_book_ref (trail->book));
      message.digest = runn_digest_new_for_book (self->loader, trail->book, trail->book->file);
    }
  post (self, message);
}

static void
ask (const RunnQuestion *question, GTask *task_take, gpointer self)
{
  post (self, (RunnMessage){ RUNN_MESSAGE_QUESTION, .question = question, .task = task_take });
}

/* Relative paths give runbooks the IDs that they have on the command line. */
static GPtrArray *
find_loadable (RunnRunThread *self)
{
  GPtrArray *loadable = g_ptr_array_new_with_free_func (g_free);
  for (char **path = self->paths; *path && !g_cancellable_is_cancelled (self->stop); path++)
    {
      const char *relative =
          runn_path_skip_directory (*path, runn_loader_get_directory (self->loader));
      GError *error = NULL;
      g_autoptr (RunnBook) book = runn_loader_load_root (self->loader, relative, &error);
      if (book != NULL)
        g_ptr_array_add (loadable, g_strdup (relative));
      else
        {
          g_ptr_array_add (self->unloadable, (char *) relative);
          post (self,
                (RunnMessage){ RUNN_MESSAGE_LOAD_ERROR, .error = error, .path = g_strdup (*path) });
        }
    }
  return loadable;
}

static RunnSuite *
create_suite (RunnRunThread *self, GError **error)
{
  g_autoptr (GPtrArray) paths = find_loadable (self);
  if (paths->len == 0)
    return NULL;
  g_autoptr (RunnPlan) plan = runn_plan_new (self->loader, paths, NULL, error);
  if (plan == NULL)
    return NULL;
  return runn_suite_new (self->loader, plan, &self->options, error);
}

static void
abandon_cb (GCancellable *cancellable, gpointer suite)
{
  runn_suite_abandon (suite);
}

static void
finished_cb (GObject *suite, GAsyncResult *result, gpointer is_finished)
{
  runn_suite_run_finish (RUNN_SUITE (suite), result);
  *(gboolean *) is_finished = TRUE;
}

static void
run_suite (RunnRunThread *self, RunnSuite *suite, GMainContext *context)
{
  static const RunnEventKind kinds[] = {
    RUNN_EVENT_BOOK_STARTED,  RUNN_EVENT_BOOK_FINISHED, RUNN_EVENT_STEP_STARTED,
    RUNN_EVENT_STEP_FINISHED, RUNN_EVENT_ROUND_STARTED, RUNN_EVENT_ROUND_FINISHED,
    RUNN_EVENT_OUTPUT,        RUNN_EVENT_WARNING,       RUNN_EVENT_PAUSED,
    RUNN_EVENT_RESUMED,       RUNN_EVENT_REWOUND,       RUNN_EVENT_QUIET_OUTPUT,
  };
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autofree char *signal = g_strconcat ("event::", runn_event_kind_get_name (kinds[i]), NULL);
      g_signal_connect (suite, signal, G_CALLBACK (event_cb), self);
    }

  gboolean is_finished = FALSE;
  runn_suite_run_async (suite, self->stop, finished_cb, &is_finished);
  gulong handler = g_cancellable_connect (self->abandon, G_CALLBACK (abandon_cb), suite, NULL);
  while (!is_finished)
    g_main_context_iteration (context, TRUE);
  g_cancellable_disconnect (self->abandon, handler);
}

static void
warn_of_history (RunnRunThread *self, GError *error_take)
{
  g_prefix_error (&error_take, _("This run is not in the history: "));
  post (self, (RunnMessage){ RUNN_MESSAGE_WARNING, .error = error_take });
}

/* NULL if the run is not to be kept, or cannot be. */
static RunnRunWriter *
start_keeping (RunnRunThread *self, RunnSuite *suite)
{
  const char *directory = runn_loader_get_directory (self->loader);
  GError *error = NULL;
  g_autofree char *path = self->history_size > 0 ? runn_history_new_path (directory, &error) : NULL;
  if (error != NULL)
    warn_of_history (self, error);
  return path ? runn_run_writer_new (suite, directory, path) : NULL;
}

static void
finish_keeping (RunnRunThread *self, RunnRunWriter *writer_take)
{
  g_autoptr (RunnRunWriter) writer = writer_take;
  GError *error = NULL;
  for (guint i = 0; i < self->unloadable->len; i++)
    runn_run_writer_add_unloadable (writer, self->unloadable->pdata[i]);
  if (!runn_run_writer_finish (writer, &error))
    warn_of_history (self, error);
  runn_history_trim (runn_loader_get_directory (self->loader), self->history_size);
}

static gpointer
thread_main (gpointer data)
{
  RunnRunThread *self = data;
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_main_context_push_thread_default (context);

  GError *error = NULL;
  gint64 start = g_get_monotonic_time ();
  RunnSuite *suite = create_suite (self, &error);
  RunnRunWriter *writer = suite ? start_keeping (self, suite) : NULL;
  if (suite != NULL)
    run_suite (self, suite, context);
  else if (error != NULL)
    post (self, (RunnMessage){ RUNN_MESSAGE_LOAD_ERROR, .error = error });
  gint64 elapsed =
      (g_get_monotonic_time () - start) * 1000 - (suite ? runn_suite_get_time_paused (suite) : 0);
  if (writer != NULL)
    finish_keeping (self, writer);
  g_clear_object (&suite);

  while (g_main_context_iteration (context, FALSE))
    continue; /* closing connections release themselves here */
  g_main_context_pop_thread_default (context);
  post (self, (RunnMessage){ RUNN_MESSAGE_END, .elapsed = elapsed });
  return NULL;
}

static gpointer
replay_main (gpointer data)
{
  RunnRunThread *self = data;
  g_auto (GStrv) unloadable = runn_run_file_list_unloadable (self->file);
  for (char **path = unloadable; *path != NULL; path++)
    {
      GError *error = g_error_new_literal (RUNN_ERROR, RUNN_ERROR_INVALID,
                                           _("This runbook could not be loaded"));
      post (self,
            (RunnMessage){ RUNN_MESSAGE_LOAD_ERROR, .error = error, .path = g_strdup (*path) });
    }
  for (guint i = 0; i < self->file->events->len; i++)
    event_cb (NULL, self->file->events->pdata[i], self);
  post (self, (RunnMessage){ RUNN_MESSAGE_END, .elapsed = self->file->summary->elapsed });
  return NULL;
}

static RunnRunThread *
run_thread_new (const RunnSnapshot *snapshot)
{
  RunnRunThread *self = g_new0 (RunnRunThread, 1);
  g_autoptr (RunnSource) local = runn_snapshot_create_source (snapshot);
  self->messages = g_async_queue_new_full ((GDestroyNotify) runn_message_free);
  self->unloadable = g_ptr_array_new ();
  self->stop = g_cancellable_new ();
  self->abandon = g_cancellable_new ();
  self->source = runn_remote_source_new (local, NULL, FALSE);
  self->loader = runn_snapshot_create_loader (snapshot, self->source);
  self->books = g_hash_table_new_full (NULL, NULL, (GDestroyNotify) runn_book_unref, NULL);
  return self;
}

RunnRunThread *
runn_run_thread_new (const RunnSnapshot *snapshot,
                     const char *const *paths,
                     RunnDebugger *debugger,
                     gsize memory_budget,
                     guint64 history_size)
{
  RunnRunThread *self = run_thread_new (snapshot);
  self->history_size = history_size;
  self->paths = g_strdupv ((char **) paths);
  self->options = (RunnSuiteOptions){ .wants_details = TRUE,
                                      .explains_passes = TRUE,
                                      .streams_commands = TRUE,
                                      .keeps_stores = TRUE,
                                      .memory_budget = memory_budget,
                                      .mask_style = RUNN_MASK_AS_DOTS,
                                      .debugger = g_object_ref (debugger),
                                      .ask = ask,
                                      .user_data = self };
  self->thread = g_thread_new ("run", thread_main, self);
  return self;
}

RunnRunThread *
runn_run_thread_new_for_file (const RunnSnapshot *snapshot, RunnRunFile *file)
{
  RunnRunThread *self = run_thread_new (snapshot);
  self->file = runn_run_file_ref (file);
  self->thread = g_thread_new ("replay", replay_main, self);
  return self;
}

/* The thread may be gone by now, so this holds only its queue. */
static void
answered_cb (GObject *debugger, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GAsyncQueue) messages = user_data;
  RunnMessage *message = g_new0 (RunnMessage, 1);
  message->kind = RUNN_MESSAGE_ANSWER;
  runn_debugger_command_finish (RUNN_DEBUGGER (debugger), result, &message->error);
  g_async_queue_push (messages, message);
}

void
runn_run_thread_command (RunnRunThread *self,
                         const RunnSnapshot *snapshot,
                         RunnDebugCommand command)
{
  g_autoptr (RunnSource) local = runn_snapshot_create_source (snapshot);
  g_autoptr (RunnSource) source =
      runn_remote_source_with_local (RUNN_REMOTE_SOURCE (self->source), local);
  g_autoptr (RunnLoader) loader = runn_snapshot_create_loader (snapshot, source);
  command.loader = loader;
  runn_debugger_command_async (self->options.debugger, &command, answered_cb,
                               g_async_queue_ref (self->messages));
}

RunnMessage *
runn_run_thread_pop (RunnRunThread *self)
{
  return g_async_queue_try_pop (self->messages);
}

void
runn_run_thread_stop (RunnRunThread *self)
{
  g_cancellable_cancel (g_cancellable_is_cancelled (self->stop) ? self->abandon : self->stop);
}

void
runn_run_thread_free (RunnRunThread *self)
{
  g_thread_join (self->thread);
  g_async_queue_unref (self->messages);
  g_object_unref (self->stop);
  g_object_unref (self->abandon);
  g_object_unref (self->source);
  runn_loader_unref (self->loader);
  g_hash_table_unref (self->books);
  g_clear_object (&self->options.debugger);
  g_clear_pointer (&self->file, runn_run_file_unref);
  g_ptr_array_unref (self->unloadable);
  g_strfreev (self->paths);
  g_free (self);
}

#include "config.h"

#include "runn-run-thread.h"

#include "runn-suite.h"

struct _RunnRunThread
{
  GThread *thread;
  GAsyncQueue *messages;
  GCancellable *stop;
  GCancellable *abandon;
  RunnSnapshot *snapshot;
  GStrv paths;
  gsize memory_budget;
  RunnLoader *loader; /* only the thread uses it */
};

void
runn_message_free (RunnMessage *self)
{
  g_clear_pointer (&self->event, runn_event_unref);
  g_clear_pointer (&self->digest, runn_digest_unref);
  g_clear_error (&self->error);
  g_free (self->path);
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
  if (runn_event_get_kind (event) == RUNN_EVENT_BOOK_STARTED && trail->parent == NULL)
    message.digest = runn_digest_new_for_book (self->loader, trail->book, trail->book->file);
  post (self, message);
}

/* Relative paths give runbooks the IDs that they have on the command line. */
static GPtrArray *
find_loadable (RunnRunThread *self)
{
  GPtrArray *loadable = g_ptr_array_new_with_free_func (g_free);
  for (char **path = self->paths; *path && !g_cancellable_is_cancelled (self->stop); path++)
    {
      const char *relative = runn_path_skip_directory (*path, self->snapshot->directory);
      GError *error = NULL;
      g_autoptr (RunnBook) book = runn_loader_load_root (self->loader, relative, &error);
      if (book != NULL)
        g_ptr_array_add (loadable, g_strdup (relative));
      else
        post (self,
              (RunnMessage){ RUNN_MESSAGE_LOAD_ERROR, .error = error, .path = g_strdup (*path) });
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
  RunnSuiteOptions options = { .wants_details = TRUE,
                               .explains_passes = TRUE,
                               .keeps_stores = TRUE,
                               .memory_budget = self->memory_budget };
  return runn_suite_new (self->loader, plan, &options, error);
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
    RUNN_EVENT_RESUMED,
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

static gpointer
thread_main (gpointer data)
{
  RunnRunThread *self = data;
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_main_context_push_thread_default (context);

  g_autoptr (RunnSource) source = runn_snapshot_create_source (self->snapshot);
  self->loader = runn_snapshot_create_loader (self->snapshot, source);
  GError *error = NULL;
  RunnSuite *suite = create_suite (self, &error);
  if (suite != NULL)
    run_suite (self, suite, context);
  else if (error != NULL)
    post (self, (RunnMessage){ RUNN_MESSAGE_LOAD_ERROR, .error = error });
  g_clear_object (&suite);
  g_clear_pointer (&self->loader, runn_loader_unref);

  while (g_main_context_iteration (context, FALSE))
    continue; /* closing connections release themselves here */
  g_main_context_pop_thread_default (context);
  post (self, (RunnMessage){ .kind = RUNN_MESSAGE_END });
  return NULL;
}

RunnRunThread *
runn_run_thread_new (RunnSnapshot *snapshot_take, GStrv paths_take, gsize memory_budget)
{
  RunnRunThread *self = g_new0 (RunnRunThread, 1);
  self->messages = g_async_queue_new_full ((GDestroyNotify) runn_message_free);
  self->stop = g_cancellable_new ();
  self->abandon = g_cancellable_new ();
  self->snapshot = snapshot_take;
  self->paths = paths_take;
  self->memory_budget = memory_budget;
  self->thread = g_thread_new ("run", thread_main, self);
  return self;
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
  runn_snapshot_free (self->snapshot);
  g_strfreev (self->paths);
  g_free (self);
}

#include "config.h"

#include "workbench.h"

#include "runn-runner-kinds.h"

#define DIRECTORY "/nonexistent/workbench"

Workbench *
workbench_new (const char *book)
{
  Workbench *self = g_new0 (Workbench, 1);
  self->files =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
  self->cancellable = g_cancellable_new ();
  self->events = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_event_unref);
  workbench_write (self, "book.yml", book);
  return self;
}

void
workbench_free (Workbench *self)
{
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_clear_object (&self->suite);
  g_ptr_array_unref (self->events);
  g_object_unref (self->cancellable);
  g_hash_table_unref (self->files);
  g_free (self);
}

char *
workbench_dup_file (const char *name)
{
  return g_build_filename (DIRECTORY, name, NULL);
}

void
workbench_write (Workbench *self, const char *name, const char *text)
{
  g_hash_table_insert (self->files, workbench_dup_file (name), g_bytes_new (text, strlen (text)));
}

RunnLoader *
workbench_new_loader (Workbench *self)
{
  static const char *const environment[] = { "TOKEN=t0k3n-from-env", NULL };
  g_autoptr (RunnSource) source = runn_file_source_new ();
  GHashTableIter iter;
  g_hash_table_iter_init (&iter, self->files);
  for (gpointer path, contents; g_hash_table_iter_next (&iter, &path, &contents);)
    runn_file_source_replace (RUNN_FILE_SOURCE (source), path, contents);
  return runn_loader_new (&(RunnLoaderOptions){ .source = source,
                                                .kinds = runn_runner_kinds_get (),
                                                .directory = DIRECTORY,
                                                .environment = environment,
                                                .scopes = self->scopes });
}

static void
event_cb (RunnSuite *suite, RunnEvent *event, gpointer user_data)
{
  Workbench *self = user_data;
  g_ptr_array_add (self->events, runn_event_ref (event));
}

gboolean
workbench_prepare (Workbench *self, GError **error)
{
  g_autoptr (RunnLoader) loader = workbench_new_loader (self);
  g_autoptr (GPtrArray) paths = g_ptr_array_new ();
  g_ptr_array_add (paths, "book.yml");
  g_autoptr (RunnPlan) plan = runn_plan_new (loader, paths, NULL, error);
  self->suite = plan == NULL ? NULL : runn_suite_new (loader, plan, &self->options, error);
  if (self->suite != NULL)
    g_signal_connect (self->suite, "event", G_CALLBACK (event_cb), self);
  return self->suite != NULL;
}

static void
finished_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Workbench *self = user_data;
  self->has_passed = runn_suite_run_finish (RUNN_SUITE (source), result);
  self->has_finished = TRUE;
}

void
workbench_start (Workbench *self)
{
  g_autoptr (GError) error = NULL;
  if (self->suite == NULL)
    workbench_prepare (self, &error);
  g_assert_no_error (error);
  runn_suite_run_async (self->suite, self->cancellable, finished_cb, self);
}

gboolean
workbench_wait (Workbench *self)
{
  while (!self->has_finished)
    g_main_context_iteration (NULL, TRUE);
  return self->has_passed;
}

gboolean
workbench_run (Workbench *self)
{
  workbench_start (self);
  return workbench_wait (self);
}

char *
workbench_name_trail (const RunnTrail *trail)
{
  if (trail->kind == RUNN_TRAIL_BOOK)
    return g_strdup (trail->book->path);
  if (trail->kind == RUNN_TRAIL_ROUND)
    return g_strdup_printf ("#%" G_GUINT64_FORMAT, trail->round);
  return g_strdup (runn_value_get_string (trail->step->key));
}

char *
workbench_dup_output (Workbench *self)
{
  GString *output = g_string_new (NULL);
  for (guint i = 0; i < self->events->len; i++)
    if (runn_event_get_kind (self->events->pdata[i]) == RUNN_EVENT_OUTPUT)
      {
        GBytes *bytes = runn_event_get_output (self->events->pdata[i], NULL);
        g_string_append_len (output, g_bytes_get_data (bytes, NULL),
                             (gssize) g_bytes_get_size (bytes));
      }
  return g_string_free (output, FALSE);
}

RunnEvent *
workbench_find (Workbench *self, RunnEventKind kind, const char *key)
{
  for (guint i = self->events->len; i > 0; i--)
    {
      RunnEvent *event = self->events->pdata[i - 1];
      const RunnTrail *trail = runn_event_get_trail (event);
      if (runn_event_get_kind (event) == kind &&
          (key == NULL ||
           (trail->step != NULL && g_str_equal (runn_value_get_string (trail->step->key), key))))
        return event;
    }
  return NULL;
}

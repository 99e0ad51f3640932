#include "config.h"

#include "runn-repository.h"

#include "runn-scan.h"

#define DELAY_MS 200

struct _RunnRepository
{
  GObject parent_instance;
  char *directory;
  GHashTable *states; /* relative path to RunnFileState; NULL outside a repository */
  GFileMonitor *monitor;
  GCancellable *reading; /* of the reading under way */
  guint read_source;
  gboolean is_stale; /* something changed after that reading began */
};

G_DEFINE_FINAL_TYPE (RunnRepository, runn_repository, G_TYPE_OBJECT)

static guint changed_signal;

typedef struct
{
  char *git_directory;
  GHashTable *states;
} Reading;

static void
reading_free (Reading *self)
{
  g_free (self->git_directory);
  g_clear_pointer (&self->states, g_hash_table_unref);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Reading, reading_free)

static GHashTable *
sum_up (GHashTable *files)
{
  GHashTable *states = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GHashTableIter iter;
  gpointer key, state;
  g_hash_table_iter_init (&iter, files);
  while (g_hash_table_iter_next (&iter, &key, &state))
    {
      const char *path = key;
      if (!runn_is_yaml_name (path))
        continue;
      g_hash_table_insert (states, g_strdup (path), state);
      for (const char *slash = strchr (path, '/'); slash != NULL; slash = strchr (slash + 1, '/'))
        g_hash_table_insert (states, g_strndup (path, slash - path),
                             GINT_TO_POINTER (RUNN_FILE_MODIFIED));
    }
  return states;
}

static void
read_in_thread (GTask *task, gpointer object, gpointer directory, GCancellable *cancellable)
{
  Reading *reading = g_new0 (Reading, 1);
  reading->git_directory = runn_changes_find_git_directory (directory);
  g_autoptr (GHashTable) files =
      reading->git_directory ? runn_changes_read_states (directory, NULL) : NULL;
  reading->states = files ? sum_up (files) : NULL;
  g_task_return_pointer (task, reading, (GDestroyNotify) reading_free);
}

/* Whatever moves HEAD or changes the index takes a lock in this directory. */
static void
watch (RunnRepository *self, const char *git_directory)
{
  g_autoptr (GFile) file = g_file_new_for_path (git_directory);
  self->monitor = g_file_monitor_directory (file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (runn_repository_refresh), self,
                             G_CONNECT_SWAPPED);
  self->is_stale |= self->monitor != NULL;
}

static void
read_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Reading) reading = g_task_propagate_pointer (G_TASK (result), NULL);
  if (reading == NULL)
    return;
  RunnRepository *self = user_data;
  g_autoptr (GHashTable) old = self->states;
  self->states = g_steal_pointer (&reading->states);
  g_clear_object (&self->reading);
  if (reading->git_directory == NULL)
    g_clear_object (&self->monitor);
  else if (self->monitor == NULL)
    watch (self, reading->git_directory);
  if (self->is_stale)
    runn_repository_refresh (self);
  if (old != NULL || self->states != NULL)
    g_signal_emit (self, changed_signal, 0);
}

static void
start_reading (gpointer user_data)
{
  RunnRepository *self = user_data;
  self->read_source = 0;
  self->is_stale = FALSE;
  self->reading = g_cancellable_new ();
  g_autoptr (GTask) task = g_task_new (NULL, self->reading, read_cb, self);
  g_task_set_task_data (task, g_strdup (self->directory), g_free);
  g_task_run_in_thread (task, read_in_thread);
}

void
runn_repository_refresh (RunnRepository *self)
{
  self->is_stale = TRUE;
  if (self->reading == NULL && self->read_source == 0)
    self->read_source = g_timeout_add_once (DELAY_MS, start_reading, self);
}

gboolean
runn_repository_exists (RunnRepository *self)
{
  return self->states != NULL;
}

RunnFileState
runn_repository_get_state (RunnRepository *self, const char *path)
{
  if (self->states == NULL)
    return RUNN_FILE_UNCHANGED;
  return GPOINTER_TO_INT (
      g_hash_table_lookup (self->states, runn_path_skip_directory (path, self->directory)));
}

static void
runn_repository_finalize (GObject *object)
{
  RunnRepository *self = RUNN_REPOSITORY (object);
  g_cancellable_cancel (self->reading);
  g_clear_object (&self->reading);
  g_clear_handle_id (&self->read_source, g_source_remove);
  g_clear_object (&self->monitor);
  g_clear_pointer (&self->states, g_hash_table_unref);
  g_free (self->directory);
  G_OBJECT_CLASS (runn_repository_parent_class)->finalize (object);
}

static void
runn_repository_class_init (RunnRepositoryClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_repository_finalize;
  changed_signal = g_signal_new ("changed", RUNN_TYPE_REPOSITORY, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
runn_repository_init (RunnRepository *self)
{
}

RunnRepository *
runn_repository_new (const char *directory)
{
  RunnRepository *self = g_object_new (RUNN_TYPE_REPOSITORY, NULL);
  self->directory = g_strdup (directory);
  if (directory != NULL)
    runn_repository_refresh (self);
  return self;
}

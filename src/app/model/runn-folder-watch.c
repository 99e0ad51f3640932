#include "config.h"

#include "runn-folder-watch.h"

#include "runn-scan.h"

#define MAX_DIRECTORIES 2000

struct _RunnFolderWatch
{
  GObject parent_instance;
  GHashTable *monitors; /* path to GFileMonitor */
};

G_DEFINE_FINAL_TYPE (RunnFolderWatch, runn_folder_watch, G_TYPE_OBJECT)

static guint changed_signal;

static void
monitor_cb (RunnFolderWatch *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  const char *path = g_file_peek_path (file);
  gboolean was_watched =
      event == G_FILE_MONITOR_EVENT_DELETED && g_hash_table_remove (self->monitors, path);
  if (was_watched || runn_is_yaml_name (path) ||
      (event == G_FILE_MONITOR_EVENT_CREATED && g_file_test (path, G_FILE_TEST_IS_DIR)))
    g_signal_emit (self, changed_signal, 0);
}

static GHashTable *
create_table (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
}

gboolean
runn_folder_watch_set_directories (RunnFolderWatch *self, GPtrArray *paths)
{
  g_autoptr (GHashTable) old = self->monitors;
  self->monitors = create_table ();
  gboolean has_new = FALSE;
  for (guint i = 0; i < MIN (paths->len, MAX_DIRECTORIES); i++)
    {
      GFileMonitor *monitor = g_hash_table_lookup (old, paths->pdata[i]);
      if (monitor != NULL)
        g_object_ref (monitor);
      else
        {
          g_autoptr (GFile) directory = g_file_new_for_path (paths->pdata[i]);
          monitor = g_file_monitor_directory (directory, G_FILE_MONITOR_NONE, NULL, NULL);
          if (monitor == NULL)
            continue;
          g_signal_connect_object (monitor, "changed", G_CALLBACK (monitor_cb), self,
                                   G_CONNECT_SWAPPED);
          has_new = TRUE;
        }
      g_hash_table_insert (self->monitors, g_strdup (paths->pdata[i]), monitor);
    }
  return has_new || g_hash_table_size (self->monitors) < g_hash_table_size (old);
}

static void
runn_folder_watch_finalize (GObject *object)
{
  g_hash_table_unref (RUNN_FOLDER_WATCH (object)->monitors);
  G_OBJECT_CLASS (runn_folder_watch_parent_class)->finalize (object);
}

static void
runn_folder_watch_class_init (RunnFolderWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_folder_watch_finalize;
  changed_signal = g_signal_new ("changed", RUNN_TYPE_FOLDER_WATCH, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
runn_folder_watch_init (RunnFolderWatch *self)
{
  self->monitors = create_table ();
}

RunnFolderWatch *
runn_folder_watch_new (void)
{
  return g_object_new (RUNN_TYPE_FOLDER_WATCH, NULL);
}

#include "config.h"

#include "runn-scan.h"

#include <glib/gstdio.h>
#include <stdint.h>

#include "runn-disk.h"
#include "runn-runner-kinds.h"

#define MAX_FILE_SIZE (G_GINT64_CONSTANT (8) * 1024 * 1024)

RunnSnapshot *
runn_snapshot_new (const char *directory, RunnScopes scopes)
{
  RunnSnapshot *self = g_new0 (RunnSnapshot, 1);
  self->directory = g_strdup (directory);
  self->scopes = scopes;
  self->unsaved =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
  return self;
}

void
runn_snapshot_free (RunnSnapshot *self)
{
  g_free (self->directory);
  g_strfreev (self->kept_folders);
  g_strfreev (self->environment);
  g_hash_table_unref (self->unsaved);
  g_free (self);
}

RunnSource *
runn_snapshot_create_source (const RunnSnapshot *self)
{
  RunnSource *source = runn_file_source_new ();
  GHashTableIter iter;
  gpointer path, contents;
  g_hash_table_iter_init (&iter, self->unsaved);
  while (g_hash_table_iter_next (&iter, &path, &contents))
    runn_file_source_replace (RUNN_FILE_SOURCE (source), path, contents);
  if (self->hides_disk)
    runn_file_source_hide_disk (RUNN_FILE_SOURCE (source));
  return source;
}

RunnLoaderOptions
runn_snapshot_get_options (const RunnSnapshot *self, RunnSource *source)
{
  return (RunnLoaderOptions){ .source = source,
                              .kinds = runn_runner_kinds_get (),
                              .directory = self->directory,
                              .environment = (const char *const *) self->environment,
                              .scopes = self->scopes };
}

RunnLoader *
runn_snapshot_create_loader (const RunnSnapshot *self, RunnSource *source)
{
  RunnLoaderOptions options = runn_snapshot_get_options (self, source);
  return runn_loader_new (&options);
}

/* An edited file may be missing on disk. */
GPtrArray *
runn_snapshot_list_files (const RunnSnapshot *self, GCancellable *cancellable)
{
  GPtrArray *paths = runn_disk_list (self->directory, cancellable);
  GHashTableIter iter;
  gpointer path;
  g_hash_table_iter_init (&iter, self->unsaved);
  while (g_hash_table_iter_next (&iter, &path, NULL))
    if (!g_ptr_array_find_with_equal_func (paths, path, g_str_equal, NULL))
      g_ptr_array_add (paths, g_strdup (path));
  return paths;
}

RunnText *
runn_snapshot_read_text (const RunnSnapshot *self, const char *path)
{
  GBytes *unsaved = g_hash_table_lookup (self->unsaved, path);
  if (unsaved != NULL)
    return runn_text_new (path, unsaved);
  GStatBuf status;
  g_autofree char *data = NULL;
  gsize length;
  if (g_stat (path, &status) != 0 || status.st_size > MAX_FILE_SIZE ||
      !g_file_get_contents (path, &data, &length, NULL) ||
      !g_utf8_validate_len (data, length, NULL))
    return NULL;
  g_autoptr (GBytes) contents = g_bytes_new_take (g_steal_pointer (&data), length);
  return runn_text_new (path, contents);
}

static void
scan_clear (gpointer data)
{
  RunnScan *self = data;
  runn_digest_unref (self->root);
  g_hash_table_unref (self->files);
  g_ptr_array_unref (self->directories);
  g_ptr_array_unref (self->notices);
}

void
runn_scan_unref (RunnScan *self)
{
  g_atomic_rc_box_release_full (self, scan_clear);
}

typedef struct
{
  RunnSnapshot *snapshot;
  RunnScan *previous;
  RunnScan *scan;
  RunnSource *source;
  RunnLoader *loader;
  GCancellable *cancellable;
} Walk;

static void
walk_free (gpointer data)
{
  Walk *walk = data;
  runn_snapshot_free (walk->snapshot);
  g_clear_pointer (&walk->previous, runn_scan_unref);
  g_free (walk);
}

static char *
make_stamp (const GStatBuf *status)
{
  return g_strdup_printf ("%ju %jd %jd.%ld", (uintmax_t) status->st_ino, (intmax_t) status->st_size,
                          (intmax_t) status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
}

static RunnDigest *
read_file (Walk *walk, const char *path)
{
  GStatBuf status;
  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return NULL;

  gboolean is_unsaved = g_hash_table_contains (walk->snapshot->unsaved, path);
  g_autofree char *stamp = is_unsaved ? NULL : make_stamp (&status);
  RunnDigest *digest = walk->previous ? g_hash_table_lookup (walk->previous->files, path) : NULL;
  if (digest != NULL && stamp != NULL && g_strcmp0 (digest->stamp, stamp) == 0)
    runn_digest_ref (digest);
  else
    {
      RunnDigest *old = digest;
      digest = runn_digest_load (walk->loader, walk->source, path);
      /* Half-typed text should not take the steps and their results off the screen. */
      if (is_unsaved && digest->is_broken && old != NULL)
        {
          g_array_unref (digest->steps);
          digest->steps = g_array_ref (old->steps);
        }
      digest->stamp = g_steal_pointer (&stamp);
    }
  g_hash_table_insert (walk->scan->files, digest->path, digest);
  return digest;
}

static gboolean
is_real_directory (const char *path)
{
  GStatBuf status;
  return g_lstat (path, &status) == 0 && S_ISDIR (status.st_mode);
}

static gboolean
is_kept (Walk *walk, const char *path)
{
  GStrv kept = walk->snapshot->kept_folders;
  return kept != NULL && g_strv_contains ((const char *const *) kept, path);
}

static RunnDigest *
read_folder (Walk *walk, const char *path)
{
  RunnDigest *folder = runn_digest_new_folder (path);
  g_autoptr (GError) error = NULL;
  g_autoptr (GDir) directory = g_dir_open (path, 0, &error);
  if (directory == NULL)
    {
      g_ptr_array_add (walk->scan->notices,
                       runn_notice_new_for_error (RUNN_NOTICE_WARNING, error, path, NULL));
      return folder;
    }

  g_ptr_array_add (walk->scan->directories, g_strdup (path));
  const char *name;
  while (!g_cancellable_is_cancelled (walk->cancellable) && (name = g_dir_read_name (directory)))
    {
      if (runn_is_hidden_name (name))
        continue;
      g_autofree char *child_path = g_build_filename (path, name, NULL);
      g_autoptr (RunnDigest) child = NULL;
      if (is_real_directory (child_path))
        child = read_folder (walk, child_path);
      else if (runn_is_yaml_name (name))
        child = read_file (walk, child_path);
      if (child != NULL &&
          (child->children == NULL || child->children->len > 0 || is_kept (walk, child_path)))
        g_ptr_array_add (folder->children, g_steal_pointer (&child));
    }
  runn_digest_sort_children (folder);
  return folder;
}

static void
collect_notices (RunnDigest *digest, GPtrArray *notices)
{
  for (guint i = 0; i < digest->notices->len; i++)
    g_ptr_array_add (notices, g_object_ref (digest->notices->pdata[i]));
  for (guint i = 0; digest->children != NULL && i < digest->children->len; i++)
    collect_notices (digest->children->pdata[i], notices);
}

static void
scan_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  Walk *walk = data;
  g_autoptr (RunnSource) source = runn_snapshot_create_source (walk->snapshot);
  g_autoptr (RunnLoader) loader = runn_snapshot_create_loader (walk->snapshot, source);
  RunnScan *scan = g_atomic_rc_box_new0 (RunnScan);
  scan->files = g_hash_table_new (g_str_hash, g_str_equal);
  scan->directories = g_ptr_array_new_with_free_func (g_free);
  scan->notices = g_ptr_array_new_with_free_func (g_object_unref);

  walk->scan = scan;
  walk->source = source;
  walk->loader = loader;
  walk->cancellable = cancellable;
  scan->root = read_folder (walk, walk->snapshot->directory);
  collect_notices (scan->root, scan->notices);
  g_task_return_pointer (task, scan, (GDestroyNotify) runn_scan_unref);
}

void
runn_scan_async (RunnSnapshot *snapshot_take,
                 RunnScan *previous,
                 GCancellable *cancellable,
                 GAsyncReadyCallback callback,
                 gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Walk *walk = g_new0 (Walk, 1);
  walk->snapshot = snapshot_take;
  walk->previous = previous ? g_atomic_rc_box_acquire (previous) : NULL;
  g_task_set_task_data (task, walk, walk_free);
  g_task_run_in_thread (task, scan_in_thread);
}

RunnScan *
runn_scan_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}

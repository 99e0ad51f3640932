#include "config.h"

#include "runn-disk.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "runn-source.h"

void
runn_disk_file_free (RunnDiskFile *self)
{
  g_free (self->path);
  g_bytes_unref (self->contents);
  g_free (self->checksum);
  g_free (self);
}

char *
runn_checksum_bytes (GBytes *contents)
{
  return g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, contents);
}

static RunnFileIdentity
identify (const GStatBuf *status)
{
  return (RunnFileIdentity){ status->st_ino, status->st_size,
                             status->st_mtim.tv_sec * G_USEC_PER_SEC +
                                 status->st_mtim.tv_nsec / 1000 };
}

static RunnDiskFile *
describe (const char *path, GBytes *contents)
{
  RunnDiskFile *file = g_new0 (RunnDiskFile, 1);
  file->path = g_strdup (path);
  file->contents = g_bytes_ref (contents);
  file->checksum = runn_checksum_bytes (contents);
  GStatBuf status;
  if (g_stat (path, &status) == 0)
    {
      file->identity = identify (&status);
      file->is_read_only = (status.st_mode & 0222) == 0 || g_access (path, W_OK) != 0;
    }
  return file;
}

RunnDiskFile *
runn_disk_read (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GBytes) contents = g_file_load_bytes (file, NULL, NULL, error);
  return contents ? describe (path, contents) : NULL;
}

static gboolean
may_replace (const char *path, const char *expected, GError **error)
{
  g_autoptr (RunnDiskFile) present = runn_disk_read (path, error);
  if (present == NULL)
    return FALSE;
  if (expected != NULL && !g_str_equal (present->checksum, expected))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG,
                           _("Another program has changed the file."));
      return FALSE;
    }
  if (present->is_read_only)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_READ_ONLY, _("The file is read-only."));
  return !present->is_read_only;
}

RunnDiskFile *
runn_disk_write (const char *path, GBytes *contents, const char *expected, GError **error)
{
  g_autofree char *parent = g_path_get_dirname (path);
  if (g_file_test (path, G_FILE_TEST_EXISTS) && !may_replace (path, expected, error))
    return NULL;
  g_mkdir_with_parents (parent, 0777);
  gsize length;
  const char *data = g_bytes_get_data (contents, &length);
  return runn_file_save (path, data, length, error) ? describe (path, contents) : NULL;
}

static void
list_into (GPtrArray *paths, const char *path, GCancellable *cancellable)
{
  g_autoptr (GDir) directory = g_dir_open (path, 0, NULL);
  const char *name;
  while (directory != NULL && !g_cancellable_is_cancelled (cancellable) &&
         (name = g_dir_read_name (directory)) != NULL)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);
      GStatBuf status;
      if (runn_is_hidden_name (name) || g_lstat (child, &status) != 0)
        continue;
      if (S_ISDIR (status.st_mode))
        list_into (paths, child, cancellable);
      else if (S_ISREG (status.st_mode) || g_file_test (child, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add (paths, g_steal_pointer (&child));
    }
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

GPtrArray *
runn_disk_list (const char *directory, GCancellable *cancellable)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  list_into (paths, directory, cancellable);
  g_ptr_array_sort (paths, compare_paths);
  return paths;
}

/* Some editors save by renaming the old file to a backup, so the ending has to stay. */
static gboolean
is_same_kind (const char *path, const char *other)
{
  return runn_is_yaml_name (path) ? runn_is_yaml_name (other)
                                  : g_strcmp0 (strrchr (path, '.'), strrchr (other, '.')) == 0;
}

char *
runn_disk_find_moved (const char *directory, const char *path, const RunnFileIdentity *identity)
{
  g_autoptr (GPtrArray) paths = runn_disk_list (directory, NULL);
  for (guint i = 0; i < paths->len; i++)
    {
      GStatBuf status;
      if (!is_same_kind (path, paths->pdata[i]) || g_lstat (paths->pdata[i], &status) != 0)
        continue;
      RunnFileIdentity found = identify (&status);
      if (memcmp (&found, identity, sizeof found) == 0)
        return g_ptr_array_steal_index (paths, i);
    }
  return NULL;
}

gboolean
runn_disk_error_is_absence (const GError *error)
{
  return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND) ||
         g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_DIRECTORY);
}

RunnDiskFile *
runn_disk_read_or_follow (const char *directory,
                          const char *path,
                          const RunnFileIdentity *identity,
                          GError **error)
{
  RunnDiskFile *file = runn_disk_read (path, error);
  if (!runn_disk_error_is_absence (*error) || identity->inode == 0)
    return file;
  g_autofree char *moved = runn_disk_find_moved (directory, path, identity);
  g_clear_error (error);
  return runn_disk_read (moved ? moved : path, error);
}

#include "config.h"

#include "runn-cache.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>

#include "runn-error.h"

#define OPEN_DIRECTORIES 16

struct _RunnCache
{
  char *path;
  GPtrArray *made_directories; /* innermost first */
};

static gboolean
fail_to_make (const char *directory, GError **error)
{
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "cannot make a folder at %s: %s", directory,
               g_strerror (errno));
  return FALSE;
}

static GPtrArray *
list_missing_directories (const char *directory)
{
  GPtrArray *missing = g_ptr_array_new_with_free_func (g_free);
  char *path = g_canonicalize_filename (directory, NULL);
  for (; !g_file_test (path, G_FILE_TEST_EXISTS); path = g_path_get_dirname (path))
    g_ptr_array_add (missing, path);
  g_free (path);
  return missing;
}

RunnCache *
runn_cache_new (const char *directory, GError **error)
{
  if (directory == NULL)
    directory = g_get_tmp_dir ();
  g_autoptr (GPtrArray) missing = list_missing_directories (directory);
  g_autofree char *folder = g_build_filename (directory, "runn-XXXXXX", NULL);
  char *path = g_mkdir_with_parents (directory, 0700) == 0 && g_mkdtemp (folder) != NULL
                   ? realpath (folder, NULL)
                   : NULL;
  if (path == NULL)
    {
      fail_to_make (directory, error);
      return NULL;
    }
  return g_memdup2 (&(RunnCache){ path, g_steal_pointer (&missing) }, sizeof (RunnCache));
}

void
runn_cache_free (RunnCache *self, gboolean retains)
{
  if (!retains)
    {
      runn_cache_remove_tree (self->path);
      for (guint i = 0; i < self->made_directories->len; i++)
        g_rmdir (self->made_directories->pdata[i]);
    }
  g_ptr_array_unref (self->made_directories);
  g_free (self->path);
  g_free (self);
}

const char *
runn_cache_get_path (RunnCache *self)
{
  return self->path;
}

char *
runn_cache_path_within (const char *directory, const char *name)
{
  g_autofree char *rooted = g_canonicalize_filename (name + strspn (name, "/"), "/");
  return g_strconcat (directory, rooted, NULL);
}

gboolean
runn_cache_write (const char *path, GBytes *contents, GError **error)
{
  g_autofree char *directory = g_path_get_dirname (path);
  if (g_mkdir_with_parents (directory, 0700) != 0)
    return fail_to_make (directory, error);
  return g_file_set_contents_full (path, g_bytes_get_data (contents, NULL),
                                   (gssize) g_bytes_get_size (contents), G_FILE_SET_CONTENTS_NONE,
                                   0600, error);
}

static int
remove_cb (const char *path, const struct stat *status, int type, struct FTW *position)
{
  g_remove (path);
  return 0;
}

void
runn_cache_remove_tree (const char *path)
{
  nftw (path, remove_cb, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}

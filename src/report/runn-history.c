#include "config.h"

#include "runn-history.h"

#include "runn-error.h"

#include <errno.h>
#include <glib/gstdio.h>

#define FOLDER_NAME_LENGTH 24
/* A file that is still being written is younger than this. */
#define SECONDS_UNTIL_ABANDONED 3600

char *
runn_history_dup_folder (const char *directory)
{
  g_autofree char *canonical = g_canonicalize_filename (directory, NULL);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, canonical, -1);
  digest[FOLDER_NAME_LENGTH] = '\0';
  return g_build_filename (g_get_user_state_dir (), "runn-desk", "history", digest, NULL);
}

char *
runn_history_new_path (const char *directory, GError **error)
{
  g_autofree char *folder = runn_history_dup_folder (directory);
  if (g_mkdir_with_parents (folder, 0700) != 0)
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "cannot make %s: %s", folder,
                   g_strerror (errno));
      return NULL;
    }
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autofree char *time = g_date_time_format (now, "%Y%m%d-%H%M%S-%f");
  return g_strdup_printf ("%s/%s-%08x" RUNN_RUN_FILE_SUFFIX, folder, time, g_random_int ());
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) b, *(char *const *) a);
}

/* Run files, and those that are not finished. */
static GPtrArray *
list_files (const char *directory)
{
  g_autofree char *folder = runn_history_dup_folder (directory);
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (strstr (name, RUNN_RUN_FILE_SUFFIX) != NULL)
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  g_ptr_array_sort (paths, compare_newest_first);
  return paths;
}

GPtrArray *
runn_history_list (const char *directory)
{
  g_autoptr (GPtrArray) paths = list_files (directory);
  GPtrArray *runs = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_run_info_free);

  for (guint i = 0; i < paths->len; i++)
    {
      RunnRunInfo *run = g_str_has_suffix (paths->pdata[i], RUNN_RUN_FILE_SUFFIX)
                             ? runn_run_info_read (paths->pdata[i], NULL)
                             : NULL;
      if (run != NULL)
        g_ptr_array_add (runs, run);
    }
  return runs;
}

void
runn_history_trim (const char *directory, guint64 size)
{
  g_autoptr (GPtrArray) paths = list_files (directory);
  gint64 now = g_get_real_time () / G_USEC_PER_SEC;
  guint64 total = 0;
  guint count = 0;

  for (guint i = 0; i < paths->len; i++)
    {
      GStatBuf status;
      if (g_stat (paths->pdata[i], &status) != 0)
        continue;
      gboolean is_run = g_str_has_suffix (paths->pdata[i], RUNN_RUN_FILE_SUFFIX);
      total += is_run ? status.st_size : 0;
      count += is_run;
      if (is_run ? count > 1 && (total > size || count > RUNN_HISTORY_MAX_RUNS)
                 : now - status.st_mtime > SECONDS_UNTIL_ABANDONED)
        g_unlink (paths->pdata[i]);
      else
        g_chmod (paths->pdata[i], 0600);
    }
}

void
runn_history_clear (const char *directory)
{
  g_autoptr (GPtrArray) paths = list_files (directory);
  for (guint i = 0; i < paths->len; i++)
    g_unlink (paths->pdata[i]);
}

#include "config.h"

#include "runn-last-failed.h"

#include "runn-error.h"
#include "runn-history.h"

#include <glib/gstdio.h>

#define FILE_NAME "last-failed"

/* A set of absolute paths. In the file, a NUL ends each. */
static GHashTable *
read_failed (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, FILE_NAME, NULL);
  GHashTable *files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *contents = NULL;
  gsize length = 0;

  g_file_get_contents (path, &contents, &length, NULL);
  for (gsize at = 0; at < length; at += strlen (contents + at) + 1)
    g_hash_table_add (files, g_strdup (contents + at));
  return files;
}

gboolean
runn_last_failed_select (RunnLoader *loader,
                         GPtrArray *paths,
                         gboolean has_patterns,
                         RunnConsole *console,
                         GError **error)
{
  const char *directory = runn_loader_get_directory (loader);
  g_autofree char *folder = runn_history_dup_folder (directory);
  g_autoptr (GHashTable) failed = read_failed (folder);
  g_autoptr (GPtrArray) chosen = g_ptr_array_new_with_free_func (g_free);
  g_autofree const char **files = (const char **) g_hash_table_get_keys_as_array (failed, NULL);

  for (const char **file = files; !has_patterns && *file != NULL; file++)
    if (g_file_test (*file, G_FILE_TEST_EXISTS))
      g_ptr_array_add (chosen, g_strdup (runn_loader_shorten (loader, *file)));
  for (guint i = 0; i < paths->len; i++)
    {
      g_autofree char *file = g_canonicalize_filename (paths->pdata[i], directory);
      if (g_hash_table_contains (failed, file))
        g_ptr_array_add (chosen, g_strdup (paths->pdata[i]));
    }

  if (chosen->len > 0)
    {
      g_ptr_array_set_size (paths, 0);
      g_ptr_array_extend_and_steal (paths, g_steal_pointer (&chosen));
    }
  else if (has_patterns)
    runn_console_note (console, NULL, "note",
                       "none of these runbooks failed last time, so all run");
  else
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                 "no runbook failed last time in this folder; name the runbooks to run");
  return has_patterns || paths->len > 0;
}

static void
write_failed (const char *folder, GHashTable *failed)
{
  g_autofree char *path = g_build_filename (folder, FILE_NAME, NULL);
  g_autofree const char **files = (const char **) g_hash_table_get_keys_as_array (failed, NULL);
  g_autoptr (GString) contents = g_string_new (NULL);

  for (const char **file = files; *file != NULL; file++)
    g_string_append_len (contents, *file, (gssize) strlen (*file) + 1);
  /* A file that is replaced would be synced to the disk. */
  g_unlink (path);
  if (contents->len > 0 && g_mkdir_with_parents (folder, 0700) == 0)
    g_file_set_contents_full (path, contents->str, (gssize) contents->len,
                              G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                              0600, NULL);
}

void
runn_last_failed_update (RunnResults *results, const char *directory)
{
  g_autofree char *folder = runn_history_dup_folder (directory);
  g_autoptr (GHashTable) failed = read_failed (folder);
  gboolean has_changed = FALSE;

  for (guint i = 0; i < results->roots->len; i++)
    {
      const RunnResult *root = results->roots->pdata[i];
      if (root->outcome == RUNN_OUTCOME_SUCCESS || root->skip == RUNN_SKIP_CONDITION)
        has_changed |= g_hash_table_remove (failed, root->trail->book->file);
    }
  /* Failures last, as a runbook may have run more than once. */
  for (guint i = 0; i < results->roots->len; i++)
    {
      const RunnResult *root = results->roots->pdata[i];
      if (root->outcome == RUNN_OUTCOME_FAILURE)
        has_changed |= g_hash_table_add (failed, g_strdup (root->trail->book->file));
    }
  if (has_changed)
    write_failed (folder, failed);
}

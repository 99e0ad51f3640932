#include "config.h"

#include "runn-search.h"

#include <glib/gstdio.h>

#include "runn-disk.h"

#define MAX_FILE_SIZE (G_GINT64_CONSTANT (8) * 1024 * 1024)

typedef struct
{
  RunnSnapshot *snapshot;
  GRegex *pattern;
} Query;

static void
query_free (gpointer data)
{
  Query *query = data;
  runn_snapshot_free (query->snapshot);
  g_regex_unref (query->pattern);
  g_free (query);
}

/* NULL for what is too large or no text. */
static RunnText *
read_text (const RunnSnapshot *snapshot, const char *path)
{
  GBytes *unsaved = g_hash_table_lookup (snapshot->unsaved, path);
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

/* The secrets of a runbook that does not load are not known, so only what was asked for shows. */
static char *
describe_line (RunnText *text, RunnSpan span, const char *match, RunnMask *mask, gboolean conceals)
{
  if (conceals)
    return g_strdup_printf ("… %s …", match);
  g_autofree char *line = g_strndup (runn_text_get_data (text) + span.start, span.end - span.start);
  return g_strstrip (mask ? runn_mask_text (mask, line, RUNN_MASK_AS_DOTS)
                          : g_steal_pointer (&line));
}

static gboolean
find_from (GRegex *pattern, RunnText *text, guint from, RunnSpan *found)
{
  g_autoptr (GMatchInfo) info = NULL;
  int start, end;
  if (!g_regex_match_full (pattern, runn_text_get_data (text), (gssize) runn_text_get_length (text),
                           (int) from, G_REGEX_MATCH_NOTEMPTY, &info, NULL) ||
      !g_match_info_fetch_pos (info, 0, &start, &end))
    return FALSE;
  *found = (RunnSpan){ start, end };
  return TRUE;
}

static void
search_file (GRegex *pattern, RunnText *text, RunnLoader *loader, GPtrArray *hits)
{
  RunnSpan found;
  if (!find_from (pattern, text, 0, &found))
    return;
  const char *path = runn_text_get_path (text);
  const char *data = runn_text_get_data (text);
  gboolean is_yaml = runn_is_yaml_name (path);
  g_autoptr (RunnMask) mask = is_yaml ? runn_load_written_secrets (loader, path) : NULL;
  gboolean conceals = is_yaml && mask == NULL && strstr (data, "secrets:") != NULL;
  guint line, column;
  do
    {
      runn_text_locate (text, found.start, &line, &column);
      RunnSpan span = runn_text_get_line (text, line);
      char *match =
          g_strndup (data + found.start, CLAMP (span.end, found.start, found.end) - found.start);
      g_ptr_array_add (hits,
                       runn_hit_new (path, line, column,
                                     describe_line (text, span, match, mask, conceals), match));
    }
  while (hits->len <= RUNN_SEARCH_MAX_HITS && line < runn_text_get_line_count (text) &&
         find_from (pattern, text, runn_text_get_line (text, line + 1).start, &found));
}

/* An edited file may be missing on disk. */
static GPtrArray *
list_files (const RunnSnapshot *snapshot, GCancellable *cancellable)
{
  GPtrArray *paths = runn_disk_list (snapshot->directory, cancellable);
  GHashTableIter iter;
  gpointer path;
  g_hash_table_iter_init (&iter, snapshot->unsaved);
  while (g_hash_table_iter_next (&iter, &path, NULL))
    if (!g_ptr_array_find_with_equal_func (paths, path, g_str_equal, NULL))
      g_ptr_array_add (paths, g_strdup (path));
  return paths;
}

static void
search_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  const Query *query = data;
  g_autoptr (RunnSource) source = runn_snapshot_create_source (query->snapshot);
  g_autoptr (RunnLoader) loader = runn_snapshot_create_loader (query->snapshot, source);
  g_autoptr (GPtrArray) paths = list_files (query->snapshot, cancellable);
  GPtrArray *hits = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < paths->len && hits->len <= RUNN_SEARCH_MAX_HITS &&
                    !g_cancellable_is_cancelled (cancellable);
       i++)
    {
      g_autoptr (RunnText) text = read_text (query->snapshot, paths->pdata[i]);
      if (text != NULL)
        search_file (query->pattern, text, loader, hits);
    }
  g_task_return_pointer (task, hits, (GDestroyNotify) g_ptr_array_unref);
}

void
runn_search_text_async (RunnSnapshot *snapshot_take,
                        GRegex *pattern,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Query query = { snapshot_take, g_regex_ref (pattern) };
  g_task_set_task_data (task, g_memdup2 (&query, sizeof query), query_free);
  g_task_run_in_thread (task, search_in_thread);
}

GPtrArray *
runn_search_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}

#include "config.h"

#include "runn-search.h"

#include "runn-folder-secrets.h"

typedef struct
{
  RunnSnapshot *snapshot;
  GRegex *pattern;
  RunnFolderSecrets *secrets; /* from the first hit on */
} Query;

static void
query_free (gpointer data)
{
  Query *query = data;
  runn_snapshot_free (query->snapshot);
  g_regex_unref (query->pattern);
  g_clear_pointer (&query->secrets, runn_folder_secrets_free);
  g_free (query);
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
search_file (Query *query, RunnText *text, GPtrArray *hits, GCancellable *cancellable)
{
  GRegex *pattern = query->pattern;
  RunnSpan found;
  if (!find_from (pattern, text, 0, &found))
    return;
  const char *path = runn_text_get_path (text);
  const char *data = runn_text_get_data (text);
  if (query->secrets == NULL)
    query->secrets = runn_folder_secrets_new (query->snapshot, cancellable);
  gboolean are_known = runn_folder_secrets_learn (query->secrets, text);
  guint line, column;
  do
    {
      runn_text_locate (text, found.start, &line, &column);
      RunnSpan span = runn_text_get_line (text, line);
      char *match =
          g_strndup (data + found.start, CLAMP (span.end, found.start, found.end) - found.start);
      g_autofree char *written = g_strndup (data + span.start, span.end - span.start);
      char *shown = g_strstrip (runn_folder_secrets_hide (query->secrets, written, are_known));
      g_ptr_array_add (hits, runn_hit_new (path, line, column, shown, match));
    }
  while (hits->len <= RUNN_SEARCH_MAX_HITS && line < runn_text_get_line_count (text) &&
         find_from (pattern, text, runn_text_get_line (text, line + 1).start, &found));
}

static void
search_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  Query *query = data;
  g_autoptr (GPtrArray) paths = runn_snapshot_list_files (query->snapshot, cancellable);
  GPtrArray *hits = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < paths->len && hits->len <= RUNN_SEARCH_MAX_HITS &&
                    !g_cancellable_is_cancelled (cancellable);
       i++)
    {
      g_autoptr (RunnText) text = runn_snapshot_read_text (query->snapshot, paths->pdata[i]);
      if (text != NULL)
        search_file (query, text, hits, cancellable);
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
  Query query = { snapshot_take, g_regex_ref (pattern), NULL };
  g_task_set_task_data (task, g_memdup2 (&query, sizeof query), query_free);
  g_task_run_in_thread (task, search_in_thread);
}

GPtrArray *
runn_search_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}

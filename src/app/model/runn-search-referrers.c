#include "config.h"

#include "runn-search.h"

#include "runn-definition.h"

typedef struct
{
  RunnSnapshot *snapshot;
  char *path;
} Query;

static void
query_free (gpointer data)
{
  Query *query = data;
  runn_snapshot_free (query->snapshot);
  g_free (query->path);
  g_free (query);
}

static void
search_file (const char *target, RunnText *text, GPtrArray *hits)
{
  g_autofree char *name = g_path_get_basename (target);
  const char *data = runn_text_get_data (text);
  const char *at = strstr (data, name);
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnYaml) yaml = at != NULL ? runn_yaml_read (text, NULL, NULL, &error) : NULL;
  g_autoptr (RunnOutline) outline = yaml != NULL ? runn_outline_new (yaml) : NULL;
  for (; outline != NULL && at != NULL; at = strstr (at + 1, name))
    {
      g_autoptr (RunnDefinition) found = runn_definition_find (outline, at - data);
      if (found == NULL || found->path == NULL || !runn_path_is_within (found->path, target))
        continue;
      guint line, column;
      runn_text_locate (text, at - data, &line, &column);
      g_ptr_array_add (hits, runn_hit_new (runn_text_get_path (text), line, column, NULL, NULL));
      return;
    }
}

static void
search_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  const Query *query = data;
  g_autoptr (GPtrArray) paths = runn_snapshot_list_files (query->snapshot, NULL);
  GPtrArray *hits = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < paths->len; i++)
    {
      const char *path = paths->pdata[i];
      g_autoptr (RunnText) text =
          runn_is_yaml_name (path) ? runn_snapshot_read_text (query->snapshot, path) : NULL;
      if (text != NULL)
        search_file (query->path, text, hits);
    }
  g_task_return_pointer (task, hits, (GDestroyNotify) g_ptr_array_unref);
}

void
runn_search_referrers_async (RunnSnapshot *snapshot_take,
                             const char *path,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, user_data);
  Query query = { snapshot_take, g_strdup (path) };
  g_task_set_task_data (task, g_memdup2 (&query, sizeof query), query_free);
  g_task_run_in_thread (task, search_in_thread);
}

#include "config.h"

#include "runn-state.h"

static GThreadPool *pool;

typedef struct
{
  GTask *task;
  GTaskThreadFunc work;
} Job;

char *
runn_state_build_path (const char *kind, const char *name)
{
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), "runn-desk", kind, NULL);
  g_mkdir_with_parents (folder, 0700);
  return g_build_filename (folder, name, NULL);
}

gboolean
runn_state_write (const char *path, const char *contents, GError **error)
{
  return g_file_set_contents_full (path, contents, -1,
                                   G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                   0600, error);
}

static void
run_job (gpointer data, gpointer unused)
{
  g_autofree Job *job = data;
  g_autoptr (GTask) task = job->task;
  job->work (task, NULL, g_task_get_task_data (task), NULL);
}

void
runn_state_queue (GTask *task, GTaskThreadFunc work)
{
  if (pool == NULL)
    pool = g_thread_pool_new (run_job, NULL, 1, FALSE, NULL);
  g_thread_pool_push (pool, g_memdup2 (&(Job){ g_object_ref (task), work }, sizeof (Job)), NULL);
}

void
runn_state_flush (void)
{
  if (pool != NULL)
    g_thread_pool_free (g_steal_pointer (&pool), FALSE, TRUE);
}

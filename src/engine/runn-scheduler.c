#include "config.h"

#include "runn-scheduler.h"

#include "runn-book-frame.h"

typedef enum
{
  JOB_WAITING,
  JOB_RUNNING,
  JOB_USABLE,
  JOB_BROKEN, /* it failed, or was skipped for one that did */
} JobState;

typedef struct
{
  RunnScheduler *scheduler;
  const RunnPlanEntry *entry;
  RunnValue *vars;
  RunnValue *names; /* once it is usable */
  JobState state;
} Job;

struct _RunnScheduler
{
  RunnSuite *suite;
  RunnLoader *planned_with;
  Job *jobs;
  guint count;
  guint first_waiting;
  guint running;
  GHashTable *held_keys;
  gboolean has_failed;
  GTask *task;
  gulong stop_handler;
};

RunnScheduler *
runn_scheduler_new (RunnSuite *suite, GError **error)
{
  g_autoptr (RunnScheduler) self = g_new0 (RunnScheduler, 1);
  self->suite = suite;
  self->planned_with = runn_loader_ref (suite->loader);
  self->count = suite->plan->entries->len;
  self->jobs = g_new0 (Job, self->count);
  self->held_keys = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < self->count; i++)
    {
      const RunnPlanEntry *entry = suite->plan->entries->pdata[i];
      self->jobs[i] = (Job){ .scheduler = self,
                             .entry = entry,
                             .vars = runn_suite_read_vars (suite, entry->book, error) };
      if (self->jobs[i].vars == NULL ||
          !runn_book_check_runners (suite, entry->book, self->jobs[i].vars, error))
        return NULL;
    }
  return g_steal_pointer (&self);
}

void
runn_scheduler_free (RunnScheduler *self)
{
  for (guint i = 0; i < self->count; i++)
    {
      g_clear_pointer (&self->jobs[i].vars, runn_value_unref);
      g_clear_pointer (&self->jobs[i].names, runn_value_unref);
    }
  g_hash_table_unref (self->held_keys);
  runn_loader_unref (self->planned_with);
  g_free (self->jobs);
  g_free (self);
}

static gboolean
can_start (RunnScheduler *self, const Job *job)
{
  const RunnBook *book = job->entry->book;
  if (job->state != JOB_WAITING)
    return FALSE;
  for (guint i = 0; i < book->needs->len; i++)
    if (self->jobs[job->entry->needs[i]].state < JOB_USABLE)
      return FALSE;
  for (GStrv key = book->concurrency; *key != NULL; key++)
    if (g_hash_table_contains (self->held_keys, *key))
      return FALSE;
  return TRUE;
}

static void start_jobs (RunnScheduler *self);

static void
job_done (RunnFrame *root, gpointer user_data)
{
  Job *job = user_data;
  RunnScheduler *self = job->scheduler;
  const RunnBookFrame *book = (RunnBookFrame *) root;
  job->state =
      root->outcome == RUNN_OUTCOME_FAILURE || book->start.is_skipped ? JOB_BROKEN : JOB_USABLE;
  job->names = runn_value_ref (book->pass->store.names);
  for (GStrv key = job->entry->book->concurrency; *key != NULL; key++)
    g_hash_table_remove (self->held_keys, *key);

  self->running--;
  self->has_failed |= root->outcome == RUNN_OUTCOME_FAILURE;
  if (self->has_failed && self->suite->options.fail_fast)
    g_cancellable_cancel (self->suite->stop);
  start_jobs (self);
}

/* The value of `needs`; or NULL and why the job is to be skipped. */
static RunnValue *
collect_needs (RunnScheduler *self, const Job *job, char **skip_reason)
{
  GPtrArray *needs = job->entry->book->needs;
  g_auto (RunnBuilder) map = RUNN_BUILDER_INIT;
  for (guint i = 0; i < needs->len; i++)
    {
      const Job *needed = &self->jobs[job->entry->needs[i]];
      if (needed->state == JOB_BROKEN)
        {
          *skip_reason =
              g_strdup_printf ("it needs %s, which did not pass", needed->entry->book->path);
          return NULL;
        }
      runn_builder_put_entry (&map, ((RunnNeed *) needs->pdata[i])->key,
                              runn_value_ref (needed->names));
    }
  return needs->len == 0 ? NULL : runn_builder_end_map (&map);
}

/* A debugger may have brought newer texts. One that does not load leaves the planned one. */
static RunnBook *
dup_latest_book (RunnScheduler *self, Job *job)
{
  RunnSuite *suite = self->suite;
  RunnBook *planned = job->entry->book;
  g_autoptr (RunnBook) book = suite->loader == self->planned_with
                                  ? NULL
                                  : runn_loader_load_root (suite->loader, planned->path, NULL);
  RunnValue *vars = book == NULL ? NULL : runn_suite_read_vars (suite, book, NULL);
  if (vars == NULL)
    return runn_book_ref (planned);
  runn_value_replace (&job->vars, vars);
  return g_steal_pointer (&book);
}

static void
start_job (RunnScheduler *self, Job *job)
{
  RunnSuite *suite = self->suite;
  job->state = JOB_RUNNING;
  self->running++;
  for (GStrv key = job->entry->book->concurrency; *key != NULL; key++)
    g_hash_table_add (self->held_keys, *key);

  g_autofree char *skip_reason = NULL;
  g_autoptr (RunnValue) needs = collect_needs (self, job, &skip_reason);
  g_autoptr (RunnBook) book = dup_latest_book (self, job);
  g_autoptr (RunnValue) vars = g_steal_pointer (&job->vars);
  RunnRun *run = runn_run_new (suite, job->entry->id, job_done, job);
  runn_book_frame_push (run,
                        &(RunnBookStart){ .book = book,
                                          .vars = vars,
                                          .switches = runn_suite_get_switches (suite),
                                          .cancellable = suite->stop,
                                          .needs = needs,
                                          .skip_reason = skip_reason,
                                          .is_skipped = skip_reason != NULL || suite->is_quitting ||
                                                        g_cancellable_is_cancelled (suite->stop) });
  runn_run_start (run);
}

static void
start_jobs (RunnScheduler *self)
{
  for (guint i = self->first_waiting;
       i < self->count && self->running < MAX (self->suite->options.concurrency, 1); i++)
    if (can_start (self, &self->jobs[i]))
      start_job (self, &self->jobs[i]);
  while (self->first_waiting < self->count && self->jobs[self->first_waiting].state != JOB_WAITING)
    self->first_waiting++;
  if (self->running > 0)
    return;

  g_autoptr (GTask) task = g_steal_pointer (&self->task);
  g_cancellable_disconnect (g_task_get_cancellable (task), self->stop_handler);
  g_hash_table_remove_all (self->suite->pool);
  g_task_return_boolean (task, !self->has_failed);
}

void
runn_scheduler_run (RunnScheduler *self, GTask *task)
{
  self->task = g_object_ref (task);
  if (g_task_get_cancellable (task) != NULL)
    self->stop_handler = runn_cancellable_follow (self->suite->stop, g_task_get_cancellable (task));
  start_jobs (self);
}

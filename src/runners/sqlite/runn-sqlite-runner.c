#include "config.h"

#include "runn-sqlite-runner.h"

#include "common/runn-option.h"
#include "runn-sqlite-database.h"

/* A trip to a worker thread costs more than a small query in memory, so such a query is first
 * tried in place. If it runs over, it is rolled back and starts again on a worker. */
#define IN_PLACE_BUDGET (2 * G_TIME_SPAN_MILLISECOND)
#define IN_PLACE_MAX_LENGTH 16384

#define RUNN_TYPE_SQLITE_RUNNER (runn_sqlite_runner_get_type ())
G_DECLARE_FINAL_TYPE (RunnSqliteRunner, runn_sqlite_runner, RUNN, SQLITE_RUNNER, GObject)

struct _RunnSqliteRunner
{
  GObject parent_instance;
  RunnSqliteDatabase *database;
  gboolean trace;
  RunnCall *call;
  RunnSqlStep step;
};

static void runner_iface_init (RunnRunnerInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnSqliteRunner,
                               runn_sqlite_runner,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (RUNN_TYPE_RUNNER, runner_iface_init))

static void
run_in_thread (GTask *work, gpointer runner, gpointer data, GCancellable *cancellable)
{
  RunnSqliteRunner *self = runner;
  GError *error = NULL;
  if (runn_sqlite_database_run (self->database, &self->step, 0, cancellable, &error))
    g_task_return_boolean (work, TRUE);
  else
    g_task_return_error (work, error);
}

static void
worked_cb (GObject *runner, GAsyncResult *result, gpointer user_data)
{
  RunnSqliteRunner *self = RUNN_SQLITE_RUNNER (runner);
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  g_task_propagate_boolean (G_TASK (result), &error);
  runn_sql_step_return (&self->step, self->call, task, error);
}

static void
run (RunnRunner *runner, RunnCall *call, GTask *task_take)
{
  RunnSqliteRunner *self = RUNN_SQLITE_RUNNER (runner);
  g_autoptr (GTask) task = task_take;
  GCancellable *cancellable = g_task_get_cancellable (task);
  GError *error = NULL;
  self->call = call;
  runn_sql_step_clear (&self->step);
  if (!runn_sql_step_init (&self->step, call, self->trace, &error))
    {
      g_task_return_error (task, error);
      return;
    }

  if (runn_sqlite_database_is_in_memory (self->database) &&
      strlen (self->step.query) <= IN_PLACE_MAX_LENGTH)
    {
      runn_sqlite_database_run (self->database, &self->step, IN_PLACE_BUDGET, cancellable, &error);
      if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
        {
          runn_sql_step_return (&self->step, call, task, error);
          return;
        }
      g_error_free (error);
      runn_builder_clear (&self->step.statements);
    }

  g_autoptr (GTask) work = g_task_new (self, cancellable, worked_cb, g_steal_pointer (&task));
  g_task_run_in_thread (work, run_in_thread);
}

static void
close_database (GTask *task, gpointer runner, gpointer data, GCancellable *cancellable)
{
  runn_sqlite_database_close (RUNN_SQLITE_RUNNER (runner)->database);
  g_task_return_boolean (task, TRUE);
}

static void
close_runner (RunnRunner *runner, GTask *task_take)
{
  g_autoptr (GTask) task = task_take;
  if (runn_sqlite_database_is_in_memory (RUNN_SQLITE_RUNNER (runner)->database))
    close_database (task, runner, NULL, NULL);
  else
    g_task_run_in_thread (task, close_database);
}

static void
runner_iface_init (RunnRunnerInterface *iface)
{
  iface->run = run;
  iface->close = close_runner;
}

static void
runn_sqlite_runner_finalize (GObject *object)
{
  RunnSqliteRunner *self = RUNN_SQLITE_RUNNER (object);
  runn_sql_step_clear (&self->step);
  g_clear_pointer (&self->database, runn_sqlite_database_free);
  G_OBJECT_CLASS (runn_sqlite_runner_parent_class)->finalize (object);
}

static void
runn_sqlite_runner_class_init (RunnSqliteRunnerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_sqlite_runner_finalize;
}

static void
runn_sqlite_runner_init (RunnSqliteRunner *self)
{
  self->trace = RUNN_OPTION_UNSET;
}

static gboolean
detect (RunnValue *definition)
{
  static const char *const schemes[] = {
    "sqlite", "sqlite3", "sq", "moderncsqlite", "modernsqlite", "mq", NULL,
  };
  return runn_sql_has_scheme (definition, schemes);
}

static RunnRunner *
create (RunnValue *definition, const RunnRunnerSetup *setup, GError **error)
{
  g_autoptr (RunnSqliteRunner) self = g_object_new (RUNN_TYPE_SQLITE_RUNNER, NULL);
  if (!runn_option_read_bool (definition, "trace", &self->trace, error))
    return NULL;
  self->database = runn_sqlite_database_new (runn_sql_get_dsn (definition),
                                             runn_loader_get_directory (setup->loader), error);
  return self->database == NULL ? NULL : RUNN_RUNNER (g_steal_pointer (&self));
}

const RunnRunnerKind runn_sqlite_runner_kind = {
  .name = "db",
  .activity = "db query",
  .detect = detect,
  .create = create,
  .check_definition = runn_sql_check_definition,
  .check_step = runn_sql_check_step,
  .recognizes = runn_sql_recognizes,
  .summarize = runn_sql_summarize,
};

#include "config.h"

#include "runn-server-runner.h"

#include "common/runn-option.h"
#include "common/runn-sql-driver.h"
#include "runn-module.h"

/* For stopping a statement and rolling back; past it, the connection is dropped. */
#define RECOVERY_TIME G_TIME_SPAN_SECOND

#define RUNN_TYPE_SERVER_RUNNER (runn_server_runner_get_type ())
G_DECLARE_FINAL_TYPE (RunnServerRunner, runn_server_runner, RUNN, SERVER_RUNNER, GObject)

struct _RunnServerRunner
{
  GObject parent_instance;
  char *name;
  RunnValue *definition;
  gboolean trace;
  RunnCall *call;

  /* The worker's, while a step runs. */
  const RunnSqlDriver *driver;
  gpointer connection;
  RunnSqlLink link;
  RunnSqlStep step;
  gboolean has_connected;
  gboolean has_reconnected;
};

static void runner_iface_init (RunnRunnerInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnServerRunner,
                               runn_server_runner,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (RUNN_TYPE_RUNNER, runner_iface_init))

static const char *
find_module (RunnValue *definition)
{
  static const struct
  {
    const char *module;
    const char *schemes[12];
  } engines[] = {
    { "postgres",
      { "postgres", "postgresql", "pg", "pgsql", "cockroachdb", "cockroach", "crdb", "cdb", "cr",
        "redshift", "rs" } },
    { "mysql",
      { "mysql", "my", "mariadb", "maria", "percona", "aurora", "tidb", "memsql", "vitess",
        "vt" } },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (engines); i++)
    if (runn_sql_has_scheme (definition, engines[i].schemes))
      return engines[i].module;
  return NULL;
}

static void
drop_connection (RunnServerRunner *self)
{
  if (self->connection != NULL)
    self->driver->disconnect (g_steal_pointer (&self->connection));
}

static void
name_server (RunnServerRunner *self, const char *what, GError **error)
{
  if (self->link.address == NULL)
    g_prefix_error (error, "runner `%s`: ", self->name);
  else
    g_prefix_error (error, "runner `%s` %s %s: ", self->name, what, self->link.address);
}

static gboolean
make_connection (RunnServerRunner *self, GError **error)
{
  drop_connection (self);
  if (self->driver == NULL)
    self->driver =
        runn_module_get_symbol (find_module (self->definition), "runn_sql_driver", error);
  if (self->driver != NULL)
    self->connection = self->driver->connect (&self->link, error);
  self->link.deadline = 0;
  if (self->connection == NULL)
    {
      name_server (self, "cannot connect to", error);
      return FALSE;
    }
  self->has_reconnected = self->has_connected;
  self->has_connected = TRUE;
  return TRUE;
}

static gboolean
command (RunnServerRunner *self, const char *sql, GError **error)
{
  g_auto (RunnSqlResult) result = { 0 };
  return self->driver->execute (self->connection, sql, NULL, &result, error);
}

/* A kept connection that has died shows it here, before anything of the step was sent. */
static gboolean
begin (RunnServerRunner *self, GError **error)
{
  if (self->connection != NULL && command (self, "BEGIN", NULL))
    return TRUE;
  return !g_cancellable_set_error_if_cancelled (self->link.cancellable, error) &&
         make_connection (self, error) && command (self, "BEGIN", error);
}

static gboolean
run_statements (RunnServerRunner *self, GError **error)
{
  RunnSqlStep *step = &self->step;
  g_autofree char *query = g_strchomp (g_strdup (step->query));
  g_autofree char *sql = g_strconcat (query, step->trace_comment, NULL);
  RunnSqlResult result = { 0 };
  gboolean is_done = self->driver->execute (self->connection, sql, step->params, &result, error);
  if (!is_done)
    runn_sql_result_clear (&result);
  runn_sql_step_add (step, query, strlen (query), result);
  return is_done && (self->driver->check_transaction == NULL ||
                     self->driver->check_transaction (self->connection, error));
}

static void
recover (RunnServerRunner *self, GError **error)
{
  if (self->driver->is_lost (self->connection))
    {
      name_server (self, "lost its connection to", error);
      drop_connection (self);
      return;
    }
  self->link.cancellable = NULL;
  self->link.deadline = g_get_monotonic_time () + RECOVERY_TIME;
  if (!self->driver->settle (self->connection) || !command (self, "ROLLBACK", NULL))
    drop_connection (self);
  self->link.deadline = 0;
}

static void
work (gpointer task_take, gpointer user_data)
{
  g_autoptr (GTask) task = task_take;
  RunnServerRunner *self = g_task_get_source_object (task);
  GError *error = NULL;
  if (begin (self, &error) && run_statements (self, &error) &&
      !g_cancellable_set_error_if_cancelled (self->link.cancellable, &error) &&
      command (self, "COMMIT", &error))
    {
      g_task_return_boolean (task, TRUE);
      return;
    }
  if (self->connection != NULL)
    recover (self, &error);
  g_task_return_error (task, error);
}

/* GTask's own pool is small, and a query may wait for a lock that a queued one would release. */
static GThreadPool *
get_workers (void)
{
  static GThreadPool *workers;
  if (g_once_init_enter (&workers))
    g_once_init_leave (&workers, g_thread_pool_new (work, NULL, -1, FALSE, NULL));
  return workers;
}

static void
worked_cb (GObject *runner, GAsyncResult *result, gpointer user_data)
{
  RunnServerRunner *self = RUNN_SERVER_RUNNER (runner);
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  g_task_propagate_boolean (G_TASK (result), &error);
  if (self->has_reconnected)
    runn_call_warn (self->call,
                    "runner `%s` connected again; its temporary tables and settings are gone",
                    self->name);
  runn_sql_step_return (&self->step, self->call, task, error);
}

static void
run (RunnRunner *runner, RunnCall *call, GTask *task_take)
{
  RunnServerRunner *self = RUNN_SERVER_RUNNER (runner);
  GError *error = NULL;
  runn_sql_step_clear (&self->step);
  if (!runn_sql_step_init (&self->step, call, self->trace, &error))
    {
      g_task_return_error (task_take, error);
      g_object_unref (task_take);
      return;
    }

  self->call = call;
  self->has_reconnected = FALSE;
  self->link.directory = runn_loader_get_directory (runn_call_get_loader (call));
  self->link.environment = runn_loader_get_environment (runn_call_get_loader (call));
  self->link.host_rules = runn_call_get_host_rules (call);
  self->link.cancellable = g_task_get_cancellable (task_take);
  g_thread_pool_push (get_workers (), g_task_new (self, NULL, worked_cb, task_take), NULL);
}

/* An idle connection says goodbye without waiting for an answer. */
static void
close_runner (RunnRunner *runner, GTask *task_take)
{
  RunnServerRunner *self = RUNN_SERVER_RUNNER (runner);
  g_autoptr (GTask) task = task_take;
  drop_connection (self);
  self->has_connected = FALSE;
  g_task_return_boolean (task, TRUE);
}

static void
runner_iface_init (RunnRunnerInterface *iface)
{
  iface->run = run;
  iface->close = close_runner;
}

static void
runn_server_runner_finalize (GObject *object)
{
  RunnServerRunner *self = RUNN_SERVER_RUNNER (object);
  drop_connection (self);
  runn_sql_step_clear (&self->step);
  runn_value_unref (self->definition);
  g_free (self->link.address);
  g_free (self->name);
  G_OBJECT_CLASS (runn_server_runner_parent_class)->finalize (object);
}

static void
runn_server_runner_class_init (RunnServerRunnerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_server_runner_finalize;
}

static void
runn_server_runner_init (RunnServerRunner *self)
{
  self->trace = RUNN_OPTION_UNSET;
}

static gboolean
detect (RunnValue *definition)
{
  return find_module (definition) != NULL;
}

static RunnRunner *
create (RunnValue *definition, const RunnRunnerSetup *setup, GError **error)
{
  g_autoptr (RunnServerRunner) self = g_object_new (RUNN_TYPE_SERVER_RUNNER, NULL);
  self->name = g_strdup (setup->name);
  self->definition = runn_value_ref (definition);
  self->link.dsn = runn_sql_get_dsn (definition);
  if (!runn_option_read_bool (definition, "trace", &self->trace, error))
    return NULL;
  return RUNN_RUNNER (g_steal_pointer (&self));
}

const RunnRunnerKind runn_database_server_runner_kind = {
  .name = "db",
  .activity = "db query",
  .detect = detect,
  .create = create,
  .check_definition = runn_sql_check_definition,
  .check_step = runn_sql_check_step,
  .summarize = runn_sql_summarize,
};

#include "config.h"

#include "runn-unsupported-runner.h"

#include "common/runn-option.h"
#include "common/runn-sql.h"

#define RUNN_TYPE_UNSUPPORTED_RUNNER (runn_unsupported_runner_get_type ())
G_DECLARE_FINAL_TYPE (RunnUnsupportedRunner,
                      runn_unsupported_runner,
                      RUNN,
                      UNSUPPORTED_RUNNER,
                      GObject)

struct _RunnUnsupportedRunner
{
  GObject parent_instance;
  const char *refusal;
};

static void
run (RunnRunner *runner, RunnCall *call, GTask *task_take)
{
  g_autoptr (GTask) task = task_take;
  g_task_return_new_error (task, RUNN_ERROR, RUNN_ERROR_INVALID, "%s",
                           RUNN_UNSUPPORTED_RUNNER (runner)->refusal);
}

static void
runner_iface_init (RunnRunnerInterface *iface)
{
  iface->run = run;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnUnsupportedRunner,
                               runn_unsupported_runner,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (RUNN_TYPE_RUNNER, runner_iface_init))

static void
runn_unsupported_runner_class_init (RunnUnsupportedRunnerClass *klass)
{
}

static void
runn_unsupported_runner_init (RunnUnsupportedRunner *self)
{
}

static gboolean
is_browser_address (RunnValue *address)
{
  return runn_definition_has_prefix (address, "cdp://") ||
         runn_definition_has_prefix (address, "chrome://");
}

static gboolean
is_grpc (RunnValue *definition)
{
  return runn_definition_has_prefix (definition, "grpc://") ||
         (runn_option_is_set (definition, "addr") &&
          !is_browser_address (runn_map_get (definition, "addr")));
}

static const char *
explain_database (RunnValue *definition)
{
  static const struct
  {
    const char *schemes[16];
    const char *refusal;
  } engines[] = {
    { { "spanner", "sp" }, "this version does not support Cloud Spanner" },
    { { "mssql", "sqlserver", "ms", "oracle", "ora", "or", "pgx", "clickhouse", "ch", "file" },
      "there is no driver for this kind of database" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (engines); i++)
    if (runn_sql_has_scheme (definition, engines[i].schemes))
      return engines[i].refusal;

  const char *dsn = runn_sql_get_dsn (definition);
  return dsn == NULL || strchr (dsn, ':') != NULL
             ? NULL
             : "the runner has no scheme; write it like https://host or sqlite://test.db";
}

static gboolean
is_other_database (RunnValue *definition)
{
  return explain_database (definition) != NULL;
}

static gboolean
is_ssh (RunnValue *definition)
{
  return runn_definition_has_prefix (definition, "ssh://") ||
         runn_option_is_set (definition, "host") || runn_option_is_set (definition, "hostname");
}

static gboolean
is_browser (RunnValue *definition)
{
  return is_browser_address (definition) || runn_option_is_set (definition, "addr") ||
         runn_option_is_set (definition, "flags") || runn_option_is_set (definition, "timeout");
}

static gboolean
is_agent (RunnValue *definition)
{
  return runn_option_is_set (definition, "agent") && !runn_option_is_set (definition, "path");
}

static const char *
explain (RunnValue *definition)
{
  if (is_grpc (definition))
    return "this version does not support gRPC";
  if (is_other_database (definition))
    return explain_database (definition);
  if (is_ssh (definition))
    return "this version does not support SSH";
  if (is_browser (definition))
    return "this version does not support the browser runner";
  return "runn's agent runner is not part of Runn Desk";
}

static RunnRunner *
create (RunnValue *definition, const RunnRunnerSetup *setup, GError **error)
{
  RunnUnsupportedRunner *self = g_object_new (RUNN_TYPE_UNSUPPORTED_RUNNER, NULL);
  self->refusal = explain (definition);
  return RUNN_RUNNER (self);
}

const RunnRunnerKind runn_grpc_runner_kind = {
  .name = "grpc",
  .activity = "gRPC request",
  .detect = is_grpc,
  .create = create,
};

const RunnRunnerKind runn_other_database_runner_kind = {
  .name = "db",
  .activity = "db query",
  .detect = is_other_database,
  .create = create,
  .check_definition = runn_sql_check_definition,
  .check_step = runn_sql_check_step,
  .summarize = runn_sql_summarize,
};

const RunnRunnerKind runn_ssh_runner_kind = {
  .name = "ssh",
  .activity = "ssh command",
  .detect = is_ssh,
  .create = create,
};

const RunnRunnerKind runn_browser_runner_kind = {
  .name = "cdp",
  .activity = "cdp action",
  .is_local = TRUE,
  .detect = is_browser,
  .create = create,
};

const RunnRunnerKind runn_agent_runner_kind = {
  .name = "agent",
  .activity = "agent request",
  .detect = is_agent,
  .create = create,
};

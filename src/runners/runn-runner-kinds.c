#include "config.h"

#include "runn-runner-kinds.h"

#include "db/runn-server-runner.h"
#include "exec/runn-exec-runner.h"
#include "http/runn-http-runner.h"
#include "mock/runn-mock-runner.h"
#include "runn-unsupported-runner.h"
#include "sqlite/runn-sqlite-runner.h"

const RunnRunnerKind *const *
runn_runner_kinds_get (void)
{
  static const RunnRunnerKind *const kinds[] = {
    &runn_http_runner_kind,
    &runn_grpc_runner_kind,
    &runn_sqlite_runner_kind,
    &runn_database_server_runner_kind,
    &runn_other_database_runner_kind,
    &runn_ssh_runner_kind,
    &runn_browser_runner_kind,
    &runn_agent_runner_kind,
    &runn_mock_runner_kind,
    &runn_exec_runner_kind,
    NULL,
  };
  return kinds;
}

#pragma once

#include "runn-runner.h"

G_BEGIN_DECLS

/* Kinds that runbooks may declare, so that they load and list, but whose steps are refused. */
extern const RunnRunnerKind runn_grpc_runner_kind;
extern const RunnRunnerKind runn_other_database_runner_kind;
extern const RunnRunnerKind runn_ssh_runner_kind;
extern const RunnRunnerKind runn_browser_runner_kind;
extern const RunnRunnerKind runn_agent_runner_kind;

G_END_DECLS

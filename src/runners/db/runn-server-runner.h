#pragma once

#include "runn-runner.h"

G_BEGIN_DECLS

/* Databases that are reached through a server, each with a driver in a module. */
extern const RunnRunnerKind runn_database_server_runner_kind;

G_END_DECLS

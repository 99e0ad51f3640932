#pragma once

#include "runn-runner.h"

G_BEGIN_DECLS

extern const RunnRunnerKind runn_sqlite_runner_kind;

G_END_DECLS

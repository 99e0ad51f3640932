#pragma once

#include "runn-runner.h"

G_BEGIN_DECLS

extern const RunnRunnerKind runn_http_runner_kind;

G_END_DECLS

#pragma once

#include "runn-runner-kind.h"

G_BEGIN_DECLS

/* The built-in kinds, NULL-terminated, in the order of detection. */
const RunnRunnerKind *const *runn_runner_kinds_get (void);

G_END_DECLS

#pragma once

#include "runn-console.h"
#include "runn-suite.h"

G_BEGIN_DECLS

/* Writes each phase and exchange of the runbooks that are under `debug` to standard error.
 * @console must last as long as the run. */
void runn_debug_log_listen (RunnSuite *suite, RunnConsole *console);

G_END_DECLS

#pragma once

#include "runn-console.h"
#include "runn-suite.h"

G_BEGIN_DECLS

/* Runs @suite on the default main context, and gives the exit status. The first SIGINT, SIGTERM or
 * SIGHUP cancels the run; a second ends the process without waiting for it. */
int runn_run_until_signalled (RunnSuite *suite, RunnConsole *console);

G_END_DECLS

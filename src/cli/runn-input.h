#pragma once

#include "runn-console.h"
#include "runn-suite.h"

G_BEGIN_DECLS

/* Lets a run read `runn.stdin`, and ask its questions if somebody is there to answer. */
void runn_input_connect (RunnSuiteOptions *options, RunnConsole *console);
/* The rest of standard input. */
GString *runn_input_read_all (void);

G_END_DECLS

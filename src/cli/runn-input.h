#pragma once

#include "runn-console.h"
#include "runn-suite.h"

G_BEGIN_DECLS

/* Lets a run read `runn.stdin`, and ask its questions if somebody is there to answer. */
void runn_input_connect (RunnSuiteOptions *options, RunnConsole *console);

G_END_DECLS

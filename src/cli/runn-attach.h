#pragma once

#include "runn-results.h"
#include "runn-setup.h"

G_BEGIN_DECLS

/* `run --attach`: a prompt on the terminal that steers the run. */
typedef struct _RunnAttach RunnAttach;

/* Gives @setup's suite a debugger. It fails if there is no terminal. */
RunnAttach *
runn_attach_new (RunnSetup *setup, RunnOptions *options, RunnConsole *console, GError **error);
/* Before the run starts. */
void runn_attach_listen (RunnAttach *self, RunnSuite *suite, RunnResults *results);
/* After it has ended: waits until the terminal is as it was. */
void runn_attach_finish (RunnAttach *self);
void runn_attach_free (RunnAttach *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnAttach, runn_attach_free)

G_END_DECLS

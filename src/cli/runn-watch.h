#pragma once

#include "runn-options.h"
#include "runn-source.h"

G_BEGIN_DECLS

/* `run --watch`. Each run is a forked process, so that it starts as clean as the first. In that
 * process this returns the source to read files from. In the watching one it returns NULL, with the
 * exit status, once a signal has come. It must be called before any thread is started. */
RunnSource *runn_watch (RunnOptions *options, RunnConsole *console, int *status, GError **error);

G_END_DECLS

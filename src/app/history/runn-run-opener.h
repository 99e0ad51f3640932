#pragma once

#include "runn-window.h"

G_BEGIN_DECLS

/* Reads a run file on a worker, and shows it in @window if that is empty, or else in its own. */
void runn_open_run_file (RunnWindow *window, const char *path);
/* Copies the run file at @source, on a worker. */
void runn_save_run_file (RunnWindow *window, const char *source, const char *path);

G_END_DECLS

#pragma once

#include <gtk/gtk.h>

#include "runn-run-file.h"

G_BEGIN_DECLS

/* Says that the window shows a recorded run, and when that ran. */
GtkWidget *runn_past_run_bar_new (const RunnRunInfo *run);

G_END_DECLS

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* Two run files step by step, the older on the left. */
#define RUNN_TYPE_COMPARE_WINDOW (runn_compare_window_get_type ())
G_DECLARE_FINAL_TYPE (RunnCompareWindow, runn_compare_window, RUNN, COMPARE_WINDOW, AdwWindow)

/* Presents the window, and reads the files on a worker. */
void
runn_compare_runs (GtkWindow *parent, GSettings *settings, const char *path, const char *other);

G_END_DECLS

#pragma once

#include <adwaita.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* How the run goes, and the buttons that open the bottom pane's pages. */
#define RUNN_TYPE_STATUS_BAR (runn_status_bar_get_type ())
G_DECLARE_FINAL_TYPE (RunnStatusBar, runn_status_bar, RUNN, STATUS_BAR, AdwBin)

GtkWidget *runn_status_bar_new (RunnProject *project);

G_END_DECLS

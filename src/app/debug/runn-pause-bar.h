#pragma once

#include <adwaita.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* Says where a debugged run stands, and offers the ways on. */
#define RUNN_TYPE_PAUSE_BAR (runn_pause_bar_get_type ())
G_DECLARE_FINAL_TYPE (RunnPauseBar, runn_pause_bar, RUNN, PAUSE_BAR, AdwBin)

GtkWidget *runn_pause_bar_new (RunnProject *project);

G_END_DECLS

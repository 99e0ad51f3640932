#pragma once

#include <adwaita.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* Evaluates expressions at the selected step, beside the watches. While the run is paused, it also
 * takes a step or an assignment. */
#define RUNN_TYPE_CONSOLE_PAGE (runn_console_page_get_type ())
G_DECLARE_FINAL_TYPE (RunnConsolePage, runn_console_page, RUNN, CONSOLE_PAGE, AdwBin)

GtkWidget *runn_console_page_new (RunnProject *project, GSettings *settings);

G_END_DECLS

#pragma once

#include <adwaita.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* The folder's recent runs, the newest first; of a recorded run, only itself. Its one signal is
 * "changed", for the list and for its selection. */
#define RUNN_TYPE_HISTORY_PAGE (runn_history_page_get_type ())
G_DECLARE_FINAL_TYPE (RunnHistoryPage, runn_history_page, RUNN, HISTORY_PAGE, AdwBin)

GtkWidget *runn_history_page_new (RunnProject *project, GSettings *settings);
GtkSelectionModel *runn_history_page_get_selection (RunnHistoryPage *self);
const RunnRunInfo *runn_history_page_get_run (RunnHistoryPage *self, guint position); /* nullable */
void runn_history_page_clear (RunnHistoryPage *self);

G_END_DECLS

#pragma once

#include <gtk/gtk.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* Expressions that are kept for the folder, with their values at the selected step. */
#define RUNN_TYPE_WATCHES (runn_watches_get_type ())
G_DECLARE_FINAL_TYPE (RunnWatches, runn_watches, RUNN, WATCHES, GtkBox)

/* @project must outlive it. */
GtkWidget *runn_watches_new (RunnProject *project, GSettings *settings);

G_END_DECLS

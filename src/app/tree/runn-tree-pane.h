#pragma once

#include <adwaita.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* The folders, runbooks and steps, with a filter. */
#define RUNN_TYPE_TREE_PANE (runn_tree_pane_get_type ())
G_DECLARE_FINAL_TYPE (RunnTreePane, runn_tree_pane, RUNN, TREE_PANE, AdwBin)

GtkWidget *runn_tree_pane_new (RunnProject *project);
void runn_tree_pane_focus_filter (RunnTreePane *self);

G_END_DECLS

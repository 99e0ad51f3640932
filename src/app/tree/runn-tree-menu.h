#pragma once

#include "runn-project.h"

G_BEGIN_DECLS

/* Gives the tree its context menus, which are in runn-tree-menus.ui. Opening one selects its row,
 * so their actions work on the selection. */
void runn_tree_menu_attach (GtkWidget *pane, GtkListView *list, RunnProject *project);

G_END_DECLS

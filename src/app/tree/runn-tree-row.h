#pragma once

#include <adwaita.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* Shows one item, and follows its changes. */
#define RUNN_TYPE_TREE_ROW (runn_tree_row_get_type ())
G_DECLARE_FINAL_TYPE (RunnTreeRow, runn_tree_row, RUNN, TREE_ROW, AdwBin)

GtkWidget *runn_tree_row_new (RunnProject *project);
void runn_tree_row_bind (RunnTreeRow *self, GtkTreeListRow *row); /* NULL unbinds */
RunnItem *runn_tree_row_get_item (RunnTreeRow *self);             /* nullable */

G_END_DECLS

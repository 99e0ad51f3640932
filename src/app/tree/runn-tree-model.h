#pragma once

#include <gtk/gtk.h>

#include "runn-item.h"

G_BEGIN_DECLS

/* The rows under @root. With @text, only those that hold it, with their parents and children. */
GtkTreeListModel *runn_tree_model_new (RunnItem *root, const char *text);
/* Expands what @item lies in. NULL if the filter hides it. */
GtkTreeListRow *runn_tree_model_reveal (GtkTreeListModel *model, RunnItem *item);
/* Expands the folders that fit on a screen; with a filter, what leads to the first matches. */
void runn_tree_model_expand_top (GtkTreeListModel *model);

G_END_DECLS

#pragma once

#include "runn-item.h"

G_BEGIN_DECLS

/* The one item that the tree, the cursor and the inspector point at. Its signal is
 *
 *   changed (RunnItemSelection *selection, RunnSelectedBy by)
 */
#define RUNN_TYPE_ITEM_SELECTION (runn_item_selection_get_type ())
G_DECLARE_FINAL_TYPE (RunnItemSelection, runn_item_selection, RUNN, ITEM_SELECTION, GObject)

typedef enum
{
  RUNN_SELECTED_BY_TREE,
  RUNN_SELECTED_BY_CURSOR,
  RUNN_SELECTED_BY_COMMAND,
  RUNN_SELECTED_BY_FAILURE,
  RUNN_SELECTED_BY_REMOVAL, /* the item went, and this is its nearest kin; nothing should move */
} RunnSelectedBy;

RunnItemSelection *runn_item_selection_new (void);
RunnItem *runn_item_selection_get (RunnItemSelection *self); /* nullable */
void runn_item_selection_set (RunnItemSelection *self, RunnItem *item, RunnSelectedBy by);

G_END_DECLS

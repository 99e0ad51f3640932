#pragma once

#include "runn-project.h"
#include "runn-rows.h"

G_BEGIN_DECLS

/* Steps or rounds with their outcome and a bar for when they ran. A click selects one, and emits
 *
 *   chosen (RunnItemRows *rows, RunnItem *item)
 */
#define RUNN_TYPE_ITEM_ROWS (runn_item_rows_get_type ())
G_DECLARE_FINAL_TYPE (RunnItemRows, runn_item_rows, RUNN, ITEM_ROWS, RunnRows)

/* @project must outlive it. Names take @name_width characters. */
RunnItemRows *runn_item_rows_new (RunnProject *project, const char *label, int name_width);
/* Each item is indented below those of the others that it lies in. */
void runn_item_rows_set (RunnItemRows *self, GPtrArray *items_take);
void runn_item_rows_mark (RunnItemRows *self, RunnItem *item);

G_END_DECLS

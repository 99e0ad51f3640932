#pragma once

#include "runn-book.h"
#include "runn-run-file-tables.h"
#include "runn-run-file-texts.h"

G_BEGIN_DECLS

/* Numbers the runbooks and texts that a run meets, and at its end writes them, masked. */
typedef struct _RunnShelf RunnShelf;

RunnShelf *runn_shelf_new (RunnMask *mask, RunnValue *environment);
void runn_shelf_free (RunnShelf *self);

/* Each gives a number from 0, the same one for the same pointer. */
guint runn_shelf_add_book (RunnShelf *self, RunnBook *book);
guint runn_shelf_add_text (RunnShelf *self, RunnText *text);

/* First adds to the mask the secrets that stand in the texts, so nothing may be masked before. */
void runn_shelf_write (RunnShelf *self, RunnRunTables *tables);
/* Once it is written: where an offset of a text now is. */
guint runn_shelf_map (RunnShelf *self, guint text, guint offset);

G_END_DECLS

#pragma once

#include "runn-run-file-journal.h"
#include "runn-vault.h"

G_BEGIN_DECLS

/* Encodes the values of a run so that each large part is written once, as a row of the table
 * `pieces`, and a list or map that grows is written as its changes. */
typedef struct _RunnSharer RunnSharer;

/* @vault, which may be NULL, redeems the tickets in the values. */
RunnSharer *runn_sharer_new (RunnJournal *journal, RunnVault *vault);
void runn_sharer_free (RunnSharer *self);

/* Each gives a cell of bytes; the first gives NULL for NULL. */
RunnValue *runn_sharer_encode (RunnSharer *self, RunnValue *value);
/* The entries of @map before @end; and those from @start on. */
RunnValue *runn_sharer_encode_head (RunnSharer *self, RunnValue *map, gsize end);
RunnValue *runn_sharer_encode_tail (RunnSharer *self, RunnValue *map, gsize start);

/* Now and then lets go of the values that the run has dropped. Call it between events. */
void runn_sharer_tidy (RunnSharer *self);

G_END_DECLS

#pragma once

#include "runn-run-file-tables.h"

G_BEGIN_DECLS

/* The rows of a run file before they are masked, which has to wait until every secret is known.
 * All but the last few megabytes are in a RunnVault's nameless, encrypted file. */
typedef struct _RunnJournal RunnJournal;

RunnJournal *runn_journal_new (void);
void runn_journal_free (RunnJournal *self);

void runn_journal_add (RunnJournal *self, RunnRunTable table, RunnValue *row_take);
/* Calls @take for each row in its order. FALSE if some could not be read back. */
gboolean runn_journal_replay (RunnJournal *self,
                              void (*take) (RunnRunTable table, RunnValue *row, gpointer user_data),
                              gpointer user_data);

G_END_DECLS

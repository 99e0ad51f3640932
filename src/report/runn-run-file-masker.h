#pragma once

#include "runn-run-file-journal.h"
#include "runn-run-file-shelf.h"

G_BEGIN_DECLS

/* The serials of the trails that were rewound, from @first to @last. */
typedef struct
{
  gint64 first;
  gint64 last;
} RunnRewound;

/* Copies the journal of a run that has ended to @tables, masked and without what was rewound.
 * @shelf must be written. FALSE if the journal cannot be read. */
gboolean runn_masker_copy (RunnJournal *journal,
                           RunnMask *mask,
                           RunnShelf *shelf,
                           GArray *rewound,
                           RunnRunTables *tables);

G_END_DECLS

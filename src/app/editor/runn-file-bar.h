#pragma once

#include "runn-document.h"

G_BEGIN_DECLS

/* Says that a document's file has gone or is read-only, or that its edits are from a draft or have
 * none. Hidden otherwise. */
GtkWidget *runn_file_bar_new (void);
void runn_file_bar_show (GtkInfoBar *bar, RunnDocument *document); /* nullable */

G_END_DECLS

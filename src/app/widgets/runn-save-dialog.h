#pragma once

#include <adwaita.h>

#include "runn-document.h"

G_BEGIN_DECLS

/* Both take RunnDocuments, and finish with TRUE when none of their edits can be lost any more. A
 * save that fails is explained to the user, who may then save elsewhere. */
void runn_save_documents_async (GtkWidget *parent,
                                GPtrArray *documents,
                                GAsyncReadyCallback callback,
                                gpointer user_data);
/* Asks whether to save or discard, unless there are no documents. */
void runn_ask_to_save_async (GtkWidget *parent,
                             GPtrArray *documents,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
gboolean runn_save_finish (GAsyncResult *result);
/* Asks where. */
void runn_save_document_as (GtkWidget *parent, RunnDocument *document);

void runn_show_error (GtkWidget *parent, const char *heading, const char *message);

G_END_DECLS

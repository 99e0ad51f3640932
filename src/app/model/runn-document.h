#pragma once

#include <gtksourceview/gtksource.h>

#include "runn-draft.h"
#include "runn-edit.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_DOCUMENT_LOADING,
  RUNN_DOCUMENT_READY,
  RUNN_DOCUMENT_CONFLICT,   /* the file changed on disk while there were unsaved edits */
  RUNN_DOCUMENT_UNREADABLE, /* see runn_document_get_error() */
} RunnDocumentState;

/* An open file. Its buffer holds the file's own line ends, so saving writes back the same bytes.
 * It shows what is on disk while it has no edits, keeps a draft while it has some, and follows a
 * file that moves within the open folder. Its signals are
 *
 *   state-changed (RunnDocument *document)
 *   moved (RunnDocument *document, const char *old_path)
 */
#define RUNN_TYPE_DOCUMENT (runn_document_get_type ())
G_DECLARE_FINAL_TYPE (RunnDocument, runn_document, RUNN, DOCUMENT, GObject)

/* Both start to load. @directory is the open folder. */
RunnDocument *runn_document_new (const char *directory, const char *path);
RunnDocument *runn_document_new_for_draft (const char *directory, RunnDraft *draft_take);
/* A text with no file, which takes no edits and cannot be saved. @contents is nullable. */
RunnDocument *runn_document_new_stored (const char *path, GBytes *contents);
const char *runn_document_get_path (RunnDocument *self);            /* until it moves */
void runn_document_set_path (RunnDocument *self, const char *path); /* the file is there already */
void runn_document_check_file (RunnDocument *self); /* soon, as it may have changed */
GtkTextBuffer *runn_document_get_buffer (RunnDocument *self);
RunnDocumentState runn_document_get_state (RunnDocument *self);
const char *runn_document_get_error (RunnDocument *self);
gboolean runn_document_is_modified (RunnDocument *self);
gboolean runn_document_takes_edits (RunnDocument *self); /* it has been read from a file */
gboolean runn_document_is_missing (RunnDocument *self);  /* saving makes the file again */
gboolean runn_document_is_read_only (RunnDocument *self);
gboolean runn_document_is_recovered (RunnDocument *self); /* from a draft, and not yet saved */
const char *runn_document_get_draft_error (RunnDocument *self); /* NULL while drafts are kept */
GBytes *runn_document_dup_contents (RunnDocument *self);        /* what saving would write */

/* The buffer as it is now; the same text until it changes. Spans are in this. */
RunnText *runn_document_get_text (RunnDocument *self);
gboolean runn_document_has_text (RunnDocument *self,
                                 RunnText *text); /* or one that reads the same */
void runn_document_get_iter (RunnDocument *self, GtkTextIter *iter, guint offset);
guint runn_document_get_offset (RunnDocument *self, const GtkTextIter *iter);
guint runn_document_get_cursor_line (RunnDocument *self);  /* of the text, from 1 */
RunnSpan runn_document_get_selection (RunnDocument *self); /* empty at the cursor */
/* As one undoable step. FALSE, and nothing changes, if the buffer is no longer @text. */
gboolean runn_document_apply (RunnDocument *self, RunnText *text, const RunnEdit *edit);

/* Atomic. Fails, rather than overwrite what another program wrote. */
void
runn_document_save_async (RunnDocument *self, GAsyncReadyCallback callback, gpointer user_data);
/* Replaces whatever is at @path, and the document moves there. */
void runn_document_save_as_async (RunnDocument *self,
                                  const char *path,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);
gboolean runn_document_save_finish (RunnDocument *self, GAsyncResult *result, GError **error);

/* Ends a conflict. The next save then overwrites the file; or the edits go, as an undoable step. */
void runn_document_keep_edits (RunnDocument *self);
void runn_document_take_file (RunnDocument *self);
/* Gives up the edits and their draft, before closing. */
void runn_document_discard (RunnDocument *self);

G_END_DECLS

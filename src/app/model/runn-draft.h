#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* The copy of one document's unsaved text that outlives the process. Its owner holds a lock, so no
 * other window takes it, and the system lifts that lock however the owner ends. */
typedef struct _RunnDraft RunnDraft;

typedef struct
{
  char *directory; /* the folder that was open */
  char *path;
  char *base; /* the checksum of the file that was edited */
  GBytes *contents;
} RunnDraftText;

RunnDraft *runn_draft_new (void);
/* What was written stays, for whoever opens the folder next. */
void runn_draft_free (RunnDraft *self);

void runn_draft_write_async (RunnDraft *self,
                             const RunnDraftText *text,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
gboolean runn_draft_write_finish (GAsyncResult *result, GError **error);
void runn_draft_remove (RunnDraft *self);

/* Takes the RunnDrafts that have no owner, and were made in @directory or are of a file in it. */
void
runn_drafts_claim_async (const char *directory, GAsyncReadyCallback callback, gpointer user_data);
GPtrArray *runn_drafts_claim_finish (GAsyncResult *result);
const RunnDraftText *runn_draft_get_claimed (RunnDraft *self);

G_END_DECLS

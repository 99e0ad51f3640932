#pragma once

#include "runn-changes.h"
#include "runn-scan.h"

G_BEGIN_DECLS

/* How a text differs from its file in the last commit. */
typedef struct
{
  RunnText *head; /* NULL, with no hunks, if that commit lacks the file */
  RunnText *text;
  GArray *hunks; /* RunnHunk */
  char *patch;   /* if it was asked for: a unified diff, less the folder's secrets */
} RunnHeadDiff;

void runn_head_diff_free (RunnHeadDiff *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnHeadDiff, runn_head_diff_free)

/* Works on another thread. It writes the patch if it is given a snapshot. */
void runn_head_diff_async (RunnText *text,
                           RunnSnapshot *snapshot_take,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
RunnHeadDiff *runn_head_diff_finish (GAsyncResult *result, GError **error);

/* The hunk that holds @line, counted from 1, or that removed the lines next to it; nullable. */
const RunnHunk *runn_head_diff_find_hunk (const RunnHeadDiff *self, guint line);

G_END_DECLS

#pragma once

#include "runn-hit.h"
#include "runn-scan.h"

G_BEGIN_DECLS

/* The searches work on another thread, and give RunnHits. */

#define RUNN_SEARCH_MAX_HITS 1000

/* The lines that match in the folder's text files. It stops at one more than the most. */
void runn_search_text_async (RunnSnapshot *snapshot_take,
                             GRegex *pattern,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
/* The files and steps whose names best hold the letters of each word of @query, in order. */
void runn_search_names_async (RunnDigest *root,
                              const char *query,
                              GCancellable *cancellable,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
/* Each runbook's first include, need, runner or var that names the file @path, or one in the folder
 * @path, which need not exist. These hits have no text. */
void runn_search_referrers_async (RunnSnapshot *snapshot_take,
                                  const char *path,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);
GPtrArray *runn_search_finish (GAsyncResult *result); /* NULL if cancelled */

G_END_DECLS

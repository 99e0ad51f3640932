#pragma once

#include "runn-run-file.h"

G_BEGIN_DECLS

/* The recent runs of a folder: run files under the user's state directory, which only the user can
 * read. @directory is absolute. Every call blocks, and may come from any thread. */

#define RUNN_HISTORY_DEFAULT_SIZE (G_GUINT64_CONSTANT (200) << 20)
#define RUNN_HISTORY_MAX_RUNS 100

/* Where they are kept; it need not exist. */
char *runn_history_dup_folder (const char *directory);
/* An unused path for runn_run_writer_new(), in a folder that now exists. */
char *runn_history_new_path (const char *directory, GError **error);
/* RunnRunInfo, the newest first. Files that cannot be read are left out. */
GPtrArray *runn_history_list (const char *directory);
/* Removes the oldest runs until the rest fit @size bytes and RUNN_HISTORY_MAX_RUNS; the newest
 * always stays. Call it after each run. */
void runn_history_trim (const char *directory, guint64 size);
void runn_history_clear (const char *directory);

G_END_DECLS

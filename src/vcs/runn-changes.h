#pragma once

#include "runn-edit.h"

G_BEGIN_DECLS

/* What git knows of a folder and its files. These calls block, so they belong on a worker thread.
 * They never write to a repository, and outside of one they give nothing, and no error. */

typedef enum
{
  RUNN_FILE_UNCHANGED, /* or ignored */
  RUNN_FILE_UNTRACKED,
  RUNN_FILE_ADDED,
  RUNN_FILE_RENAMED,
  RUNN_FILE_MODIFIED,
  RUNN_FILE_DELETED,
  RUNN_FILE_CONFLICTED,
} RunnFileState;

/* Where the repository around @folder keeps its HEAD and index, or NULL. */
char *runn_changes_find_git_directory (const char *folder);
/* From the path, relative to @folder, of each changed file below it to its RunnFileState, staged or
 * not. A look-up of any other path gives RUNN_FILE_UNCHANGED. */
GHashTable *runn_changes_read_states (const char *folder, GError **error);
/* NULL with no error if the last commit does not have the file. */
RunnText *runn_changes_read_head (const char *path, GError **error);

/* Lines that differ, counted from 1. With a count of 0, the place is before that line. */
typedef struct
{
  guint old_line;
  guint old_count;
  guint new_line;
  guint new_count;
} RunnHunk;

/* Neither of these takes LF and CRLF for a difference. */
GArray *runn_changes_find_hunks (RunnText *old, RunnText *new, GError **error);
/* A unified diff, with three lines of context; empty if there is no difference. */
char *runn_changes_write_diff (RunnText *old, RunnText *new, const char *name, GError **error);

/* An edit of @new that brings back the lines of @old, with the line ends of @new. Never blocks. */
RunnEdit *runn_changes_revert_hunk (RunnText *old, RunnText *new, const RunnHunk *hunk);

G_END_DECLS

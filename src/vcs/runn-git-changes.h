#pragma once

#include "runn-changes.h"

G_BEGIN_DECLS

/* The part of runn-changes.h that lives in the loadable module "git". Paths are absolute, with no
 * symbolic links, and texts have LF line ends. */
typedef struct
{
  char *(*find_git_directory) (const char *folder);
  gboolean (*read_states) (const char *folder, GHashTable *states, GError **error);
  RunnText *(*read_head) (const char *path, GError **error);
  GArray *(*find_hunks) (const GString *old, const GString *new, GError **error);
  char *(*write_diff) (const GString *old, const GString *new, const char *name, GError **error);
} RunnGitChanges;

typedef const RunnGitChanges *RunnGitStartChanges (void);
RunnGitStartChanges runn_git_start_changes;

G_END_DECLS

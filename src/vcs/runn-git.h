#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* What the loadable module "git" offers. Find a function with runn_module_get_symbol(). */

/* Writes the regular files of the default branch at @url into @directory, and gives their relative
 * paths. The repository itself goes to @scratch. @token may be NULL. Blocks. */
typedef GStrv RunnGitExport (const char *url,
                             const char *token,
                             const char *scratch,
                             const char *directory,
                             GError **error);
RunnGitExport runn_git_export;

G_END_DECLS

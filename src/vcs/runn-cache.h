#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The folder that holds the copies of remote files. It is a new one inside the cache directory, so
 * runs can share that, and what else lies there is never touched. */
typedef struct _RunnCache RunnCache;

/* @directory may be NULL for the temporary directory. */
RunnCache *runn_cache_new (const char *directory, GError **error);
/* Unless @retains, removes the folder, and the directories that were made for it. */
void runn_cache_free (RunnCache *self, gboolean retains);
const char *runn_cache_get_path (RunnCache *self); /* with no symbolic links */

/* @name below @directory, however many `..` it holds. */
char *runn_cache_path_within (const char *directory, const char *name);
gboolean runn_cache_write (const char *path, GBytes *contents, GError **error);
void runn_cache_remove_tree (const char *path);

G_END_DECLS

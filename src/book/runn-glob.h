#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* `*` and `?` stay within a folder, `**` spans folders; `[a-z]` and `{a,b}` work as in a shell. */
gboolean runn_glob_match (const char *pattern, const char *path);
/* The files that match, sorted and spelt as @pattern is. A relative one starts at @directory. */
GPtrArray *runn_glob_expand (const char *pattern, const char *directory);

G_END_DECLS

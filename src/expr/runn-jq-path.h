#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* Adds to the set @paths, spelled as runn-diff.h spells them, each place in @value that the jq path
 * expression names. */
gboolean
runn_jq_path_resolve (const char *expression, RunnValue *value, GHashTable *paths, GError **error);

/* The same through libjq, which is slow to load and to compile; this is the `jq` module. Gives a
 * list of paths, each a list of keys and indexes. */
RunnValue *runn_jq_find_paths (const char *expression, RunnValue *value, GError **error);

G_END_DECLS

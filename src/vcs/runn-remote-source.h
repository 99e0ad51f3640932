#pragma once

#include "runn-source.h"

G_BEGIN_DECLS

/* A source that also fetches https://, github:// and gist:// locations into a cache directory. */
#define RUNN_TYPE_REMOTE_SOURCE (runn_remote_source_get_type ())
G_DECLARE_FINAL_TYPE (RunnRemoteSource, runn_remote_source, RUNN, REMOTE_SOURCE, GObject)

/* @local serves all other paths. @cache_directory may be NULL for a temporary one. Nothing is made
 * until the first fetch; what was made is removed with the source, unless @retains_cache. */
RunnSource *
runn_remote_source_new (RunnSource *local, const char *cache_directory, gboolean retains_cache);
/* A new source with the same copies, for loading again in the middle of a run. */
RunnSource *runn_remote_source_with_local (RunnRemoteSource *self, RunnSource *local);

G_END_DECLS

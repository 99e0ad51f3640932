#pragma once

#include "runn-openapi.h"

G_BEGIN_DECLS

/* Local files, read again only when they have changed. Any thread may ask. Both give NULL for a
 * NULL @path, and for what is missing, malformed, huge or no regular file. */
RunnValue *runn_file_cache_dup_value (const char *path); /* of JSON or YAML */
RunnOpenapi *runn_file_cache_dup_openapi (const char *path);

G_END_DECLS

#pragma once

#include "runn-openapi.h"

G_BEGIN_DECLS

/* The document at @path, with the files that it refers to as the list `x-runn-files`. A GError is
 * added to @warnings for each of those that cannot be read. */
RunnValue *runn_openapi_bundle (const char *path,
                                RunnOpenapiRead read,
                                gpointer user_data,
                                GPtrArray *warnings,
                                GError **error);

G_END_DECLS

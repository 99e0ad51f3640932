#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The body at an https:// @url, which must answer 2xx; 404 is G_FILE_ERROR_NOENT. Blocks, and
 * dispatches none of the calling thread's sources meanwhile. */
GBytes *runn_download (const char *url, GError **error);
/* Names @location in *@error, without the credentials and the query that may hold secrets. */
void runn_download_prefix_error (GError **error, const char *location);

G_END_DECLS

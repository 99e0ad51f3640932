#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The body at an http(s):// @url, which must answer 2xx; 404 is G_FILE_ERROR_NOENT. Blocks, and
 * dispatches none of the calling thread's sources meanwhile. */
GBytes *runn_download (const char *url, GError **error);
/* @location without the credentials and the query that may hold secrets. */
char *runn_download_dup_name (const char *location);
/* Names @location so in *@error. */
void runn_download_prefix_error (GError **error, const char *location);

G_END_DECLS

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Inflates every member of @packed. Data that ends early is G_IO_ERROR_PARTIAL_INPUT, and more
 * than @limit bytes of output G_IO_ERROR_MESSAGE_TOO_LARGE. */
GString *runn_gzip_inflate (const GString *packed, gsize limit, GError **error);

G_END_DECLS

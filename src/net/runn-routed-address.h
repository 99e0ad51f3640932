#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* An address that is @name to TLS, but connects to @host and @port. */
GSocketConnectable *runn_routed_address_new (const char *name, const char *host, int port);

G_END_DECLS

#pragma once

#include "runn-http-transport.h"

G_BEGIN_DECLS

#define RUNN_TYPE_SOUP_TRANSPORT (runn_soup_transport_get_type ())
G_DECLARE_FINAL_TYPE (RunnSoupTransport, runn_soup_transport, RUNN, SOUP_TRANSPORT, GObject)

/* Reads no file and starts nothing until a request needs it. */
RunnHttpTransport *runn_soup_transport_new (const RunnTlsSettings *tls);

G_END_DECLS

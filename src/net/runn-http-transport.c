#include "config.h"

#include "runn-http-transport.h"

#include "runn-error.h"

G_DEFINE_INTERFACE (RunnHttpTransport, runn_http_transport, G_TYPE_OBJECT)

static void
runn_http_transport_default_init (RunnHttpTransportInterface *iface)
{
}

GError *
runn_http_error_new_too_large (void)
{
  return g_error_new (RUNN_ERROR, RUNN_ERROR_LIMIT, "the reply's body is larger than %zu MiB",
                      RUNN_HTTP_MAX_BODY_SIZE >> 20);
}

#pragma once

#include <gio/gio.h>

#include "runn-route.h"

G_BEGIN_DECLS

/* Of a reply's body, before and after decoding. */
#define RUNN_HTTP_MAX_BODY_SIZE ((gsize) 256 << 20)

typedef struct
{
  char *ca_file; /* trusted beside the system's authorities; all three are nullable PEM files */
  char *certificate_file;
  char *key_file;
  gboolean skips_verification;
} RunnTlsSettings;

/* One request, to be sent exactly as it is. */
typedef struct
{
  const char *method;
  const RunnHttpUrl *url;
  RunnValue *headers; /* all of them, Host and Content-Length too */
  RunnValue *body;    /* a string; nullable */
  const RunnRoute *route;
  gboolean wants_timings;
} RunnHttpRequest;

/* Nanoseconds. */
typedef struct
{
  gint64 dns;
  gint64 connect;
  gint64 tls;
  gint64 wait;
  gint64 receive;
} RunnHttpTimings;

/* One reply as it came. The receiver may steal its parts. */
typedef struct
{
  guint status;
  const char *version; /* static: "HTTP/1.1" */
  const char *reason;
  RunnBuilder headers; /* see runn-http-headers.h */
  GString *body;
  RunnHttpTimings timings;
} RunnHttpReply;

/* Gets either a reply or an error. */
typedef void (*RunnHttpReplyFunc) (RunnHttpReply *reply, GError *error_take, gpointer user_data);

/* Moves bytes over connections that it keeps open, on the thread that made it. It follows no
 * redirect, keeps no cookie, decodes no content and has no time limit. */
#define RUNN_TYPE_HTTP_TRANSPORT (runn_http_transport_get_type ())
G_DECLARE_INTERFACE (RunnHttpTransport, runn_http_transport, RUNN, HTTP_TRANSPORT, GObject)

struct _RunnHttpTransportInterface
{
  GTypeInterface parent_iface;

  /* Either fails at once, or calls @func exactly once from the main context. What @request points
   * to must last until then. The transport may cancel @cancellable to give up a reply. */
  gboolean (*send) (RunnHttpTransport *self,
                    const RunnHttpRequest *request,
                    GCancellable *cancellable,
                    RunnHttpReplyFunc func,
                    gpointer user_data,
                    GError **error);
};

GError *runn_http_error_new_too_large (void);

G_END_DECLS

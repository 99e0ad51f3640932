#pragma once

#include "runn-http-transport.h"

G_BEGIN_DECLS

/* One request and the redirects that follow it. Fill in the first group, which it owns but for the
 * two loans; the others tell what happened, also after a failure. */
typedef struct
{
  char *method;
  RunnHttpUrl *url;
  RunnValue *headers;     /* the caller's own; they replace the automatic ones */
  RunnValue *body;        /* a string; nullable */
  RunnValue *jar;         /* takes the cookies of every reply */
  RunnValue *environment; /* lent, for the proxy variables; nullable */
  RunnValue *host_rules;  /* lent; nullable */
  gint64 timeout;         /* nanoseconds for all of it; 0 is none */
  gboolean sends_cookies;
  gboolean follows_redirects;
  gboolean wants_timings;

  RunnValue *sent_headers; /* of the first request */
  RunnValue *redirects;    /* a list of {status, url, headers}, one for each reply that led on */
  RunnHttpTimings timings; /* summed over the redirects */

  /* Of the last reply, after a success. */
  guint status;
  const char *version;
  RunnValue *reason;
  RunnValue *reply_headers;
  RunnValue *reply_cookies;
  RunnValue *reply_body;
  GError *decoding_error; /* if the body is not the gzip that it claims to be, and so left as is */
} RunnHttpFetch;

void runn_http_fetch_clear (RunnHttpFetch *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnHttpFetch, runn_http_fetch_clear)

/* @self must last until @callback has been called. */
void runn_http_fetch_async (RunnHttpFetch *self,
                            RunnHttpTransport *transport,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data);
gboolean runn_http_fetch_finish (GAsyncResult *result, GError **error);

G_END_DECLS

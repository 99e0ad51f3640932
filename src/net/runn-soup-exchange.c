#include "config.h"

#include "runn-soup-exchange.h"

#include "runn-error.h"
#include "runn-http-headers.h"
#include "runn-soup-sockets.h"

#define READ_SIZE ((gsize) 16 << 10)
/* After so much of a body, the other sources of the main context get a turn. */
#define BYTES_PER_TURN ((gsize) 4 << 20)
#define HANG_UP_CHECK_MILLISECONDS 100

typedef struct
{
  SoupSession *session;
  SoupMessage *message;
  RunnHttpRequest request;
  const RunnTlsSettings *tls;
  GTlsCertificateFlags certificate_faults;
  gboolean has_started;
  gboolean has_hung_up;
  GCancellable *cancellable;
  GInputStream *stream;
  RunnHttpReply reply;
  RunnHttpReplyFunc func;
  gpointer user_data;
} Exchange;

void
runn_soup_headers_write (SoupMessageHeaders *to, RunnValue *headers)
{
  for (gsize i = 0; i < runn_value_get_length (headers); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (headers, i));
      RunnValue *lines = runn_map_get_value (headers, i);
      for (gsize line = 0; line < runn_value_get_length (lines); line++)
        soup_message_headers_append (to, name, runn_value_get_string (runn_list_get (lines, line)));
    }
}

void
runn_soup_headers_read (SoupMessageHeaders *from, RunnBuilder *headers)
{
  SoupMessageHeadersIter iter;
  const char *name;
  const char *value;
  soup_message_headers_iter_init (&iter, from);
  while (soup_message_headers_iter_next (&iter, &name, &value))
    runn_http_headers_add (headers, name, runn_value_new_string (value, -1));
}

static gint64
measure (guint64 start, guint64 end)
{
  return start == 0 || end < start ? 0 : (gint64) (end - start) * 1000;
}

static RunnHttpTimings
read_timings (SoupMessageMetrics *metrics)
{
  guint64 connected = soup_message_metrics_get_connect_end (metrics);
  guint64 handshake = soup_message_metrics_get_tls_start (metrics);
  guint64 answered = soup_message_metrics_get_response_start (metrics);
  return (RunnHttpTimings){
    .dns = measure (soup_message_metrics_get_dns_start (metrics),
                    soup_message_metrics_get_dns_end (metrics)),
    .connect = measure (soup_message_metrics_get_connect_start (metrics),
                        handshake != 0 ? handshake : connected),
    .tls = measure (handshake, connected),
    .wait = measure (soup_message_metrics_get_request_start (metrics), answered),
    .receive = measure (answered, g_get_monotonic_time ()),
  };
}

static void
describe_reply (Exchange *self)
{
  static const char *const versions[] = {
    [SOUP_HTTP_1_0] = "HTTP/1.0",
    [SOUP_HTTP_1_1] = "HTTP/1.1",
    [SOUP_HTTP_2_0] = "HTTP/2.0",
  };
  self->reply.status = soup_message_get_status (self->message);
  self->reply.version = versions[soup_message_get_http_version (self->message)];
  self->reply.reason = soup_message_get_reason_phrase (self->message);
  runn_soup_headers_read (soup_message_get_response_headers (self->message), &self->reply.headers);
  if (self->request.wants_timings)
    self->reply.timings = read_timings (soup_message_get_metrics (self->message));
}

static void
finish (Exchange *self, GError *error_take)
{
  if (self->stream != NULL)
    {
      /* Closing would otherwise block to read the rest of the body. */
      if (error_take != NULL)
        g_cancellable_cancel (self->cancellable);
      g_input_stream_close (self->stream, self->cancellable, NULL);
      g_object_unref (self->stream);
    }
  if (error_take == NULL)
    describe_reply (self);
  g_signal_handlers_disconnect_by_data (self->message, self);

  self->func (error_take == NULL ? &self->reply : NULL, error_take, self->user_data);

  runn_builder_clear (&self->reply.headers);
  if (self->reply.body != NULL)
    g_string_free (self->reply.body, TRUE);
  g_object_unref (self->message);
  g_object_unref (self->cancellable);
  g_free (self);
}

/* Gives the size of what it read, 0 at the end, or -1. */
static gssize
read_some (Exchange *self, GError **error)
{
  GString *body = self->reply.body;
  char buffer[READ_SIZE];
  gsize room = body->allocated_len - body->len - 1;
  gboolean is_in_place = room > READ_SIZE;
  gssize size = g_pollable_input_stream_read_nonblocking (
      G_POLLABLE_INPUT_STREAM (self->stream), is_in_place ? body->str + body->len : buffer,
      is_in_place ? room : READ_SIZE, self->cancellable, error);
  if (size <= 0)
    return size;

  if (body->len + size > RUNN_HTTP_MAX_BODY_SIZE)
    {
      g_propagate_error (error, runn_http_error_new_too_large ());
      return -1;
    }
  if (is_in_place)
    g_string_set_size (body, body->len + size);
  else
    g_string_append_len (body, buffer, size);
  return size;
}

static void read_body (Exchange *self);

static gboolean
idle_cb (gpointer self)
{
  read_body (self);
  return G_SOURCE_REMOVE;
}

/* Over HTTP/2, a stream's source tells only of the next data to arrive, so each wait needs one. */
static gboolean
readable_cb (GObject *stream, gpointer self)
{
  return idle_cb (self);
}

static void
wait_for (Exchange *self, GSource *source_take, GSourceFunc func)
{
  g_autoptr (GSource) source = source_take;
  g_source_set_priority (source, G_PRIORITY_DEFAULT);
  g_source_set_callback (source, func, self, NULL);
  g_source_attach (source, g_main_context_get_thread_default ());
}

/* libsoup does not tell an HTTP/2 body that its connection has died, so a silent one is looked at
 * now and then. After a hang-up it gets one more wait, for the data that came before. */
static void
wait_for_data (Exchange *self, gboolean is_silent)
{
  GSource *source = g_pollable_input_stream_create_source (G_POLLABLE_INPUT_STREAM (self->stream),
                                                           self->cancellable);
  if (soup_message_get_http_version (self->message) == SOUP_HTTP_2_0)
    {
      g_autoptr (GSource) timer = g_timeout_source_new (HANG_UP_CHECK_MILLISECONDS);
      g_source_set_dummy_callback (timer);
      g_source_add_child_source (source, timer);
      self->has_hung_up = is_silent && runn_soup_has_hung_up (self->session, self->message);
    }
  wait_for (self, source, G_SOURCE_FUNC (readable_cb));
}

static void
read_body (Exchange *self)
{
  GError *error = NULL;
  gsize length_before = self->reply.body->len;
  while (read_some (self, &error) > 0)
    if (self->reply.body->len > length_before + BYTES_PER_TURN)
      {
        wait_for (self, g_idle_source_new (), idle_cb);
        return;
      }

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
    {
      g_clear_error (&error);
      gboolean is_silent = self->reply.body->len == length_before;
      if (!is_silent || !self->has_hung_up)
        {
          wait_for_data (self, is_silent);
          return;
        }
      g_set_error_literal (&error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED,
                           "the server closed the connection");
    }
  if (error != NULL && error->domain != RUNN_ERROR)
    g_prefix_error (&error,
                    "the reply was cut short after %zu bytes of its body: ", self->reply.body->len);
  finish (self, error);
}

static const char *
explain_certificate_faults (GTlsCertificateFlags faults)
{
  if (faults & G_TLS_CERTIFICATE_UNKNOWN_CA)
    return "comes from an unknown authority; to trust that one, give the runner a `cacert` "
           "(for a remote runbook, set SSL_CERT_FILE)";
  if (faults & G_TLS_CERTIFICATE_BAD_IDENTITY)
    return "is for another host name";
  if (faults & G_TLS_CERTIFICATE_EXPIRED)
    return "has expired";
  if (faults & G_TLS_CERTIFICATE_NOT_ACTIVATED)
    return "is not valid yet";
  return faults & G_TLS_CERTIFICATE_REVOKED ? "has been revoked" : "is not acceptable";
}

static GError *
explain_failure (Exchange *self, GError *error_take)
{
  g_autoptr (GError) error = error_take;
  if (self->certificate_faults != 0)
    return g_error_new (RUNN_ERROR, RUNN_ERROR_FAILED, "the server's certificate %s",
                        explain_certificate_faults (self->certificate_faults));
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    return g_error_new_literal (RUNN_ERROR, RUNN_ERROR_FAILED,
                                "the server closed the connection without a reply");
  return g_steal_pointer (&error);
}

static goffset
get_announced_size (Exchange *self)
{
  if (g_str_equal (self->request.method, "HEAD") ||
      soup_message_get_status (self->message) == SOUP_STATUS_NOT_MODIFIED)
    return 0;
  return soup_message_headers_get_content_length (
      soup_message_get_response_headers (self->message));
}

static void
sent_cb (GObject *session, GAsyncResult *result, gpointer user_data)
{
  Exchange *self = user_data;
  GError *error = NULL;
  self->stream = soup_session_send_finish (SOUP_SESSION (session), result, &error);
  if (self->stream == NULL)
    {
      finish (self, explain_failure (self, error));
      return;
    }

  /* libsoup passes off a proxy's answer to CONNECT as the server's. */
  if (!self->has_started)
    {
      finish (self,
              g_error_new (RUNN_ERROR, RUNN_ERROR_FAILED, "it refused the tunnel with status %u",
                           soup_message_get_status (self->message)));
      return;
    }

  goffset size = get_announced_size (self);
  if (size > (goffset) RUNN_HTTP_MAX_BODY_SIZE)
    {
      finish (self, runn_http_error_new_too_large ());
      return;
    }
  self->reply.body = g_string_sized_new (MAX (size, 0));
  read_body (self);
}

/* Also when libsoup starts again because a kept connection had died. */
static void
set_body (SoupMessage *message, Exchange *self)
{
  g_autoptr (GBytes) body = runn_value_dup_bytes (self->request.body);
  soup_message_set_request_body_from_bytes (message, NULL, body);
}

static void
starting_cb (SoupMessage *message, Exchange *self)
{
  self->has_started = TRUE;
  /* libsoup has just added a needless `Connection: Keep-Alive`. */
  if (runn_map_get (self->request.headers, "Connection") == NULL)
    soup_message_headers_remove (soup_message_get_request_headers (message), "Connection");
}

/* With a `cacert`, the session knows only that file, and the system's authorities get their say
 * here: loading them takes longer than most requests. */
static gboolean
accept_certificate_cb (SoupMessage *message,
                       GTlsCertificate *certificate,
                       GTlsCertificateFlags faults,
                       Exchange *self)
{
  if (self->tls->skips_verification)
    return TRUE;
  if (self->tls->ca_file != NULL && (faults & G_TLS_CERTIFICATE_UNKNOWN_CA))
    {
      g_autoptr (GTlsDatabase) system =
          g_tls_backend_get_default_database (g_tls_backend_get_default ());
      g_autoptr (GSocketConnectable) identity =
          g_network_address_new (self->request.url->host, self->request.url->port);
      faults = g_tls_database_verify_chain (system, certificate,
                                            G_TLS_DATABASE_PURPOSE_AUTHENTICATE_SERVER, identity,
                                            NULL, G_TLS_DATABASE_VERIFY_NONE, NULL, NULL);
    }
  self->certificate_faults = faults;
  return faults == 0;
}

void
runn_soup_exchange_start (SoupSession *session,
                          SoupMessage *message,
                          const RunnHttpRequest *request,
                          const RunnTlsSettings *tls,
                          GCancellable *cancellable,
                          RunnHttpReplyFunc func,
                          gpointer user_data)
{
  Exchange *self = g_new (Exchange, 1);
  *self = (Exchange){
    .session = session,
    .message = g_object_ref (message),
    .request = *request,
    .tls = tls,
    .cancellable = g_object_ref (cancellable),
    .func = func,
    .user_data = user_data,
  };

  /* IDEMPOTENT only lets a POST use a kept connection; it is still never sent twice. */
  soup_message_set_flags (message, SOUP_MESSAGE_NO_REDIRECT | SOUP_MESSAGE_IDEMPOTENT |
                                       (request->wants_timings ? SOUP_MESSAGE_COLLECT_METRICS : 0));
  runn_soup_headers_write (soup_message_get_request_headers (message), request->headers);
  if (request->body != NULL && runn_value_get_length (request->body) > 0)
    {
      set_body (message, self);
      g_signal_connect (message, "restarted", G_CALLBACK (set_body), self);
    }
  g_signal_connect (message, "starting", G_CALLBACK (starting_cb), self);
  if (request->url->is_secure)
    {
      g_signal_connect (message, "accept-certificate", G_CALLBACK (accept_certificate_cb), self);
      runn_soup_track_socket (session, message);
    }
  soup_session_send_async (session, message, G_PRIORITY_DEFAULT, cancellable, sent_cb, self);
}

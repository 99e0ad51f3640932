#include "config.h"

#include "runn-http-fetch.h"

#include "runn-cookie-jar.h"
#include "runn-error.h"
#include "runn-format.h"
#include "runn-gzip.h"
#include "runn-http-headers.h"
#include "runn-json.h"

#define MAX_REDIRECTS 9
#define USER_AGENT "runn-desk/" PACKAGE_VERSION

/* The state of a fetch, at its current request. */
typedef struct
{
  RunnHttpFetch *fetch;
  GTask *task;
  GCancellable *cancellable; /* cancelled by the caller's, and by the timer */
  gulong cancel_handler;
  GSource *timer;
  gboolean has_timed_out;

  const char *method;
  RunnHttpUrl *redirected_url;
  char *referer;
  RunnRoute route;
  RunnValue *headers;
  gboolean has_dropped_body;
  gboolean has_dropped_credentials;
  gboolean asks_for_gzip;
} Hop;

static const RunnHttpUrl *
get_url (Hop *self)
{
  return self->redirected_url != NULL ? self->redirected_url : self->fetch->url;
}

static GError *
explain_failure (Hop *self, GError *error_take)
{
  g_autoptr (GError) error = error_take;
  if (self->has_timed_out)
    {
      g_autoptr (GString) limit = g_string_new (NULL);
      runn_format_duration (limit, self->fetch->timeout);
      return g_error_new (RUNN_ERROR, RUNN_ERROR_FAILED,
                          "%s: timed out after %s, the runner's `timeout`",
                          get_url (self)->authority, limit->str);
    }
  return g_error_new (RUNN_ERROR, error->domain == RUNN_ERROR ? error->code : RUNN_ERROR_FAILED,
                      "%s%s: %s", get_url (self)->authority,
                      self->route.proxy != NULL ? ", through the proxy" : "", error->message);
}

static void
finish (Hop *self, GError *error_take)
{
  g_autoptr (GTask) task = self->task;
  GError *error = error_take == NULL ? NULL : explain_failure (self, error_take);
  g_cancellable_disconnect (g_task_get_cancellable (task), self->cancel_handler);
  g_object_unref (self->cancellable);
  if (self->timer != NULL)
    g_source_destroy (self->timer);
  g_clear_pointer (&self->timer, g_source_unref);
  g_clear_pointer (&self->redirected_url, runn_http_url_free);
  g_free (self->referer);
  runn_route_clear (&self->route);
  runn_value_replace (&self->headers, NULL);
  g_free (self);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

static gboolean
keeps_header (Hop *self, const char *name, RunnValue *lines)
{
  static const char *const credentials[] = { "Authorization", "Proxy-Authorization", "Cookie",
                                             NULL };
  if (strcmp (name, "Host") == 0)
    return FALSE;
  if (strcmp (name, "User-Agent") == 0)
    return runn_value_get_length (runn_list_get (lines, 0)) > 0;
  if (self->has_dropped_body && g_str_has_prefix (name, "Content-"))
    return FALSE;
  return !self->has_dropped_credentials || !g_strv_contains (credentials, name);
}

static void
put_line (RunnBuilder *headers, const char *name, RunnValue *line_take)
{
  if (line_take != NULL)
    runn_builder_put (headers, name, runn_list_new (&line_take, 1));
}

static const char *
get_host_header (Hop *self)
{
  const char *own = runn_http_headers_get_first (self->fetch->headers, "Host");
  const char *authority = get_url (self)->authority;
  return own != NULL && *own != '\0' && g_str_equal (authority, self->fetch->url->authority)
             ? own
             : authority;
}

static RunnValue *
new_content_length (const char *method, RunnValue *body)
{
  gsize length = body == NULL ? 0 : runn_value_get_length (body);
  if (length == 0 && !g_strv_contains ((const char *[]){ "POST", "PUT", "PATCH", NULL }, method))
    return NULL;
  GString *digits = g_string_new (NULL);
  runn_format_integer (digits, length);
  return runn_value_new_from_gstring (digits);
}

static RunnValue *
build_headers (Hop *self, RunnValue *body)
{
  RunnValue *own = self->fetch->headers;
  g_auto (RunnBuilder) headers = RUNN_BUILDER_INIT;
  put_line (&headers, "Host", runn_value_new_string (get_host_header (self), -1));
  if (runn_map_get (own, "User-Agent") == NULL)
    put_line (&headers, "User-Agent", runn_value_new_string (USER_AGENT, -1));
  put_line (&headers, "Content-Length", new_content_length (self->method, body));

  for (gsize i = 0; i < runn_value_get_length (own); i++)
    {
      RunnValue *name = runn_map_get_key (own, i);
      RunnValue *lines = runn_map_get_value (own, i);
      if (keeps_header (self, runn_value_get_string (name), lines))
        runn_builder_put_entry (&headers, name, runn_value_ref (lines));
    }

  if (self->fetch->sends_cookies && runn_http_headers_peek (&headers, "Cookie") == NULL)
    put_line (&headers, "Cookie", runn_cookie_jar_dup_header (self->fetch->jar, get_url (self)));
  if (self->referer != NULL && runn_map_get (own, "Referer") == NULL)
    put_line (&headers, "Referer", runn_value_new_string (self->referer, -1));
  if (self->asks_for_gzip)
    put_line (&headers, "Accept-Encoding", runn_value_new_string ("gzip", -1));
  return runn_http_headers_end (&headers);
}

static void reply_cb (RunnHttpReply *reply, GError *error_take, gpointer user_data);

static void
send_request (Hop *self)
{
  RunnHttpFetch *fetch = self->fetch;
  RunnValue *body = self->has_dropped_body ? NULL : fetch->body;
  runn_value_replace (&self->headers, build_headers (self, body));
  if (fetch->sent_headers == NULL)
    fetch->sent_headers = runn_value_ref (self->headers);

  RunnHttpRequest request = {
    .method = self->method,
    .url = get_url (self),
    .headers = self->headers,
    .body = body,
    .route = &self->route,
    .wants_timings = fetch->wants_timings,
  };
  RunnHttpTransport *transport = g_task_get_source_object (self->task);
  GError *error = NULL;
  runn_route_clear (&self->route);
  if (!runn_route_find (&self->route, request.url, fetch->environment, fetch->host_rules, &error) ||
      !RUNN_HTTP_TRANSPORT_GET_IFACE (transport)->send (transport, &request, self->cancellable,
                                                        reply_cb, self, &error))
    finish (self, error);
}

/* Credentials stay with their host and the names under it, on the same port or on an upgrade to
 * https. */
static gboolean
may_have_credentials (const RunnHttpUrl *first, const RunnHttpUrl *next)
{
  gboolean is_upgrade =
      !first->is_secure && first->port == 80 && next->is_secure && next->port == 443;
  return runn_host_is_within (next->host, first->host) &&
         (is_upgrade || (next->is_secure == first->is_secure && next->port == first->port));
}

static gboolean
follow (Hop *self, guint status, RunnValue *headers, GError **error)
{
  RunnHttpFetch *fetch = self->fetch;
  g_autofree char *from = runn_http_url_to_string (get_url (self));
  RunnValue *redirect =
      runn_map_new (RUNN_ROLE_RECORD, "status", runn_value_new_integer (status), "url",
                    runn_value_new_string (from, -1), "headers", runn_value_ref (headers), NULL);
  runn_value_replace (&fetch->redirects, runn_list_with_appended (fetch->redirects, redirect));
  if (runn_value_get_length (fetch->redirects) > MAX_REDIRECTS)
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "more than %d redirects", MAX_REDIRECTS);
      return FALSE;
    }

  const char *location = runn_http_headers_get_first (headers, "Location");
  RunnHttpUrl *next = runn_http_url_resolve (get_url (self), location, NULL);
  if (next == NULL)
    {
      g_autoptr (GString) shown = g_string_new (NULL);
      runn_json_write_string (shown, location, strlen (location), RUNN_JSON_COMPACT);
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED,
                   "cannot follow the redirect to %s; `notFollowRedirect` records it instead",
                   shown->str);
      return FALSE;
    }

  g_free (self->referer);
  self->referer = get_url (self)->is_secure && !next->is_secure ? NULL : g_steal_pointer (&from);
  self->has_dropped_credentials |= !may_have_credentials (fetch->url, next);
  self->has_dropped_body |= status <= 303;
  if (status <= 303 && !g_str_equal (self->method, "HEAD"))
    self->method = "GET";
  g_clear_pointer (&self->redirected_url, runn_http_url_free);
  self->redirected_url = next;
  return TRUE;
}

static gboolean
is_redirect (guint status, RunnValue *headers)
{
  if ((status < 301 || status > 303) && status != 307 && status != 308)
    return FALSE;
  const char *location = runn_http_headers_get_first (headers, "Location");
  return location != NULL && *location != '\0';
}

/* They describe the connection, not the reply. */
static RunnValue *
end_without_hop_headers (RunnBuilder *headers)
{
  runn_http_headers_remove (headers, "Transfer-Encoding");
  runn_http_headers_remove (headers, "Trailer");
  const char *connection = runn_http_headers_peek (headers, "Connection");
  if (connection != NULL && g_ascii_strcasecmp (connection, "close") == 0)
    runn_http_headers_remove (headers, "Connection");
  return runn_http_headers_end (headers);
}

static gboolean
decode_body (Hop *self, RunnHttpReply *reply, GError **error)
{
  const char *encoding = runn_http_headers_peek (&reply->headers, "Content-Encoding");
  if (reply->body->len == 0 || encoding == NULL || g_ascii_strcasecmp (encoding, "gzip") != 0)
    return TRUE;

  g_autoptr (GError) cause = NULL;
  GString *plain = runn_gzip_inflate (reply->body, RUNN_HTTP_MAX_BODY_SIZE, &cause);
  if (plain != NULL)
    {
      g_string_free (reply->body, TRUE);
      reply->body = plain;
      if (self->asks_for_gzip)
        {
          runn_http_headers_remove (&reply->headers, "Content-Encoding");
          runn_http_headers_remove (&reply->headers, "Content-Length");
        }
      return TRUE;
    }

  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
    {
      self->fetch->decoding_error = g_steal_pointer (&cause);
      return TRUE;
    }
  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE))
    g_propagate_error (error, runn_http_error_new_too_large ());
  else
    g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_FAILED,
                         "the reply's gzip body was cut short");
  return FALSE;
}

static void
add_timings (RunnHttpTimings *sum, const RunnHttpTimings *part)
{
  sum->dns += part->dns;
  sum->connect += part->connect;
  sum->tls += part->tls;
  sum->wait += part->wait;
  sum->receive += part->receive;
}

static void
reply_cb (RunnHttpReply *reply, GError *error_take, gpointer user_data)
{
  Hop *self = user_data;
  RunnHttpFetch *fetch = self->fetch;
  GError *error = error_take;
  g_clear_error (&fetch->decoding_error);
  if (reply == NULL || !decode_body (self, reply, &error))
    {
      finish (self, error);
      return;
    }

  add_timings (&fetch->timings, &reply->timings);
  g_autoptr (RunnValue) headers = end_without_hop_headers (&reply->headers);
  g_autoptr (RunnValue) cookies =
      runn_cookie_jar_receive (&fetch->jar, get_url (self), runn_map_get (headers, "Set-Cookie"));
  if (fetch->follows_redirects && is_redirect (reply->status, headers))
    {
      if (follow (self, reply->status, headers, &error))
        send_request (self);
      else
        finish (self, error);
      return;
    }

  fetch->status = reply->status;
  fetch->version = reply->version;
  fetch->reason = runn_value_new_string (reply->reason != NULL ? reply->reason : "", -1);
  fetch->reply_headers = g_steal_pointer (&headers);
  fetch->reply_cookies = g_steal_pointer (&cookies);
  fetch->reply_body = runn_value_new_from_gstring (g_steal_pointer (&reply->body));
  finish (self, NULL);
}

static gboolean
time_out_cb (gpointer user_data)
{
  Hop *self = user_data;
  g_autoptr (GCancellable) cancellable = g_object_ref (self->cancellable);
  self->has_timed_out = TRUE;
  g_cancellable_cancel (cancellable);
  return G_SOURCE_REMOVE;
}

static void
cancelled_cb (GCancellable *outer, gpointer inner)
{
  g_cancellable_cancel (inner);
}

void
runn_http_fetch_async (RunnHttpFetch *self,
                       RunnHttpTransport *transport,
                       GCancellable *cancellable,
                       GAsyncReadyCallback callback,
                       gpointer user_data)
{
  Hop *hop = g_new0 (Hop, 1);
  hop->fetch = self;
  hop->task = g_task_new (transport, cancellable, callback, user_data);
  hop->cancellable = g_cancellable_new ();
  hop->method = self->method;
  hop->asks_for_gzip = runn_map_get (self->headers, "Accept-Encoding") == NULL &&
                       runn_map_get (self->headers, "Range") == NULL &&
                       !g_str_equal (self->method, "HEAD");
  self->redirects = runn_value_empty_list ();

  if (cancellable != NULL)
    hop->cancel_handler =
        g_cancellable_connect (cancellable, G_CALLBACK (cancelled_cb), hop->cancellable, NULL);
  if (self->timeout > 0)
    {
      hop->timer = g_timeout_source_new (CLAMP (self->timeout / 1000000, 1, G_MAXUINT));
      g_source_set_callback (hop->timer, time_out_cb, hop, NULL);
      g_source_attach (hop->timer, g_task_get_context (hop->task));
    }
  send_request (hop);
}

gboolean
runn_http_fetch_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
runn_http_fetch_clear (RunnHttpFetch *self)
{
  RunnValue **values[] = {
    &self->headers,       &self->body,          &self->jar,
    &self->sent_headers,  &self->redirects,     &self->reason,
    &self->reply_headers, &self->reply_cookies, &self->reply_body,
  };
  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    runn_value_replace (values[i], NULL);
  g_clear_pointer (&self->method, g_free);
  g_clear_pointer (&self->url, runn_http_url_free);
  g_clear_error (&self->decoding_error);
}

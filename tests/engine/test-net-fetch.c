#include "config.h"

#include "runn-duration.h"
#include "runn-error.h"
#include "runn-http-fetch.h"
#include "runn-http-headers.h"
#include "runn-soup-transport.h"

#define OK "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"
#define HANG_UP ""
#define AGENT "User-Agent: runn-desk/" PACKAGE_VERSION "\r\n"

/* A loopback server that gives its replies byte for byte, and logs what it reads. */
typedef struct
{
  GSocketListener *listener;
  GCancellable *stop;
  GThread *thread;
  const char *const *replies;
  GString *log;
  guint connections;
  guint16 port;
  RunnHttpTransport *transport;
  RunnValue *host_rules;
} Server;

static gboolean
read_request (Server *self, GInputStream *input)
{
  gsize start = self->log->len;
  for (char c; !g_str_has_suffix (self->log->str + start, "\r\n\r\n");)
    {
      if (g_input_stream_read (input, &c, 1, self->stop, NULL) <= 0)
        return FALSE;
      g_string_append_c (self->log, c);
    }
  const char *header = strstr (self->log->str + start, "Content-Length: ");
  char body[64];
  gsize length = header == NULL ? 0 : g_ascii_strtoull (strchr (header, ' '), NULL, 10);
  g_input_stream_read_all (input, body, MIN (length, sizeof body), &length, self->stop, NULL);
  g_string_append_len (self->log, body, (gssize) length);
  return TRUE;
}

static gpointer
serve (gpointer user_data)
{
  Server *self = user_data;
  for (;; self->connections++)
    {
      g_autoptr (GIOStream) connection =
          G_IO_STREAM (g_socket_listener_accept (self->listener, NULL, self->stop, NULL));
      if (connection == NULL)
        return NULL;
      while (read_request (self, g_io_stream_get_input_stream (connection)))
        {
          const char *reply = *self->replies != NULL ? *self->replies++ : HANG_UP;
          if (*reply == '\0')
            break;
          g_output_stream_write_all (g_io_stream_get_output_stream (connection), reply,
                                     strlen (reply), NULL, NULL, NULL);
        }
    }
}

/* Every host leads to the server. */
static void
start (Server *self, const char *const *replies)
{
  *self = (Server){ .listener = g_socket_listener_new (),
                    .stop = g_cancellable_new (),
                    .replies = replies,
                    .log = g_string_new (NULL),
                    .transport = runn_soup_transport_new (&(RunnTlsSettings){ 0 }) };
  g_autoptr (GSocketAddress) wanted = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) bound = NULL;
  g_assert_true (g_socket_listener_add_address (self->listener, wanted, G_SOCKET_TYPE_STREAM,
                                                G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
  self->port = g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound));
  RunnValue *rule =
      runn_list_new ((RunnValue *[]){ runn_value_new_string ("*", -1),
                                      runn_value_new_printf ("127.0.0.1:%u", self->port) },
                     2);
  self->host_rules = runn_list_new (&rule, 1);
  self->thread = g_thread_new ("server", serve, self);
}

static char *
stop (Server *self)
{
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_object_unref (self->transport);
  g_cancellable_cancel (self->stop);
  g_thread_join (self->thread);
  g_object_unref (self->listener);
  g_object_unref (self->stop);
  runn_value_unref (self->host_rules);
  return g_string_free (self->log, FALSE);
}

static RunnHttpFetch
new_fetch (Server *server, const char *method, const char *url, const char *body)
{
  return (RunnHttpFetch){ .method = g_strdup (method),
                          .url = runn_http_url_parse (url, NULL),
                          .headers = runn_value_empty_map (),
                          .body = body == NULL ? NULL : runn_value_new_string (body, -1),
                          .jar = runn_value_empty_list (),
                          .host_rules = server->host_rules,
                          .follows_redirects = TRUE };
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

/* Gives the error's message, or NULL. */
static char *
perform (Server *server, RunnHttpFetch *fetch)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;
  runn_http_fetch_async (fetch, server->transport, NULL, keep_result, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  return runn_http_fetch_finish (result, &error) ? NULL : g_strdup (error->message);
}

static void
assert_outcome (Server *server, const char *method, const char *body, const char *expected)
{
  g_auto (RunnHttpFetch) fetch = new_fetch (server, method, "http://shop.test/%7e", body);
  g_autofree char *message = perform (server, &fetch);
  g_assert_cmpstr (message, ==, expected);
}

static void
test_wire (void)
{
  Server server;
  start (&server, (const char *[]){ OK, OK, OK, NULL });
  assert_outcome (&server, "GET", NULL, NULL);
  assert_outcome (&server, "POST", "hi", NULL);
  assert_outcome (&server, "PATCH", NULL, NULL);
  g_autofree char *log = stop (&server);
  g_assert_cmpstr (log, ==,
                   "GET /%7e HTTP/1.1\r\nHost: shop.test\r\n" AGENT "Accept-Encoding: gzip\r\n\r\n"
                   "POST /%7e HTTP/1.1\r\nHost: shop.test\r\n" AGENT
                   "Accept-Encoding: gzip\r\nContent-Length: 2\r\n\r\nhi"
                   "PATCH /%7e HTTP/1.1\r\nHost: shop.test\r\n" AGENT
                   "Content-Length: 0\r\nAccept-Encoding: gzip\r\n\r\n");
  g_assert_cmpuint (server.connections, ==, 1);
}

static void
test_dead_connection (void)
{
  Server server;
  start (&server, (const char *[]){ OK, HANG_UP, OK, HANG_UP, OK, NULL });
  assert_outcome (&server, "GET", NULL, NULL);
  assert_outcome (&server, "PUT", "<again>", NULL);
  assert_outcome (&server, "POST", "<once>",
                  "shop.test: the server closed the connection without a reply");
  g_autofree char *log = stop (&server);
  g_assert_true (g_pattern_match_simple ("*<again>*<again>*<once>", log));
  g_assert_false (g_pattern_match_simple ("*<once>*<once>*", log));
}

static void
test_stalled_body (void)
{
  Server server;
  start (&server, (const char *[]){ "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", OK, NULL });
  g_auto (RunnHttpFetch) fetch = new_fetch (&server, "GET", "http://shop.test", NULL);
  fetch.timeout = RUNN_SECOND / 5;
  g_autofree char *message = perform (&server, &fetch);
  g_assert_cmpstr (message, ==, "shop.test: timed out after 200ms, the runner's `timeout`");
  g_free (stop (&server));
}

static void
test_huge_body (void)
{
  Server server;
  start (&server,
         (const char *[]){ "HTTP/1.1 200 OK\r\nContent-Length: 9999999999\r\n\r\n", NULL });
  assert_outcome (&server, "GET", NULL, "shop.test: the reply's body is larger than 256 MiB");
  g_free (stop (&server));
}

static void
test_redirected_credentials (void)
{
  static const struct
  {
    const char *location;
    gboolean keeps;
  } cases[] = {
    { "/b", TRUE },
    { "http://eu.shop.test/b", TRUE },
    { "http://shop.test:81/b", FALSE },
    { "http://workshop.test/b", FALSE },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *redirect = g_strdup_printf (
          "HTTP/1.1 307 Moved\r\nConnection: close\r\nContent-Length: 0\r\nLocation: %s\r\n\r\n",
          cases[i].location);
      Server server;
      start (&server, (const char *[]){ redirect, OK, NULL });
      g_auto (RunnHttpFetch) fetch = new_fetch (&server, "GET", "http://shop.test/a", NULL);
      g_auto (RunnBuilder) headers = RUNN_BUILDER_INIT;
      runn_http_headers_add (&headers, "authorization", runn_value_new_string ("Bearer t", -1));
      fetch.headers = runn_http_headers_end (&headers);
      g_assert_null (perform (&server, &fetch));
      g_autofree char *log = stop (&server);
      g_assert_cmpint (g_pattern_match_simple ("*GET /b*Authorization: Bearer t*", log), ==,
                       cases[i].keeps);
    }
}

static void
test_proxy_login (void)
{
  Server server;
  start (&server, (const char *[]){ "HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n", NULL });
  g_autoptr (RunnValue) environment = runn_map_new (
      RUNN_ROLE_ENV, "HTTPS_PROXY", runn_value_new_string ("u:p%40@proxy.test", -1), NULL);
  g_auto (RunnHttpFetch) fetch = new_fetch (&server, "GET", "https://shop.test/a", NULL);
  fetch.environment = environment;
  g_autofree char *message = perform (&server, &fetch);
  g_autofree char *log = stop (&server);
  g_assert_cmpstr (message, ==,
                   "shop.test, through the proxy: it refused the tunnel with status 407");
  g_assert_true (g_pattern_match_simple (
      "CONNECT shop.test:443 *Proxy-Authorization: Basic dTpwQA==\r*", log));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/fetch/wire", test_wire);
  g_test_add_func ("/fetch/dead-connection", test_dead_connection);
  g_test_add_func ("/fetch/stalled-body", test_stalled_body);
  g_test_add_func ("/fetch/huge-body", test_huge_body);
  g_test_add_func ("/fetch/redirected-credentials", test_redirected_credentials);
  g_test_add_func ("/fetch/proxy-login", test_proxy_login);
  return g_test_run ();
}

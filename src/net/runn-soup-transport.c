#include "config.h"

#include "runn-soup-transport.h"

#include "runn-error.h"
#include "runn-http-headers.h"
#include "runn-routed-address.h"
#include "runn-soup-exchange.h"

#define MAX_CONNECTIONS 1024

struct _RunnSoupTransport
{
  GObject parent_instance;
  RunnTlsSettings tls;
  GTlsDatabase *authorities;
  GTlsCertificate *certificate;
  GHashTable *sessions; /* by route, since libsoup has one proxy or one address a session */
};

static void transport_iface_init (RunnHttpTransportInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnSoupTransport,
                               runn_soup_transport,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (RUNN_TYPE_HTTP_TRANSPORT,
                                                      transport_iface_init))

static gboolean
load_tls_files (RunnSoupTransport *self, GError **error)
{
  g_autoptr (GError) cause = NULL;
  if (self->tls.ca_file != NULL && self->authorities == NULL)
    self->authorities = g_tls_file_database_new (self->tls.ca_file, &cause);
  if (cause == NULL && self->tls.certificate_file != NULL && self->certificate == NULL)
    self->certificate =
        g_tls_certificate_new_from_files (self->tls.certificate_file, self->tls.key_file, &cause);
  if (cause != NULL)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "cannot use the runner's %s: %s",
                 self->tls.ca_file != NULL && self->authorities == NULL ? "cacert" : "cert and key",
                 cause->message);
  return cause == NULL;
}

/* The credentials go to the proxy alone: in a tunnel's CONNECT, never through the tunnel. */
static void
authorize_at_proxy (SoupSession *session, SoupMessage *message, const char *credentials)
{
  SoupMessageHeaders *headers = soup_message_get_request_headers (message);
  if ((soup_message_get_method (message) == SOUP_METHOD_CONNECT ||
       g_str_equal (g_uri_get_scheme (soup_message_get_uri (message)), "http")) &&
      soup_message_headers_get_one (headers, "Proxy-Authorization") == NULL)
    soup_message_headers_append (headers, "Proxy-Authorization", credentials);
}

static void
free_closure_data (gpointer data, GClosure *closure)
{
  g_free (data);
}

static void
use_proxy (SoupSession *session, const char *proxy)
{
  g_autoptr (GProxyResolver) resolver = g_simple_proxy_resolver_new (proxy, NULL);
  soup_session_set_proxy_resolver (session, resolver);

  /* GIO itself logs in to the other kinds of proxy. */
  g_autoptr (RunnHttpUrl) url = runn_http_url_parse (proxy, NULL);
  if (url != NULL && !url->is_secure && url->user != NULL)
    g_signal_connect_data (session, "request-queued", G_CALLBACK (authorize_at_proxy),
                           runn_http_basic_credentials (url->user, url->password),
                           free_closure_data, 0);
}

static SoupSession *
new_session (RunnSoupTransport *self, const char *proxy, GSocketConnectable *address)
{
  SoupSession *session = soup_session_new_with_options (
      "max-conns", MAX_CONNECTIONS, "max-conns-per-host", MAX_CONNECTIONS, "timeout", 0,
      "idle-timeout", 0, "proxy-resolver", NULL, "remote-connectable", address, NULL);
  soup_session_remove_feature_by_type (session, SOUP_TYPE_CONTENT_DECODER);
  soup_session_remove_feature_by_type (session, SOUP_TYPE_AUTH_MANAGER);
  if (self->authorities != NULL || self->tls.skips_verification)
    soup_session_set_tls_database (session, self->authorities);
  if (proxy != NULL)
    use_proxy (session, proxy);
  return session;
}

static SoupSession *
get_session (RunnSoupTransport *self, const RunnHttpRequest *request, gboolean is_renamed)
{
  const RunnRoute *route = request->route;
  const char *name = request->url->host;
  const char *host = route->host != NULL ? route->host : name;
  gboolean is_routed = route->host != NULL || is_renamed;
  g_autofree char *key = is_routed ? g_strdup_printf ("%s %s %d", name, host, route->port)
                                   : g_strdup (route->proxy != NULL ? route->proxy : "");
  SoupSession *session = g_hash_table_lookup (self->sessions, key);
  if (session != NULL)
    return session;

  g_autoptr (GSocketConnectable) address =
      is_routed ? runn_routed_address_new (name, host, route->port) : NULL;
  session = new_session (self, route->proxy, address);
  g_hash_table_insert (self->sessions, g_steal_pointer (&key), session);
  return session;
}

/* Over HTTP/2 libsoup names the URI's host whatever the Host header says, so a request with a Host
 * of its own gets that one in its URI, and a session that still dials and checks the real one. */
static gboolean
find_other_host (const RunnHttpRequest *request, char **host, int *port)
{
  if (!request->url->is_secure || request->route->proxy != NULL)
    return FALSE;
  const char *header = runn_http_headers_get_first (request->headers, "Host");
  return !g_str_equal (header, request->url->authority) && runn_host_split (header, host, port);
}

static gboolean
send_request (RunnHttpTransport *transport,
              const RunnHttpRequest *request,
              GCancellable *cancellable,
              RunnHttpReplyFunc func,
              gpointer user_data,
              GError **error)
{
  RunnSoupTransport *self = RUNN_SOUP_TRANSPORT (transport);
  const RunnHttpUrl *url = request->url;
  if (!load_tls_files (self, error))
    return FALSE;

  g_autofree char *other_host = NULL;
  int other_port;
  gboolean is_renamed = find_other_host (request, &other_host, &other_port);
  g_autoptr (GUri) uri =
      g_uri_build (SOUP_HTTP_URI_FLAGS, url->is_secure ? "https" : "http", NULL,
                   is_renamed ? other_host : url->host, is_renamed ? other_port : url->port,
                   url->path, url->query, NULL);
  g_autoptr (SoupMessage) message = soup_message_new_from_uri (request->method, uri);
  if (self->certificate != NULL)
    soup_message_set_tls_client_certificate (message, self->certificate);
  runn_soup_exchange_start (get_session (self, request, is_renamed), message, request, &self->tls,
                            cancellable, func, user_data);
  return TRUE;
}

static void
transport_iface_init (RunnHttpTransportInterface *iface)
{
  iface->send = send_request;
}

static void
runn_soup_transport_finalize (GObject *object)
{
  RunnSoupTransport *self = RUNN_SOUP_TRANSPORT (object);
  g_hash_table_unref (self->sessions);
  g_clear_object (&self->authorities);
  g_clear_object (&self->certificate);
  g_free (self->tls.ca_file);
  g_free (self->tls.certificate_file);
  g_free (self->tls.key_file);
  G_OBJECT_CLASS (runn_soup_transport_parent_class)->finalize (object);
}

static void
runn_soup_transport_class_init (RunnSoupTransportClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_soup_transport_finalize;
}

static void
runn_soup_transport_init (RunnSoupTransport *self)
{
  self->sessions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
}

RunnHttpTransport *
runn_soup_transport_new (const RunnTlsSettings *tls)
{
  RunnSoupTransport *self = g_object_new (RUNN_TYPE_SOUP_TRANSPORT, NULL);
  self->tls = (RunnTlsSettings){
    .ca_file = g_strdup (tls->ca_file),
    .certificate_file = g_strdup (tls->certificate_file),
    .key_file = g_strdup (tls->key_file),
    .skips_verification = tls->skips_verification,
  };
  return RUNN_HTTP_TRANSPORT (self);
}

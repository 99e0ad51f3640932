#include "config.h"

#include "runn-recorder.h"

#include "common/runn-option.h"
#include "runn-proxy.h"
#include "runn-soup-listener.h"
#include "runn-soup-transport.h"

struct _RunnRecorder
{
  GObject parent_instance;
  SoupServer *server;
  GSource *listening;
  RunnHttpTransport *transport;
  GCancellable *cancellable;
  RunnHttpUrl *base;
  char *url;
  RunnValue *environment; /* with what was lifted so far */
  RunnLinks *links;
  gboolean keeps_assets;
  gboolean skips_verification;
};

G_DEFINE_FINAL_TYPE (RunnRecorder, runn_recorder, G_TYPE_OBJECT)

enum
{
  RECORDED,
  FAILED,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

typedef struct
{
  RunnRecorder *recorder; /* gone once the cancellable is cancelled */
  GCancellable *cancellable;
  SoupServerMessage *message;
  gboolean is_client_gone;
  char *own_origin;
  RunnValue *environment;
  RunnHttpFetch fetch;
} Exchange;

static void
exchange_free (Exchange *self)
{
  g_signal_handlers_disconnect_by_data (self->message, self);
  g_object_unref (self->message);
  g_object_unref (self->cancellable);
  g_free (self->own_origin);
  runn_value_unref (self->environment);
  runn_http_fetch_clear (&self->fetch);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Exchange, exchange_free)

static void
answer_with_text (SoupServerMessage *message, guint status, const char *text)
{
  char *line = g_strconcat (text, "\n", NULL);
  soup_server_message_set_status (message, status, NULL);
  soup_server_message_set_response (message, "text/plain; charset=utf-8", SOUP_MEMORY_TAKE, line,
                                    strlen (line));
}

/* Summaries leave the query out, since it may hold a credential. */
static void
announce (RunnRecorder *self, const RunnHttpFetch *fetch, const GError *error)
{
  g_autofree char *request = g_strjoin (" ", fetch->method, fetch->url->path, NULL);
  if (error != NULL)
    {
      g_autofree char *message = g_strjoin (": ", request, error->message, NULL);
      g_signal_emit (self, signals[FAILED], 0, message);
    }
  else if (self->keeps_assets || !runn_fetch_is_for_asset (fetch))
    {
      g_autoptr (RunnImport) step = runn_import_new_from_fetch (fetch);
      g_autofree char *summary = g_strdup_printf ("%s %u", request, fetch->status);
      RunnSketch *sketch = step->sketches->pdata[0];
      if (self->skips_verification && fetch->url->is_secure)
        runn_map_set (&sketch->runner_options, "skipVerify", runn_value_bool (TRUE));
      g_signal_emit (self, signals[RECORDED], 0, step, summary);
    }
}

static void
fetched_cb (GObject *transport, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Exchange) exchange = user_data;
  g_autoptr (GError) error = NULL;
  runn_http_fetch_finish (result, &error);
  if (g_cancellable_is_cancelled (exchange->cancellable))
    return;

  g_autoptr (RunnRecorder) self = g_object_ref (exchange->recorder);
  announce (self, &exchange->fetch, error);
  if (exchange->is_client_gone || g_cancellable_is_cancelled (exchange->cancellable))
    return;
  if (error != NULL)
    answer_with_text (exchange->message, SOUP_STATUS_BAD_GATEWAY, error->message);
  else
    runn_proxy_write_reply (&(RunnProxyEnds){ self->base, exchange->own_origin }, &exchange->fetch,
                            exchange->message);
  soup_server_message_unpause (exchange->message);
}

static void
client_gone_cb (Exchange *exchange)
{
  exchange->is_client_gone = TRUE;
}

static void
request_cb (SoupServer *server,
            SoupServerMessage *message,
            const char *path,
            GHashTable *query,
            gpointer user_data)
{
  RunnRecorder *self = user_data;
  GUri *uri = soup_server_message_get_uri (message);
  /* A page elsewhere could point a name of its own at loopback, and then read the replies. */
  if (!runn_host_is_loopback (g_uri_get_host (uri)))
    {
      answer_with_text (message, SOUP_STATUS_MISDIRECTED_REQUEST,
                        "The recorder answers only under its own address. Use that in the place of "
                        "the base URL, and not as a proxy.");
      return;
    }

  g_autoptr (Exchange) exchange = g_new (Exchange, 1);
  *exchange = (Exchange){
    .recorder = self,
    .cancellable = g_object_ref (self->cancellable),
    .message = g_object_ref (message),
    .own_origin = g_uri_join (G_URI_FLAGS_NONE, "http", NULL, g_uri_get_host (uri),
                              g_uri_get_port (uri), "", NULL, NULL),
    .environment = runn_value_ref (self->environment),
    .fetch.environment = self->environment,
  };
  g_autoptr (GError) error = NULL;
  if (!runn_proxy_read_request (&(RunnProxyEnds){ self->base, exchange->own_origin }, message,
                                &exchange->fetch, &error))
    {
      answer_with_text (message, SOUP_STATUS_BAD_REQUEST, error->message);
      return;
    }

  g_signal_connect_swapped (message, "finished", G_CALLBACK (client_gone_cb), exchange);
  g_signal_connect_swapped (message, "disconnected", G_CALLBACK (client_gone_cb), exchange);
  soup_server_message_pause (message);
  RunnHttpFetch *fetch = &exchange->fetch;
  runn_http_fetch_async (fetch, self->transport, self->cancellable, fetched_cb,
                         g_steal_pointer (&exchange));
}

static GSocketAddress *
parse_address (const char *listen, GError **error)
{
  gboolean is_port = listen[strspn (listen, ":" G_CSET_DIGITS)] == '\0';
  g_autofree char *whole =
      g_strconcat (is_port ? "127.0.0.1:" : "", listen + (is_port && *listen == ':'), NULL);
  g_autofree char *host = NULL;
  int port;
  if (!runn_host_split (whole, &host, &port))
    runn_refuse (error, "\"%s\" is not an address like 127.0.0.1:8080", listen);
  else if (!runn_host_is_loopback (host))
    runn_refuse (error, "the recorder listens only on loopback, such as 127.0.0.1:8080");
  else
    return g_inet_socket_address_new_from_string (
        g_str_equal (host, "localhost") ? "127.0.0.1" : host, MAX (port, 0));
  return NULL;
}

static gboolean
start_listening (RunnRecorder *self, const char *listen, GError **error)
{
  g_autoptr (GSocketAddress) address = parse_address (listen, error);
  g_autofree char *authority = NULL;
  if (address != NULL)
    self->listening = runn_soup_listen (self->server, address, &authority, error);
  if (authority == NULL)
    return FALSE;
  self->url = g_strconcat ("http://", authority, NULL);
  gint64 port = g_ascii_strtoll (strrchr (authority, ':') + 1, NULL, 10);
  if (port == self->base->port && runn_host_is_loopback (self->base->host))
    return runn_refuse (error, "the base URL is the recorder's own address");
  return TRUE;
}

RunnRecorder *
runn_recorder_new (const char *base_url, const RunnRecorderOptions *options, GError **error)
{
  g_autoptr (RunnRecorder) self = g_object_new (RUNN_TYPE_RECORDER, NULL);
  self->base = runn_http_url_parse (base_url, error);
  if (self->base == NULL)
    {
      g_prefix_error (error, "the base URL is ");
      return NULL;
    }
  if (self->base->query != NULL)
    {
      runn_refuse (error, "the base URL cannot have a query");
      return NULL;
    }
  if (options->environment != NULL)
    self->environment = runn_value_ref (options->environment);
  self->keeps_assets = options->keeps_assets;
  self->skips_verification = options->skips_verification;
  self->transport = runn_soup_transport_new (
      &(RunnTlsSettings){ .skips_verification = options->skips_verification });
  if (!start_listening (self, options->listen != NULL ? options->listen : "0", error))
    return NULL;
  return g_steal_pointer (&self);
}

const char *
runn_recorder_get_url (RunnRecorder *self)
{
  return self->url;
}

void
runn_recorder_stop (RunnRecorder *self)
{
  g_cancellable_cancel (self->cancellable);
  runn_soup_stop_listening (&self->listening);
  soup_server_disconnect (self->server);
}

RunnInsertion *
runn_recorder_append (RunnRecorder *self, RunnImport *step, RunnText *text, GError **error)
{
  RunnInsertOptions options = {
    .desc = "Recorded requests",
    .names_steps = TRUE,
    .lifts_credentials = TRUE,
    .environment = self->environment,
  };
  runn_import_set_links (step, self->links);
  RunnInsertion *insertion = runn_import_insert (step, text, &options, error);
  if (insertion == NULL)
    return NULL;

  runn_links_add_step (self->links, insertion->keys != NULL ? insertion->keys[0] : NULL,
                       insertion->position, step->record);
  runn_map_set_all (&self->environment, insertion->lifted);
  return insertion;
}

static void
runn_recorder_finalize (GObject *object)
{
  RunnRecorder *self = RUNN_RECORDER (object);
  runn_recorder_stop (self);
  g_object_unref (self->server);
  g_clear_object (&self->transport);
  g_object_unref (self->cancellable);
  g_clear_pointer (&self->base, runn_http_url_free);
  g_free (self->url);
  runn_value_unref (self->environment);
  g_hash_table_unref (self->links);
  G_OBJECT_CLASS (runn_recorder_parent_class)->finalize (object);
}

static void
runn_recorder_class_init (RunnRecorderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_recorder_finalize;
  signals[RECORDED] = g_signal_new ("recorded", RUNN_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 2, RUNN_TYPE_IMPORT, G_TYPE_STRING);
  signals[FAILED] = g_signal_new ("failed", RUNN_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
runn_recorder_init (RunnRecorder *self)
{
  self->server = soup_server_new ("raw-paths", TRUE, NULL);
  self->cancellable = g_cancellable_new ();
  self->environment = runn_value_empty_map ();
  self->links = runn_links_new ();
  soup_server_add_handler (self->server, NULL, request_cb, self, NULL);
}

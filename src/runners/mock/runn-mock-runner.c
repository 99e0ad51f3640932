#include "config.h"

#include "runn-mock-runner.h"

#include "common/runn-option.h"
#include "runn-http-headers.h"
#include "runn-json.h"
#include "runn-mock-route.h"
#include "runn-soup-exchange.h"
#include "runn-soup-listener.h"

#define RUNN_TYPE_MOCK_RUNNER (runn_mock_runner_get_type ())
G_DECLARE_FINAL_TYPE (RunnMockRunner, runn_mock_runner, RUNN, MOCK_RUNNER, GObject)

struct _RunnMockRunner
{
  GObject parent_instance;
  GInetAddress *address;
  int port;
  GPtrArray *routes;
  RunnValue *names; /* what its expressions see besides `request` */
  SoupServer *server;
  GSource *listening;
};

static void runner_iface_init (RunnRunnerInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnMockRunner,
                               runn_mock_runner,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (RUNN_TYPE_RUNNER, runner_iface_init))

/* Of a repeated name, the last value. */
static RunnValue *
parse_form (const char *text)
{
  g_auto (RunnBuilder) fields = RUNN_BUILDER_INIT;
  g_auto (GStrv) pairs = g_strsplit (text != NULL ? text : "", "&", -1);
  for (char **pair = pairs; *pair != NULL; pair++)
    {
      g_auto (GStrv) parts = g_strsplit (g_strdelimit (*pair, "+", ' '), "=", 2);
      if (parts[0] == NULL)
        continue;
      g_autoptr (RunnValue) name = runn_mock_unescape (parts[0]);
      runn_builder_put_entry (&fields, name, runn_mock_unescape (parts[1] != NULL ? parts[1] : ""));
    }
  return runn_builder_end_map (&fields);
}

static RunnValue *
parse_body (SoupServerMessage *message, const char *type)
{
  SoupMessageBody *body = soup_server_message_get_request_body (message);
  if (body->length == 0 || body->data == NULL)
    return runn_value_null ();
  if (type != NULL && g_str_has_prefix (type, SOUP_FORM_MIME_TYPE_URLENCODED))
    return parse_form (body->data);
  RunnValue *json = type != NULL && strstr (type, "json") != NULL
                        ? runn_json_read (body->data, body->length, NULL)
                        : NULL;
  return json != NULL ? json : runn_value_new_string (body->data, body->length);
}

static RunnValue *
describe_request (SoupServerMessage *message, const char *raw_path)
{
  g_auto (RunnBuilder) headers = RUNN_BUILDER_INIT;
  runn_soup_headers_read (soup_server_message_get_request_headers (message), &headers);

  g_auto (RunnBuilder) request = RUNN_BUILDER_INIT;
  runn_builder_put (&request, "method",
                    runn_value_new_string (soup_server_message_get_method (message), -1));
  runn_builder_put (&request, "path", runn_mock_unescape (raw_path));
  runn_builder_put (&request, "query",
                    parse_form (g_uri_get_query (soup_server_message_get_uri (message))));
  runn_builder_put (&request, "body",
                    parse_body (message, runn_http_headers_peek (&headers, "Content-Type")));
  runn_builder_put (&request, "headers", runn_http_headers_end (&headers));
  return runn_builder_end_map (&request);
}

static gboolean
resume_cb (gpointer message)
{
  soup_server_message_unpause (message);
  return G_SOURCE_REMOVE;
}

static void
release_source (gpointer source, GClosure *closure)
{
  g_source_destroy (source);
  g_source_unref (source);
}

static void
delay (SoupServerMessage *message, gint64 nanoseconds)
{
  GSource *timer = g_timeout_source_new (CLAMP (nanoseconds / 1000000, 1, G_MAXUINT));
  g_source_set_callback (timer, resume_cb, message, NULL);
  g_source_attach (timer, g_main_context_get_thread_default ());
  g_signal_connect_data (message, "finished", G_CALLBACK (g_source_destroy), timer, release_source,
                         G_CONNECT_SWAPPED);
  soup_server_message_pause (message);
}

static void
send_reply (SoupServerMessage *message, const RunnMockReply *reply)
{
  soup_server_message_set_status (message, reply->status, NULL);
  runn_soup_headers_write (soup_server_message_get_response_headers (message), reply->headers);
  g_autoptr (GBytes) body = runn_value_dup_bytes (reply->body);
  if (g_bytes_get_size (body) > 0)
    soup_message_body_append_bytes (soup_server_message_get_response_body (message), body);
  if (reply->delay > 0)
    delay (message, reply->delay);
}

static void
send_text (SoupServerMessage *message, guint status, char *text_take)
{
  soup_server_message_set_status (message, status, NULL);
  soup_server_message_set_response (message, "text/plain; charset=utf-8", SOUP_MEMORY_TAKE,
                                    text_take, strlen (text_take));
}

static void
request_cb (SoupServer *server,
            SoupServerMessage *message,
            const char *raw_path,
            GHashTable *query,
            gpointer user_data)
{
  RunnMockRunner *self = user_data;
  g_autoptr (RunnValue) request = describe_request (message, raw_path);
  g_autoptr (GError) error = NULL;
  g_auto (RunnMockReply) reply = { 0 };
  guint tried = 0;
  while (tried < self->routes->len && reply.status == 0 && error == NULL)
    runn_mock_route_answer (self->routes->pdata[tried++], request, raw_path, self->names, &reply,
                            &error);

  if (error != NULL)
    send_text (message, SOUP_STATUS_INTERNAL_SERVER_ERROR,
               g_strdup_printf ("route %u of the mock failed: %s\n", tried, error->message));
  else if (reply.status == 0)
    send_text (message, SOUP_STATUS_NOT_FOUND,
               g_strdup_printf ("the mock has no route for %s %s\n",
                                soup_server_message_get_method (message), raw_path));
  else
    send_reply (message, &reply);
}

static void
stop (RunnMockRunner *self)
{
  if (self->server == NULL)
    return;
  runn_soup_stop_listening (&self->listening);
  soup_server_disconnect (self->server);
  g_clear_object (&self->server);
}

/* Gives the `host:port` that it got. */
static char *
start (RunnMockRunner *self, GError **error)
{
  g_autoptr (GSocketAddress) address = g_inet_socket_address_new (self->address, self->port);
  char *authority = NULL;
  self->server = soup_server_new ("raw-paths", TRUE, NULL);
  soup_server_add_handler (self->server, NULL, request_cb, self, NULL);
  self->listening = runn_soup_listen (self->server, address, &authority, error);
  return authority;
}

static void
open_runner (RunnRunner *runner, GTask *task_take)
{
  RunnMockRunner *self = RUNN_MOCK_RUNNER (runner);
  g_autoptr (GTask) task = task_take;
  GError *error = NULL;
  stop (self);
  g_autofree char *authority = start (self, &error);
  if (authority == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  runn_task_return_value (
      task,
      runn_map_new (RUNN_ROLE_RECORD, "url", runn_value_new_printf ("http://%s", authority), NULL));
}

static void
run (RunnRunner *runner, RunnCall *call, GTask *task_take)
{
  g_autoptr (GTask) task = task_take;
  g_task_return_new_error (task, RUNN_ERROR, RUNN_ERROR_INVALID,
                           "a mock takes no steps; send requests through an HTTP runner whose "
                           "endpoint is \"{{ mocks.NAME.url }}\"");
}

static void
close_runner (RunnRunner *runner, GTask *task_take)
{
  g_autoptr (GTask) task = task_take;
  stop (RUNN_MOCK_RUNNER (runner));
  g_task_return_boolean (task, TRUE);
}

static void
runner_iface_init (RunnRunnerInterface *iface)
{
  iface->open = open_runner;
  iface->run = run;
  iface->close = close_runner;
}

static void
runn_mock_runner_finalize (GObject *object)
{
  RunnMockRunner *self = RUNN_MOCK_RUNNER (object);
  stop (self);
  g_clear_object (&self->address);
  g_ptr_array_unref (self->routes);
  runn_value_replace (&self->names, NULL);
  G_OBJECT_CLASS (runn_mock_runner_parent_class)->finalize (object);
}

static void
runn_mock_runner_class_init (RunnMockRunnerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_mock_runner_finalize;
}

static void
runn_mock_runner_init (RunnMockRunner *self)
{
  self->routes = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_mock_route_free);
}

static gboolean
read_address (RunnMockRunner *self, const char *written, GError **error)
{
  g_autofree char *host = NULL;
  if (written == NULL || !runn_host_split (written, &host, &self->port) || self->port < 0 ||
      !runn_host_is_loopback (host))
    return runn_refuse (error, "`mock` must be a loopback address and a port, such as 127.0.0.1:0");
  self->address = g_str_equal (host, "localhost")
                      ? g_inet_address_new_loopback (G_SOCKET_FAMILY_IPV4)
                      : g_inet_address_new_from_string (host);
  return TRUE;
}

static gboolean
read_routes (RunnMockRunner *self, RunnValue *routes, GError **error)
{
  if (runn_value_is_nothing (routes))
    return TRUE;
  if (!runn_value_is (routes, RUNN_VALUE_LIST))
    return runn_refuse (error, "`routes` must be a list, not %s",
                        runn_value_describe_kind (routes));
  for (gsize i = 0; i < runn_value_get_length (routes); i++)
    {
      RunnMockRoute *route = runn_mock_route_new (runn_list_get (routes, i), error);
      if (route == NULL)
        {
          g_prefix_error (error, "route %zu: ", i + 1);
          return FALSE;
        }
      g_ptr_array_add (self->routes, route);
    }
  return TRUE;
}

static gboolean
detect (RunnValue *definition)
{
  return runn_option_is_set (definition, "mock") && !runn_option_is_set (definition, "path");
}

static RunnRunner *
create (RunnValue *definition, const RunnRunnerSetup *setup, GError **error)
{
  g_autoptr (RunnMockRunner) self = g_object_new (RUNN_TYPE_MOCK_RUNNER, NULL);
  self->names = runn_map_new (RUNN_ROLE_NONE, "vars", runn_value_ref (setup->vars), "env",
                              runn_value_ref (runn_loader_get_environment (setup->loader)), NULL);
  if (!read_address (self, runn_map_get_string (definition, "mock"), error) ||
      !read_routes (self, runn_map_get (definition, "routes"), error))
    return NULL;
  return RUNN_RUNNER (g_steal_pointer (&self));
}

static void
check_definition (const RunnYamlNode *definition, RunnNotes *notes)
{
  runn_notes_check_keys (notes, definition, (const char *[]){ "mock", "routes", NULL }, "a mock");
  const RunnYamlNode *routes = runn_yaml_node_get (definition, "routes");
  for (guint i = 0; routes != NULL && routes->kind == RUNN_YAML_LIST && i < routes->length; i++)
    runn_mock_route_check (routes->children[i], notes);
}

const RunnRunnerKind runn_mock_runner_kind = {
  .name = "mock",
  .activity = "mock",
  .group = "mocks",
  .detect = detect,
  .create = create,
  .check_definition = check_definition,
};

#include "config.h"

#include "runn-http-runner.h"

#include "common/runn-option.h"
#include "runn-cookie-jar.h"
#include "runn-http-body.h"
#include "runn-http-fetch.h"
#include "runn-http-headers.h"
#include "runn-http-settings.h"
#include "runn-json.h"

#define RUNN_TYPE_HTTP_RUNNER (runn_http_runner_get_type ())
G_DECLARE_FINAL_TYPE (RunnHttpRunner, runn_http_runner, RUNN, HTTP_RUNNER, GObject)

struct _RunnHttpRunner
{
  GObject parent_instance;
  RunnHttpSettings settings;
  RunnCall *call;
  RunnHttpFetch fetch;
};

static void runner_iface_init (RunnRunnerInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnHttpRunner,
                               runn_http_runner,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (RUNN_TYPE_RUNNER, runner_iface_init))

static gboolean
has_one_entry (RunnValue *value)
{
  return runn_value_is (value, RUNN_VALUE_MAP) && runn_value_get_length (value) == 1;
}

static void
add_credentials (RunnCall *call, RunnValue *lines)
{
  for (gsize i = 0; lines != NULL && i < runn_value_get_length (lines); i++)
    {
      const char *line = runn_value_get_string (runn_list_get (lines, i));
      const char *space = strchr (line, ' ');
      const char *secret = space == NULL ? line : space + strspn (space, " ");
      g_autofree char *scheme = g_strndup (line, secret - line);
      if (*secret != '\0')
        runn_call_add_credential (call, scheme, secret);
    }
}

static gboolean
add_trace (RunnHttpRunner *self, RunnBuilder *headers, RunnValue *options, GError **error)
{
  gboolean traces;
  if (!runn_option_decide_trace (self->call, options, self->settings.trace, &traces, error))
    return FALSE;
  if (traces)
    {
      runn_http_headers_remove (headers, self->settings.trace_header);
      runn_http_headers_add (headers, self->settings.trace_header,
                             runn_value_new_string_take (runn_call_dup_trace_token (self->call)));
    }
  return TRUE;
}

static gboolean
read_headers_and_body (RunnHttpRunner *self,
                       RunnValue *options,
                       RunnBodyPlace place,
                       GError **error)
{
  g_auto (RunnBuilder) headers = RUNN_BUILDER_INIT;
  g_auto (RunnHttpBody) body = { 0 };
  const RunnHttpUrl *endpoint = self->settings.endpoint;
  gboolean is_valid =
      runn_http_headers_add_written (&headers, runn_map_get (options, "headers"), error) &&
      add_trace (self, &headers, options, error) &&
      runn_http_body_encode (&body, runn_map_get (options, "body"), place, error);

  if (body.content_type != NULL && runn_value_get_length (body.content_type) > 0 &&
      runn_http_headers_peek (&headers, "Content-Type") == NULL)
    runn_http_headers_add (&headers, "Content-Type", g_steal_pointer (&body.content_type));
  if (endpoint->user != NULL && runn_http_headers_peek (&headers, "Authorization") == NULL)
    runn_http_headers_add (&headers, "Authorization",
                           runn_value_new_string_take (
                               runn_http_basic_credentials (endpoint->user, endpoint->password)));
  self->fetch.headers = runn_http_headers_end (&headers);
  self->fetch.body = g_steal_pointer (&body.content);

  /* Also of a step that is refused, since its arguments are reported. */
  add_credentials (self->call, runn_map_get (self->fetch.headers, "Authorization"));
  add_credentials (self->call, runn_map_get (self->fetch.headers, "Proxy-Authorization"));
  return is_valid;
}

static gboolean
refuse_shape (RunnValue *level, GError **error)
{
  static const char *const strays[] = { "test", "bind", "dump", "loop", "headers", "body", NULL };
  for (const char *const *key = strays; *key != NULL; key++)
    if (runn_value_is (level, RUNN_VALUE_MAP) && runn_map_get (level, *key) != NULL)
      return runn_refuse (error, "`%s` stands beside the path or the method; check its indentation",
                          *key);
  return runn_refuse (error, "a request is one path with one method under it, such as "
                             "`/users: {get: {}}`");
}

static gboolean
read_step (RunnHttpRunner *self, GError **error)
{
  RunnValue *arguments = runn_call_get_arguments (self->call);
  if (!has_one_entry (arguments))
    return refuse_shape (arguments, error);
  if (!has_one_entry (runn_map_get_value (arguments, 0)))
    return refuse_shape (runn_map_get_value (arguments, 0), error);

  RunnValue *path = runn_map_get_key (arguments, 0);
  RunnValue *methods = runn_map_get_value (arguments, 0);
  RunnValue *method = runn_map_get_key (methods, 0);
  RunnValue *options = runn_map_get_value (methods, 0);
  if (!runn_http_is_token (runn_value_get_string (method), runn_value_get_length (method)))
    return runn_refuse (error, "the method must be one word, such as `get`");
  if (!runn_value_is (options, RUNN_VALUE_MAP))
    return runn_refuse (error, "the method needs a map under it, not %s; write `%s: {}` for none",
                        runn_value_describe_kind (options), runn_value_get_string (method));

  self->fetch = (RunnHttpFetch){
    .method = g_ascii_strup (runn_value_get_string (method), -1),
    .url = runn_http_url_join (self->settings.endpoint, runn_value_get_string (path),
                               runn_value_get_length (path)),
    .jar = runn_value_ref (runn_call_get_cookies (self->call)),
    .environment = runn_loader_get_environment (runn_call_get_loader (self->call)),
    .host_rules = runn_call_get_host_rules (self->call),
    .timeout = self->settings.timeout,
    .sends_cookies = self->settings.uses_cookies,
    .wants_timings = runn_call_wants_details (self->call),
  };

  RunnBodyPlace place = { .call = self->call };
  if (self->settings.boundary != NULL)
    place.boundary = runn_value_get_string (self->settings.boundary);
  place = runn_body_place_enter (runn_body_place_enter (place, arguments), methods);
  if (!read_headers_and_body (self, options, runn_body_place_enter (place, options), error))
    return FALSE;

  gboolean ignores_redirects = self->settings.ignores_redirects;
  if (!runn_option_read_bool (options, "notFollowRedirect", &ignores_redirects, error))
    return FALSE;
  self->fetch.follows_redirects = !ignores_redirects;
  return runn_option_read_bool (options, "useCookie", &self->fetch.sends_cookies, error);
}

static RunnValue *
describe_timings (const RunnHttpTimings *timings)
{
  g_auto (RunnBuilder) map = RUNN_BUILDER_INIT;
  runn_builder_put (&map, "dns", runn_value_new_duration (timings->dns));
  runn_builder_put (&map, "connect", runn_value_new_duration (timings->connect));
  runn_builder_put (&map, "tls", runn_value_new_duration (timings->tls));
  runn_builder_put (&map, "wait", runn_value_new_duration (timings->wait));
  runn_builder_put (&map, "receive", runn_value_new_duration (timings->receive));
  return runn_value_with_role (runn_builder_end_map (&map), RUNN_ROLE_RECORD);
}

static RunnValue *
take_details (RunnHttpFetch *fetch)
{
  g_auto (RunnBuilder) map = RUNN_BUILDER_INIT;
  runn_builder_put (&map, "method", runn_value_new_string (fetch->method, -1));
  runn_builder_put (&map, "url", runn_value_new_string_take (runn_http_url_to_string (fetch->url)));
  runn_builder_put (
      &map, "headers",
      runn_value_ref (fetch->sent_headers != NULL ? fetch->sent_headers : fetch->headers));
  if (fetch->body != NULL)
    runn_builder_put (&map, "body", g_steal_pointer (&fetch->body));
  if (fetch->reason != NULL)
    {
      runn_builder_put (&map, "version", runn_value_new_string (fetch->version, -1));
      runn_builder_put (&map, "reason", g_steal_pointer (&fetch->reason));
      if (fetch->wants_timings)
        runn_builder_put (&map, "timings", describe_timings (&fetch->timings));
    }
  if (fetch->redirects != NULL && runn_value_get_length (fetch->redirects) > 0)
    runn_builder_put (&map, "redirects", g_steal_pointer (&fetch->redirects));
  return runn_value_with_role (runn_builder_end_map (&map), RUNN_ROLE_RECORD);
}

/* Null unless the reply is JSON. It can give a value and set @error too. */
static RunnValue *
parse_body (RunnHttpFetch *fetch, GError **error)
{
  const char *type = runn_http_headers_get_first (fetch->reply_headers, "Content-Type");
  gsize length = runn_value_get_length (fetch->reply_body);
  if (fetch->decoding_error != NULL)
    {
      g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_SYNTAX, "it is marked gzip, but is not");
      return runn_value_null ();
    }
  if (length == 0 || type == NULL || strstr (type, "json") == NULL)
    return runn_value_null ();

  gsize end;
  RunnValue *body =
      runn_json_read_first (runn_value_get_string (fetch->reply_body), length, &end, error);
  if (body != NULL && end < length)
    g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_SYNTAX,
                         "text follows its first JSON value; `res.rawBody` has all of it");
  return body != NULL ? body : runn_value_null ();
}

static RunnValue *
take_record (RunnHttpRunner *self)
{
  RunnHttpFetch *fetch = &self->fetch;
  g_autoptr (GError) error = NULL;
  g_auto (RunnBuilder) map = RUNN_BUILDER_INIT;
  RunnValue *body = parse_body (fetch, &error);
  if (error != NULL)
    runn_call_warn (self->call, "the reply's body is malformed: %s", error->message);

  runn_builder_put (&map, "status", runn_value_new_integer (fetch->status));
  runn_builder_put (&map, "headers", g_steal_pointer (&fetch->reply_headers));
  runn_builder_put (&map, "body", body);
  runn_builder_put (&map, "rawBody", g_steal_pointer (&fetch->reply_body));
  runn_builder_put (&map, "cookies", g_steal_pointer (&fetch->reply_cookies));
  return runn_map_new (RUNN_ROLE_RECORD, "res",
                       runn_value_with_role (runn_builder_end_map (&map), RUNN_ROLE_RECORD),
                       "error", error != NULL ? runn_value_empty_map () : runn_value_null (), NULL);
}

static gboolean
check_request (RunnHttpRunner *self, GError **error)
{
  const RunnHttpFetch *fetch = &self->fetch;
  if (self->settings.document == NULL || self->settings.skips_request)
    return TRUE;
  g_autoptr (RunnValue) cookies =
      fetch->sends_cookies ? runn_cookie_jar_dup_header (fetch->jar, fetch->url) : NULL;
  RunnOpenapiRequest request = {
    .method = fetch->method,
    .path = fetch->url->path,
    .query = fetch->url->query,
    .cookies = runn_http_headers_get_first (fetch->headers, "Cookie")
                   ?: (cookies != NULL ? runn_value_get_string (cookies) : NULL),
    .headers = fetch->headers,
    .body = fetch->body,
  };
  return runn_openapi_contract_check_request (
      runn_http_document_get_contract (self->settings.document), &request, error);
}

static gboolean
check_response (RunnHttpRunner *self, RunnValue *record, GError **error)
{
  if (self->settings.document == NULL || self->settings.skips_response)
    return TRUE;
  RunnValue *reply = runn_map_get (record, "res");
  RunnOpenapiResponse response = {
    .method = self->fetch.method,
    .path = self->fetch.url->path,
    .status = self->fetch.status,
    .headers = runn_map_get (reply, "headers"),
    .body = runn_map_get (reply, "rawBody"),
    .json = runn_value_is_nothing (runn_map_get (record, "error")) ? runn_map_get (reply, "body")
                                                                   : NULL,
  };
  return runn_openapi_contract_check_response (
      runn_http_document_get_contract (self->settings.document), &response, error);
}

static void
finish (RunnHttpRunner *self, GTask *task_take, GError *error_take)
{
  g_autoptr (GTask) task = task_take;
  RunnValue *record = error_take == NULL ? take_record (self) : NULL;
  if (record != NULL && !check_response (self, record, &error_take))
    runn_call_keep_record (self->call, g_steal_pointer (&record));
  if (self->fetch.url != NULL)
    runn_call_set_details (self->call, take_details (&self->fetch));
  if (self->fetch.jar != NULL && self->fetch.jar != runn_call_get_cookies (self->call))
    runn_call_set_cookies (self->call, self->fetch.jar);
  runn_http_fetch_clear (&self->fetch);

  if (record != NULL)
    runn_task_return_value (task, record);
  else
    g_task_return_error (task, error_take);
}

static void
fetched_cb (GObject *transport, GAsyncResult *result, gpointer task)
{
  GError *error = NULL;
  runn_http_fetch_finish (result, &error);
  finish (g_task_get_source_object (task), task, error);
}

static void
send_request (RunnHttpRunner *self, GTask *task_take)
{
  GError *error = NULL;
  if (check_request (self, &error))
    runn_http_fetch_async (&self->fetch, self->settings.transport,
                           g_task_get_cancellable (task_take), fetched_cb, task_take);
  else
    finish (self, task_take, error);
}

static void
document_fetched_cb (GObject *document, GAsyncResult *result, gpointer task)
{
  GError *error = NULL;
  if (runn_http_document_fetch_finish (result, &error))
    send_request (g_task_get_source_object (task), task);
  else
    finish (g_task_get_source_object (task), task, error);
}

static void
run (RunnRunner *runner, RunnCall *call, GTask *task_take)
{
  RunnHttpRunner *self = RUNN_HTTP_RUNNER (runner);
  RunnHttpDocument *document = self->settings.document;
  GError *error = NULL;
  self->call = call;
  if (!read_step (self, &error))
    finish (self, task_take, error);
  else if (document != NULL && runn_http_document_get_contract (document) == NULL)
    runn_http_document_fetch_async (document, g_task_get_cancellable (task_take),
                                    document_fetched_cb, task_take);
  else
    send_request (self, task_take);
}

static void
runner_iface_init (RunnRunnerInterface *iface)
{
  iface->run = run;
}

static void
runn_http_runner_finalize (GObject *object)
{
  runn_http_settings_clear (&RUNN_HTTP_RUNNER (object)->settings);
  G_OBJECT_CLASS (runn_http_runner_parent_class)->finalize (object);
}

static void
runn_http_runner_class_init (RunnHttpRunnerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_http_runner_finalize;
}

static void
runn_http_runner_init (RunnHttpRunner *self)
{
}

static gboolean
detect (RunnValue *definition)
{
  return runn_definition_has_prefix (definition, "http://") ||
         runn_definition_has_prefix (definition, "https://") ||
         runn_option_is_set (definition, "endpoint");
}

static RunnRunner *
create (RunnValue *definition, const RunnRunnerSetup *setup, GError **error)
{
  g_autoptr (RunnHttpRunner) self = g_object_new (RUNN_TYPE_HTTP_RUNNER, NULL);
  if (!runn_http_settings_read (&self->settings, definition, setup, error))
    return NULL;
  return RUNN_RUNNER (g_steal_pointer (&self));
}

static void
check_step (const RunnYamlNode *arguments, RunnNotes *notes)
{
  static const char *const keys[] = { "headers",           "body",  "useCookie",
                                      "notFollowRedirect", "trace", NULL };
  if (!has_one_entry (arguments->value) || !has_one_entry (arguments->children[0]->value))
    return;
  const RunnYamlNode *options = arguments->children[0]->children[0];
  if (options->kind == RUNN_YAML_MAP)
    runn_notes_check_keys (notes, options, keys, "a request");
}

static void
summarize (RunnValue *arguments, char **badge, char **line)
{
  if (!has_one_entry (arguments))
    return;
  *line = g_strdup (runn_value_get_string (runn_map_get_key (arguments, 0)));
  RunnValue *methods = runn_map_get_value (arguments, 0);
  if (has_one_entry (methods))
    *badge = g_ascii_strup (runn_value_get_string (runn_map_get_key (methods, 0)), -1);
}

static gboolean
recognizes (RunnValue *arguments)
{
  return has_one_entry (arguments) &&
         *runn_value_get_string (runn_map_get_key (arguments, 0)) == '/';
}

const RunnRunnerKind runn_http_runner_kind = {
  .name = "http",
  .activity = "http request",
  .detect = detect,
  .create = create,
  .check_definition = runn_http_settings_check,
  .check_step = check_step,
  .recognizes = recognizes,
  .summarize = summarize,
};

/* Holding a request or a response against its operation. */

#include "config.h"

#include "runn-openapi-contract-private.h"

#include "runn-json.h"

#define MAX_FAULTS 10

/* The fields of each place that a parameter can be in. */
static RunnValue *
collect_fields (const RunnOpenapiRequest *request, RunnValue *arguments)
{
  g_auto (RunnBuilder) path = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (arguments); i++)
    {
      RunnValue *text = runn_value_ref (runn_map_get_value (arguments, i));
      runn_builder_put_entry (&path, runn_map_get_key (arguments, i), runn_list_new (&text, 1));
    }
  return runn_map_new (RUNN_ROLE_NONE, "path", runn_builder_end_map (&path), "query",
                       runn_openapi_fields_parse (request->query, TRUE), "header",
                       runn_value_ref (request->headers), "cookie",
                       runn_openapi_fields_parse (request->cookies, FALSE), NULL);
}

static const char *
get_header (RunnValue *headers, const char *name)
{
  RunnValue *lines = runn_openapi_fields_get (headers, "header", name);
  return lines != NULL ? runn_value_get_string (runn_list_get (lines, 0)) : NULL;
}

/* What a request lacks for the security scheme @name, or NULL. */
static char *
find_lack (RunnValue *document, RunnValue *name, RunnValue *fields)
{
  RunnValue *scheme = runn_openapi_resolve (
      document,
      runn_map_lookup (runn_json_pointer_get (document, "/components/securitySchemes"), name));
  const char *type = runn_map_get_string (scheme, "type") ?: "";
  if (scheme == NULL)
    return g_strdup_printf ("the scheme `%s`, which the document does not define",
                            runn_value_get_string (name));
  if (g_str_equal (type, "http"))
    {
      const char *word = runn_map_get_string (scheme, "scheme") ?: "";
      const char *line = get_header (runn_map_get (fields, "header"), "Authorization");
      if (line == NULL || g_ascii_strncasecmp (line, word, strlen (word)) != 0)
        return g_strdup_printf ("header.Authorization with the scheme %s", word);
    }
  if (g_str_equal (type, "apiKey"))
    {
      const char *location = runn_map_get_string (scheme, "in") ?: "header";
      const char *key = runn_map_get_string (scheme, "name") ?: "";
      if (runn_openapi_fields_get (runn_map_get (fields, location), location, key) == NULL)
        return g_strdup_printf ("%s.%s", location, key);
    }
  return NULL;
}

static void
check_security (RunnOpenapiCheck *self, RunnValue *alternatives, RunnValue *fields)
{
  g_autoptr (GString) lacks = g_string_new (NULL);
  for (gsize i = 0; i < runn_openapi_count (alternatives, RUNN_VALUE_LIST); i++)
    {
      RunnValue *schemes = runn_list_get (alternatives, i);
      g_autofree char *lack = NULL;
      for (gsize j = 0; lack == NULL && j < runn_openapi_count (schemes, RUNN_VALUE_MAP); j++)
        lack = find_lack (self->contract->document, runn_map_get_key (schemes, j), fields);
      if (lack == NULL)
        return;
      g_string_append_printf (lacks, "%s%s", i > 0 ? ", or " : "", lack);
    }
  if (lacks->len > 0)
    runn_openapi_check_fail (self, "it needs %s (security)", lacks->str);
}

static gboolean
is_one_json_value (const char *type)
{
  static const char *const streams[] = { "ndjson", "jsonl", "json-seq", "stream+json" };
  g_autofree char *essence = g_strndup (type, strcspn (type, ";"));
  for (gsize i = 0; i < G_N_ELEMENTS (streams); i++)
    if (strstr (essence, streams[i]) != NULL)
      return FALSE;
  return strstr (essence, "json") != NULL;
}

/* The schema that a body of this @type must fit; NULL if there is none, or it is not JSON. */
static const RunnSchema *
check_type (RunnOpenapiCheck *self, RunnValue *described, const char *type)
{
  RunnValue *content = runn_map_get (described, "content");
  RunnValue *media = runn_openapi_find_content (described, type ?: "application/octet-stream");
  if (media == NULL && runn_openapi_count (content, RUNN_VALUE_MAP) > 0)
    {
      g_autoptr (GString) types = g_string_new (NULL);
      for (gsize i = 0; i < runn_value_get_length (content); i++)
        g_string_append_printf (types, "%s%s", i > 0 ? " or " : "",
                                runn_value_get_string (runn_map_get_key (content, i)));
      runn_openapi_check_fail (self, "header.Content-Type must be %s (content)", types->str);
    }
  return type != NULL && is_one_json_value (type)
             ? g_hash_table_lookup (self->contract->schemas, runn_map_get (media, "schema"))
             : NULL;
}

static void
check_json (RunnOpenapiCheck *self, const RunnSchema *schema, RunnValue *json, const char *excuse)
{
  if (json == NULL)
    {
      runn_openapi_check_fail (self, "body is not valid JSON (content)");
      return;
    }
  g_autoptr (GError) error = NULL;
  RunnSchemaCheck check = { .max_faults = MAX_FAULTS + 1, .excuse = excuse };
  g_autoptr (GPtrArray) faults = runn_schema_validate (schema, json, &check, &error);
  if (faults == NULL)
    runn_openapi_check_fail (self, "body cannot be checked: %s", error->message);
  for (guint i = 0; faults != NULL && i < faults->len; i++)
    g_ptr_array_add (self->faults, runn_schema_fault_describe (faults->pdata[i], "body"));
}

static void
check_request_body (RunnOpenapiCheck *self, RunnValue *described, const RunnOpenapiRequest *request)
{
  gsize length = request->body != NULL ? runn_value_get_length (request->body) : 0;
  if (length == 0)
    {
      if (runn_value_is_true (runn_map_get (described, "required")))
        runn_openapi_check_fail (self, "body is missing (required)");
      return;
    }
  const RunnSchema *schema =
      check_type (self, described, get_header (request->headers, "Content-Type"));
  if (schema == NULL)
    return;
  g_autoptr (RunnValue) json = runn_json_read (runn_value_get_string (request->body), length, NULL);
  check_json (self, schema, json, "readOnly");
}

static void
check_response_headers (RunnOpenapiCheck *self, RunnValue *described, RunnValue *headers)
{
  for (gsize i = 0; i < runn_openapi_count (described, RUNN_VALUE_MAP); i++)
    {
      RunnValue *header =
          runn_openapi_resolve (self->contract->document, runn_map_get_value (described, i));
      RunnOpenapiParameter parameter = {
        .name = runn_value_get_string (runn_map_get_key (described, i)),
        .location = "header",
        .is_required = TRUE,
        .schema = runn_map_get (header, "schema"),
      };
      if (runn_value_is_true (runn_map_get (header, "required")))
        runn_openapi_check_parameter (self, &parameter, headers);
    }
}

static void
check_response_body (RunnOpenapiCheck *self,
                     RunnValue *described,
                     const RunnOpenapiResponse *response)
{
  if (g_str_equal (response->method, "HEAD") || response->status == 204 || response->status == 304)
    return;
  const RunnSchema *schema =
      check_type (self, described, get_header (response->headers, "Content-Type"));
  if (schema != NULL && runn_value_get_length (response->body) > 0 &&
      !runn_value_is (response->json, RUNN_VALUE_NULL))
    check_json (self, schema, response->json, "writeOnly");
}

static gboolean
conclude (GPtrArray *faults,
          const char *what,
          const RunnOpenapiOperation *operation,
          GError **error)
{
  if (faults->len == 0)
    return TRUE;
  g_autofree char *method = g_ascii_strup (operation->method, -1);
  g_autoptr (GString) text = g_string_new (NULL);
  for (guint i = 0; i < MIN (faults->len, MAX_FAULTS); i++)
    g_string_append_printf (text, "%s%s", faults->len > 1 ? "\n  " : " ",
                            (char *) faults->pdata[i]);
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED,
               "the %s does not fit %s %s in the OpenAPI document:%s%s", what, method,
               operation->path, text->str, faults->len > MAX_FAULTS ? "\n  and more" : "");
  return FALSE;
}

gboolean
runn_openapi_contract_check_request (RunnOpenapiContract *self,
                                     const RunnOpenapiRequest *request,
                                     GError **error)
{
  g_autoptr (RunnValue) arguments = NULL;
  const RunnOpenapiOperation *operation =
      runn_openapi_route (self->api, request->method, request->path, &arguments, error);
  if (operation == NULL)
    return FALSE;

  g_autoptr (RunnValue) fields = collect_fields (request, arguments);
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);
  RunnOpenapiCheck check = { self, faults };
  for (guint i = 0; i < operation->parameters->len; i++)
    {
      const RunnOpenapiParameter *parameter =
          &g_array_index (operation->parameters, RunnOpenapiParameter, i);
      RunnValue *own = runn_map_get (fields, parameter->location);
      if (own != NULL)
        runn_openapi_check_parameter (&check, parameter, own);
    }
  check_security (&check, operation->security, fields);
  check_request_body (&check, operation->request_body, request);
  return conclude (faults, "request", operation, error);
}

gboolean
runn_openapi_contract_check_response (RunnOpenapiContract *self,
                                      const RunnOpenapiResponse *response,
                                      GError **error)
{
  const RunnOpenapiOperation *operation =
      runn_openapi_route (self->api, response->method, response->path, NULL, error);
  if (operation == NULL)
    return FALSE;

  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);
  RunnOpenapiCheck check = { self, faults };
  RunnValue *described = runn_openapi_find_response (self->api, operation, response->status);
  if (described == NULL && operation->responses != NULL)
    runn_openapi_check_fail (&check, "the status %u is not listed (responses)", response->status);
  check_response_headers (&check, runn_map_get (described, "headers"), response->headers);
  check_response_body (&check, described, response);
  return conclude (faults, "response", operation, error);
}

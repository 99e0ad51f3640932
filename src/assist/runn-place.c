#include "config.h"

#include "runn-place.h"

#include "runn-file-cache.h"
#include "runn-openapi-schema.h"
#include "runn-proposals.h"
#include "runn-yaml-writer.h"

/* How far below its step each part of a request is. */
enum
{
  LEVEL_CALL,
  LEVEL_PATH,
  LEVEL_METHOD,
  LEVEL_SECTION,
  LEVEL_MEDIA_TYPE,
};

static RunnValue *
new_text (const char *text)
{
  return text != NULL ? runn_value_new_string (text, -1) : NULL;
}

static const char *
get_key (RunnInquiry *inquiry, const RunnSkimNode *node)
{
  return node != NULL ? runn_value_get_string (runn_inquiry_get_text (inquiry, node->key)) : NULL;
}

static const char *
find_endpoint_path (RunnInquiry *inquiry, const char *endpoint)
{
  const char *host = endpoint != NULL ? strstr (endpoint, "://") : NULL;
  if (host == NULL)
    return NULL;
  GString *path = g_string_new (strchr (host + strlen ("://"), '/'));
  g_string_replace (path, "}", "", 0); /* that of `${URL:-http://localhost/v1}` */
  while (g_str_has_suffix (path->str, "/"))
    g_string_truncate (path, path->len - 1);
  return runn_value_get_string (runn_inquiry_keep (inquiry, runn_value_new_from_gstring (path)));
}

/* So that nothing within a {{ }} is taken for a part of the URL. */
static char *
blank_out_templates (char *text)
{
  for (RunnSpan inside = { 0 }; runn_skim_find_template (text, inside.end, &inside);)
    memset (text + inside.start, '_', inside.end - inside.start);
  return text;
}

RunnApiRoute
runn_place_find_route (RunnInquiry *inquiry,
                       const RunnSkimNode *call,
                       const RunnSkimNode *path,
                       const RunnSkimNode *method)
{
  RunnValue *runners = runn_inquiry_get_runners (inquiry, runn_inquiry_locate (inquiry, call).book);
  RunnValue *runner = runn_map_get (runners, get_key (inquiry, call));
  g_autofree char *file = runn_inquiry_resolve (inquiry, runn_map_get_string (runner, "openapi3"));
  RunnApiRoute self = { .api = runn_file_cache_dup_openapi (file) };
  if (self.api == NULL)
    return self;
  g_ptr_array_add (inquiry->apis, self.api);
  self.endpoint = find_endpoint_path (inquiry, runn_map_get_string (runner, "endpoint"));
  if (path == NULL)
    return self;

  g_autofree char *own = blank_out_templates (g_strdup (get_key (inquiry, path)));
  g_autofree char *whole = g_strconcat (self.endpoint ?: "", own, NULL);
  self.template = runn_openapi_match_path (self.api, whole, NULL)
                      ?: runn_openapi_match_path (self.api, own, NULL);
  self.operation = runn_openapi_find_operation (self.api, self.template, get_key (inquiry, method));
  return self;
}

static RunnValue *
new_schema (const char *title, const char *description, RunnBuilder *properties)
{
  return runn_map_new (RUNN_ROLE_NONE, "title", new_text (title), "description",
                       new_text (description), "properties",
                       properties != NULL ? runn_builder_end_map (properties) : NULL, NULL);
}

static const RunnOpenapiOperation *
get_operation (const RunnApiRoute *route, guint index)
{
  GArray *operations = runn_openapi_get_operations (route->api);
  return index < operations->len ? &g_array_index (operations, RunnOpenapiOperation, index) : NULL;
}

static RunnValue *
describe_operation (const RunnOpenapiOperation *operation)
{
  g_autoptr (GString) title = g_string_ascii_up (g_string_new (operation->method));
  g_string_append_printf (title, " %s", operation->path);
  g_autofree char *both = operation->summary != NULL && operation->description != NULL
                              ? g_strjoin ("\n\n", operation->summary, operation->description, NULL)
                              : NULL;
  return new_schema (title->str, both ?: operation->summary ?: operation->description, NULL);
}

/* Of the operations from *@index on that share a path; moves past them. */
static RunnValue *
summarize_path (const RunnApiRoute *route, guint *index)
{
  const char *path = get_operation (route, *index)->path;
  g_autoptr (GString) methods = g_string_new (NULL);
  g_autoptr (GString) lines = g_string_new (NULL);
  for (const RunnOpenapiOperation *operation;
       (operation = get_operation (route, *index)) != NULL && operation->path == path; ++*index)
    {
      g_autofree char *method = g_ascii_strup (operation->method, -1);
      g_string_append_printf (methods, "%s%s", methods->len > 0 ? ", " : "", method);
      if (operation->summary != NULL)
        g_string_append_printf (lines, "%s%s: %s", lines->len > 0 ? "\n" : "", method,
                                operation->summary);
    }
  return new_schema (methods->str, lines->len > 0 ? lines->str : NULL, NULL);
}

/* What a step has to write of the base path, as its runner's URL lacks it. */
static const char *
find_missing_base (const RunnApiRoute *route)
{
  const char *const *bases = runn_openapi_get_base_paths (route->api);
  if (route->endpoint == NULL || g_strv_contains (bases, route->endpoint))
    return "";
  return g_str_has_prefix (bases[0], route->endpoint) ? bases[0] + strlen (route->endpoint) : "";
}

static RunnValue *
make_path_snippet (const char *path)
{
  GString *snippet = g_string_new (NULL);
  guint number = 0;
  for (const char *at = path; *at != '\0'; at++)
    if (*at == '{' && strchr (at, '}') != NULL)
      g_string_append_printf (snippet, "${%u:", ++number);
    else
      runn_snippet_append_text (snippet, at, 1);
  return runn_value_new_from_gstring (snippet);
}

static RunnValue *
describe_paths (const RunnApiRoute *route)
{
  g_auto (RunnBuilder) paths = RUNN_BUILDER_INIT;
  for (guint i = 0; get_operation (route, i) != NULL;)
    {
      g_autofree char *path =
          g_strconcat (find_missing_base (route), get_operation (route, i)->path, NULL);
      g_autoptr (RunnValue) summary = summarize_path (route, &i);
      g_autoptr (RunnValue) keyed = runn_map_with (summary, "x-key", make_path_snippet (path));
      runn_builder_put (&paths, path, runn_map_with (keyed, "x-snippet", new_text ("\n  ")));
    }
  return new_schema (NULL, NULL, &paths);
}

/* The snippet that follows a key's colon to give it @value_take. */
static RunnValue *
with_snippet (RunnValue *schema_take, RunnValue *value_take)
{
  g_autoptr (RunnValue) schema = schema_take;
  g_autoptr (RunnValue) value = value_take;
  g_autoptr (GString) text = g_string_new (NULL);
  runn_yaml_write_after_key (text, value, 0);
  GString *snippet = g_string_new (NULL);
  runn_snippet_append_text (snippet, text->str, text->len - 1);
  return runn_map_with (schema, "x-snippet", runn_value_new_from_gstring (snippet));
}

static RunnValue *
make_content (const RunnApiRoute *route, RunnValue *content)
{
  return runn_value_ref_if_set (runn_map_get (content, "example"))
             ?: runn_openapi_make_example (runn_openapi_get_document (route->api),
                                           runn_map_get (content, "schema"), RUNN_OPENAPI_REQUEST);
}

static RunnValue *
make_request (const RunnApiRoute *route, const RunnOpenapiOperation *operation)
{
  RunnValue *contents = runn_map_get (operation->request_body, "content");
  if (runn_count_parts (contents, RUNN_VALUE_MAP) == 0)
    return runn_value_empty_map ();
  RunnValue *body = runn_map_with_entry (runn_value_empty_map (), runn_map_get_key (contents, 0),
                                         make_content (route, runn_map_get_value (contents, 0)));
  return runn_map_new (RUNN_ROLE_NONE, "body", body, NULL);
}

static RunnValue *
describe_path (const RunnApiRoute *route)
{
  guint index = 0;
  while (get_operation (route, index)->path != route->template)
    index++;
  guint end = index;
  g_autoptr (RunnValue) summary = summarize_path (route, &end);

  g_auto (RunnBuilder) methods = RUNN_BUILDER_INIT;
  for (; index < end; index++)
    {
      const RunnOpenapiOperation *operation = get_operation (route, index);
      runn_builder_put (
          &methods, operation->method,
          with_snippet (describe_operation (operation), make_request (route, operation)));
    }
  g_autoptr (RunnValue) complete = runn_map_with (summary, "x-complete", runn_value_bool (TRUE));
  return runn_map_with (complete, "properties", runn_builder_end_map (&methods));
}

static void
put_parameters (RunnBuilder *properties,
                const RunnApiRoute *route,
                const RunnOpenapiOperation *operation,
                const char *location)
{
  for (guint i = 0; i < operation->parameters->len; i++)
    {
      const RunnOpenapiParameter *parameter =
          &g_array_index (operation->parameters, RunnOpenapiParameter, i);
      if (!g_str_equal (parameter->location, location))
        continue;
      RunnValue *schema =
          runn_openapi_flatten (runn_openapi_get_document (route->api), parameter->schema);
      if (parameter->description != NULL)
        runn_value_replace (
            &schema, runn_map_with (schema, "description", new_text (parameter->description)));
      runn_builder_put (properties, parameter->name, schema);
    }
}

static RunnValue *
describe_section (const RunnApiRoute *route, const char *section)
{
  g_auto (RunnBuilder) properties = RUNN_BUILDER_INIT;
  RunnValue *body = g_str_equal (section, "body") ? route->operation->request_body : NULL;
  RunnValue *contents = runn_map_get (body, "content");
  for (gsize i = 0; i < runn_count_parts (contents, RUNN_VALUE_MAP); i++)
    runn_builder_put_entry (&properties, runn_map_get_key (contents, i),
                            with_snippet (new_schema (route->operation->summary, NULL, NULL),
                                          make_content (route, runn_map_get_value (contents, i))));
  if (g_str_equal (section, "headers"))
    put_parameters (&properties, route, route->operation, "header");
  return new_schema (NULL, runn_map_get_string (body, "description"), &properties);
}

RunnValue *
runn_place_get_member (RunnInquiry *inquiry,
                       RunnValue *document,
                       RunnValue *schema,
                       RunnValue *member)
{
  gboolean is_key = runn_value_is (member, RUNN_VALUE_STRING);
  RunnValue *inner = is_key ? runn_map_lookup (runn_map_get (schema, "properties"), member)
                            : runn_map_get (schema, "items");
  inner = inner ?: runn_map_get (schema, "additionalProperties");
  return inner != NULL ? runn_inquiry_keep (inquiry, runn_openapi_flatten (document, inner)) : NULL;
}

static const RunnSkimNode *
get_level (const RunnSkimNode *call, const RunnSkimNode *node, guint level)
{
  while (node->depth > call->depth + level)
    node = node->parent;
  return node->depth == call->depth + level ? node : NULL;
}

/* Of @node, which is a section of a request or within one. */
static RunnValue *
describe_within (RunnInquiry *inquiry,
                 const RunnApiRoute *route,
                 const RunnSkimNode *node,
                 guint level)
{
  RunnValue *document = runn_openapi_get_document (route->api);
  if (level == LEVEL_SECTION)
    return runn_inquiry_keep (inquiry, describe_section (route, get_key (inquiry, node)));
  if (level == LEVEL_MEDIA_TYPE && runn_skim_has_key (inquiry->skim, node->parent, "body"))
    {
      RunnValue *content =
          runn_openapi_find_content (route->operation->request_body, get_key (inquiry, node));
      return runn_inquiry_keep (inquiry,
                                runn_openapi_flatten (document, runn_map_get (content, "schema")));
    }
  return runn_place_get_member (inquiry, document,
                                describe_within (inquiry, route, node->parent, level - 1),
                                node->has_key ? runn_inquiry_get_text (inquiry, node->key) : NULL);
}

static RunnValue *
describe_request (RunnInquiry *inquiry,
                  const RunnApiRoute *route,
                  const RunnSkimNode *node,
                  guint level)
{
  if (level == LEVEL_CALL)
    return describe_paths (route);
  if (level == LEVEL_PATH)
    return route->template != NULL ? describe_path (route) : NULL;
  if (route->operation == NULL)
    return NULL;
  return level == LEVEL_METHOD
             ? describe_operation (route->operation)
             : runn_value_ref_if_set (describe_within (inquiry, route, node, level));
}

static const RunnSkimNode *
find_call (RunnInquiry *inquiry, const RunnSkimNode *node)
{
  RunnPosition position = runn_inquiry_locate (inquiry, node);
  return position.step != NULL && position.part != NULL && position.part->zone == RUNN_ZONE_TEMPLATE
             ? position.part
             : NULL;
}

static void
add_if_set (RunnBuilder *schemas, RunnValue *schema_take)
{
  if (schema_take != NULL)
    runn_builder_add (schemas, schema_take);
}

static RunnValue *
add_request_schemas (RunnInquiry *inquiry, RunnBuilder *schemas, const RunnSkimNode *node)
{
  const RunnSkimNode *call = find_call (inquiry, node);
  if (call == NULL)
    return NULL;
  guint level = node->depth - call->depth;
  RunnApiRoute route = runn_place_find_route (inquiry, call, get_level (call, node, LEVEL_PATH),
                                              get_level (call, node, LEVEL_METHOD));
  if (route.api != NULL)
    add_if_set (schemas, describe_request (inquiry, &route, node, level));

  if (runn_skim_has_key (inquiry->skim, get_level (call, node, LEVEL_SECTION), "headers"))
    {
      RunnValue *known = runn_vocabulary_get ("headers");
      if (level > LEVEL_SECTION)
        known = runn_map_get (runn_map_get (known, "properties"), get_key (inquiry, node));
      add_if_set (schemas, runn_value_ref_if_set (known));
    }
  return route.api != NULL ? runn_openapi_get_document (route.api) : NULL;
}

RunnPlace
runn_place_find (RunnInquiry *inquiry, const RunnSkimNode *node)
{
  g_auto (RunnBuilder) schemas = RUNN_BUILDER_INIT;
  RunnValue *document = add_request_schemas (inquiry, &schemas, node);

  g_autoptr (RunnValue) book = runn_skim_dup_value (inquiry->skim, inquiry->skim->root, node);
  g_autoptr (RunnValue) path = runn_skim_dup_path (inquiry->skim, node);
  g_autoptr (RunnValue) found = runn_book_schema_find (book, path);
  for (gsize i = 0; i < runn_value_get_length (found); i++)
    runn_builder_add (&schemas, runn_value_ref (runn_list_get (found, i)));
  return (RunnPlace){ runn_inquiry_keep (inquiry, runn_builder_end_list (&schemas)), document };
}

static gboolean
find_pair (const char *data, RunnSpan path, guint offset, RunnSpan *pair)
{
  g_autofree char *text =
      blank_out_templates (g_strndup (data + path.start, path.end - path.start));
  guint query = strcspn (text, "?") + 1;
  guint start = offset - path.start;
  if (start < query)
    return FALSE;
  while (start > query && text[start - 1] != '&')
    start--;
  *pair = (RunnSpan){ path.start + start, path.start + start + strcspn (text + start, "&") };
  return TRUE;
}

RunnPlace
runn_place_find_query (RunnInquiry *inquiry, const RunnSkimNode *node, guint offset, RunnSpan *pair)
{
  const RunnSkimNode *call = find_call (inquiry, node);
  /* A path without its colon may be taken for the value of the call. */
  RunnSkimNode path = *node;
  path.key = node == call ? node->scalar : node->key;
  if (call == NULL || (node != call && node->parent != call) || offset < path.key.span.start ||
      offset >= path.key.span.end || !find_pair (inquiry->data, path.key.span, offset, pair))
    return (RunnPlace){ 0 };

  RunnApiRoute route = runn_place_find_route (inquiry, call, &path, path.first);
  g_auto (RunnBuilder) parameters = RUNN_BUILDER_INIT;
  for (guint i = 0; route.template != NULL && get_operation (&route, i) != NULL; i++)
    if (route.operation != NULL ? get_operation (&route, i) == route.operation
                                : get_operation (&route, i)->path == route.template)
      put_parameters (&parameters, &route, get_operation (&route, i), "query");
  RunnValue *schema = new_schema (NULL, NULL, &parameters);
  return (RunnPlace){ runn_inquiry_keep (inquiry, runn_list_new (&schema, 1)),
                      route.api != NULL ? runn_openapi_get_document (route.api) : NULL };
}

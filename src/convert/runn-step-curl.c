#include "config.h"

#include "runn-step-curl.h"

#include "common/runn-option.h"
#include "http/runn-http-body.h"
#include "runn-curl-writer.h"
#include "runn-hole.h"
#include "runn-http-headers.h"
#include "runn-http-url.h"
#include "runn-mask-private.h"
#include "runn-preview.h"
#include "runn-shell.h"
#include "runn-sketch.h"

#define NOT_HTTP "only an HTTP step can be copied as a curl command"

/* Text can hold a ${NAME} of its own, but not where the other style has stars. */
static RunnValue *
find_secrets_in_text (RunnValue *named, RunnValue *starred)
{
  GString *out = g_string_new (NULL);
  const char *at = runn_value_get_string (named);
  const char *end = at + runn_value_get_length (named);
  const char *other = runn_value_get_string (starred);
  const char *other_end = other + runn_value_get_length (starred);
  while (at < end && other < other_end)
    {
      if (*at == *other)
        {
          g_string_append_c (out, *at++);
          other++;
          continue;
        }
      gboolean is_in_key = *at == '{';
      at += strlen (is_in_key ? "{{ env." : "${");
      g_autofree char *name = g_strndup (at, strcspn (at, " }"));
      runn_hole_append (out, RUNN_HOLE_VARIABLE, name);
      at += strlen (name) + strlen (is_in_key ? " }}" : "}");
      other += strlen (RUNN_MASK_STARS);
    }
  return runn_value_new_from_gstring (out);
}

/* One value masked in two styles, with a hole for each secret. */
static RunnValue *
find_secrets (RunnValue *named, RunnValue *starred)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  if (runn_value_equal (named, starred) ||
      runn_value_get_kind (named) != runn_value_get_kind (starred))
    return runn_value_ref (named);
  gboolean is_list = runn_value_is (named, RUNN_VALUE_LIST);
  if (!is_list && !runn_value_is (named, RUNN_VALUE_MAP))
    return runn_value_with_origin (find_secrets_in_text (named, starred),
                                   runn_value_get_origin (named));

  for (gsize i = 0; i < MIN (runn_value_get_length (named), runn_value_get_length (starred)); i++)
    if (is_list)
      runn_builder_add (&builder,
                        find_secrets (runn_list_get (named, i), runn_list_get (starred, i)));
    else
      {
        runn_builder_add (
            &builder, find_secrets (runn_map_get_key (named, i), runn_map_get_key (starred, i)));
        runn_builder_add (&builder, find_secrets (runn_map_get_value (named, i),
                                                  runn_map_get_value (starred, i)));
      }
  return runn_value_with_origin (is_list ? runn_builder_end_list (&builder)
                                         : runn_builder_end_map (&builder),
                                 runn_value_get_origin (named));
}

static RunnValue *
get_only_value (RunnValue *map)
{
  return runn_value_is (map, RUNN_VALUE_MAP) && runn_value_get_length (map) == 1
             ? runn_map_get_value (map, 0)
             : NULL;
}

static RunnValue *
describe_event (RunnEvent *event, RunnMaskStyle style)
{
  g_autoptr (RunnValue) details = runn_event_dup_details (event, style);
  g_autoptr (RunnValue) arguments = runn_event_dup_arguments (event, style);
  RunnValue *options = get_only_value (get_only_value (arguments));
  if (details == NULL || options == NULL)
    return NULL;
  RunnValue *request = runn_map_new (RUNN_ROLE_RECORD, "options", runn_value_ref (options),
                                     "runner", runn_event_dup_definition (event, style), NULL);
  runn_map_set_all (&request, details);
  return request;
}

char *
runn_event_dup_curl (RunnEvent *event, GError **error)
{
  gboolean is_http = g_strcmp0 (runn_event_get_runner_type (event), "http") == 0;
  g_autoptr (RunnValue) named = is_http ? describe_event (event, RUNN_MASK_AS_VARIABLES) : NULL;
  if (named == NULL)
    {
      runn_refuse (error, is_http ? "the step did not get as far as a request" : NOT_HTTP);
      return NULL;
    }
  g_autoptr (RunnValue) starred = describe_event (event, RUNN_MASK_AS_STARS);
  g_autoptr (RunnValue) request = find_secrets (named, starred);
  return runn_curl_write (request, runn_event_get_trail (event)->book, error);
}

static char *
join_url (const char *endpoint, RunnValue *key, RunnBuilder *headers)
{
  g_autoptr (RunnHttpUrl) base = runn_http_url_parse (endpoint, NULL);
  g_autoptr (RunnHttpUrl) stand_in = runn_http_url_parse ("http://host", NULL);
  g_autoptr (RunnHttpUrl) url = runn_http_url_join (
      base != NULL ? base : stand_in, runn_value_get_string (key), runn_value_get_length (key));
  if (base == NULL)
    return g_strconcat (endpoint, runn_value_get_length (key) > 0 ? url->path : "",
                        url->query != NULL ? "?" : NULL, url->query, NULL);

  if (base->user != NULL && runn_http_headers_peek (headers, "Authorization") == NULL)
    {
      g_autofree char *pair = g_strconcat (base->user, ":", base->password, NULL);
      runn_http_headers_add (headers, "Authorization",
                             runn_value_new_string_take (runn_sketch_new_basic_credentials (pair)));
    }
  return runn_http_url_to_string (url);
}

/* A whole body that is not known yet stays one placeholder, whatever its type asks for. */
static gboolean
encode_body (RunnHttpBody *out, RunnValue *body, GError **error)
{
  RunnValue *value = get_only_value (body);
  g_auto (RunnHole) hole = { 0 };
  gboolean is_unknown = runn_value_is (value, RUNN_VALUE_STRING) &&
                        runn_hole_find (runn_value_get_string (value), &hole) &&
                        hole.kind == RUNN_HOLE_EXPRESSION &&
                        hole.start == runn_value_get_string (value) && *hole.end == '\0';
  if (!is_unknown && runn_curl_classify_body (body) == RUNN_CURL_BODY_CONTENT)
    return runn_http_body_encode (out, body, (RunnBodyPlace){ 0 }, error);
  out->content_type = runn_value_ref (runn_map_get_key (body, 0));
  out->content = is_unknown ? runn_value_ref (value) : NULL;
  return TRUE;
}

static gboolean
add_headers (RunnBuilder *headers,
             RunnValue *runner,
             RunnValue *options,
             RunnValue *type,
             GError **error)
{
  gboolean sends_cookies = FALSE;
  if (!runn_http_headers_add_written (headers, runn_map_get (options, "headers"), error) ||
      !runn_option_read_bool (runner, "useCookie", &sends_cookies, error) ||
      !runn_option_read_bool (options, "useCookie", &sends_cookies, error))
    return FALSE;
  if (type != NULL && runn_http_headers_peek (headers, "Content-Type") == NULL)
    runn_http_headers_add (headers, "Content-Type", runn_value_ref (type));
  if (sends_cookies && runn_http_headers_peek (headers, "Cookie") == NULL)
    runn_http_headers_add (
        headers, "Cookie",
        runn_value_new_string_take (runn_hole_new (RUNN_HOLE_EXPRESSION, "cookies")));
  return TRUE;
}

static RunnValue *
describe_step (RunnValue *arguments, RunnValue *runner, GError **error)
{
  const char *endpoint = runn_value_is (runner, RUNN_VALUE_STRING)
                             ? runn_value_get_string (runner)
                             : runn_map_get_string (runner, "endpoint");
  RunnValue *methods = get_only_value (arguments);
  RunnValue *options = get_only_value (methods);
  if (endpoint == NULL || !(g_str_has_prefix (endpoint, "http") || runn_holes_lead (endpoint)) ||
      !runn_value_is (options, RUNN_VALUE_MAP))
    {
      runn_refuse (error, NOT_HTTP);
      return NULL;
    }

  g_auto (RunnHttpBody) body = { 0 };
  g_auto (RunnBuilder) headers = RUNN_BUILDER_INIT;
  if (!encode_body (&body, runn_map_get (options, "body"), error) ||
      !add_headers (&headers, runner, options, body.content_type, error))
    return NULL;
  const char *method = runn_value_get_string (runn_map_get_key (methods, 0));
  char *url = join_url (endpoint, runn_map_get_key (arguments, 0), &headers);
  return runn_map_new (
      RUNN_ROLE_RECORD, "method",
      runn_value_new_string_take (runn_holes_exist (method) ? g_strdup (method)
                                                            : g_ascii_strup (method, -1)),
      "url", runn_value_new_string_take (url), "headers", runn_http_headers_end (&headers), "body",
      g_steal_pointer (&body.content), "options", runn_value_ref (options), "runner",
      runn_value_ref (runner), NULL);
}

/* A run would learn these as it sends them. */
static void
add_credentials (RunnMask *mask, RunnValue *headers)
{
  static const char *const names[] = { "Authorization", "Proxy-Authorization" };
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      RunnValue *lines = runn_map_get (headers, names[i]);
      for (gsize j = 0; lines != NULL && j < runn_value_get_length (lines); j++)
        {
          RunnValue *line = runn_value_ref (runn_list_get (lines, j));
          g_autoptr (RunnValue) header = runn_map_new (RUNN_ROLE_NONE, names[i], line, NULL);
          if (!runn_holes_exist (runn_value_get_string (line)))
            runn_mask_add_credentials_in (mask, header);
        }
    }
}

char *
runn_step_dup_curl (const RunnLoaderOptions *options, const char *path, guint index, GError **error)
{
  g_auto (RunnPreview) preview = { 0 };
  if (!runn_preview_init (&preview, options, path, error))
    return NULL;
  const RunnBook *book = preview.book;
  const RunnStep *step = index < book->steps->len ? book->steps->pdata[index] : NULL;
  if (step == NULL || step->kind != RUNN_STEP_RUNNER)
    {
      runn_refuse (error, NOT_HTTP);
      return NULL;
    }

  const RunnRunnerDefinition *definition = runn_book_find_runner (book, step->runner_key);
  g_autoptr (RunnValue) runner =
      definition != NULL
          ? runn_preview_expand (&preview, definition->definition)
          : runn_value_new_string_take (runn_hole_new (RUNN_HOLE_EXPRESSION, step->runner_key));
  g_autoptr (RunnValue) arguments = runn_preview_expand (&preview, step->arguments.node->value);
  g_autoptr (RunnValue) plain = describe_step (arguments, runner, error);
  if (plain == NULL)
    return NULL;

  g_autoptr (RunnMask) mask = runn_preview_new_mask (&preview);
  add_credentials (mask, runn_map_get (plain, "headers"));
  g_autoptr (RunnValue) named = runn_mask_value (mask, plain, RUNN_MASK_AS_VARIABLES);
  g_autoptr (RunnValue) starred = runn_mask_value (mask, plain, RUNN_MASK_AS_STARS);
  g_autoptr (RunnValue) request = find_secrets (named, starred);
  return runn_curl_write (request, book, error);
}

#include "config.h"

#include "runn-proxy.h"

#include "runn-http-headers.h"
#include "runn-json.h"
#include "runn-reading.h"

#define MAX_RECORDED_BODY_SIZE (4 << 20)
#define TESTED_FIELDS 3
#define LONGEST_TESTED_NAME 32

static gboolean
matches (const char *pattern, const char *text)
{
  return text != NULL && g_regex_match_simple (pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

gboolean
runn_fetch_is_for_asset (const RunnHttpFetch *fetch)
{
  const char *type = runn_http_headers_get_first (fetch->reply_headers, "Content-Type");
  const char *purpose = runn_http_headers_get_first (fetch->headers, "Sec-Fetch-Dest");
  return g_str_equal (fetch->method, "GET") &&
         (matches (
              "\\.(css|m?js|map|ico|png|jpe?g|gif|svg|webp|avif|woff2?|[ot]tf|eot|webmanifest)$"
              "|^/\\.well-known/appspecific/",
              fetch->url->path) ||
          matches ("^(script|style|image|font|audio|video|manifest|(service)?worker)$", purpose) ||
          matches ("^(font/|text/css|\\w+/javascript)", type));
}

/* What a client says of itself, and no server's answer should turn on. */
static gboolean
is_noise (const char *name, const char *line)
{
  static const char *const names[] = {
    "Cache-Control", "Dnt", "Pragma", "Priority", "Upgrade-Insecure-Requests", "User-Agent", NULL
  };
  return g_str_has_prefix (name, "Sec-") || g_strv_contains (names, name) ||
         (g_str_equal (name, "Accept") && g_str_equal (line, "*/*"));
}

static void
add_headers (RunnSketch *sketch, RunnValue *headers)
{
  for (gsize i = 0; i < runn_value_get_length (headers); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (headers, i));
      RunnValue *lines = runn_map_get_value (headers, i);
      for (gsize j = 0; j < runn_value_get_length (lines); j++)
        {
          const char *line = runn_value_get_string (runn_list_get (lines, j));
          /* The query of the page before may hold a credential. */
          g_autofree char *kept =
              g_strndup (line, strcspn (line, g_str_equal (name, "Referer") ? "?" : ""));
          if (!is_noise (name, line))
            runn_sketch_add_header (sketch, name, kept);
        }
    }
}

static RunnValue *
read_part (SoupMultipart *multipart, int index)
{
  SoupMessageHeaders *headers;
  GBytes *body;
  soup_multipart_get_part (multipart, index, &headers, &body);
  const char *disposition = soup_message_headers_get_one (headers, "Content-Disposition");
  g_autoptr (GHashTable) parameters =
      soup_header_parse_semi_param_list (disposition != NULL ? disposition : "");
  const char *name = g_hash_table_lookup (parameters, "name");
  gsize length;
  const char *data = g_bytes_get_data (body, &length);
  return runn_sketch_new_part (name != NULL ? name : "",
                               runn_sketch_new_content (length > 0 ? data : "", length), NULL,
                               g_hash_table_lookup (parameters, "filename"),
                               soup_message_headers_get_one (headers, "Content-Type"));
}

/* NULL unless @body is a well-formed form with parts. */
static RunnValue *
read_parts (const char *type, RunnValue *body)
{
  if (!matches ("^multipart/form-data", type))
    return NULL;
  g_autoptr (SoupMessageHeaders) headers =
      soup_message_headers_new (SOUP_MESSAGE_HEADERS_MULTIPART);
  g_autoptr (GBytes) bytes = runn_value_dup_bytes (body);
  soup_message_headers_append (headers, "Content-Type", type);
  g_autoptr (SoupMultipart) multipart = soup_multipart_new_from_message (headers, bytes);
  if (multipart == NULL)
    return NULL;
  g_auto (RunnBuilder) parts = RUNN_BUILDER_INIT;
  for (int i = 0; i < soup_multipart_get_length (multipart); i++)
    runn_builder_add (&parts, read_part (multipart, i));
  return runn_builder_end_list (&parts);
}

static void
add_body (RunnImport *import, RunnSketch *sketch, RunnValue *body)
{
  if (runn_value_get_length (body) > MAX_RECORDED_BODY_SIZE)
    {
      runn_note (import->notes, "a body of over 4 MiB was left out; give the step a `filename`");
      return;
    }
  RunnValue *parts = read_parts (runn_sketch_get_header (sketch, "Content-Type"), body);
  if (parts != NULL)
    runn_sketch_set_parts (sketch, parts);
  else
    runn_sketch_set_data (sketch, runn_value_get_string (body), runn_value_get_length (body));
}

/* The shape of a reply outlasts its values. A key with a digit in it may be data. */
static void
expect_shape (GString *test, RunnValue *body)
{
  if (runn_value_is (body, RUNN_VALUE_LIST))
    g_string_append (test, "\n&& type(current.res.body) == \"array\"");
  guint tested = 0;
  for (gsize i = 0; runn_value_is (body, RUNN_VALUE_MAP) && i < runn_value_get_length (body); i++)
    {
      const char *key = runn_value_get_string (runn_map_get_key (body, i));
      if (key[strspn (key, G_CSET_A_2_Z G_CSET_a_2_z "_")] == '\0' &&
          strlen (key) <= LONGEST_TESTED_NAME && tested++ < TESTED_FIELDS)
        g_string_append_printf (test, "\n&& \"%s\" in current.res.body", key);
    }
}

static char *
new_test (guint status, const char *type, RunnValue *body)
{
  GString *test = g_string_new (NULL);
  int length = type == NULL ? 0 : (int) strspn (type, G_CSET_a_2_z G_CSET_DIGITS "/.+-");
  g_string_printf (test, "current.res.status == %u", status);
  if (length > 0 && body == NULL && status / 100 != 3)
    g_string_append_printf (
        test, "\n&& current.res.headers[\"Content-Type\"][0] startsWith \"%.*s\"", length, type);
  expect_shape (test, body);
  if (strchr (test->str, '\n') != NULL)
    g_string_append_c (test, '\n');
  return g_string_free (test, FALSE);
}

RunnImport *
runn_import_new_from_fetch (const RunnHttpFetch *fetch)
{
  RunnImport *self = runn_import_new ();
  RunnSketch *sketch = runn_sketch_new (RUNN_SKETCH_HTTP, "request");
  const RunnHttpUrl *url = fetch->url;
  g_ptr_array_add (self->sketches, sketch);
  sketch->origin = g_strconcat (url->is_secure ? "https://" : "http://", url->authority, NULL);
  sketch->target = g_strconcat (url->path + strspn (url->path, "/") - 1,
                                url->query != NULL ? "?" : NULL, url->query, NULL);
  sketch->method = g_strdup (fetch->method);
  sketch->stops_at_redirects = TRUE;
  add_headers (sketch, fetch->headers);
  if (fetch->body != NULL)
    add_body (self, sketch, fetch->body);

  const char *type = runn_http_headers_get_first (fetch->reply_headers, "Content-Type");
  RunnValue *body = type == NULL || strstr (type, "json") == NULL
                        ? NULL
                        : runn_json_read (runn_value_get_string (fetch->reply_body),
                                          runn_value_get_length (fetch->reply_body), NULL);
  sketch->test = new_test (fetch->status, type, body);
  RunnValue *reply = runn_map_new (
      RUNN_ROLE_RECORD, "headers", runn_value_ref (fetch->reply_headers), "body", body, "rawBody",
      runn_value_ref (fetch->reply_body), "cookies", runn_value_ref (fetch->reply_cookies), NULL);
  self->record = runn_map_new (RUNN_ROLE_RECORD, "res", reply, NULL);
  return self;
}

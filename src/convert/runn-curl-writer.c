#include "config.h"

#include "runn-curl-writer.h"

#include "common/runn-option.h"
#include "http/runn-http-body.h"
#include "runn-format.h"
#include "runn-hole.h"
#include "runn-http-headers.h"
#include "runn-route.h"
#include "runn-shell.h"

/* Linux takes no argument over 128 KiB, but the shell's own printf does. */
#define MAX_ARGUMENT_LENGTH 100000
#define FILE_SCHEME "file://"

typedef struct
{
  GString *out;
  const RunnBook *book;
  RunnValue *headers;
} Writer;

static void add_option (Writer *self, const char *option, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

static void
add_option (Writer *self, const char *option, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *value = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_string_append_printf (self->out, " \\\n  %s ", option);
  runn_shell_quote (self->out, value);
}

static char *
locate (Writer *self, const char *reference)
{
  reference += g_str_has_prefix (reference, FILE_SCHEME) ? strlen (FILE_SCHEME) : 0;
  return runn_holes_lead (reference) ? g_strdup (reference)
                                     : g_canonicalize_filename (reference, self->book->directory);
}

/* A secret stands for its plain value, so curl has to encode a pair that holds one. */
static void
add_pairs (Writer *self, const char *pairs, gboolean is_query)
{
  g_auto (GStrv) list = g_strsplit (pairs, "&", -1);
  for (GStrv pair = list; *pair != NULL; pair++)
    {
      const char *equals = strchr (*pair, '=');
      g_autofree char *value =
          equals != NULL && runn_holes_exist (equals) ? runn_holes_unescape (equals + 1, -1) : NULL;
      if (value != NULL)
        add_option (self, is_query ? "--url-query" : "--data-urlencode", "%.*s=%s",
                    (int) (equals - *pair), *pair, value);
      else
        add_option (self, is_query ? "--url-query" : "--data-raw", "%s%s", is_query ? "+" : "",
                    *pair);
    }
}

static void
add_url (Writer *self, const char *url)
{
  const char *mark = strchr (url, '?');
  gboolean splits = mark != NULL && runn_holes_exist (mark);
  g_autofree char *start = splits ? g_strndup (url, mark - url) : g_strdup (url);
  g_string_append_c (self->out, ' ');
  gsize length = self->out->len;
  runn_shell_quote (self->out, start);
  if (strstr (self->out->str + length, "{{") != NULL)
    g_string_append (self->out, " --globoff");
  if (splits)
    add_pairs (self, mark + 1, TRUE);
}

static gboolean
is_automatic (const char *name, const char *line, const char *url)
{
  g_autofree char *authority = g_strconcat ("://", line, "/", NULL);
  return g_str_equal (name, "Content-Length") ||
         (g_str_equal (name, "Host") && strstr (url, authority) == strchr (url, ':')) ||
         (g_str_equal (name, "User-Agent") && g_str_has_prefix (line, "runn-desk/"));
}

static void
add_headers (Writer *self, const char *url, gboolean has_parts)
{
  for (gsize i = 0; i < runn_value_get_length (self->headers); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (self->headers, i));
      RunnValue *lines = runn_map_get_value (self->headers, i);
      for (gsize j = 0; j < runn_value_get_length (lines); j++)
        {
          const char *line = runn_value_get_string (runn_list_get (lines, j));
          if (g_str_equal (name, "Accept-Encoding") && g_str_equal (line, "gzip"))
            g_string_append (self->out, " \\\n  --compressed");
          else if (!is_automatic (name, line, url) &&
                   !(has_parts && g_str_equal (name, "Content-Type")))
            add_option (self, "-H", *line != '\0' ? "%s: %s" : "%s;%s", name, line);
        }
    }
}

static void
add_content (Writer *self, RunnValue *content)
{
  const char *text = runn_value_get_string (content);
  gsize length = runn_value_get_length (content);
  const char *type = runn_http_headers_get_first (self->headers, "Content-Type");
  if (length <= MAX_ARGUMENT_LENGTH && strlen (text) == length)
    {
      if (type != NULL && g_str_has_prefix (type, "application/x-www-form-urlencoded") &&
          runn_holes_exist (text))
        add_pairs (self, text, FALSE);
      else
        add_option (self, "--data-raw", "%s", text);
      return;
    }

  gboolean is_binary = strlen (text) < length;
  g_autofree char *encoded = is_binary ? g_base64_encode ((const guchar *) text, length) : NULL;
  g_autoptr (GString) source = g_string_new ("printf %s ");
  runn_shell_quote (source, is_binary ? encoded : text);
  g_string_append (source, is_binary ? " | base64 -d | " : " | ");
  g_string_prepend (self->out, source->str);
  add_option (self, "--data-binary", "@-");
}

static void
append_form_word (GString *out, const char *prefix, const char *text)
{
  g_autoptr (GString) word = g_string_new (text);
  g_string_replace (word, "\\", "\\\\", 0);
  g_string_replace (word, "\"", "\\\"", 0);
  g_string_append_printf (out, "%s\"%s\"", prefix, word->str);
}

/* The runner tells a file's type by its start, where curl would go by its name. */
static const char *
sniff_file (const char *path)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);
  gsize length = file == NULL ? 0 : g_mapped_file_get_length (file);
  return runn_sniff_media_type (length > 0 ? g_mapped_file_get_contents (file) : "", length);
}

static char *
find_part_file (Writer *self, RunnValue *value, RunnBodyPlace place)
{
  const char *file = runn_map_get_string (value, "file");
  if (file != NULL)
    return locate (self, file);
  if (!runn_value_is (value, RUNN_VALUE_STRING) ||
      (runn_body_place_enter (place, value).is_in_result &&
       !(runn_value_get_origin (value) & RUNN_ORIGIN_FILE)))
    return NULL;
  g_autofree char *path = locate (self, runn_value_get_string (value));
  return g_str_has_prefix (runn_value_get_string (value), FILE_SCHEME) ||
                 g_file_test (path, G_FILE_TEST_IS_REGULAR)
             ? g_steal_pointer (&path)
             : NULL;
}

static gboolean
add_part (Writer *self, const char *name, RunnValue *value, RunnBodyPlace place, GError **error)
{
  g_autofree char *path = find_part_file (self, value, place);
  const char *type = runn_map_get_string (value, "type");
  const char *filename = runn_map_get_string (value, "filename");
  RunnValue *content = runn_map_get (value, "text") != NULL ? runn_map_get (value, "text") : value;
  g_autoptr (RunnValue) string = runn_value_is (content, RUNN_VALUE_BYTES)
                                     ? runn_value_ref (content)
                                     : runn_value_to_text (content);
  const char *text = runn_value_get_string (string);
  if (strlen (text) < runn_value_get_length (string))
    return runn_refuse (error,
                        "curl cannot take the bytes of the part \"%s\" as an argument; keep "
                        "them in a file",
                        name);
  if (path == NULL && type == NULL && filename == NULL)
    {
      add_option (self, "--form-string", "%s=%s", name, text);
      return TRUE;
    }

  g_autoptr (GString) part = g_string_new (name);
  append_form_word (part, path != NULL ? "=@" : "=", path != NULL ? path : text);
  if (filename != NULL)
    append_form_word (part, ";filename=", filename);
  if (type == NULL)
    type = path != NULL ? sniff_file (path) : runn_sniff_media_type (text, strlen (text));
  add_option (self, "-F", "%s;type=%s", part->str, type);
  return TRUE;
}

/* Under a @name, a list repeats the part; with none, it is the form's own list of maps. */
static gboolean
add_parts (Writer *self, const char *name, RunnValue *value, RunnBodyPlace place, GError **error)
{
  gboolean is_list = runn_value_is (value, RUNN_VALUE_LIST);
  if (!is_list && name != NULL)
    return add_part (self, name, value, place, error);
  if (!is_list && !runn_value_is (value, RUNN_VALUE_MAP))
    return runn_refuse (error, "the parts of this form are known only in a run");
  place = runn_body_place_enter (place, value);
  for (gsize i = 0; i < runn_value_get_length (value); i++)
    if (!add_parts (self, is_list ? name : runn_value_get_string (runn_map_get_key (value, i)),
                    is_list ? runn_list_get (value, i) : runn_map_get_value (value, i), place,
                    error))
      return FALSE;
  return TRUE;
}

static void
add_method (Writer *self, const char *method, gboolean has_body)
{
  if (g_str_equal (method, "HEAD") && !has_body)
    g_string_append (self->out, " --head");
  else if (!g_str_equal (method, has_body ? "POST" : "GET"))
    runn_shell_quote (g_string_append (self->out, " -X "), method);
}

static void
add_connection (Writer *self, RunnValue *request)
{
  RunnValue *runner = runn_map_get (request, "runner");
  gboolean stops = FALSE;
  gboolean skips = FALSE;
  runn_option_read_bool (runner, "notFollowRedirect", &stops, NULL);
  runn_option_read_bool (runn_map_get (request, "options"), "notFollowRedirect", &stops, NULL);
  runn_option_read_bool (runner, "skipVerify", &skips, NULL);
  g_string_append (self->out, stops ? "" : " \\\n  --location");
  g_string_append (self->out, skips ? " \\\n  --insecure" : "");

  static const char *const options[] = { "--cacert", "--cert", "--key" };
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    {
      const char *reference = runn_map_get_string (runner, options[i] + 2);
      g_autofree char *path = reference == NULL ? NULL : locate (self, reference);
      if (path != NULL)
        add_option (self, options[i], "%s", path);
    }

  g_autoptr (RunnHttpUrl) url = runn_http_url_parse (runn_map_get_string (request, "url"), NULL);
  g_auto (RunnRoute) route = { 0 };
  if (url != NULL && runn_route_find (&route, url, NULL, self->book->host_rules, NULL) &&
      route.host != NULL)
    add_option (self, "--connect-to", strchr (route.host, ':') ? "%s::[%s]:%d" : "%s::%s:%d",
                url->host, route.host, route.port);
}

RunnCurlBody
runn_curl_classify_body (RunnValue *body)
{
  if (!runn_value_is (body, RUNN_VALUE_MAP) || runn_value_get_length (body) != 1)
    return RUNN_CURL_BODY_CONTENT;
  const char *type = runn_value_get_string (runn_map_get_key (body, 0));
  RunnValue *value = runn_map_get_value (body, 0);
  if (g_str_equal (type, "application/json") || runn_value_is_nothing (value) ||
      g_str_equal (type, "application/x-www-form-urlencoded"))
    return RUNN_CURL_BODY_CONTENT;
  if (g_str_equal (type, "multipart/form-data") ||
      (g_str_has_prefix (type, "multipart/form-data") && !runn_value_is (value, RUNN_VALUE_STRING)))
    return RUNN_CURL_BODY_PARTS;
  return runn_map_get_string (value, "filename") != NULL && runn_value_get_length (value) == 1 &&
                 !(runn_value_get_origin (value) & RUNN_ORIGIN_RESULT)
             ? RUNN_CURL_BODY_FILE
             : RUNN_CURL_BODY_CONTENT;
}

static gboolean
add_body (Writer *self, RunnValue *body, RunnValue *content, GError **error)
{
  RunnCurlBody kind = runn_curl_classify_body (body);
  if (kind == RUNN_CURL_BODY_PARTS)
    {
      g_autoptr (RunnValue) parts =
          runn_template_result_as_structure (runn_map_get_value (body, 0));
      return add_parts (self, NULL, parts, runn_body_place_enter ((RunnBodyPlace){ 0 }, body),
                        error);
    }
  if (runn_map_get (self->headers, "Content-Type") == NULL)
    add_option (self, "-H", "Content-Type:");
  g_autofree char *path =
      kind == RUNN_CURL_BODY_FILE
          ? locate (self, runn_map_get_string (runn_map_get_value (body, 0), "filename"))
          : NULL;
  if (path != NULL)
    add_option (self, "--data-binary", "@%s", path);
  else
    add_content (self, content);
  return TRUE;
}

char *
runn_curl_write (RunnValue *request, const RunnBook *book, GError **error)
{
  g_autoptr (GString) out = g_string_new ("curl");
  Writer self = { out, book, runn_map_get (request, "headers") };
  const char *url = runn_map_get_string (request, "url");
  const char *method = runn_map_get_string (request, "method");
  RunnValue *body = runn_map_get (runn_map_get (request, "options"), "body");
  RunnValue *content = runn_map_get (request, "body");
  RunnCurlBody kind = runn_curl_classify_body (body);
  gboolean has_body = content != NULL || kind != RUNN_CURL_BODY_CONTENT;

  add_method (&self, method, has_body);
  add_url (&self, url);
  add_headers (&self, url, kind == RUNN_CURL_BODY_PARTS);
  if (!has_body && g_strv_contains ((const char *[]){ "POST", "PUT", "PATCH", NULL }, method))
    add_option (&self, "-H", "Content-Length: 0");
  if (has_body && !add_body (&self, body, content, error))
    return NULL;
  add_connection (&self, request);
  return g_string_free (g_steal_pointer (&out), FALSE);
}

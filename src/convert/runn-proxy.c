#include "config.h"

#include "runn-proxy.h"

#include "runn-http-headers.h"

static gboolean
is_among (const char *const *names, const char *name)
{
  while (*names != NULL && g_ascii_strcasecmp (*names, name) != 0)
    names++;
  return *names != NULL;
}

static gboolean
describes_connection (const char *name)
{
  static const char *const names[] = { "Connection",
                                       "Content-Length",
                                       "Expect",
                                       "Host",
                                       "HTTP2-Settings",
                                       "Keep-Alive",
                                       "Proxy-Authorization",
                                       "Proxy-Connection",
                                       "TE",
                                       "Trailer",
                                       "Transfer-Encoding",
                                       "Upgrade",
                                       NULL };
  return is_among (names, name);
}

static int
measure_base_path (const RunnHttpUrl *base)
{
  return (int) strlen (base->path) - g_str_has_suffix (base->path, "/");
}

static char *
new_origin (const RunnHttpUrl *url)
{
  return g_strconcat (url->is_secure ? "https://" : "http://", url->authority, NULL);
}

static char *
new_upstream_url (const RunnHttpUrl *base, const char *target)
{
  g_autofree char *origin = new_origin (base);
  return g_strdup_printf ("%s%.*s%s", origin, measure_base_path (base), base->path, target);
}

/* Servers check these two against their own address. */
static char *
translate_request_header (const RunnProxyEnds *ends, const char *name, const char *value)
{
  gsize length = strlen (ends->own_origin);
  if (g_ascii_strcasecmp (name, "Origin") == 0 && g_str_equal (value, ends->own_origin))
    return new_origin (ends->base);
  if (g_ascii_strcasecmp (name, "Referer") == 0 && g_str_has_prefix (value, ends->own_origin) &&
      value[length] == '/')
    return new_upstream_url (ends->base, value + length);
  return g_strdup (value);
}

static RunnValue *
read_headers (const RunnProxyEnds *ends, SoupMessageHeaders *given, gboolean is_reading)
{
  /* With them a reply would depend on the client's cache, or come packed so that no test reads it.
   */
  static const char *const validators[] = { "If-Modified-Since", "If-None-Match", NULL };
  g_auto (RunnBuilder) headers = RUNN_BUILDER_INIT;
  SoupMessageHeadersIter iter;
  soup_message_headers_iter_init (&iter, given);
  for (const char *name, *value; soup_message_headers_iter_next (&iter, &name, &value);)
    if (!describes_connection (name) && g_ascii_strcasecmp (name, "Accept-Encoding") != 0 &&
        !(is_reading && is_among (validators, name)))
      runn_http_headers_add (
          &headers, name,
          runn_value_new_string_take (translate_request_header (ends, name, value)));

  if (ends->base->user != NULL && runn_http_headers_peek (&headers, "Authorization") == NULL)
    runn_http_headers_add (&headers, "Authorization",
                           runn_value_new_string_take (runn_http_basic_credentials (
                               ends->base->user, ends->base->password)));
  return runn_http_headers_end (&headers);
}

gboolean
runn_proxy_read_request (const RunnProxyEnds *ends,
                         SoupServerMessage *message,
                         RunnHttpFetch *fetch,
                         GError **error)
{
  GUri *uri = soup_server_message_get_uri (message);
  const char *path = g_uri_get_path (uri);
  const char *query = g_uri_get_query (uri);
  g_autofree char *target =
      g_strconcat (*path == '/' ? "" : "/", path, query != NULL ? "?" : NULL, query, NULL);
  g_autofree char *url = new_upstream_url (ends->base, target);
  SoupMessageBody *body = soup_server_message_get_request_body (message);

  fetch->method = g_strdup (soup_server_message_get_method (message));
  fetch->headers = read_headers (ends, soup_server_message_get_request_headers (message),
                                 g_str_equal (fetch->method, "GET"));
  fetch->body = body->length > 0 ? runn_value_new_string (body->data, body->length) : NULL;
  fetch->jar = runn_value_empty_list ();
  fetch->url = runn_http_url_parse (url, error);
  return fetch->url != NULL;
}

/* What follows the base path in @path, or NULL if it lies outside. */
static const char *
skip_base_path (const RunnHttpUrl *base, const char *path)
{
  int length = measure_base_path (base);
  return strncmp (path, base->path, length) == 0 && strchr ("/", path[length]) != NULL
             ? path + length
             : NULL;
}

/* Keeps the client with the recorder, as long as it is sent somewhere under the base URL. */
static char *
translate_location (const RunnProxyEnds *ends, const RunnHttpUrl *from, const char *location)
{
  g_autoptr (RunnHttpUrl) url = runn_http_url_resolve (from, location, NULL);
  if (url == NULL)
    return g_strdup (location);
  const char *fragment = location + strcspn (location, "#");
  const char *path = skip_base_path (ends->base, url->path);
  if (path != NULL && url->port == ends->base->port && g_str_equal (url->host, ends->base->host))
    return g_strconcat (ends->own_origin, *path == '\0' ? "/" : path, url->query != NULL ? "?" : "",
                        url->query != NULL ? url->query : "", fragment, NULL);
  g_autofree char *elsewhere = runn_http_url_to_string (url);
  return g_strconcat (elsewhere, fragment, NULL);
}

/* Fits a cookie to plain HTTP on loopback. Browsers take a `__Host-` or `__Secure-` one only with
 * Secure, which they allow there. */
static char *
translate_cookie (const RunnProxyEnds *ends, const char *line)
{
  g_auto (GStrv) parts = g_strsplit (line, ";", -1);
  GString *cookie = g_string_new (parts[0]);
  gboolean stays_secure =
      g_str_has_prefix (line, "__Host-") || g_str_has_prefix (line, "__Secure-");
  for (guint i = 1; parts[0] != NULL && parts[i] != NULL; i++)
    {
      const char *part = g_strstrip (parts[i]);
      gboolean needs_secure =
          is_among ((const char *[]){ "Secure", "SameSite=None", "Partitioned", NULL }, part);
      if (g_ascii_strncasecmp (part, "Path=", 5) == 0)
        {
          const char *path = skip_base_path (ends->base, part + 5);
          g_string_append_printf (cookie, "; Path=%s", path != NULL && *path != '\0' ? path : "/");
        }
      else if (g_ascii_strncasecmp (part, "Domain=", 7) != 0 && (stays_secure || !needs_secure))
        g_string_append_printf (cookie, "; %s", part);
    }
  return g_string_free (cookie, FALSE);
}

/* NULL leaves the header out. */
static char *
translate_reply_header (const RunnProxyEnds *ends,
                        const RunnHttpFetch *fetch,
                        const char *name,
                        const char *value)
{
  static const char *const about_origin[] = { "Alt-Svc", "Strict-Transport-Security", NULL };
  gboolean is_head_length =
      g_str_equal (name, "Content-Length") && g_str_equal (fetch->method, "HEAD");
  gboolean is_unpacked = g_str_equal (name, "Content-Encoding") &&
                         g_ascii_strcasecmp (value, "gzip") == 0 && fetch->decoding_error == NULL;
  if ((describes_connection (name) && !is_head_length) || is_unpacked ||
      is_among (about_origin, name))
    return NULL;
  if (g_str_equal (name, "Location"))
    return translate_location (ends, fetch->url, value);
  return g_str_equal (name, "Set-Cookie") ? translate_cookie (ends, value) : g_strdup (value);
}

void
runn_proxy_write_reply (const RunnProxyEnds *ends,
                        const RunnHttpFetch *fetch,
                        SoupServerMessage *message)
{
  SoupMessageHeaders *headers = soup_server_message_get_response_headers (message);
  soup_message_headers_remove (headers, "Date");
  for (gsize i = 0; i < runn_value_get_length (fetch->reply_headers); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (fetch->reply_headers, i));
      RunnValue *lines = runn_map_get_value (fetch->reply_headers, i);
      for (gsize j = 0; j < runn_value_get_length (lines); j++)
        {
          g_autofree char *line = translate_reply_header (
              ends, fetch, name, runn_value_get_string (runn_list_get (lines, j)));
          if (line != NULL)
            soup_message_headers_append (headers, name, line);
        }
    }
  soup_server_message_set_status (message, fetch->status, NULL);
  g_autoptr (GBytes) body = runn_value_dup_bytes (fetch->reply_body);
  if (g_bytes_get_size (body) > 0)
    soup_message_body_append_bytes (soup_server_message_get_response_body (message), body);
}

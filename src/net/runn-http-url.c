#include "config.h"

#include "runn-http-url.h"

#include <gio/gio.h>

#include "runn-error.h"

typedef struct
{
  const char *data; /* NULL if the part is absent */
  gsize length;
} Slice;

typedef struct
{
  Slice origin; /* `scheme://authority` or `//authority` */
  Slice path;
  Slice query;
} Reference;

static gsize
measure_origin (const char *text)
{
  gsize scheme = 0;
  while (g_ascii_isalpha (text[scheme]))
    scheme++;
  gsize slashes = scheme > 0 && text[scheme] == ':' ? scheme + 1 : 0;
  if (text[slashes] != '/' || text[slashes + 1] != '/')
    return 0;
  return slashes + 2 + strcspn (text + slashes + 2, "/?#");
}

static Reference
split_reference (const char *text, gsize length)
{
  const char *fragment = memchr (text, '#', length);
  const char *end = fragment != NULL ? fragment : text + length;
  const char *path = text + measure_origin (text);
  const char *mark = memchr (path, '?', end - path);
  return (Reference){
    .origin = { path == text ? NULL : text, path - text },
    .path = { path, (mark != NULL ? mark : end) - path },
    .query = { mark != NULL ? mark + 1 : NULL, mark != NULL ? end - mark - 1 : 0 },
  };
}

/* Escapes what RFC 3986 forbids in a path or query, and a % that starts no escape. */
static void
append_escaped (GString *out, Slice part)
{
  for (gsize i = 0; i < part.length; i++)
    {
      char c = part.data[i];
      gboolean is_escape = c == '%' && i + 2 < part.length && g_ascii_isxdigit (part.data[i + 1]) &&
                           g_ascii_isxdigit (part.data[i + 2]);
      if (g_ascii_isalnum (c) || is_escape || (c != '\0' && strchr ("/-._~!$&'()*+,;=:@?", c)))
        g_string_append_c (out, c);
      else
        g_string_append_printf (out, "%%%02X", (guchar) c);
    }
}

/* Works in place on a path that starts with a slash. */
static char *
remove_dot_segments (GString *path_take, gboolean keeps_empty_segments)
{
  char *path = g_string_free (path_take, FALSE);
  gsize length = 0;
  for (const char *at = path; *at != '\0';)
    {
      gsize size = 1 + strcspn (at + 1, "/");
      gboolean is_last = at[size] == '\0';
      gboolean is_parent = size == 3 && at[1] == '.' && at[2] == '.';
      if (is_parent)
        while (length > 0 && path[--length] != '/')
          continue;
      if (is_parent || (size == 2 && at[1] == '.'))
        {
          if (is_last && keeps_empty_segments)
            path[length++] = '/';
        }
      else if (size > 1 || is_last || keeps_empty_segments)
        {
          memmove (path + length, at, size);
          length += size;
        }
      at += size;
    }
  path[MAX (length, 1)] = '\0';
  return path;
}

static char *
join_queries (const char *first, Slice second)
{
  if (second.length == 0)
    return g_strdup (first == NULL && second.data != NULL ? "" : first);
  GString *query = g_string_new (first);
  if (query->len > 0)
    g_string_append_c (query, '&');
  append_escaped (query, second);
  return g_string_free (query, FALSE);
}

static RunnHttpUrl *
new_at_origin_of (const RunnHttpUrl *other)
{
  RunnHttpUrl *self = g_new0 (RunnHttpUrl, 1);
  self->is_secure = other->is_secure;
  self->host = g_strdup (other->host);
  self->port = other->port;
  self->authority = g_strdup (other->authority);
  return self;
}

static gboolean
is_usable_host (const char *host)
{
  if (host == NULL || *host == '\0')
    return FALSE;
  for (; *host != '\0'; host++)
    if (!g_ascii_isalnum (*host) && strchr ("-._~:%", *host) == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
read_origin (RunnHttpUrl *self, Slice origin, GError **error)
{
  g_autofree char *text = g_strndup (origin.data != NULL ? origin.data : "", origin.length);
  g_autofree char *scheme = NULL;
  g_autofree char *host = NULL;
  if (!g_uri_split_with_user (text, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_HAS_PASSWORD, &scheme,
                              &self->user, &self->password, NULL, &host, &self->port, NULL, NULL,
                              NULL, NULL) ||
      !is_usable_host (host) ||
      (g_strcmp0 (scheme, "http") != 0 && g_strcmp0 (scheme, "https") != 0))
    {
      g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                           "not a URL like http://host:port/path or https://host/path");
      return FALSE;
    }

  self->is_secure = g_str_equal (scheme, "https");
  self->host = g_ascii_strdown (host, -1);
  GString *authority = g_string_new (self->host);
  if (strchr (host, ':') != NULL)
    g_string_append_c (g_string_prepend_c (authority, '['), ']');
  if (self->port >= 0)
    g_string_append_printf (authority, ":%d", self->port);
  else
    self->port = self->is_secure ? 443 : 80;
  self->authority = g_string_free (authority, FALSE);
  return TRUE;
}

RunnHttpUrl *
runn_http_url_parse (const char *text, GError **error)
{
  Reference reference = split_reference (text, strlen (text));
  g_autoptr (RunnHttpUrl) self = g_new0 (RunnHttpUrl, 1);
  if (!read_origin (self, reference.origin, error))
    return NULL;

  GString *path = g_string_new (reference.path.length == 0 ? "/" : "");
  append_escaped (path, reference.path);
  self->path = remove_dot_segments (path, TRUE);
  self->query = join_queries (NULL, reference.query);
  return g_steal_pointer (&self);
}

RunnHttpUrl *
runn_http_url_join (const RunnHttpUrl *endpoint, const char *key, gsize length)
{
  Reference reference = split_reference (key, length);
  RunnHttpUrl *self = new_at_origin_of (endpoint);
  GString *path = g_string_new (endpoint->path);
  if (reference.path.length > 0)
    append_escaped (g_string_append_c (path, '/'), reference.path);
  self->path = remove_dot_segments (path, FALSE);
  self->query = join_queries (endpoint->query, reference.query);
  return self;
}

RunnHttpUrl *
runn_http_url_resolve (const RunnHttpUrl *base, const char *location, GError **error)
{
  if (g_str_has_prefix (location, "//"))
    {
      g_autofree char *whole = g_strconcat (base->is_secure ? "https:" : "http:", location, NULL);
      return runn_http_url_parse (whole, error);
    }
  if (g_uri_peek_scheme (location) != NULL)
    return runn_http_url_parse (location, error);

  Reference reference = split_reference (location, strlen (location));
  RunnHttpUrl *self = new_at_origin_of (base);
  GString *path = g_string_new (*location == '/' ? "" : base->path);
  if (*location != '/' && reference.path.length > 0)
    g_string_truncate (path, strrchr (path->str, '/') + 1 - path->str);
  append_escaped (path, reference.path);
  self->path = remove_dot_segments (path, TRUE);
  gboolean keeps_query = reference.path.length == 0 && reference.query.data == NULL;
  self->query = join_queries (keeps_query ? base->query : NULL, reference.query);
  return self;
}

void
runn_http_url_free (RunnHttpUrl *self)
{
  g_free (self->host);
  g_free (self->authority);
  g_free (self->user);
  g_free (self->password);
  g_free (self->path);
  g_free (self->query);
  g_free (self);
}

char *
runn_http_url_to_string (const RunnHttpUrl *self)
{
  return g_strconcat (self->is_secure ? "https://" : "http://", self->authority, self->path,
                      self->query != NULL ? "?" : NULL, self->query, NULL);
}

gboolean
runn_host_split (const char *authority, char **host, int *port)
{
  g_autofree char *text = g_strconcat ("//", authority, NULL);
  return strpbrk (authority, "/?#@") == NULL &&
         g_uri_split (text, G_URI_FLAGS_NONE, NULL, NULL, host, port, NULL, NULL, NULL, NULL) &&
         is_usable_host (*host);
}

gboolean
runn_host_is_loopback (const char *host)
{
  if (g_str_equal (host, "localhost"))
    return TRUE;
  g_autoptr (GInetAddress) address = g_inet_address_new_from_string (host);
  return address != NULL && g_inet_address_get_is_loopback (address);
}

gboolean
runn_host_is_within (const char *host, const char *domain)
{
  if (!g_str_has_suffix (host, domain))
    return FALSE;
  gsize rest = strlen (host) - strlen (domain);
  return rest == 0 || (host[rest - 1] == '.' && !g_hostname_is_ip_address (host));
}

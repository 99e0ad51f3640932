#include "config.h"

#include "runn-route.h"

#include <gio/gio.h>

#include "runn-error.h"

/* `*` is any run of characters, and `?` one or none. */
static gboolean
matches_pattern (const char *pattern, const char *host)
{
  gsize length = strlen (host);
  g_autofree gboolean *reaches = g_new0 (gboolean, length + 1); /* by prefix of the host */
  reaches[0] = TRUE;
  for (; *pattern != '\0'; pattern++)
    if (*pattern == '*')
      for (gsize i = 1; i <= length; i++)
        reaches[i] |= reaches[i - 1];
    else if (*pattern == '?')
      for (gsize i = length; i > 0; i--)
        reaches[i] |= reaches[i - 1];
    else
      {
        for (gsize i = length; i > 0; i--)
          reaches[i] = reaches[i - 1] && host[i - 1] == g_ascii_tolower (*pattern);
        reaches[0] = FALSE;
      }
  return reaches[length];
}

gboolean
runn_host_rules_apply (RunnValue *rules, const char *host, char **target, int *port, GError **error)
{
  for (gsize i = 0; rules != NULL && i < runn_value_get_length (rules); i++)
    {
      RunnValue *rule = runn_list_get (rules, i);
      if (!matches_pattern (runn_value_get_string (runn_list_get (rule, 0)), host))
        continue;

      const char *written = runn_value_get_string (runn_list_get (rule, 1));
      int new_port;
      if (!runn_host_split (written, target, &new_port))
        {
          g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                       "the host rule for %s leads to \"%s\", which is not a host or host:port",
                       host, written);
          return FALSE;
        }
      if (new_port >= 0)
        *port = new_port;
      break;
    }
  return TRUE;
}

static const char *
get_variable (RunnValue *environment, const char *name, const char *other_name)
{
  const char *value = runn_map_get_string (environment, name);
  if (value == NULL || *value == '\0')
    value = runn_map_get_string (environment, other_name);
  return value == NULL || *value == '\0' ? NULL : value;
}

/* An entry of NO_PROXY is `*`, an address, a network, or a domain with an optional port. A leading
 * `.` or `*.` leaves out the domain itself. */
static gboolean
exempts (const char *entry, const RunnHttpUrl *url)
{
  if (g_str_equal (entry, "*"))
    return TRUE;

  g_autoptr (GInetAddressMask) network = g_inet_address_mask_new_from_string (entry, NULL);
  if (network != NULL)
    {
      g_autoptr (GInetAddress) address = g_inet_address_new_from_string (url->host);
      return address != NULL && g_inet_address_mask_matches (network, address);
    }

  const char *name = entry + strspn (entry, "*.");
  g_autofree char *domain = NULL;
  int port;
  return runn_host_split (name, &domain, &port) && (port < 0 || port == url->port) &&
         runn_host_is_within (url->host, domain) &&
         (name == entry || !g_str_equal (url->host, domain));
}

static gboolean
bypasses_proxy (const RunnHttpUrl *url, RunnValue *environment)
{
  if (runn_host_is_loopback (url->host))
    return TRUE;
  const char *list = get_variable (environment, "NO_PROXY", "no_proxy");
  g_autofree char *lower = g_ascii_strdown (list != NULL ? list : "", -1);
  g_auto (GStrv) entries = g_strsplit (lower, ",", -1);
  for (char **entry = entries; *entry != NULL; entry++)
    if (exempts (g_strstrip (*entry), url))
      return TRUE;
  return FALSE;
}

static int
get_default_proxy_port (const char *scheme)
{
  if (g_str_equal (scheme, "http"))
    return 80;
  if (g_str_equal (scheme, "https"))
    return 443;
  return g_str_equal (scheme, "socks5") || g_str_equal (scheme, "socks5h") ? 1080 : -1;
}

static char *
dup_proxy (const char *written, RunnValue *host_rules, GError **error)
{
  g_autofree char *text = g_strconcat (strstr (written, "://") ? "" : "http://", written, NULL);
  g_autoptr (GUri) uri = g_uri_parse (text, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
  int port = uri == NULL ? -1 : get_default_proxy_port (g_uri_get_scheme (uri));
  if (port < 0 || g_uri_get_host (uri) == NULL || *g_uri_get_host (uri) == '\0')
    {
      g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                           "HTTP_PROXY or HTTPS_PROXY is not an http, https or socks5 URL");
      return NULL;
    }
  if (g_uri_get_port (uri) >= 0)
    port = g_uri_get_port (uri);

  g_autofree char *target = NULL;
  if (!runn_host_rules_apply (host_rules, g_uri_get_host (uri), &target, &port, error))
    return NULL;
  const char *scheme = g_uri_get_scheme (uri);
  return g_uri_join (G_URI_FLAGS_ENCODED, g_str_has_prefix (scheme, "socks") ? "socks5" : scheme,
                     g_uri_get_userinfo (uri), target != NULL ? target : g_uri_get_host (uri), port,
                     "", NULL, NULL);
}

gboolean
runn_route_find (RunnRoute *self,
                 const RunnHttpUrl *url,
                 RunnValue *environment,
                 RunnValue *host_rules,
                 GError **error)
{
  const char *proxy = url->is_secure ? get_variable (environment, "HTTPS_PROXY", "https_proxy")
                                     : get_variable (environment, "HTTP_PROXY", "http_proxy");
  if (proxy != NULL && !bypasses_proxy (url, environment))
    {
      self->proxy = dup_proxy (proxy, host_rules, error);
      return self->proxy != NULL;
    }
  self->port = url->port;
  return runn_host_rules_apply (host_rules, url->host, &self->host, &self->port, error);
}

void
runn_route_clear (RunnRoute *self)
{
  g_clear_pointer (&self->proxy, g_free);
  g_clear_pointer (&self->host, g_free);
}

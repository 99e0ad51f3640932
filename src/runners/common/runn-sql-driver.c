#include "config.h"

#include "runn-sql-driver.h"

#include "runn-option.h"
#include "runn-route.h"

GIOCondition
runn_sql_link_wait (RunnSqlLink *self, int fd, GIOCondition events, GError **error)
{
  GPollFD fds[2] = { { .fd = fd, .events = events } };
  gboolean is_cancellable = g_cancellable_make_pollfd (self->cancellable, &fds[1]);
  while (!g_cancellable_set_error_if_cancelled (self->cancellable, error))
    {
      gint64 left = (self->deadline - g_get_monotonic_time ()) / G_TIME_SPAN_MILLISECOND;
      if (self->deadline != 0 && left <= 0)
        {
          g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "the server did not answer in time");
          break;
        }
      g_poll (fds, 1 + is_cancellable, self->deadline == 0 ? -1 : (int) MIN (left, G_MAXINT));
      if (fds[0].revents != 0)
        break;
    }
  if (is_cancellable)
    g_cancellable_release_fd (self->cancellable);
  return fds[0].revents;
}

gboolean
runn_sql_link_route (RunnSqlLink *self, char **host, int *port, GError **error)
{
  char *target = NULL;
  if (**host != '/' && !runn_host_rules_apply (self->host_rules, *host, &target, port, error))
    return FALSE;
  if (target != NULL)
    {
      g_free (*host);
      *host = target;
    }
  g_free (self->address);
  self->address = **host == '/'
                      ? g_strdup (*host)
                      : g_strdup_printf (strchr (*host, ':') ? "[%s]:%d" : "%s:%d", *host, *port);
  return TRUE;
}

GStrv
runn_sql_link_resolve (RunnSqlLink *self, const char *host, GError **error)
{
  if (g_hostname_is_ip_address (host))
    return g_strdupv ((char *[]){ (char *) host, NULL });

  g_autoptr (GResolver) resolver = g_resolver_get_default ();
  g_autolist (GInetAddress) found =
      g_resolver_lookup_by_name (resolver, host, self->cancellable, error);
  if (found == NULL)
    return NULL;
  GStrv addresses = g_new0 (char *, g_list_length (found) + 1);
  char **next = addresses;
  for (GList *item = found; item != NULL; item = item->next)
    *next++ = g_inet_address_to_string (item->data);
  return addresses;
}

gboolean
runn_sql_parse_port (const char *text, int *port, GError **error)
{
  guint64 number;
  if (text == NULL)
    return TRUE;
  if (!g_ascii_string_to_unsigned (text, 10, 1, G_MAXUINT16, &number, NULL))
    return runn_refuse (error, "the port is not a number from 1 to 65535");
  *port = (int) number;
  return TRUE;
}

#include "config.h"

#include "runn-soup-sockets.h"

#include <poll.h>

#define SOCKETS_KEY "runn-sockets"

/* By connection ID. */
static GHashTable *
get_sockets (SoupSession *session)
{
  GHashTable *sockets = g_object_get_data (G_OBJECT (session), SOCKETS_KEY);
  if (sockets != NULL)
    return sockets;
  sockets = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_object_unref);
  g_object_set_data_full (G_OBJECT (session), SOCKETS_KEY, sockets,
                          (GDestroyNotify) g_hash_table_unref);
  return sockets;
}

static gboolean
is_closed (gpointer id, gpointer socket, gpointer user_data)
{
  return g_socket_is_closed (socket);
}

static void
network_event_cb (SoupMessage *message,
                  GSocketClientEvent event,
                  GIOStream *connection,
                  SoupSession *session)
{
  if (event != G_SOCKET_CLIENT_CONNECTED || !G_IS_SOCKET_CONNECTION (connection))
    return;
  guint64 id = soup_message_get_connection_id (message);
  GHashTable *sockets = get_sockets (session);
  g_hash_table_foreach_remove (sockets, is_closed, NULL);
  g_hash_table_insert (
      sockets, g_memdup2 (&id, sizeof id),
      g_object_ref (g_socket_connection_get_socket (G_SOCKET_CONNECTION (connection))));
}

void
runn_soup_track_socket (SoupSession *session, SoupMessage *message)
{
  g_signal_connect_object (message, "network-event", G_CALLBACK (network_event_cb), session, 0);
}

gboolean
runn_soup_has_hung_up (SoupSession *session, SoupMessage *message)
{
  guint64 id = soup_message_get_connection_id (message);
  GSocket *socket = g_hash_table_lookup (get_sockets (session), &id);
  if (socket == NULL)
    return FALSE;
  struct pollfd watch = { .fd = g_socket_get_fd (socket), .events = POLLRDHUP };
  return g_socket_is_closed (socket) || poll (&watch, 1, 0) > 0;
}

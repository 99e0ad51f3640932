#include "config.h"

#include "runn-soup-listener.h"

#include <gio/gnetworking.h>

static gboolean
accept_cb (GSocket *listener, GIOCondition condition, gpointer server)
{
  g_autoptr (GSocket) socket = g_socket_accept (listener, NULL, NULL);
  if (socket == NULL)
    return G_SOURCE_CONTINUE;

  g_socket_set_option (socket, IPPROTO_TCP, TCP_NODELAY, TRUE, NULL);
  g_autoptr (GSocketConnection) stream = g_socket_connection_factory_create_connection (socket);
  g_autoptr (GSocketAddress) local = g_socket_get_local_address (socket, NULL);
  g_autoptr (GSocketAddress) remote = g_socket_get_remote_address (socket, NULL);
  if (local != NULL && remote != NULL)
    soup_server_accept_iostream (server, G_IO_STREAM (stream), local, remote, NULL);
  return G_SOURCE_CONTINUE;
}

/* A SoupServer with no listener of its own closes the connection, but does not say so. */
static void
request_read_cb (SoupServer *server, SoupServerMessage *message, gpointer user_data)
{
  soup_message_headers_replace (soup_server_message_get_response_headers (message), "Connection",
                                "close");
}

GSource *
runn_soup_listen (SoupServer *server, GSocketAddress *address, char **authority, GError **error)
{
  g_autoptr (GSocket) listener = g_socket_new (g_socket_address_get_family (address),
                                               G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, error);
  if (listener == NULL)
    return NULL;
  g_socket_set_blocking (listener, FALSE);
  g_socket_set_listen_backlog (listener, SOMAXCONN);
  if (!g_socket_bind (listener, address, TRUE, error) || !g_socket_listen (listener, error))
    return NULL;
  g_autoptr (GSocketAddress) bound = g_socket_get_local_address (listener, error);
  if (bound == NULL)
    return NULL;

  *authority = g_socket_connectable_to_string (G_SOCKET_CONNECTABLE (bound));
  g_signal_connect (server, "request-read", G_CALLBACK (request_read_cb), NULL);
  GSource *listening = g_socket_create_source (listener, G_IO_IN, NULL);
  g_source_set_callback (listening, G_SOURCE_FUNC (accept_cb), server, NULL);
  g_source_attach (listening, g_main_context_get_thread_default ());
  return listening;
}

void
runn_soup_stop_listening (GSource **listening)
{
  if (*listening != NULL)
    g_source_destroy (*listening);
  g_clear_pointer (listening, g_source_unref);
}

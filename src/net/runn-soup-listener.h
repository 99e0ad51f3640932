#pragma once

#include <libsoup/soup.h>

G_BEGIN_DECLS

/* Hands @server the connections to @address, each for one request, on the thread-default main
 * context. *@authority gets the `host:port` that was bound. SoupServer's own listener is not used,
 * since it leaks every socket that it accepts. */
GSource *
runn_soup_listen (SoupServer *server, GSocketAddress *address, char **authority, GError **error);
/* Closes the socket, and clears *@listening, which may hold NULL. Call it before freeing the
 * server. */
void runn_soup_stop_listening (GSource **listening);

G_END_DECLS

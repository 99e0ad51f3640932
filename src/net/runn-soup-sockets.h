#pragma once

#include <libsoup/soup.h>

G_BEGIN_DECLS

/* Before @message is sent: notes the socket of any connection that it opens. */
void runn_soup_track_socket (SoupSession *session, SoupMessage *message);
/* Whether the peer has ended the connection of @message, which a tracked message opened. */
gboolean runn_soup_has_hung_up (SoupSession *session, SoupMessage *message);

G_END_DECLS

#pragma once

#include <libsoup/soup.h>

#include "runn-http-transport.h"

G_BEGIN_DECLS

/* Fills @message from @request, sends it and reads the whole reply, as a transport's send() does.
 */
void runn_soup_exchange_start (SoupSession *session,
                               SoupMessage *message,
                               const RunnHttpRequest *request,
                               const RunnTlsSettings *tls,
                               GCancellable *cancellable,
                               RunnHttpReplyFunc func,
                               gpointer user_data);

/* Between libsoup's headers and those of runn-http-headers.h. */
void runn_soup_headers_write (SoupMessageHeaders *to, RunnValue *headers);
void runn_soup_headers_read (SoupMessageHeaders *from, RunnBuilder *headers);

G_END_DECLS

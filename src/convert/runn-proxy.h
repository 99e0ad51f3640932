#pragma once

#include <libsoup/soup.h>

#include "runn-http-fetch.h"
#include "runn-import-private.h"

G_BEGIN_DECLS

/* The two ends of one request through the recorder. */
typedef struct
{
  const RunnHttpUrl *base;
  const char *own_origin; /* as the client named it */
} RunnProxyEnds;

/* Fills in what is to be sent on for @message. */
gboolean runn_proxy_read_request (const RunnProxyEnds *ends,
                                  SoupServerMessage *message,
                                  RunnHttpFetch *fetch,
                                  GError **error);
void runn_proxy_write_reply (const RunnProxyEnds *ends,
                             const RunnHttpFetch *fetch,
                             SoupServerMessage *message);

gboolean runn_fetch_is_for_asset (const RunnHttpFetch *fetch);
/* The step that repeats a finished @fetch, with a test of its reply. */
RunnImport *runn_import_new_from_fetch (const RunnHttpFetch *fetch);

G_END_DECLS

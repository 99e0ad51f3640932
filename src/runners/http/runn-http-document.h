#pragma once

#include "runn-openapi-contract.h"
#include "runn-runner.h"

G_BEGIN_DECLS

/* The OpenAPI document of HTTP runners. All that name it share one, through their pool. */
#define RUNN_TYPE_HTTP_DOCUMENT (runn_http_document_get_type ())
G_DECLARE_FINAL_TYPE (RunnHttpDocument, runn_http_document, RUNN, HTTP_DOCUMENT, GObject)

/* Sets *@document to a new reference, if @definition or the loader names one for the runner. It is
 * loaded at once unless that takes the network. */
gboolean runn_http_document_find (RunnValue *definition,
                                  const RunnRunnerSetup *setup,
                                  RunnHttpDocument **document,
                                  GError **error);
/* NULL until it is loaded. */
RunnOpenapiContract *runn_http_document_get_contract (RunnHttpDocument *self);

/* Loads it unless that was done. Blocks. */
gboolean runn_http_document_fetch (RunnHttpDocument *self, GError **error);
void runn_http_document_fetch_async (RunnHttpDocument *self,
                                     GCancellable *cancellable,
                                     GAsyncReadyCallback callback,
                                     gpointer user_data);
gboolean runn_http_document_fetch_finish (GAsyncResult *result, GError **error);

G_END_DECLS

#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* The Swagger 2.0 @document, whose references are local, as OpenAPI 3.0. Its `definitions` stay
 * where they are, so that references to them hold. */
RunnValue *runn_openapi_from_swagger (RunnValue *document);

G_END_DECLS

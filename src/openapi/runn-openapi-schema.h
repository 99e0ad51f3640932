#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* Reading the schemas of a @document whose references are local. These put up with anything
 * malformed, and with circles. */

/* The length of @value (nullable) if it is of that @kind, else 0. */
gsize runn_openapi_count (RunnValue *value, RunnValueKind kind);

/* What @value's `$ref`s lead to, or @value if it has none; NULL if they lead nowhere. */
RunnValue *runn_openapi_resolve (RunnValue *document, RunnValue *value);

/* A map that describes all that @schema (nullable) may hold, but is not fit for validation: its
 * `$ref`, `allOf`, `oneOf` and `anyOf` are merged into it. Inner schemas stay as they are. */
RunnValue *runn_openapi_flatten (RunnValue *document, RunnValue *schema);
/* The first of a flat schema's types that is not "null", stated or implied; else NULL. */
const char *runn_openapi_get_type (RunnValue *schema);

typedef enum
{
  RUNN_OPENAPI_REQUEST,  /* has nothing that is `readOnly` */
  RUNN_OPENAPI_RESPONSE, /* has nothing that is `writeOnly` */
} RunnOpenapiDirection;

/* A value for @schema, from its own examples where it has any. It heeds types, common formats and
 * bounds, but not `pattern`, `not` or `uniqueItems`. */
RunnValue *
runn_openapi_make_example (RunnValue *document, RunnValue *schema, RunnOpenapiDirection direction);

G_END_DECLS

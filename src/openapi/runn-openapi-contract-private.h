#pragma once

#include "runn-error.h"
#include "runn-openapi-contract.h"
#include "runn-openapi-schema.h"
#include "runn-schema.h"

G_BEGIN_DECLS

struct _RunnOpenapiContract
{
  RunnOpenapi *api;
  RunnValue *document; /* lent by the former */
  RunnSchemaSet *set;
  GHashTable *schemas; /* from the address of a written schema to its RunnSchema */
};

/* The check of one request or response. */
typedef struct
{
  RunnOpenapiContract *contract;
  GPtrArray *faults; /* texts */
} RunnOpenapiCheck;

#define runn_openapi_check_fail(self, ...)                                                         \
  g_ptr_array_add ((self)->faults, g_strdup_printf (__VA_ARGS__))

/* Fields are a map from names to lists of decoded texts, as headers are. */

/* Of a query, or of a Cookie header; @text is nullable. */
RunnValue *runn_openapi_fields_parse (const char *text, gboolean is_query);
/* The texts of a field, or NULL. Only the names of headers match in any case. */
RunnValue *runn_openapi_fields_get (RunnValue *fields, const char *location, const char *name);

/* @fields are those of the parameter's location. A response's header is one with nothing `written`.
 */
void runn_openapi_check_parameter (RunnOpenapiCheck *self,
                                   const RunnOpenapiParameter *parameter,
                                   RunnValue *fields);

G_END_DECLS

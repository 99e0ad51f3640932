#pragma once

#include "runn-inquiry.h"
#include "runn-openapi.h"

G_BEGIN_DECLS

/* What may stand at a node, by the schema of runbooks and by a runner's OpenAPI document. */
typedef struct
{
  /* A list of flat schemas, the most telling first. `x-key` and `x-snippet` are snippets for a key
   * and for what follows its colon, and `x-complete` says that later schemas add no keys. */
  RunnValue *schemas;
  RunnValue *document; /* for their references; nullable */
} RunnPlace;

RunnPlace runn_place_find (RunnInquiry *inquiry, const RunnSkimNode *node);

/* What an OpenAPI document says of the request of a step. */
typedef struct
{
  RunnOpenapi *api;     /* this and the rest are nullable */
  const char *endpoint; /* the path of the runner's URL, if it can be told */
  const char *template;
  const RunnOpenapiOperation *operation;
} RunnApiRoute;

/* @call is the entry that names the runner. @path and @method are those below it, or NULL. */
RunnApiRoute runn_place_find_route (RunnInquiry *inquiry,
                                    const RunnSkimNode *call,
                                    const RunnSkimNode *path,
                                    const RunnSkimNode *method);

/* If @offset is in the query of a request's path, gives the schema whose properties are its
 * parameters, and the `name=value` around @offset. Else its schemas are NULL. */
RunnPlace runn_place_find_query (RunnInquiry *inquiry,
                                 const RunnSkimNode *node,
                                 guint offset,
                                 RunnSpan *pair);

/* The flat schema of a key or an index of a flat @schema; of any item for a NULL @member. */
RunnValue *runn_place_get_member (RunnInquiry *inquiry,
                                  RunnValue *document,
                                  RunnValue *schema,
                                  RunnValue *member);

G_END_DECLS

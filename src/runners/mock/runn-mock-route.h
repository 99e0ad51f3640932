#pragma once

#include "runn-runner.h"

G_BEGIN_DECLS

/* One entry of a mock's `routes`. */
typedef struct _RunnMockRoute RunnMockRoute;

typedef struct
{
  guint status;
  RunnValue *headers; /* see runn-http-headers.h */
  RunnValue *body;    /* a string or bytes */
  gint64 delay;       /* nanoseconds */
} RunnMockReply;

RunnMockRoute *runn_mock_route_new (RunnValue *written, GError **error);
void runn_mock_route_free (RunnMockRoute *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnMockRoute, runn_mock_route_free)
void runn_mock_route_check (const RunnYamlNode *route, RunnNotes *notes);

/* Fills @reply if the route is for @request, and else leaves its status 0. @request lacks only its
 * `params`, and @raw_path is its path with the escapes. */
gboolean runn_mock_route_answer (RunnMockRoute *self,
                                 RunnValue *request,
                                 const char *raw_path,
                                 RunnValue *given_names,
                                 RunnMockReply *reply,
                                 GError **error);

void runn_mock_reply_clear (RunnMockReply *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnMockReply, runn_mock_reply_clear)

/* Decodes percent-escapes, if they are all good. */
RunnValue *runn_mock_unescape (const char *text);

G_END_DECLS

#pragma once

#include "runn-runner.h"

G_BEGIN_DECLS

/* A request's body as it is sent. Both are strings, and nullable. */
typedef struct
{
  RunnValue *content_type;
  RunnValue *content;
} RunnHttpBody;

/* Where a value of the body stands. */
typedef struct
{
  RunnCall *call;
  const char *boundary; /* the runner's; nullable */
  /* Inside a step's result or a bound name, and so not the author's word that a file be sent. */
  gboolean is_in_result;
} RunnBodyPlace;

/* The place of what is in @value. */
RunnBodyPlace runn_body_place_enter (RunnBodyPlace place, RunnValue *value);

/* @written is a step's `body`, and nullable. */
gboolean
runn_http_body_encode (RunnHttpBody *self, RunnValue *written, RunnBodyPlace place, GError **error);
void runn_http_body_clear (RunnHttpBody *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnHttpBody, runn_http_body_clear)

/* Each replaces the content; @fields is not null. */
gboolean runn_http_body_encode_form (RunnHttpBody *self, RunnValue *fields, GError **error);
/* It also adds the boundary to the content type, unless that has one. */
gboolean runn_http_body_encode_multipart (RunnHttpBody *self,
                                          RunnValue *fields,
                                          RunnBodyPlace place,
                                          GError **error);

/* The media type of a file's content, by the WHATWG's rules. */
const char *runn_sniff_media_type (const char *data, gsize length);

G_END_DECLS

#pragma once

#include "runn-book.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_CURL_BODY_CONTENT, /* bytes, or none */
  RUNN_CURL_BODY_PARTS,
  RUNN_CURL_BODY_FILE,
} RunnCurlBody;

/* What a step's expanded `body`, which may be NULL, is to curl. */
RunnCurlBody runn_curl_classify_body (RunnValue *body);

/* The curl command for an HTTP step of @book. @request is a map, whose texts may have holes:
 *   method, url, headers  as they are sent
 *   body?                 the bytes that are sent; not read for a multipart form or a file
 *   options               what the step has under its method, expanded
 *   runner                its runner's definition */
char *runn_curl_write (RunnValue *request, const RunnBook *book, GError **error);

G_END_DECLS

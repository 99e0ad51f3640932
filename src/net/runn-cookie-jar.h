#pragma once

#include "runn-http-url.h"
#include "runn-value.h"

G_BEGIN_DECLS

/* A cookie jar is an immutable value, so that it is part of a store's snapshot. The empty jar is
 * runn_value_empty_list(); what is inside is this folder's business. */

/* What expressions see as `cookies`: domain, then name, then a RUNN_ROLE_COOKIE map. Null while
 * no cookie has been set. */
RunnValue *runn_cookie_jar_describe (RunnValue *jar);

/* Takes the Set-Cookie @lines of a reply from @url into *@jar, by RFC 6265, and gives all of them
 * by name as a RUNN_ROLE_COOKIES map. @lines may be NULL. */
RunnValue *runn_cookie_jar_receive (RunnValue **jar, const RunnHttpUrl *url, RunnValue *lines);
/* The Cookie header of a request to @url, or NULL. */
RunnValue *runn_cookie_jar_dup_header (RunnValue *jar, const RunnHttpUrl *url);

G_END_DECLS

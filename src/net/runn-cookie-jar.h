#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* A cookie jar is an immutable value, so that it is part of a store's snapshot. The empty jar is
 * runn_value_empty_list(); what is inside is this folder's business. */

/* What expressions see as `cookies`: domain, then name, then a RUNN_ROLE_COOKIE map. Null while
 * the jar is empty. */
RunnValue *runn_cookie_jar_describe (RunnValue *jar);

G_END_DECLS

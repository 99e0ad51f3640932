#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* A Set-Cookie line as a RUNN_ROLE_COOKIE map, or NULL if it names no cookie. Its Domain is
 * @authority unless the line has one, which *@has_domain tells. */
RunnValue *runn_cookie_parse (const char *line, const char *authority, gboolean *has_domain);
/* In seconds since 1970, for a cookie that arrived at @now; G_MAXINT64 if it never expires. */
gint64 runn_cookie_get_expiry (RunnValue *cookie, gint64 now);

G_END_DECLS

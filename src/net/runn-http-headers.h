#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* Headers are a RUNN_ROLE_HEADERS map, collected in a RunnBuilder. */

/* Adds a line under the canonical form of @name, after any that it has. */
void runn_http_headers_add (RunnBuilder *self, const char *name, RunnValue *line_take);
/* Adds the headers that a runbook writes: null, or a map of names to values or lists of them. It
 * refuses what would break out of its line, and leaves out those that frame the body. */
gboolean runn_http_headers_add_written (RunnBuilder *self, RunnValue *written, GError **error);
const char *runn_http_headers_peek (RunnBuilder *self, const char *name); /* its first line */
void runn_http_headers_remove (RunnBuilder *self, const char *name);
RunnValue *runn_http_headers_end (RunnBuilder *self);

const char *runn_http_headers_get_first (RunnValue *headers, const char *name); /* nullable */
/* `Basic …` */
char *runn_http_basic_credentials (const char *user, const char *password);
/* Whether @text can be a method, or the name of a header or cookie. */
gboolean runn_http_is_token (const char *text, gsize length);

G_END_DECLS

#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* What url() gives: a RUNN_ROLE_URL map with the fields of Go's URL. Any reference is one, and
 * nothing in it is normalised. NULL and *@problem for bad text. */
RunnValue *runn_url_value_parse (const char *text, const char **problem);

/* Text with the path in its escaped form */
void runn_url_value_append (GString *out, RunnValue *url, gboolean hides_password);
void runn_url_value_append_path (GString *out, RunnValue *url);
void runn_url_value_append_query (GString *out, RunnValue *url); /* with its `?`, if any */
RunnValue *runn_url_value_with_path (RunnValue *url, const char *escaped_path); /* NULL if bad */

/* A string, or NULL for a broken percent-escape. */
RunnValue *runn_percent_decode (const char *text, gssize length);

G_END_DECLS

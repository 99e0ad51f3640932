#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* Patterns are strings in RE2's syntax, with its meaning. Compiled ones are cached. */
gboolean runn_regex_check (RunnValue *pattern, GError **error);
/* Whether @text holds a match, in time linear in its length. Sets @error for a bad pattern. */
gboolean runn_regex_search (RunnValue *pattern, const char *text, gsize length, GError **error);

G_END_DECLS

#pragma once

#include "runn-event.h"

G_BEGIN_DECLS

/* `path:line:column`, masked. */
char *runn_excerpt_dup_place (RunnText *text, RunnSpan span, RunnMask *mask);
/* The numbered and masked lines of @span, each after @indent, with a mark on the line of @focus.
 * Of many lines, only those around that one. */
void runn_excerpt_append (GString *out,
                          const char *indent,
                          RunnText *text,
                          RunnSpan span,
                          guint focus,
                          RunnMask *mask,
                          gboolean has_colour);
/* The line that a load error is on, and a caret. No secret is known by then, so nothing is appended
 * for a line that may hold one. */
void runn_excerpt_append_for_error (GString *out, const GError *error, gboolean has_colour);

G_END_DECLS

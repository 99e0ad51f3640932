#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* How far @word is from @candidate as a slip of the keyboard, ignoring case, `_` and `-`; 0 if they
 * differ only in those, and G_MAXUINT if it is no plausible slip. */
guint runn_spelling_distance (const char *word, const char *candidate);
/* The likeliest of the NULL-terminated @candidates, or NULL. */
const char *runn_spelling_suggest (const char *word, const char *const *candidates);

G_END_DECLS

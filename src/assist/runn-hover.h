#pragma once

#include "runn-completion.h"

G_BEGIN_DECLS

/* Plain text, not markup. */
typedef struct
{
  RunnSpan span;
  char *heading;     /* one line of code: a signature, a path or a key */
  char *description; /* `code` may stand in backticks; nullable */
  char *value;       /* JSON, cut to a few lines; nullable */
} RunnHover;

/* What there is to say of the character at @offset, or NULL. See runn-completion.h. */
RunnHover *runn_hover_find (RunnText *text, guint offset, const RunnLastRun *last_run);
RunnHover *runn_hover_find_in_expression (const char *source, guint offset, const RunnNames *names);

void runn_hover_free (RunnHover *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnHover, runn_hover_free)

G_END_DECLS

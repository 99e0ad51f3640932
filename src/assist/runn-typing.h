#pragma once

#include "runn-edit.h"

G_BEGIN_DECLS

/* How many spaces start the line that follows @line in YAML. */
guint runn_typing_get_next_indent (const char *line);
/* Makes comments of the lines that @span touches, or takes the `#` off if all have one. */
RunnEdit *runn_typing_toggle_comment (RunnText *text, RunnSpan span);

G_END_DECLS

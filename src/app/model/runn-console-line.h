#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum
{
  RUNN_LINE_EXPRESSION,
  RUNN_LINE_STEP,       /* db: {query: …} */
  RUNN_LINE_ASSIGNMENT, /* vars.user = … */
} RunnLineKind;

/* What a line typed into the console is. Of an assignment, it also gives both sides. */
RunnLineKind runn_console_line_read (const char *line, char **name, char **expression);

G_END_DECLS

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Makes what a runbook or a reply says safe to show: invalid UTF-8 and control characters become
 * visible escapes, such as \x1b, that neither a terminal nor an XML parser acts on. */

typedef enum
{
  RUNN_PLAIN_LINES, /* keeps tabs and line feeds; CRLF becomes a line feed */
  RUNN_PLAIN_LINE,  /* tabs and line ends become spaces, and a final line end is dropped */
  RUNN_PLAIN_WIRE,  /* keeps CRLF too */
} RunnPlainStyle;

void runn_plain_append (GString *out, const char *text, gssize length, RunnPlainStyle style);
char *runn_plain_dup (const char *text, RunnPlainStyle style);
/* Each line of @text after @prefix, and with a line feed. */
void runn_plain_append_indented (GString *out, const char *prefix, const char *text);
/* As the content of an XML or HTML element. */
void runn_plain_append_markup (GString *out, const char *text);
/* ` name="value"`, with the value on one line. */
void runn_plain_append_attribute (GString *out, const char *name, const char *value);
/* At most about @limit bytes and @line_limit lines, then how much is left out. Mask before this. */
char *runn_plain_dup_start (const char *text, gsize length, gsize limit, guint line_limit);
/* The columns that a harmless line takes on a terminal. */
gsize runn_plain_measure (const char *line);
/* `12 ms`, `1.25 s` */
char *runn_plain_dup_elapsed (gint64 nanoseconds);

G_END_DECLS

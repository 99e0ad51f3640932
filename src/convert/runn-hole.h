#pragma once

#include "runn-tree.h"

G_BEGIN_DECLS

/* A hole stands in a text for what only a run will know. It is a word of lower-case letters and
 * digits that no input can guess, so it passes unchanged through the readers of URLs, forms and
 * JSON, and everything around it is known to be literal. */

typedef enum
{
  RUNN_HOLE_VARIABLE, /* `NAME` or `NAME:-default` */
  RUNN_HOLE_EXPRESSION,
} RunnHoleKind;

typedef struct
{
  const char *start;
  const char *end;
  RunnHoleKind kind;
  gboolean is_escaped; /* its value is to be percent-encoded */
  char *source;
} RunnHole;

void runn_hole_clear (RunnHole *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnHole, runn_hole_clear)

char *runn_hole_new (RunnHoleKind kind, const char *source);
void runn_hole_append (GString *out, RunnHoleKind kind, const char *source);
/* Replaces @hole, which starts as zeros, with the first one in @text. */
gboolean runn_hole_find (const char *text, RunnHole *hole);
gboolean runn_holes_exist (const char *text);
gboolean runn_holes_lead (const char *text);

/* Percent-encodes text and holes alike. */
char *runn_holes_escape (const char *text, gsize length);
/* Decodes a part of a query or form. NULL unless that gives UTF-8. */
char *runn_holes_unescape (const char *text, gssize length);

/* `"kim:" + env.PASSWORD` */
char *runn_holes_to_expression (const char *text);
/* With $NAME and {{ expression }}, for a message. */
char *runn_holes_describe (const char *text);
/* @tree as a runbook writes it: holes become ${NAME} and {{ }}, and look-alikes are escaped. */
RunnValue *runn_holes_spell (RunnValue *tree);

G_END_DECLS

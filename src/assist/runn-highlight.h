#pragma once

#include "runn-text.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_HIGHLIGHT_DELIMITER, /* {{ and }}, ${ and } */
  RUNN_HIGHLIGHT_KEYWORD,
  RUNN_HIGHLIGHT_CONSTANT, /* true, false, nil */
  RUNN_HIGHLIGHT_NUMBER,
  RUNN_HIGHLIGHT_STRING,
  RUNN_HIGHLIGHT_OPERATOR, /* and other punctuation */
  RUNN_HIGHLIGHT_FUNCTION,
  RUNN_HIGHLIGHT_BUILTIN, /* `vars`, `steps`, `current`, `faker`, `#`… */
  RUNN_HIGHLIGHT_VARIABLE,
  RUNN_HIGHLIGHT_PROPERTY,
  RUNN_HIGHLIGHT_COMMENT,
  RUNN_N_HIGHLIGHTS,
} RunnHighlightClass;

typedef struct
{
  RunnHighlightClass class;
  RunnSpan span; /* never empty, and within one line */
} RunnHighlight;

/* The RunnHighlights of the expressions, {{ }} and ${ } in any text, however broken, in order and
 * with no overlap. Only those of the scalars that touch @range are given. Any thread may call it.
 */
GArray *runn_highlight (RunnText *text, RunnSpan range);
GArray *runn_highlight_expression (const char *source);

G_END_DECLS

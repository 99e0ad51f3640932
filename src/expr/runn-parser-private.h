#pragma once

#include "runn-syntax.h"

G_BEGIN_DECLS

typedef struct
{
  const RunnNode *root; /* NULL after an error */
  GPtrArray *nodes;     /* owns them all */
  GError *error;
  RunnSpan where;
} RunnTree;

RunnTree *runn_tree_parse (const char *source, gsize length, RunnExprSyntax syntax);
void runn_tree_free (RunnTree *self);

/* The parser's state, shared by the grammar (runn-parser.c) and its tools (runn-syntax.c). A
 * function that gives NULL or FALSE has set the tree's error; only the first error counts. */
typedef struct
{
  RunnTree *tree;
  const char *source;
  const RunnToken *token; /* the next one */
  const RunnToken *end;   /* a sentinel with an empty span */
  guint consumed;         /* where the last token ended */
  guint depth;
  guint predicate_depth;
  GSList *declarations; /* the `let` nodes in scope, innermost first */
} RunnParser;

RunnNode *runn_parser_fail (RunnParser *self, RunnSpan where, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
RunnNode *runn_parser_fail_expecting (RunnParser *self, const char *expected);
RunnNode *runn_parser_fail_too_deep (RunnParser *self);

const RunnToken *runn_parser_advance (RunnParser *self);
gboolean runn_parser_accept (RunnParser *self, RunnSymbol symbol);
gboolean runn_parser_expect (RunnParser *self, RunnSymbol symbol);
RunnValue *runn_parser_dup_text (RunnParser *self, RunnSpan span);

RunnNode *runn_parser_begin (RunnParser *self, RunnNodeKind kind, guint start);
/* Adds @child and gives whether there is one. */
gboolean runn_parser_add (RunnNode *parent, RunnNode *child);
/* Ends the node's span at the last token, and works out its constant. */
RunnNode *runn_parser_end (RunnParser *self, RunnNode *node);

RunnNode *runn_parser_read_all (RunnParser *self);

G_END_DECLS

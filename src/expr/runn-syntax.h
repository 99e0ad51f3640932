#pragma once

#include "runn-functions.h"
#include "runn-token.h"

G_BEGIN_DECLS

/* Each comment lists the node's children. */
typedef enum
{
  RUNN_NODE_LITERAL,
  RUNN_NODE_NAME,        /* a top-level name */
  RUNN_NODE_LOCAL,       /* a name that a `let` declares */
  RUNN_NODE_STORE,       /* `$env` */
  RUNN_NODE_ELEMENT,     /* `#`, also the unwritten one in `.a`, whose span is empty */
  RUNN_NODE_INDEX,       /* `#index` */
  RUNN_NODE_ACCUMULATOR, /* `#acc` */
  RUNN_NODE_LIST,        /* the items */
  RUNN_NODE_MAP,         /* key, value, key, value… */
  RUNN_NODE_MEMBER,      /* object, key; in `a.b` the key is a literal that spans `b` */
  RUNN_NODE_SLICE,       /* object, from, to; a bound that is left out is NULL */
  RUNN_NODE_METHOD,      /* object, then the arguments */
  RUNN_NODE_CALL,        /* the arguments, a piped one first; also `faker.Name()` and the like */
  RUNN_NODE_PREDICATE,   /* its body */
  RUNN_NODE_UNARY,       /* the operand */
  RUNN_NODE_BINARY,      /* left, right */
  RUNN_NODE_LOGICAL,     /* all the operands of a run of `&&`, or of `||` */
  RUNN_NODE_CONDITIONAL, /* condition, then (NULL in `a ?: b`), else */
  RUNN_NODE_LET,         /* value, the rest */
  RUNN_NODE_SEQUENCE,    /* the parts */
} RunnNodeKind;

/* A part of a parsed expression. Read-only; it lives as long as its RunnExpr. */
typedef struct _RunnNode RunnNode;
struct _RunnNode
{
  RunnNodeKind kind;
  RunnSymbol symbol; /* the operator */
  RunnSpan span;     /* without parentheses around the whole */
  RunnSpan name_span;
  RunnValue *name;              /* of a name, local, call, method or `let` */
  RunnValue *constant;          /* of a literal, and of a list or map of constants */
  const RunnFunction *function; /* of a call; NULL if there is none by that name */
  const RunnNode *declaration;  /* the `let` of a local, or of a call's name */
  guint is_negated : 1;         /* `not in` and the like */
  guint is_chained : 1;         /* the second comparison of `a < b < c` */
  guint is_optional : 1;        /* follows `?.` */
  guint is_probe : 1;           /* a name or member whose absence `?.` or `??` provides for */
  guint is_parenthesized : 1;
  guint height;
  guint n_children;
  RunnNode **children;
};

/* The tree, or NULL after a syntax error; runn_expr_check() tells which. */
const RunnNode *runn_expr_get_root (RunnExpr *self);

/* Returns whether to go on into the node's children. */
typedef gboolean (*RunnNodeVisitor) (const RunnNode *node, gpointer user_data);

/* Visits each node before its children, in the order of the source. */
void runn_node_walk (const RunnNode *self, RunnNodeVisitor visit, gpointer user_data);

/* Whether it is a member, slice or method: something that follows its first child. */
gboolean runn_node_is_link (const RunnNode *self);

G_END_DECLS

#pragma once

#include "runn-eval.h"
#include "runn-explanation.h"
#include "runn-text.h"

G_BEGIN_DECLS

/* An expression, parsed once on first use, and safe to share between threads. */
typedef struct _RunnExpr RunnExpr;

typedef enum
{
  RUNN_EXPR_BARE,        /* `test`, `if`, `bind`…: takes # comments */
  RUNN_EXPR_IN_TEMPLATE, /* between {{ and }} */
} RunnExprSyntax;

/* Never fails: a syntax error belongs to the step that reaches it. */
RunnExpr *runn_expr_new (const char *source, gssize length, RunnExprSyntax syntax);
RunnExpr *runn_expr_ref (RunnExpr *self);
void runn_expr_unref (RunnExpr *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnExpr, runn_expr_unref)

const char *runn_expr_get_source (RunnExpr *self);

/* On an error, *@where (nullable) is the offending part of the source. */
gboolean runn_expr_check (RunnExpr *self, RunnSpan *where, GError **error);
RunnValue *runn_expr_evaluate (RunnExpr *self, RunnEval *eval, RunnSpan *where, GError **error);

/* Rewinds @eval and evaluates again, noting each operand. After an evaluation error it gives the
 * operands up to there; NULL only for a syntax error. It warns of nothing. */
RunnExplanation *runn_expr_explain (RunnExpr *self, RunnEval *eval);

/* Whether the outermost operation is a call of @function, also through a pipe. */
gboolean runn_expr_is_call_of (RunnExpr *self, const char *function);

G_END_DECLS

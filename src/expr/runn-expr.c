#include "config.h"

#include "runn-expr.h"

#include "runn-evaluator-private.h"
#include "runn-parser-private.h"
#include "runn-trace-private.h"

struct _RunnExpr
{
  RunnTree *tree; /* NULL until first used */
  RunnExprSyntax syntax;
  gsize length;
  char source[];
};

RunnExpr *
runn_expr_new (const char *source, gssize length, RunnExprSyntax syntax)
{
  gsize size = length < 0 ? strlen (source) : (gsize) length;
  RunnExpr *self = g_atomic_rc_box_alloc0 (sizeof (RunnExpr) + size + 1);
  self->syntax = syntax;
  self->length = size;
  memcpy (self->source, source, size);
  return self;
}

RunnExpr *
runn_expr_ref (RunnExpr *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
expr_clear (gpointer data)
{
  RunnExpr *self = data;
  g_clear_pointer (&self->tree, runn_tree_free);
}

void
runn_expr_unref (RunnExpr *self)
{
  g_atomic_rc_box_release_full (self, expr_clear);
}

const char *
runn_expr_get_source (RunnExpr *self)
{
  return self->source;
}

/* Threads that meet here each parse, and the first tree stays. */
static const RunnTree *
get_tree (RunnExpr *self)
{
  if (g_atomic_pointer_get (&self->tree) == NULL)
    {
      RunnTree *tree = runn_tree_parse (self->source, self->length, self->syntax);
      if (!g_atomic_pointer_compare_and_exchange (&self->tree, NULL, tree))
        runn_tree_free (tree);
    }
  return g_atomic_pointer_get (&self->tree);
}

const RunnNode *
runn_expr_get_root (RunnExpr *self)
{
  return get_tree (self)->root;
}

gboolean
runn_expr_check (RunnExpr *self, RunnSpan *where, GError **error)
{
  const RunnTree *tree = get_tree (self);
  if (tree->root != NULL)
    return TRUE;
  if (where != NULL)
    *where = tree->where;
  g_propagate_error (error, g_error_copy (tree->error));
  return FALSE;
}

RunnValue *
runn_expr_evaluate (RunnExpr *self, RunnEval *eval, RunnSpan *where, GError **error)
{
  if (!runn_expr_check (self, where, error))
    return NULL;

  g_auto (RunnEvaluator) evaluator = { .eval = eval, .source = self->source };
  RunnValue *value = runn_evaluate (&evaluator, runn_expr_get_root (self));
  if (value != NULL)
    return runn_value_ref (value);
  if (where != NULL)
    *where = evaluator.failed->span;
  g_propagate_error (error, g_steal_pointer (&evaluator.error));
  return NULL;
}

RunnExplanation *
runn_expr_explain (RunnExpr *self, RunnEval *eval)
{
  const RunnNode *root = runn_expr_get_root (self);
  if (root == NULL)
    return NULL;

  g_autoptr (RunnTrace) trace = runn_trace_new ();
  g_auto (RunnEvaluator) evaluator = { .eval = eval, .source = self->source, .trace = trace };
  runn_eval_rewind (eval);
  runn_evaluate (&evaluator, root);

  g_autoptr (GArray) tokens = runn_tokenize (self->source, self->length, self->syntax);
  return runn_trace_explain (trace, self->source, tokens);
}

gboolean
runn_expr_is_call_of (RunnExpr *self, const char *function)
{
  const RunnNode *root = runn_expr_get_root (self);
  return root != NULL && root->function != NULL &&
         strcmp (root->function->full_name, function) == 0;
}

#include "config.h"

#include "runn-evaluator-private.h"

#include "runn-call-private.h"
#include "runn-number.h"
#include "runn-trace-private.h"

#define LONGEST_QUOTE 60

void
runn_evaluator_clear (RunnEvaluator *self)
{
  runn_builder_clear (&self->temporaries);
  g_clear_pointer (&self->warned, g_slist_free);
  g_clear_error (&self->error);
}

RunnValue *
runn_evaluator_keep (RunnEvaluator *self, RunnValue *value_take)
{
  if (value_take != NULL && runn_value_get_kind (value_take) > RUNN_VALUE_BOOL)
    runn_builder_add (&self->temporaries, value_take);
  return value_take;
}

void
runn_evaluator_release (RunnEvaluator *self, gsize mark)
{
  while (self->temporaries.length > mark)
    runn_value_unref (self->temporaries.items[--self->temporaries.length]);
}

RunnValue *
runn_evaluator_fail (RunnEvaluator *self, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  self->error = g_error_new_valist (RUNN_ERROR, RUNN_ERROR_EVAL, format, arguments);
  va_end (arguments);
  return NULL;
}

char *
runn_evaluator_describe (RunnEvaluator *self, const RunnNode *node, RunnValue *value)
{
  const char *kind = runn_value_describe_kind (value);
  const char *text = self->source + node->span.start;
  guint length = node->span.end - node->span.start;
  if (length == 0)
    return g_strconcat ("the element is ", kind, NULL);
  if (node->constant != NULL || length > LONGEST_QUOTE || memchr (text, '\n', length) != NULL)
    return g_strconcat ("it is ", kind, NULL);
  return g_strdup_printf ("`%.*s` is %s", (int) length, text, kind);
}

gboolean
runn_evaluator_spend (RunnEvaluator *self, RunnInteger items)
{
  if (self->built + items < RUNN_MAX_BUILT)
    {
      self->built += items;
      return TRUE;
    }
  g_set_error_literal (&self->error, RUNN_ERROR, RUNN_ERROR_LIMIT,
                       "an expression must build fewer than a million items or repeated bytes");
  return FALSE;
}

gboolean
runn_evaluator_check_string (RunnEvaluator *self, RunnInteger length)
{
  if (length <= RUNN_MAX_STRING)
    return TRUE;
  g_set_error (&self->error, RUNN_ERROR, RUNN_ERROR_LIMIT,
               "an expression cannot build a string of more than %d MiB",
               (int) (RUNN_MAX_STRING >> 20));
  return FALSE;
}

gboolean
runn_evaluator_may_warn (RunnEvaluator *self, const RunnNode *node)
{
  return self->eval->host->warn != NULL && self->trace == NULL &&
         g_slist_find (self->warned, node) == NULL;
}

void
runn_evaluator_warn (RunnEvaluator *self, const RunnNode *node, const char *format, ...)
{
  if (!runn_evaluator_may_warn (self, node))
    return;
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  self->warned = g_slist_prepend (self->warned, (gpointer) node);
  RunnSpan where = node->kind == RUNN_NODE_MEMBER ? node->children[1]->span : node->span;
  self->eval->host->warn (message, self->source, where, self->eval->user_data);
}

RunnValue *
runn_evaluator_look_up (RunnEvaluator *self, RunnValue *name)
{
  RunnValue *value = self->eval->host->look_up (name, self->eval->user_data);
  return value != NULL ? value : runn_functions_look_up (runn_value_get_string (name));
}

RunnValue *
runn_evaluator_get_local (RunnEvaluator *self, const RunnNode *declaration)
{
  const RunnLocal *local = self->locals;
  while (local->declaration != declaration)
    local = local->outer;
  return local->value;
}

static RunnValue *
evaluate_bool (RunnEvaluator *self, const RunnNode *node, const char *user)
{
  RunnValue *value = runn_evaluate (self, node);
  if (value == NULL || runn_value_is (value, RUNN_VALUE_BOOL))
    return value;
  g_autofree char *found = runn_evaluator_describe (self, node, value);
  self->failed = node;
  return runn_evaluator_fail (self, "%s needs true or false, but %s", user, found);
}

static RunnValue *
evaluate_logical (RunnEvaluator *self, const RunnNode *node)
{
  gboolean is_or = node->symbol == RUNN_SYMBOL_OR;
  guint last = node->n_children - 1;
  for (guint i = 0; i < last; i++)
    {
      RunnValue *value = evaluate_bool (self, node->children[i], is_or ? "`||`" : "`&&`");
      if (value == NULL || runn_value_is_true (value) == is_or)
        return value;
    }
  return runn_evaluate (self, node->children[last]);
}

static RunnValue *
evaluate_conditional (RunnEvaluator *self, const RunnNode *node)
{
  RunnValue *condition = evaluate_bool (self, node->children[0], "a condition");
  if (condition == NULL)
    return NULL;
  const RunnNode *branch = node->children[runn_value_is_true (condition) ? 1 : 2];
  return branch != NULL ? runn_evaluate (self, branch) : condition;
}

static RunnValue *
evaluate_unary (RunnEvaluator *self, const RunnNode *node)
{
  if (node->symbol == RUNN_SYMBOL_NOT)
    {
      RunnValue *truth = evaluate_bool (self, node->children[0], "`!`");
      return truth != NULL ? runn_value_bool (!runn_value_is_true (truth)) : NULL;
    }

  RunnValue *value = runn_evaluate (self, node->children[0]);
  if (value == NULL)
    return NULL;
  if (!runn_value_is_number (value) && !runn_value_is (value, RUNN_VALUE_DURATION))
    {
      g_autofree char *found = runn_evaluator_describe (self, node->children[0], value);
      return runn_evaluator_fail (self, "a sign needs a number, but %s", found);
    }
  if (node->symbol == RUNN_SYMBOL_PLUS)
    return value;
  if (runn_value_is_number (value))
    return runn_evaluator_keep (self, runn_number_negate (value));
  return runn_evaluator_calculate (self, RUNN_SYMBOL_MINUS,
                                   runn_evaluator_keep (self, runn_value_new_duration (0)), value);
}

static RunnValue *
evaluate_collection (RunnEvaluator *self, const RunnNode *node)
{
  gboolean is_map = node->kind == RUNN_NODE_MAP;
  if (!runn_evaluator_spend (self, is_map ? node->n_children / 2 : node->n_children))
    return NULL;

  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (guint i = 0; i < node->n_children; i++)
    {
      RunnValue *value = runn_evaluate (self, node->children[i]);
      if (value == NULL)
        return NULL;
      runn_builder_add (&builder, is_map && i % 2 == 0 ? runn_key_from_value (value)
                                                       : runn_value_ref (value));
    }
  return runn_evaluator_keep (self, is_map ? runn_builder_end_map (&builder)
                                           : runn_builder_end_list (&builder));
}

static RunnValue *
evaluate_let (RunnEvaluator *self, const RunnNode *node)
{
  RunnLocal local = { node, runn_evaluate (self, node->children[0]), self->locals };
  if (local.value == NULL)
    return NULL;
  self->locals = &local;
  RunnValue *value = runn_evaluate (self, node->children[1]);
  self->locals = local.outer;
  return value;
}

static RunnValue *
evaluate_sequence (RunnEvaluator *self, const RunnNode *node)
{
  RunnValue *value = runn_value_null ();
  for (guint i = 0; value != NULL && i < node->n_children; i++)
    value = runn_evaluate (self, node->children[i]);
  return value;
}

static RunnValue *
evaluate_name (RunnEvaluator *self, const RunnNode *node)
{
  RunnValue *value = runn_evaluator_look_up (self, node->name);
  if (value == NULL)
    runn_evaluator_warn_of_unknown_name (self, node);
  return value != NULL ? value : runn_value_null ();
}

static inline RunnValue *
evaluate_by_kind (RunnEvaluator *self, const RunnNode *node)
{
  if (node->constant != NULL)
    return node->constant;

  switch (node->kind)
    {
    case RUNN_NODE_NAME:
      return evaluate_name (self, node);
    case RUNN_NODE_LOCAL:
      return runn_evaluator_get_local (self, node->declaration);
    case RUNN_NODE_STORE:
      return runn_evaluator_fail (self, "`$env` works only as `$env[name]` and `name in $env`");
    case RUNN_NODE_ELEMENT:
      return self->round.element;
    case RUNN_NODE_INDEX:
      return runn_evaluator_keep (self, runn_value_new_integer (self->round.index));
    case RUNN_NODE_ACCUMULATOR:
      return self->round.accumulator != NULL
                 ? self->round.accumulator
                 : runn_evaluator_fail (self, "`#acc` exists only in reduce()");
    case RUNN_NODE_LIST:
    case RUNN_NODE_MAP:
      return evaluate_collection (self, node);
    case RUNN_NODE_MEMBER:
    case RUNN_NODE_SLICE:
    case RUNN_NODE_METHOD:
      return runn_evaluate_link (self, node);
    case RUNN_NODE_CALL:
      return runn_evaluate_call (self, node, NULL);
    case RUNN_NODE_UNARY:
      return evaluate_unary (self, node);
    case RUNN_NODE_BINARY:
      return runn_evaluate_binary (self, node);
    case RUNN_NODE_LOGICAL:
      return evaluate_logical (self, node);
    case RUNN_NODE_CONDITIONAL:
      return evaluate_conditional (self, node);
    case RUNN_NODE_LET:
      return evaluate_let (self, node);
    default:
      return evaluate_sequence (self, node);
    }
}

RunnValue *
runn_evaluate (RunnEvaluator *self, const RunnNode *node)
{
  if (G_UNLIKELY (self->trace != NULL))
    self->trace = runn_trace_enter (self->trace, node);
  RunnValue *value = evaluate_by_kind (self, node);
  if (G_UNLIKELY (self->trace != NULL))
    self->trace = runn_trace_leave (self->trace, value);
  if (G_UNLIKELY (value == NULL && self->failed == NULL))
    self->failed = node;
  return value;
}

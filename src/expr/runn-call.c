#include "config.h"

#include "runn-call-private.h"

#include "runn-number.h"
#include "runn-trace-private.h"

RunnValue *
runn_call_fail (RunnCall *self, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  const RunnFunction *function = self->function;
  return runn_evaluator_fail (
      self->evaluator, "%s(): %s",
      function->receiver <= RUNN_RECEIVER_JWT ? function->full_name : function->name, message);
}

RunnValue *
runn_call_fail_on_kind (RunnCall *self, const char *expected, RunnValue *found)
{
  return runn_call_fail (self, "expected %s, but got %s", expected,
                         runn_value_describe_kind (found));
}

const char *
runn_call_get_string (RunnCall *self, guint index)
{
  return index < self->n_arguments ? runn_value_get_string (self->arguments[index]) : "";
}

gsize
runn_call_get_length (RunnCall *self, guint index)
{
  return index < self->n_arguments ? runn_value_get_length (self->arguments[index]) : 0;
}

gint64
runn_call_get_int (RunnCall *self, guint index)
{
  return runn_number_truncate (self->arguments[index]);
}

RunnValue *
runn_call_apply (RunnCall *self, gsize index, RunnValue *accumulator)
{
  RunnEvaluator *evaluator = self->evaluator;
  const RunnNode *predicate = self->node->children[1];
  RunnRound outer = evaluator->round;
  if (evaluator->temporaries.length > self->mark)
    runn_evaluator_release (evaluator, self->mark);

  evaluator->round = (RunnRound){ runn_list_get (self->arguments[0], index), index,
                                  accumulator != NULL ? accumulator : outer.accumulator };
  RunnValue *value = runn_evaluate (evaluator, predicate->children[0]);
  evaluator->round = outer;
  if (G_UNLIKELY (evaluator->trace != NULL))
    runn_trace_end_round (evaluator->trace, index);
  return value;
}

/* NULL if @value will do; else what is needed. */
static const char *
check_type (RunnParameterType type, RunnValue *value)
{
  static const struct
  {
    RunnValueKind kind;
    const char *description;
  } needs[] = {
    [RUNN_PARAMETER_BOOL] = { RUNN_VALUE_BOOL, "true or false" },
    [RUNN_PARAMETER_STRING] = { RUNN_VALUE_STRING, "a string" },
    [RUNN_PARAMETER_LIST] = { RUNN_VALUE_LIST, "a list" },
    [RUNN_PARAMETER_MAP] = { RUNN_VALUE_MAP, "a map" },
    [RUNN_PARAMETER_TIME] = { RUNN_VALUE_TIME, "a time" },
    [RUNN_PARAMETER_DURATION] = { RUNN_VALUE_DURATION, "a duration" },
    [RUNN_PARAMETER_ZONE] = { RUNN_VALUE_STRING, "a time zone" },
    [RUNN_PARAMETER_PREDICATE] = { RUNN_VALUE_NULL, NULL },
  };
  RunnInteger whole;
  if (type == RUNN_PARAMETER_INT)
    return runn_value_get_whole (value, &whole) ? NULL : "a whole number";
  if (type == RUNN_PARAMETER_NUMBER)
    return runn_value_is_number (value) ? NULL : "a number";
  return runn_value_is (value, needs[type].kind) ? NULL : needs[type].description;
}

static RunnValue *
new_stand_in_for_null (RunnParameterType type)
{
  switch (type)
    {
    case RUNN_PARAMETER_BOOL:
      return runn_value_bool (FALSE);
    case RUNN_PARAMETER_INT:
    case RUNN_PARAMETER_NUMBER:
      return runn_value_new_integer (0);
    case RUNN_PARAMETER_STRING:
      return runn_value_new_string ("", 0);
    case RUNN_PARAMETER_DURATION:
      return runn_value_new_duration (0);
    default:
      return runn_value_null ();
    }
}

static RunnValue *
evaluate_argument (RunnCall *self, guint index, const RunnNode *node)
{
  RunnEvaluator *evaluator = self->evaluator;
  const RunnFunction *function = self->function;
  RunnParameterType type = function->parameters[MIN (index, function->n_parameters - 1)];
  if (type == RUNN_PARAMETER_PREDICATE)
    return runn_value_null ();

  RunnValue *value = runn_evaluate (evaluator, node);
  if (value == NULL)
    return NULL;
  if (runn_value_is_nothing (value) && type == RUNN_PARAMETER_LIST &&
      runn_evaluator_is_hollow (evaluator, node))
    return runn_value_empty_list ();
  if (runn_value_is_nothing (value) && !(function->traits & RUNN_TRAIT_CORE))
    value = runn_evaluator_keep (evaluator, new_stand_in_for_null (type));

  const char *needed = check_type (type, value);
  if (needed == NULL)
    return value;
  g_autofree char *found = runn_evaluator_describe (evaluator, node, value);
  evaluator->failed = node;
  return runn_call_fail (self, "argument %u must be %s, but %s%s", index + 1, needed, found,
                         type == RUNN_PARAMETER_INT && runn_value_is_number (value)
                             ? " with a fraction or too many digits"
                             : "");
}

static RunnValue *
invoke (RunnCall *self)
{
  RunnEval *eval = self->evaluator->eval;
  gboolean is_impure = self->function->traits & RUNN_TRAIT_IMPURE;
  if (is_impure && eval->log != NULL && eval->replayed < eval->log->len)
    return g_ptr_array_index (eval->log, eval->replayed++);

  self->mark = self->evaluator->temporaries.length;
  RunnValue *value = self->function->row->implementation (self);
  if (value == NULL || !is_impure)
    return runn_evaluator_keep (self->evaluator, value);
  runn_eval_log (eval, value);
  return value;
}

static const RunnFunction *
fail_on_unknown (RunnEvaluator *self, const char *what, RunnReceiver receiver, const char *name)
{
  const RunnFunction *near = runn_function_suggest (receiver, name);
  if (near != NULL)
    runn_evaluator_fail (self, "there is no %s `%s`; did you mean `%s`?", what, name, near->name);
  else
    runn_evaluator_fail (self, "there is no %s `%s`", what, name);
  return NULL;
}

static const RunnFunction *
find_method (RunnEvaluator *self, const RunnNode *node, RunnValue *object)
{
  const char *name = runn_value_get_string (node->name);
  RunnReceiver receiver = runn_receiver_of (object);
  const RunnFunction *function = receiver != RUNN_RECEIVER_NONE
                                     ? runn_function_find (receiver, name)
                                     : runn_function_from_value (runn_map_get (object, name));
  if (function != NULL)
    return function;
  if (receiver != RUNN_RECEIVER_NONE)
    return fail_on_unknown (self, "method", receiver, name);

  g_autofree char *found = runn_evaluator_describe (self, node->children[0], object);
  runn_evaluator_fail (self, "cannot call `%s`: %s", name, found);
  return NULL;
}

static const RunnFunction *
find_by_variable (RunnEvaluator *self, const RunnNode *node)
{
  const RunnFunction *function = runn_function_from_value (
      node->declaration != NULL ? runn_evaluator_get_local (self, node->declaration)
                                : runn_evaluator_look_up (self, node->name));
  if (function != NULL)
    return function;
  return fail_on_unknown (self, "function", RUNN_RECEIVER_NONE, runn_value_get_string (node->name));
}

RunnValue *
runn_evaluate_call (RunnEvaluator *self, const RunnNode *node, RunnValue *receiver)
{
  guint first = receiver != NULL;
  guint count = node->n_children - first;
  const RunnFunction *function = node->function;
  if (function == NULL)
    {
      function =
          receiver != NULL ? find_method (self, node, receiver) : find_by_variable (self, node);
      if (function == NULL || !runn_function_check_count (function, count, &self->error))
        return NULL;
    }

  RunnValue *few[RUNN_MAX_PARAMETERS];
  g_autofree RunnValue **many = count > G_N_ELEMENTS (few) ? g_new (RunnValue *, count) : NULL;
  RunnCall call = {
    .evaluator = self,
    .node = node,
    .function = function,
    .variant = function->row->variant,
    .receiver = receiver,
    .arguments = many != NULL ? many : few,
    .n_arguments = count,
  };
  for (guint i = 0; i < count; i++)
    if ((call.arguments[i] = evaluate_argument (&call, i, node->children[first + i])) == NULL)
      return NULL;
  return invoke (&call);
}

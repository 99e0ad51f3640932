#include "config.h"

#include "runn-go-template.h"

#include "runn-go-template-private.h"

/* Bounds the time of a template that loops or recurses without writing anything. */
#define MAX_STATEMENTS 10000000

typedef enum
{
  FLOW_ON,
  FLOW_BREAK,
  FLOW_CONTINUE,
  FLOW_FAILED,
} Flow;

typedef struct
{
  RunnText *text;
  RunnGoProgram *program;
  GString *out;
  RunnBuilder *variables; /* of the template that is running, by slot */
  guint depth;
  guint statements;
  GError **error;
} Renderer;

static RunnValue *evaluate (Renderer *self, const RunnGoNode *node, RunnValue *dot);
static Flow run (Renderer *self, const RunnGoNode *node, RunnValue *dot);

static RunnValue **
variable_at (Renderer *self, guint slot)
{
  while (self->variables->length <= slot)
    runn_builder_add (self->variables, runn_value_null ());
  return &self->variables->items[slot];
}

static void
set_variable (Renderer *self, guint slot, RunnValue *value)
{
  runn_value_replace (variable_at (self, slot), runn_value_ref (value));
}

static gboolean
check_size (Renderer *self, const RunnGoNode *node, gsize size)
{
  return size <= RUNN_GO_MAX_OUTPUT ||
         runn_set_error_at (self->error, RUNN_ERROR_LIMIT, self->text, node->span,
                            "the template makes more than %zu MiB of text",
                            RUNN_GO_MAX_OUTPUT >> 20);
}

/* A missing key gives null, and so do all keys after it. */
static RunnValue *
follow_fields (Renderer *self, const RunnGoNode *node, RunnValue *dot)
{
  g_autoptr (RunnValue) subject = evaluate (self, node->subject, dot);
  if (runn_value_is_nothing (subject))
    return g_steal_pointer (&subject);

  RunnValue *value = subject;
  for (gsize i = 0; i < runn_value_get_length (node->value) && value != NULL; i++)
    {
      RunnValue *name = runn_list_get (node->value, i);
      if (!runn_value_is (value, RUNN_VALUE_MAP))
        {
          runn_set_error_at (self->error, RUNN_ERROR_EVAL, self->text, node->span,
                             "cannot read .%s of %s", runn_value_get_string (name),
                             runn_value_describe_kind (value));
          return NULL;
        }
      value = runn_map_lookup (value, name);
    }
  return value == NULL ? runn_value_null () : runn_value_ref (value);
}

/* @piped, if there is one, is the last argument. */
static RunnValue *
call_function (Renderer *self, const RunnGoNode *node, RunnValue *dot, RunnValue *piped)
{
  const RunnGoFunction *function = node->function;
  guint n = node->children->len + (piped != NULL);
  if (n < function->fewest_arguments || n > function->most_arguments)
    {
      runn_set_error_at (self->error, RUNN_ERROR_EVAL, self->text, node->span,
                         "too %s arguments for %s", n < function->fewest_arguments ? "few" : "many",
                         function->name);
      return NULL;
    }

  g_auto (RunnBuilder) arguments = RUNN_BUILDER_INIT;
  for (guint i = 0; i < n; i++)
    {
      RunnValue *argument = i < node->children->len ? evaluate (self, node->children->pdata[i], dot)
                                                    : runn_value_ref (piped);
      if (argument == NULL || (function->call == NULL &&
                               (i == n - 1 || runn_go_is_true (argument) == function->stops_at)))
        return argument;
      runn_builder_add (&arguments, argument);
    }

  g_autoptr (RunnValue) result = function->call (arguments.items, n, self->error);
  if (result == NULL)
    {
      g_prefix_error (self->error, "%s: ", function->name);
      runn_error_place (self->error, self->text, node->span);
    }
  else if (runn_value_is (result, RUNN_VALUE_STRING) &&
           !check_size (self, node, runn_value_get_length (result)))
    return NULL;
  return g_steal_pointer (&result);
}

static RunnValue *
run_pipeline (Renderer *self, const RunnGoNode *node, RunnValue *dot)
{
  RunnValue *value = evaluate (self, node->children->pdata[0], dot);
  for (guint i = 1; i < node->children->len && value != NULL; i++)
    runn_value_replace (&value, call_function (self, node->children->pdata[i], dot, value));
  for (guint i = 0; i < node->n_slots && value != NULL; i++)
    set_variable (self, node->slots[i], value);
  return value;
}

static RunnValue *
evaluate (Renderer *self, const RunnGoNode *node, RunnValue *dot)
{
  switch (node->kind)
    {
    case RUNN_GO_PIPELINE:
      return run_pipeline (self, node, dot);
    case RUNN_GO_FUNCTION:
      return call_function (self, node, dot, NULL);
    case RUNN_GO_FIELDS:
      return follow_fields (self, node, dot);
    case RUNN_GO_VARIABLE:
      return runn_value_ref (*variable_at (self, node->slots[0]));
    case RUNN_GO_DOT:
      return runn_value_ref (dot);
    default:
      return runn_value_ref (node->value);
    }
}

static Flow
run_round (Renderer *self, const RunnGoNode *range, RunnValue *key, RunnValue *item)
{
  const RunnGoNode *pipeline = range->subject;
  if (pipeline->n_slots == 2)
    set_variable (self, pipeline->slots[0], key);
  if (pipeline->n_slots > 0)
    set_variable (self, pipeline->slots[pipeline->n_slots - 1], item);
  Flow flow = run (self, range->body, item);
  return flow == FLOW_CONTINUE ? FLOW_ON : flow;
}

static Flow
run_range (Renderer *self, const RunnGoNode *node, RunnValue *dot, RunnValue *subject)
{
  gboolean is_list = runn_value_is (subject, RUNN_VALUE_LIST);
  gboolean is_map = runn_value_is (subject, RUNN_VALUE_MAP);
  RunnInteger rounds = 0;
  if (is_list || is_map)
    rounds = runn_value_get_length (subject);
  else if (!runn_value_is_nothing (subject) && !runn_value_get_whole (subject, &rounds))
    {
      runn_set_error_at (self->error, RUNN_ERROR_EVAL, self->text, node->subject->span,
                         "cannot range over %s", runn_value_describe_kind (subject));
      return FLOW_FAILED;
    }
  if (rounds <= 0)
    return run (self, node->otherwise, dot);

  g_autofree guint *order = is_map ? runn_map_dup_sorted_order (subject) : NULL;
  Flow flow = FLOW_ON;
  for (gsize i = 0; i < rounds && flow == FLOW_ON; i++)
    {
      g_autoptr (RunnValue) index = runn_value_new_integer (i);
      RunnValue *item = is_map    ? runn_map_get_value (subject, order[i])
                        : is_list ? runn_list_get (subject, i)
                                  : index;
      if (!is_map || !runn_map_hides (subject, item))
        flow = run_round (self, node, is_map ? runn_map_get_key (subject, order[i]) : index, item);
    }
  return flow == FLOW_FAILED ? FLOW_FAILED : FLOW_ON;
}

static Flow
run_template (Renderer *self, const RunnGoNode *body, RunnValue *data)
{
  g_auto (RunnBuilder) variables = RUNN_BUILDER_INIT;
  RunnBuilder *outer = self->variables;
  self->variables = &variables;
  set_variable (self, 0, data);
  Flow flow = run (self, body, data);
  self->variables = outer;
  return flow;
}

static Flow
call_template (Renderer *self, const RunnGoNode *node, RunnValue *data)
{
  const char *name = runn_value_get_string (node->value);
  const RunnGoNode *body = g_hash_table_lookup (self->program->templates, name);
  if (body != NULL)
    return run_template (self, body, data);
  runn_set_error_at (self->error, RUNN_ERROR_EVAL, self->text, node->span,
                     "the template %s is not defined", name);
  return FLOW_FAILED;
}

static Flow
run_sequence (Renderer *self, const RunnGoNode *node, RunnValue *dot)
{
  Flow flow = FLOW_ON;
  if (self->depth++ > RUNN_GO_MAX_DEPTH)
    {
      runn_set_error_at (self->error, RUNN_ERROR_LIMIT, self->text, node->span,
                         "the template nests deeper than %d levels", RUNN_GO_MAX_DEPTH);
      flow = FLOW_FAILED;
    }
  for (guint i = 0; i < node->children->len && flow == FLOW_ON; i++)
    flow = run (self, node->children->pdata[i], dot);
  self->depth--;
  return flow;
}

/* @node may be NULL, for an absent `else`. */
static Flow
run (Renderer *self, const RunnGoNode *node, RunnValue *dot)
{
  if (node == NULL)
    return FLOW_ON;
  if (++self->statements > MAX_STATEMENTS)
    {
      runn_set_error_at (self->error, RUNN_ERROR_LIMIT, self->text, node->span,
                         "the template runs more than %d statements", MAX_STATEMENTS);
      return FLOW_FAILED;
    }

  g_autoptr (RunnValue) subject =
      node->subject == NULL ? runn_value_null () : evaluate (self, node->subject, dot);
  if (subject == NULL)
    return FLOW_FAILED;

  switch (node->kind)
    {
    case RUNN_GO_TEXT:
      g_string_append_len (self->out, runn_text_get_data (self->text) + node->span.start,
                           node->span.end - node->span.start);
      break;
    case RUNN_GO_ACTION:
      if (node->subject != NULL && node->subject->n_slots == 0)
        runn_go_print_result (self->out, subject);
      break;
    case RUNN_GO_IF:
    case RUNN_GO_WITH:
      if (!runn_go_is_true (subject))
        return run (self, node->otherwise, dot);
      return run (self, node->body, node->kind == RUNN_GO_WITH ? subject : dot);
    case RUNN_GO_RANGE:
      return run_range (self, node, dot, subject);
    case RUNN_GO_BREAK:
      return FLOW_BREAK;
    case RUNN_GO_CONTINUE:
      return FLOW_CONTINUE;
    case RUNN_GO_TEMPLATE:
      return call_template (self, node, subject);
    default:
      return run_sequence (self, node, dot);
    }
  return check_size (self, node, self->out->len) ? FLOW_ON : FLOW_FAILED;
}

GBytes *
runn_go_template_render (RunnText *text, RunnValue *data, GError **error)
{
  g_autoptr (RunnGoProgram) program = runn_go_parse (text, error);
  if (program == NULL)
    return NULL;

  g_autoptr (GString) out = g_string_new (NULL);
  Renderer renderer = { .text = text, .program = program, .out = out, .error = error };
  if (run_template (&renderer, program->root, data) == FLOW_FAILED)
    return NULL;
  return g_string_free_to_bytes (g_steal_pointer (&out));
}

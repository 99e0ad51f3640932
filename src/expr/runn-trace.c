#include "config.h"

#include "runn-trace-private.h"

/* How many of a predicate's rounds are shown, of those that decide its result and of the rest. */
#define MOST_DECIDING_ROUNDS 5
#define MOST_OTHER_ROUNDS 3

struct _RunnTrace
{
  RunnTrace *parent;
  const RunnNode *node;
  RunnValue *value;
  GPtrArray *operands;
  RunnValue *diff;

  /* Of a call with a predicate */
  GPtrArray *rounds;
  gsize n_rounds;
  guint n_deciding;

  /* Of a round */
  gsize index;
  gboolean is_deciding;
};

typedef struct
{
  const char *source;
  GArray *tokens;
} Source;

static GPtrArray *
new_traces (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) runn_trace_free);
}

RunnTrace *
runn_trace_new (void)
{
  RunnTrace *self = g_new0 (RunnTrace, 1);
  self->operands = new_traces ();
  return self;
}

void
runn_trace_free (RunnTrace *self)
{
  g_clear_pointer (&self->value, runn_value_unref);
  g_clear_pointer (&self->diff, runn_value_unref);
  g_clear_pointer (&self->rounds, g_ptr_array_unref);
  g_ptr_array_unref (self->operands);
  g_free (self);
}

RunnTrace *
runn_trace_enter (RunnTrace *self, const RunnNode *node)
{
  RunnTrace *operand = runn_trace_new ();
  operand->parent = self;
  operand->node = node;
  g_ptr_array_add (self->operands, operand);
  return operand;
}

RunnTrace *
runn_trace_leave (RunnTrace *self, RunnValue *value)
{
  self->value = value != NULL ? runn_value_ref (value) : NULL;
  return self->parent;
}

void
runn_trace_set_diff (RunnTrace *self, RunnValue *text_take)
{
  runn_value_replace (&self->diff, text_take);
}

void
runn_trace_end_round (RunnTrace *self, gsize index)
{
  g_autoptr (RunnTrace) round = g_ptr_array_steal_index (self->operands, self->operands->len - 1);
  gboolean seeks_true = strcmp (self->node->function->name, "all") != 0;
  round->index = index;
  round->is_deciding = round->value != runn_value_bool (!seeks_true);

  if (self->n_rounds++ == 0)
    self->rounds = new_traces ();
  gboolean has_room = round->is_deciding ? self->n_deciding < MOST_DECIDING_ROUNDS
                                         : self->rounds->len - self->n_deciding < MOST_OTHER_ROUNDS;
  if (!has_room && round->value != NULL)
    return;
  self->n_deciding += round->is_deciding;
  g_ptr_array_add (self->rounds, g_steal_pointer (&round));
}

static guint
find_token (GArray *tokens, guint offset)
{
  guint low = 0, high = tokens->len;
  while (low < high)
    {
      guint middle = (low + high) / 2;
      if (g_array_index (tokens, RunnToken, middle).span.start < offset)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* The source on one line, without comments. Strings stay as written, for the mask's sake. */
static char *
dup_label (const Source *source, RunnSpan span)
{
  GString *label = g_string_new (NULL);
  guint last_end = span.start;
  for (guint i = find_token (source->tokens, span.start); i < source->tokens->len; i++)
    {
      const RunnToken *token = &g_array_index (source->tokens, RunnToken, i);
      if (token->span.end > span.end)
        break;
      if (token->kind == RUNN_TOKEN_COMMENT)
        continue;
      if (token->span.start > last_end)
        g_string_append_c (label, ' ');
      g_string_append_len (label, source->source + token->span.start,
                           token->span.end - token->span.start);
      last_end = token->span.end;
    }
  return g_string_free (label, FALSE);
}

static RunnExplanation *
new_note (char *label_take, const char *note)
{
  RunnExplanation *explanation = runn_explanation_new (label_take, NULL);
  explanation->note = note;
  return explanation;
}

static RunnExplanation *explain (const RunnTrace *trace, const Source *source, char *label_take);

static RunnExplanation *
explain_rounds (const RunnTrace *trace, const Source *source)
{
  RunnSpan body = trace->node->children[1]->children[0]->span;
  RunnExplanation *predicate = runn_explanation_new (dup_label (source, body), NULL);
  gsize shown = 0;
  for (guint i = 0; i < trace->rounds->len; i++)
    {
      const RunnTrace *round = g_ptr_array_index (trace->rounds, i);
      if (!round->is_deciding && trace->n_deciding > 0)
        continue;
      g_ptr_array_add (predicate->children,
                       explain (round, source, g_strdup_printf ("item %zu", round->index)));
      shown++;
    }
  gsize rest = trace->n_rounds - shown;
  if (rest > 0)
    g_ptr_array_add (
        predicate->children,
        new_note (g_strdup_printf ("%zu other item%s", rest, rest > 1 ? "s" : ""), "not shown"));
  return predicate;
}

/* Whether it is a variable or a chain of members on one. */
static gboolean
is_path (const RunnNode *node)
{
  while (node->kind == RUNN_NODE_MEMBER)
    node = node->children[0];
  return node->kind >= RUNN_NODE_NAME && node->kind <= RUNN_NODE_ACCUMULATOR;
}

static void
add_operand (RunnExplanation *parent, const RunnTrace *trace, const Source *source)
{
  const RunnNode *node = trace->node;
  char *label = node->span.end > node->span.start ? dup_label (source, node->span) : g_strdup ("#");
  g_ptr_array_add (parent->children, explain (trace, source, label));
}

static void
add_unevaluated (RunnExplanation *parent, const RunnTrace *trace, const Source *source)
{
  const RunnNode *node = trace->node;
  if (node->kind != RUNN_NODE_LOGICAL || trace->value == NULL)
    return;
  for (guint i = trace->operands->len; i < node->n_children; i++)
    g_ptr_array_add (parent->children,
                     new_note (dup_label (source, node->children[i]->span), "not evaluated"));
}

static gboolean
is_worth_showing (const RunnTrace *trace, guint operand)
{
  const RunnNode *node = ((const RunnTrace *) g_ptr_array_index (trace->operands, operand))->node;
  if (trace->node->kind == RUNN_NODE_MEMBER && operand == 0)
    return trace->value == NULL || !is_path (node);
  return node->constant == NULL || trace->node->kind == RUNN_NODE_BINARY ||
         trace->node->kind == RUNN_NODE_LOGICAL;
}

static RunnExplanation *
explain (const RunnTrace *trace, const Source *source, char *label_take)
{
  RunnExplanation *self;
  if (trace->value == NULL)
    self = new_note (label_take, "failed");
  else if (runn_value_get_role (trace->value) == RUNN_ROLE_ENV)
    self = new_note (label_take, "not shown");
  else
    self = runn_explanation_new (label_take, trace->node->constant == NULL ? trace->value : NULL);

  if (trace->diff != NULL)
    {
      RunnExplanation *diff = runn_explanation_new (g_strdup ("(diff)"), trace->diff);
      diff->is_diff = TRUE;
      g_ptr_array_add (self->children, diff);
    }
  for (guint i = 0; i < trace->operands->len; i++)
    if (is_worth_showing (trace, i))
      add_operand (self, g_ptr_array_index (trace->operands, i), source);
  if (trace->rounds != NULL)
    g_ptr_array_add (self->children, explain_rounds (trace, source));
  add_unevaluated (self, trace, source);
  return self;
}

RunnExplanation *
runn_trace_explain (RunnTrace *self, const char *source, GArray *tokens)
{
  const RunnTrace *root = g_ptr_array_index (self->operands, 0);
  Source text = { source, tokens };
  return explain (root, &text, dup_label (&text, root->node->span));
}

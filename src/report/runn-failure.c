#include "config.h"

#include "runn-failure.h"

#include "runn-console.h"
#include "runn-excerpt.h"
#include "runn-exchange.h"
#include "runn-plain.h"

#define OPERAND_BYTES 400

typedef struct
{
  GPtrArray *failures;
  GHashTable *by_origin; /* see dup_origin(); the failures are lent */
} Search;

void
runn_failure_free (RunnFailure *self)
{
  runn_problem_free (self->problem);
  g_free (self->place);
  g_free (self->operands);
  g_ptr_array_unref (self->repeats);
  g_free (self);
}

static RunnMask *
get_mask (const RunnFailure *self)
{
  return runn_event_get_mask (self->result->event);
}

static char *
dup_operands (RunnEvent *event)
{
  g_autoptr (RunnExplanation) explanation = runn_event_dup_explanation (event, RUNN_MASK_AS_STARS);
  if (explanation == NULL)
    return NULL;

  GString *tree = g_string_new (NULL);
  runn_explanation_format (explanation, tree, OPERAND_BYTES);
  return g_string_free (tree, FALSE);
}

/* The same for a step that fails for one reason in several rounds. */
static char *
dup_origin (RunnResult *result, const RunnProblem *problem)
{
  g_autofree char *id = runn_trail_dup_id (result->trail);
  return g_strdup_printf ("%s %u %s", id, problem->span.start, problem->cause);
}

static void
add_failure (Search *search, RunnResult *result, RunnProblem *problem_take)
{
  g_autoptr (RunnProblem) problem = problem_take;
  const RunnStep *step = result->trail->step;
  g_autofree char *origin = dup_origin (result, problem);
  RunnFailure *self = g_hash_table_lookup (search->by_origin, origin);

  if (self != NULL)
    {
      g_ptr_array_add (self->repeats, result);
      return;
    }
  if (problem->text == NULL)
    {
      problem->text = runn_text_ref (step != NULL ? step->text : result->trail->book->text);
      problem->span = step != NULL ? step->span : (RunnSpan){ 0 };
    }

  self = g_new (RunnFailure, 1);
  self->result = result;
  self->problem = g_steal_pointer (&problem);
  self->place = runn_excerpt_dup_place (self->problem->text, self->problem->span, get_mask (self));
  self->operands = dup_operands (result->event);
  self->repeats = g_ptr_array_new ();
  g_ptr_array_add (search->failures, self);
  g_hash_table_insert (search->by_origin, g_steal_pointer (&origin), self);
}

/* Gives whether anything in @result accounts for a failure. Spare rounds have no events left, but
 * for the deferred steps that ran after them. */
static gboolean
search_result (Search *search, RunnResult *result)
{
  gboolean has_cause = FALSE;

  for (guint i = 0; i < runn_result_count_children (result); i++)
    has_cause |= search_result (search, result->children->pdata[i]);

  g_autoptr (RunnProblem) problem =
      result->outcome == RUNN_OUTCOME_FAILURE ? runn_result_dup_problem (result) : NULL;
  if (problem == NULL || (problem->is_summary && has_cause))
    return has_cause;
  add_failure (search, result, g_steal_pointer (&problem));
  return TRUE;
}

GPtrArray *
runn_failures_find (RunnResult *result)
{
  g_autoptr (GHashTable) by_origin = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Search search = { g_ptr_array_new_with_free_func ((GDestroyNotify) runn_failure_free),
                    by_origin };

  search_result (&search, result);
  return search.failures;
}

static void
add_to_group (GPtrArray *groups, GHashTable *by_cause, RunnFailure *failure_take)
{
  g_autofree char *cause =
      g_strconcat (failure_take->problem->cause, "\n", failure_take->operands, NULL);
  GPtrArray *group = g_hash_table_lookup (by_cause, cause);

  if (group == NULL)
    {
      group = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_failure_free);
      g_ptr_array_add (groups, group);
      g_hash_table_insert (by_cause, g_steal_pointer (&cause), group);
    }
  g_ptr_array_add (group, failure_take);
}

GPtrArray *
runn_failures_group (RunnResults *results)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) by_cause = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < results->roots->len; i++)
    {
      RunnResult *root = results->roots->pdata[i];
      if (root->outcome != RUNN_OUTCOME_FAILURE)
        continue;

      g_autoptr (GPtrArray) failures = runn_failures_find (root);
      g_ptr_array_set_free_func (failures, NULL);
      for (guint j = 0; j < failures->len; j++)
        add_to_group (groups, by_cause, failures->pdata[j]);
    }
  return groups;
}

/* The round of @owner's loop that @result is, or is in; or NULL. */
static RunnResult *
find_round (RunnResult *result, const RunnResult *owner)
{
  while (result != NULL && result->parent != owner)
    result = result->parent;
  return result;
}

static guint64
count_failed_rounds_kept (const RunnResult *owner)
{
  guint64 count = 0;

  for (guint i = 0; i < owner->children->len; i++)
    {
      const RunnResult *round = owner->children->pdata[i];
      count += round->outcome == RUNN_OUTCOME_FAILURE && !round->is_spare;
    }
  return count;
}

static void
append_rounds (const RunnFailure *self, RunnResult *first, GString *out)
{
  RunnResult *owner = first->parent;
  RunnResult *previous = first;
  g_autoptr (GString) others = g_string_new (NULL);

  for (guint i = 0; i < self->repeats->len; i++)
    {
      RunnResult *round = find_round (self->repeats->pdata[i], owner);
      if (round == NULL || round == previous)
        continue;
      g_string_append_printf (others, ", %" G_GUINT64_FORMAT, round->trail->round);
      previous = round;
    }

  g_string_append_printf (out, "In round%s i = %" G_GUINT64_FORMAT "%s%s",
                          others->len > 0 ? "s" : "", first->trail->round, others->str,
                          owner->trail->step == NULL ? " of the runbook" : "");
  if (runn_result_get_loop (owner)->until.expr == NULL &&
      owner->failed_rounds > count_failed_rounds_kept (owner))
    g_string_append_printf (out, "; %" G_GUINT64_FORMAT " rounds failed in all",
                            owner->failed_rounds);
  g_string_append_c (out, '\n');
}

static void
append_context (const RunnFailure *self, GString *out, const char *indent)
{
  for (RunnResult *result = self->result; result->parent != NULL; result = result->parent)
    {
      const RunnStep *includer = result->parent->trail->step;

      if (result->trail->kind == RUNN_TRAIL_ROUND)
        {
          g_string_append (out, indent);
          append_rounds (self, result, out);
        }
      else if (result->trail->kind == RUNN_TRAIL_BOOK && includer != NULL)
        {
          g_autofree char *place =
              runn_excerpt_dup_place (includer->text, includer->span, get_mask (self));
          g_autofree char *line = g_strconcat ("Included from ", place, NULL);
          runn_plain_append_indented (out, indent, line);
        }
    }
}

void
runn_failure_append_source (const RunnFailure *self,
                            GString *out,
                            const char *indent,
                            gboolean has_colour)
{
  const RunnStep *step = self->result->trail->step;
  RunnText *text = self->problem->text;
  RunnSpan span = self->problem->span;
  gboolean is_in_step = step != NULL && step->text == text && span.start >= step->span.start &&
                        span.start <= step->span.end;

  if (is_in_step)
    runn_excerpt_append (out, indent, text, step->span, span.start, get_mask (self), has_colour);
  else if (text == self->result->trail->book->text && span.end > span.start)
    runn_excerpt_append (out, indent, text, span, span.start, get_mask (self), has_colour);
}

static void
append_exchange (const RunnFailure *self, GString *out, const char *indent, gboolean has_colour)
{
  g_autofree char *sent = NULL;
  g_autofree char *got = NULL;

  runn_exchange_summarize (self->result->event, &sent, &got);
  if (sent == NULL)
    return;

  g_string_append_printf (out, "\n%s→ ", indent);
  runn_paint (out, has_colour, RUNN_COLOUR_CYAN, sent);
  g_string_append_c (out, '\n');
  if (got != NULL)
    {
      g_autofree char *gutter = g_strconcat (indent, "← ", NULL);
      runn_plain_append_indented (out, gutter, got);
    }
}

void
runn_failure_append_details (const RunnFailure *self,
                             GString *out,
                             const char *indent,
                             gboolean has_colour)
{
  g_autoptr (GString) source = g_string_new (NULL);

  append_context (self, out, indent);
  runn_failure_append_source (self, source, indent, has_colour);
  if (source->len > 0)
    g_string_append_printf (out, "\n%s", source->str);
  if (self->operands != NULL)
    {
      g_string_append_c (out, '\n');
      runn_plain_append_indented (out, indent, self->operands);
    }
  append_exchange (self, out, indent, has_colour);
}

char *
runn_failure_describe (const RunnFailure *self)
{
  GString *out = g_string_new (NULL);
  g_autofree char *headline = g_strconcat (self->place, ": ", self->problem->message, NULL);

  runn_plain_append_indented (out, "", headline);
  runn_failure_append_details (self, out, "", FALSE);
  return g_string_free (out, FALSE);
}

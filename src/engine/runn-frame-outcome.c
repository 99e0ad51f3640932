#include "config.h"

#include "runn-run.h"

#include "runn-error.h"

void
runn_frame_emit (RunnFrame *self, RunnEvent draft)
{
  if (draft.trail == NULL)
    draft.trail = self->trail;
  draft.is_debug = self->view.pass->switches.debug;
  runn_suite_emit (self->run->suite, &draft);
}

void
runn_frame_emit_end (RunnFrame *self, RunnEvent draft, gint64 started_at)
{
  draft.outcome = self->outcome;
  draft.skip = self->skip;
  draft.finding = self->finding;
  draft.elapsed = (g_get_monotonic_time () - started_at) * 1000;
  runn_frame_emit (self, draft);
}

/* Operands are parts of replies, which an event would otherwise keep in memory. */
static void
keep_operands (RunnVault *vault, RunnExplanation *part)
{
  if (vault == NULL || part == NULL)
    return;
  runn_value_replace (&part->value, runn_vault_put (vault, part->value));
  for (guint i = 0; i < part->children->len; i++)
    keep_operands (vault, part->children->pdata[i]);
}

void
runn_frame_warn (RunnFrame *self, RunnFinding *warning_take)
{
  g_autoptr (RunnFinding) warning = warning_take;
  runn_suite_warn (self->run->suite, self->trail, warning);
  if (self->run->suite->options.strict && self->warning == NULL)
    self->warning = g_steal_pointer (&warning);
}

void
runn_frame_warn_of_all (RunnFrame *self, GPtrArray *placed_errors)
{
  for (guint i = 0; i < placed_errors->len; i++)
    runn_frame_warn (
        self, runn_finding_new_for_error (NULL, placed_errors->pdata[i], NULL, (RunnSpan){ 0 }));
}

gboolean
runn_frame_is_met (RunnFrame *self, const RunnCode *condition, RunnValue *value)
{
  if (!runn_value_is (value, RUNN_VALUE_BOOL) && !runn_value_is_nothing (value))
    {
      g_autofree char *message = g_strdup_printf (
          "this `if` gives %s, which never counts as true; compare it with something",
          runn_value_describe_kind (value));
      runn_frame_warn (self,
                       runn_finding_new (NULL, message, condition->text, condition->node->span));
    }
  return runn_value_is_true (value);
}

void
runn_frame_fail_with (RunnFrame *self, RunnFinding *finding_take)
{
  g_autoptr (RunnFinding) finding = finding_take;
  if (self->outcome == RUNN_OUTCOME_FAILURE && self->finding != NULL &&
      !self->finding->problem.is_summary)
    return;
  runn_frame_forget_outcome (self);
  keep_operands (self->run->suite->vault, finding->explanation);
  self->outcome = RUNN_OUTCOME_FAILURE;
  self->finding = g_steal_pointer (&finding);
}

RunnFinding *
runn_frame_describe_failure (RunnTrail *trail, const char *what, const GError *error)
{
  const RunnStep *step = trail->step;
  g_autofree char *name = runn_trail_dup_name (trail);
  g_autofree char *context =
      step != NULL && step->desc != NULL && g_str_equal (what, "test")
          ? g_strdup_printf ("%s failed on %s \"%s\"", what, name, step->desc)
          : g_strdup_printf ("%s failed on %s", what, name);
  return runn_finding_new_for_error (context, error, step != NULL ? step->text : trail->book->text,
                                     step != NULL ? step->span : (RunnSpan){ 0 });
}

void
runn_frame_fail (RunnFrame *self, RunnTrail *trail, const char *what, const GError *error)
{
  runn_frame_fail_with (self, runn_frame_describe_failure (trail, what, error));
}

void
runn_frame_explain_pass (RunnFrame *self, RunnExplanation *explanation_take)
{
  self->finding = runn_finding_new (NULL, NULL, NULL, (RunnSpan){ 0 });
  self->finding->explanation = explanation_take;
  keep_operands (self->run->suite->vault, explanation_take);
}

void
runn_frame_forget_outcome (RunnFrame *self)
{
  self->outcome = RUNN_OUTCOME_SUCCESS;
  self->skip = RUNN_SKIP_NONE;
  g_clear_pointer (&self->finding, runn_finding_unref);
}

void
runn_frame_judge_warning (RunnFrame *self)
{
  g_autoptr (RunnFinding) warning = g_steal_pointer (&self->warning);
  if (warning == NULL || self->outcome == RUNN_OUTCOME_FAILURE)
    return;
  g_autoptr (GError) error =
      runn_error_new_at (RUNN_ERROR_INVALID, warning->problem.text, warning->problem.span, "%s",
                         warning->problem.cause);
  runn_frame_fail (self, self->trail, "strict check", error);
}

gboolean
runn_frame_begin_rounds (RunnFrame *self, const RunnLoop *loop, GError **error)
{
  if (!runn_rounds_begin (&self->rounds, loop, &self->eval, error))
    return FALSE;
  if (self->rounds.count == 0)
    runn_frame_warn (self, runn_finding_new (NULL, "this loop has no rounds, so nothing in it runs",
                                             loop->text, loop->span));
  return TRUE;
}

RunnTrail *
runn_frame_new_round_trail (RunnFrame *self)
{
  return runn_trail_new ((RunnTrail){ .kind = RUNN_TRAIL_ROUND,
                                      .parent = self->trail,
                                      .book = self->trail->book,
                                      .step = self->trail->step,
                                      .round = self->rounds.index });
}

RunnTrail *
runn_frame_start_round (RunnFrame *self, RunnValue *store)
{
  RunnTrail *trail = runn_frame_new_round_trail (self);
  self->rounds.started_at = g_get_monotonic_time ();
  runn_frame_forget_outcome (self);
  runn_frame_emit (self,
                   (RunnEvent){ .kind = RUNN_EVENT_ROUND_STARTED, .trail = trail, .store = store });
  return trail;
}

void
runn_frame_summarize (RunnFrame *self)
{
  if (self->outcome != RUNN_OUTCOME_FAILURE)
    return;
  g_autoptr (RunnFinding) finding = g_steal_pointer (&self->finding);
  self->finding = runn_finding_new_summary (finding);
}

void
runn_frame_judge_rounds (RunnFrame *self)
{
  gboolean has_failed = self->outcome == RUNN_OUTCOME_FAILURE;
  RunnFinding *verdict =
      runn_rounds_judge (&self->rounds, self->trail, has_failed ? self->finding : NULL);
  if (verdict != NULL)
    {
      runn_frame_forget_outcome (self);
      runn_frame_fail_with (self, verdict);
    }
  else if (self->finding == NULL && self->rounds.explanation != NULL)
    runn_frame_explain_pass (self, g_steal_pointer (&self->rounds.explanation));
}

#include "config.h"

#include "runn-event-private.h"

#include "runn-error.h"
#include "runn-mask-private.h"

G_DEFINE_BOXED_TYPE (RunnEvent, runn_event, runn_event_ref, runn_event_unref)

const char *
runn_outcome_get_name (RunnOutcome outcome)
{
  static const char *const names[] = { "success", "failure", "skipped" };
  return names[outcome];
}

const char *
runn_event_kind_get_name (RunnEventKind kind)
{
  static const char *const names[RUNN_N_EVENT_KINDS] = {
    "book-started",   "book-finished", "step-started", "step-finished", "round-started",
    "round-finished", "phase",         "exchange",     "output",        "warning",
    "paused",         "resumed",       "rewound",      "quiet-output"
  };
  return names[kind];
}

static void
problem_clear (RunnProblem *self)
{
  g_free (self->message);
  g_free (self->cause);
  g_free (self->condition);
  g_clear_pointer (&self->text, runn_text_unref);
}

void
runn_problem_free (RunnProblem *self)
{
  problem_clear (self);
  g_free (self);
}

RunnFinding *
runn_finding_new (const char *context, const char *cause, RunnText *text, RunnSpan span)
{
  RunnFinding *self = g_atomic_rc_box_new0 (RunnFinding);
  self->problem =
      (RunnProblem){ .message = context != NULL ? g_strconcat (context, ": ", cause, NULL)
                                                : g_strdup (cause),
                     .cause = g_strdup (cause),
                     .text = text == NULL ? NULL : runn_text_ref (text),
                     .span = span };
  return self;
}

RunnFinding *
runn_finding_new_for_error (const char *context, const GError *error, RunnText *text, RunnSpan span)
{
  if (runn_error_get_place (error, NULL) != NULL)
    text = runn_error_get_place (error, &span);
  return runn_finding_new (context, error->message, text, span);
}

RunnFinding *
runn_finding_new_summary (const RunnFinding *of)
{
  RunnFinding *self =
      runn_finding_new (NULL, of->problem.cause, of->problem.text, of->problem.span);
  g_free (self->problem.message);
  self->problem.message = g_strdup (of->problem.message);
  self->problem.is_summary = TRUE;
  return self;
}

RunnFinding *
runn_finding_ref (RunnFinding *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
runn_finding_clear (gpointer data)
{
  RunnFinding *self = data;
  problem_clear (&self->problem);
  g_clear_pointer (&self->explanation, runn_explanation_free);
}

void
runn_finding_unref (RunnFinding *self)
{
  g_atomic_rc_box_release_full (self, runn_finding_clear);
}

void
runn_exchange_clear (RunnExchange *self)
{
  g_clear_pointer (&self->definition, runn_value_unref);
  g_clear_pointer (&self->arguments, runn_value_unref);
  g_clear_pointer (&self->details, runn_value_unref);
  g_clear_pointer (&self->record, runn_value_unref);
}

RunnEvent *
runn_event_new (const RunnEvent *draft)
{
  RunnEvent *self = g_atomic_rc_box_dup (sizeof *draft, (RunnEvent *) draft);
  RunnValue **kept[] = { &self->exchange.arguments, &self->exchange.details,
                         &self->exchange.record };
  for (gsize i = 0; i < G_N_ELEMENTS (kept); i++)
    *kept[i] = runn_vault_put_entries (self->vault, *kept[i]);
  RunnValue *shared[] = { self->exchange.definition, self->store, self->store_before };
  for (gsize i = 0; i < G_N_ELEMENTS (shared); i++)
    if (shared[i] != NULL)
      runn_value_ref (shared[i]);
  runn_vault_ref (self->vault);
  if (self->trail != NULL)
    runn_trail_ref (self->trail);
  if (self->finding != NULL)
    runn_finding_ref (self->finding);
  if (self->output != NULL)
    g_bytes_ref (self->output);
  runn_mask_ref (self->mask);
  return self;
}

RunnEvent *
runn_event_ref (RunnEvent *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
runn_event_clear (gpointer data)
{
  RunnEvent *self = data;
  runn_exchange_clear (&self->exchange);
  g_clear_pointer (&self->trail, runn_trail_unref);
  g_clear_pointer (&self->finding, runn_finding_unref);
  g_clear_pointer (&self->output, g_bytes_unref);
  g_clear_pointer (&self->store, runn_value_unref);
  g_clear_pointer (&self->store_before, runn_value_unref);
  runn_vault_unref (self->vault);
  runn_mask_unref (self->mask);
}

void
runn_event_unref (RunnEvent *self)
{
  g_atomic_rc_box_release_full (self, runn_event_clear);
}

RunnEventKind
runn_event_get_kind (RunnEvent *self)
{
  return self->kind;
}

RunnTrail *
runn_event_get_trail (RunnEvent *self)
{
  return self->trail;
}

RunnMask *
runn_event_get_mask (RunnEvent *self)
{
  return self->mask;
}

gint64
runn_event_get_run_time (RunnEvent *self)
{
  return self->time - self->time_paused;
}

gint64
runn_event_get_time (RunnEvent *self)
{
  return self->time;
}

gboolean
runn_event_is_debug (RunnEvent *self)
{
  return self->is_debug;
}

RunnOutcome
runn_event_get_outcome (RunnEvent *self)
{
  return self->outcome;
}

gint64
runn_event_get_elapsed (RunnEvent *self)
{
  return self->elapsed;
}

RunnSkip
runn_event_get_skip (RunnEvent *self)
{
  return self->skip;
}

RunnProblem *
runn_event_dup_problem (RunnEvent *self, RunnMaskStyle style)
{
  if (self->finding == NULL || self->finding->problem.message == NULL)
    return NULL;
  RunnProblem *problem = g_memdup2 (&self->finding->problem, sizeof (RunnProblem));
  problem->message = runn_mask_text (self->mask, problem->message, style);
  problem->cause = runn_mask_text (self->mask, problem->cause, style);
  problem->condition = runn_mask_text (self->mask, problem->condition, style);
  if (problem->text != NULL)
    runn_text_ref (problem->text);
  return problem;
}

RunnExplanation *
runn_event_mask_explanation (RunnEvent *self, const RunnExplanation *part, RunnMaskStyle style)
{
  g_autoptr (RunnValue) real = runn_vault_get (self->vault, part->value, 0);
  g_autoptr (RunnValue) value = runn_mask_value (self->mask, real, style);
  RunnExplanation *masked =
      runn_explanation_new (runn_mask_text (self->mask, part->label, style), value);
  masked->note = part->note;
  masked->is_diff = part->is_diff;
  for (guint i = 0; i < part->children->len; i++)
    g_ptr_array_add (masked->children,
                     runn_event_mask_explanation (self, part->children->pdata[i], style));
  return masked;
}

RunnExplanation *
runn_event_dup_explanation (RunnEvent *self, RunnMaskStyle style)
{
  if (self->finding == NULL || self->finding->explanation == NULL)
    return NULL;
  return runn_event_mask_explanation (self, self->finding->explanation, style);
}

const char *
runn_event_get_runner_type (RunnEvent *self)
{
  return self->exchange.runner_type;
}

RunnValue *
runn_event_dup_definition (RunnEvent *self, RunnMaskStyle style)
{
  return runn_mask_request (self->mask, self->exchange.definition, style);
}

RunnValue *
runn_event_dup_arguments (RunnEvent *self, RunnMaskStyle style)
{
  g_autoptr (RunnValue) arguments = runn_vault_get (self->vault, self->exchange.arguments, 1);
  return runn_mask_request (self->mask, arguments, style);
}

RunnValue *
runn_event_dup_record (RunnEvent *self, RunnMaskStyle style)
{
  g_autoptr (RunnValue) record = runn_vault_get (self->vault, self->exchange.record, 1);
  return runn_mask_value (self->mask, record, style);
}

RunnValue *
runn_event_dup_details (RunnEvent *self, RunnMaskStyle style)
{
  g_autoptr (RunnValue) details = runn_vault_get (self->vault, self->exchange.details, 1);
  return runn_mask_request (self->mask, details, style);
}

RunnPause
runn_event_get_pause (RunnEvent *self)
{
  return self->pause;
}

RunnPhase
runn_event_get_phase (RunnEvent *self)
{
  return self->phase;
}

GBytes *
runn_event_get_output (RunnEvent *self, RunnStream *stream)
{
  if (stream != NULL)
    *stream = self->stream;
  return self->output;
}

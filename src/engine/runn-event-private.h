#pragma once

#include "runn-event.h"
#include "runn-vault.h"

G_BEGIN_DECLS

#define RUNN_N_EVENT_KINDS (RUNN_EVENT_QUIET_OUTPUT + 1)

RunnTrail *runn_trail_new (RunnTrail trail); /* refs and copies what it points to */

/* A failure, a warning, or just the operands of a test that passed. Not masked. Refcounted, and
 * never changed once an event has it. */
typedef struct
{
  RunnProblem problem; /* no message if nothing is wrong */
  RunnExplanation *explanation;
} RunnFinding;

/* The message is "@context: @cause", or the cause alone. */
RunnFinding *
runn_finding_new (const char *context, const char *cause, RunnText *text, RunnSpan span);
/* Placed where @error is, or else at @span. */
RunnFinding *runn_finding_new_for_error (const char *context,
                                         const GError *error,
                                         RunnText *text,
                                         RunnSpan span);
/* The same words and place, marked as a summary. */
RunnFinding *runn_finding_new_summary (const RunnFinding *of);
RunnFinding *runn_finding_ref (RunnFinding *self);
void runn_finding_unref (RunnFinding *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnFinding, runn_finding_unref)

/* What a step has sent and got so far. Each value may be NULL. */
typedef struct
{
  const char *runner_type;
  RunnValue *definition;
  RunnValue *arguments;
  RunnValue *details;
  RunnValue *record;
} RunnExchange;

void runn_exchange_clear (RunnExchange *self); /* keeps the type */

struct _RunnEvent
{
  RunnEventKind kind;
  RunnTrail *trail;
  RunnMask *mask;
  gint64 time;
  gint64 time_paused; /* the suite's, so far */
  gboolean is_debug;
  RunnOutcome outcome;
  RunnSkip skip;
  gint64 elapsed;
  RunnFinding *finding;
  RunnExchange exchange;
  RunnPhase phase;
  RunnStream stream;
  GBytes *output;
  RunnPause pause;
  RunnValue *store; /* every top-level name, as a RUNN_ROLE_INCLUDE map; nullable */
  RunnValue *store_before;
  RunnVault *vault;     /* what the tickets in the exchange, the stores and the operands are for */
  gboolean is_recorded; /* it comes from a run file, whose values were masked with dots */
};

/* A lasting copy of @draft, which only borrows what it points to. */
RunnEvent *runn_event_new (const RunnEvent *draft);
RunnExplanation *
runn_event_mask_explanation (RunnEvent *self, const RunnExplanation *part, RunnMaskStyle style);

G_END_DECLS

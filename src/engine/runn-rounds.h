#pragma once

#include "runn-event-private.h"

G_BEGIN_DECLS

/* The progress and the verdict of a step's or a runbook's loop. Starts as all zeros. */
typedef struct
{
  const RunnLoop *loop;
  guint64 count;
  guint64 index;     /* of the present round */
  gint64 started_at; /* of that round, on the monotonic clock */
  double delay;      /* nanoseconds */
  guint64 failures;
  GString *failed_rounds;
  gboolean has_last_failed;
  gboolean has_held;
  RunnExplanation *explanation; /* of the last `until` */
} RunnRounds;

/* Evaluates the count. */
gboolean runn_rounds_begin (RunnRounds *self, const RunnLoop *loop, RunnEval *eval, GError **error);
/* Evaluates `until`, if there is one. @explains asks for its operands even if it holds. */
gboolean runn_rounds_check (RunnRounds *self, RunnEval *eval, gboolean explains, GError **error);
/* Ends the present round. TRUE if another follows, which is to start at *@next_at. */
gboolean runn_rounds_advance (RunnRounds *self, gboolean has_failed, gint64 *next_at);
/* Why the loop as a whole failed, or NULL. @last is the last round's failure, if any. */
RunnFinding *runn_rounds_judge (RunnRounds *self, RunnTrail *trail, const RunnFinding *last);
void runn_rounds_clear (RunnRounds *self);

G_END_DECLS

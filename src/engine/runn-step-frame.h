#pragma once

#include "runn-run.h"

G_BEGIN_DECLS

typedef struct _RunnStepFrame RunnStepFrame;

struct _RunnCall
{
  RunnStepFrame *step;
  RunnSlot *slot;
  RunnValue *host_rules;
  gboolean is_quiet;
  GString *held_output[2]; /* for each stream, what may be the start of a secret */
};

/* A dump that has been evaluated, and waits to be written. */
typedef struct
{
  RunnValue *value;
  char *file; /* NULL for standard output */
} RunnHeldDump;

struct _RunnStepFrame
{
  RunnFrame frame;
  RunnPass *pass;
  const RunnStep *step;
  RunnTrail *round; /* the trail of the present round, or else the step's */
  RunnValue *round_index;
  RunnValue *previous;
  GSource *deadline;
  gint64 time_left;    /* while the deadline is held */
  GCancellable *outer; /* the cancellable that a step with a timeout follows */
  gulong outer_handler;
  gboolean has_timed_out;
  gboolean has_paused; /* before the coming round */
  guint failure_pauses_before;
  RunnValue *store_before; /* for events, of the step and of its round */
  RunnValue *store_before_round;

  /* Of the present round. */
  RunnExchange exchange;
  RunnCall call;
  RunnBook *included;
  RunnHeldDump dump;
  gboolean is_in_round; /* one of a loop has started, and not finished */
  gboolean has_released;
  gboolean has_false_test;
  gboolean is_fatal; /* no further round is to start */
};

RunnTrail *runn_step_new_trail (RunnPass *pass, const RunnStep *step);
void
runn_step_frame_push (RunnRun *run, RunnPass *pass, RunnTrail *trail, GCancellable *cancellable);
/* Out of turn. A step of another @book than the pass's leaves no record. */
void runn_step_frame_push_sent (RunnRun *run,
                                RunnPass *pass,
                                RunnBook *book,
                                const RunnStep *step,
                                GCancellable *cancellable);
/* @frame if it is a step's, or else the nearest such below it. Nullable. */
RunnStepFrame *runn_frame_find_step (RunnFrame *frame);
/* Its step in the runbook's present text, which may have been revised since it started. NULL if
 * that does not have it. */
const RunnStep *runn_step_frame_get_present_step (RunnStepFrame *self);
/* Stops the clocks of the timeouts of all running steps, or lets them go on. */
void runn_run_hold_timeouts (RunnRun *run, gboolean holds);
/* Records and reports a step that does not run. */
void runn_step_skip (RunnFrame *book_frame, RunnPass *pass, RunnTrail *trail, RunnSkip skip);

/* For the files that hold the main runners. Each is a phase, and goes to
 * runn_step_frame_main_done() once the step has its record or has failed. */
RunnProgress runn_step_frame_call (RunnFrame *frame);
RunnProgress runn_step_frame_define (RunnFrame *frame);
RunnProgress runn_step_frame_include (RunnFrame *frame);
RunnProgress runn_step_frame_main_done (RunnFrame *frame);
/* Ends a step that the debugger quit halfway: it and its runbook count as skipped. */
RunnProgress runn_step_frame_quit (RunnFrame *frame);

/* Fails the round, or asks the question that @error stands for; then goes on from @then. */
RunnProgress
runn_step_frame_fail (RunnStepFrame *self, const char *what, GError *error, RunnPhaseFunc then);
void runn_step_frame_set_record (RunnStepFrame *self, RunnValue *record_take);
void runn_step_frame_write (RunnStepFrame *self, RunnStream stream, GBytes *masked);
/* The custom runner that the step names, or NULL. */
const RunnRunnerDefinition *runn_step_find_custom_runner (RunnPass *pass, const RunnStep *step);
/* Lets the runbooks that include this one learn their secrets from what it has recorded so far. */
void runn_step_frame_note_callers_secrets (RunnStepFrame *self);

gboolean runn_step_frame_evaluate_dump (RunnStepFrame *self, GError **error);
gboolean runn_step_frame_write_dump (RunnStepFrame *self, GError **error);
void runn_held_dump_clear (RunnHeldDump *self);

G_END_DECLS

#pragma once

#include "runn-pass.h"
#include "runn-rounds.h"

G_BEGIN_DECLS

/* The run of one root runbook: a stack of frames, of which the top one takes a phase at a time. */
typedef struct _RunnRun RunnRun;
typedef struct _RunnFrame RunnFrame;

typedef enum
{
  RUNN_GO_ON, /* take the top frame's next phase */
  RUNN_WAIT,  /* something will call runn_run_resume() */
  RUNN_DONE,  /* the frame has its outcome */
} RunnProgress;

typedef RunnProgress (*RunnPhaseFunc) (RunnFrame *frame);

struct _RunnFrame
{
  RunnRun *run;
  RunnFrame *below;
  RunnPhaseFunc phase; /* the next one */
  GDestroyNotify clear;
  RunnTrail *trail;
  GCancellable *cancellable;
  gint64 started_at; /* on the monotonic clock */

  RunnView view;
  RunnEval eval;        /* over the view; its log lasts for one phase */
  const RunnCode *code; /* being evaluated, for placing a warning; nullable */
  GError *unanswered;   /* why the last question got no answer */
  RunnRounds rounds;

  RunnOutcome outcome;
  RunnSkip skip;
  RunnFinding *finding;
  RunnFinding *warning; /* the first one, under the option strict */
  RunnFrame *returned;  /* the frame above, from when it is done until the next phase ends */
};

/* The debugger's wish that a runbook go back to one of its marks. The frames above it end first. */
typedef struct
{
  struct _RunnBookFrame *frame; /* NULL while there is none */
  guint mark;
  gboolean skips;       /* the marked step then counts as skipped */
  const RunnStep *from; /* where to go on, if not at the marked step */
} RunnRewind;

struct _RunnRun
{
  RunnSuite *suite;
  RunnFrame *top;
  const char *id;
  GRand *random;
  guint depth;         /* of includes */
  gboolean is_runaway; /* includes went too deep, so nothing more is started */
  void (*done) (RunnFrame *root, gpointer user_data);
  gpointer user_data;

  RunnRewind rewind;
  gboolean is_sending;     /* a step out of turn, in which nothing pauses */
  gboolean is_cleaning_up; /* the root's deferred steps are running */
  guint failure_pauses;    /* how many the user has gone on from */
};

/* Push a first frame and then call runn_run_start(). The run frees itself after @done. */
RunnRun *runn_run_new (RunnSuite *suite,
                       const char *id,
                       void (*done) (RunnFrame *root, gpointer user_data),
                       gpointer user_data);
void runn_run_start (RunnRun *self);
void runn_run_resume (RunnRun *self);
/* Fails, and marks the run as a runaway, if one more runbook would nest too deep. */
gboolean runn_run_check_depth (RunnRun *self, GError **error);

/* A frame of @size bytes, zeros but for its RunnFrame, on top of the run. */
gpointer runn_run_push (RunnRun *self,
                        gsize size,
                        RunnTrail *trail_take,
                        GCancellable *cancellable,
                        RunnPhaseFunc phase,
                        GDestroyNotify clear);

/* Each of these ends a phase. */
RunnProgress runn_frame_go_to (RunnFrame *self, RunnPhaseFunc phase);
/* Until a time on the monotonic clock, or until the frame is cancelled. */
RunnProgress runn_frame_sleep (RunnFrame *self, gint64 until, RunnPhaseFunc then);
/* Until @signal or the frame is cancelled. */
RunnProgress runn_frame_wait_for (RunnFrame *self, GCancellable *signal, RunnPhaseFunc then);
/* If evaluation has a question, asks it and gives TRUE; the phase then returns RUNN_WAIT, and is
 * taken again with the answer. If none came, it rewrites @error to say so. */
gboolean runn_frame_ask (RunnFrame *self, GError *error);
RunnValue *runn_frame_evaluate (RunnFrame *self, const RunnCode *code, GError **error);

gboolean runn_frame_is_stopped (RunnFrame *self);
gboolean runn_frame_is_quitting (RunnFrame *self);
/* Fills in what every event has, and emits it if anyone listens. */
void runn_frame_emit (RunnFrame *self, RunnEvent draft);
/* The same for a FINISHED event, with the frame's outcome. */
void runn_frame_emit_end (RunnFrame *self, RunnEvent draft, gint64 started_at);
void runn_frame_warn (RunnFrame *self, RunnFinding *warning_take);
void runn_frame_warn_of_all (RunnFrame *self, GPtrArray *placed_errors);
/* Whether @value, which an `if` gave, is true. One that is no bool or null gets a warning. */
gboolean runn_frame_is_met (RunnFrame *self, const RunnCode *condition, RunnValue *value);

/* "@what failed on <trail>: <error>" */
RunnFinding *runn_frame_describe_failure (RunnTrail *trail, const char *what, const GError *error);
/* Make the outcome a failure. The first cause stays, but for a mere summary. */
void runn_frame_fail (RunnFrame *self, RunnTrail *trail, const char *what, const GError *error);
void runn_frame_fail_with (RunnFrame *self, RunnFinding *finding_take);
void runn_frame_explain_pass (RunnFrame *self, RunnExplanation *explanation_take);
void runn_frame_forget_outcome (RunnFrame *self);
/* Under the option strict, makes a warning the frame's failure. */
void runn_frame_judge_warning (RunnFrame *self);

gboolean runn_frame_begin_rounds (RunnFrame *self, const RunnLoop *loop, GError **error);
RunnTrail *runn_frame_new_round_trail (RunnFrame *self);
/* @store may be NULL. */
RunnTrail *runn_frame_start_round (RunnFrame *self, RunnValue *store);
/* Marks the failure as one that a round or an included runbook has already reported. */
void runn_frame_summarize (RunnFrame *self);
/* Turns the last round's outcome into the whole loop's. */
void runn_frame_judge_rounds (RunnFrame *self);

G_END_DECLS

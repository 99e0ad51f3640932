#pragma once

#include "runn-run.h"

G_BEGIN_DECLS

/* How a runbook is started. Values are borrowed and, but for @vars, nullable. */
typedef struct
{
  RunnBook *book;
  RunnValue *vars;
  RunnSwitches switches; /* those of its caller */
  GCancellable *cancellable;
  RunnTrail *trail; /* of its caller; NULL for a root */

  /* Of an included runbook. */
  RunnPass *caller;
  RunnValue *parent;
  RunnValue *parent_at_load; /* also has `previous`, `nodes` and `params` */

  /* Of a root. */
  RunnValue *needs;
  gboolean is_skipped;
  const char *skip_reason;
} RunnBookStart;

/* How things stood before a step, kept for a debugger to go back to. */
typedef struct
{
  RunnPass *pass;   /* another one than the frame's, for a step that an included runbook deferred */
  RunnTrail *trail; /* of the step's execution */
  guint index;      /* of the step, in the present text */
  guint resume_at;  /* the same, but before any step that has since been put in front of it */
  gboolean is_gone;
  gboolean is_deferred;
  RunnValue *names;
  RunnValue *cookies;
  RunnFinding *failure; /* of the runbook by then; nullable */
} RunnMark;

typedef struct _RunnBookFrame RunnBookFrame;
struct _RunnBookFrame
{
  RunnFrame frame;
  RunnBookStart start;
  RunnPass *pass; /* the present or last one */
  guint next_need;
  guint next_step;
  gboolean has_cut_short; /* Stop left a step or a round out */
  gboolean has_quit;
  gboolean is_fatal; /* no further round is to start */

  /* For a debugger. */
  GArray *marks;       /* of the present pass */
  gboolean has_paused; /* before the coming step */
  GArray *to_skip;     /* RunnDeferred, whose passes it does not own */
  gboolean has_begun_deferred;
};

void runn_book_frame_push (RunnRun *run, const RunnBookStart *start);
/* @frame if it is a runbook's, or else the nearest such below it. Nullable. */
RunnBookFrame *runn_frame_find_book (RunnFrame *frame);

/* Makes the runners of a root that can be made before it runs, to find what is wrong with them. */
gboolean
runn_book_check_runners (RunnSuite *suite, RunnBook *book, RunnValue *vars, GError **error);
/* A frame that makes and opens those runners of @book's pass that it does not have yet. */
void runn_opening_frame_push (RunnRun *run, RunnBookFrame *book);

GArray *runn_marks_new (void);
void runn_book_frame_mark (RunnBookFrame *self, RunnPass *pass, RunnTrail *trail);
/* The step that it started last, in the present text; NULL if that no longer has it. */
const RunnStep *runn_book_frame_get_running_step (RunnBookFrame *self);
/* That step counts as skipped when its turn comes. */
void runn_book_frame_plan_skip (RunnBookFrame *self, RunnPass *pass, guint index);
/* Moves on to the step at @index, and of those on the way only queues the deferred ones. */
void runn_book_frame_pass_over (RunnBookFrame *self, guint index);
/* Carries out the run's rewind. */
void runn_book_frame_rewind (RunnBookFrame *self);

G_END_DECLS

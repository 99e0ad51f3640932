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

typedef struct
{
  RunnFrame frame;
  RunnBookStart start;
  RunnPass *pass; /* the present or last one */
  guint next_need;
  guint next_runner;
  guint next_step;
  guint deferred_before;  /* how many the root had when this pass began */
  gboolean has_cut_short; /* Stop left a step or a round out */
  gboolean is_fatal;      /* no further round is to start */
  const RunnRunnerDefinition *opening;
} RunnBookFrame;

void runn_book_frame_push (RunnRun *run, const RunnBookStart *start);

/* Makes the runners of a root that can be made before it runs, to find what is wrong with them. */
gboolean
runn_book_check_runners (RunnSuite *suite, RunnBook *book, RunnValue *vars, GError **error);

/* For runn-book-frame.c: a phase that makes and opens the pass's runners, and then goes to @then,
 * also if that has failed the frame. */
RunnProgress runn_book_frame_open_runners (RunnBookFrame *self, RunnPhaseFunc then);

G_END_DECLS

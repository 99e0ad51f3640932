#pragma once

#include "runn-book-frame.h"
#include "runn-debugger.h"

G_BEGIN_DECLS

typedef struct
{
  char *file;
  guint line;
  RunnExpr *condition;
} RunnBreakpoint;

struct _RunnDebugger
{
  GObject parent_instance;

  GMutex mutex;
  gboolean pauses_on_failure;
  gboolean holds_at_end;
  gboolean is_interrupted;
  GArray *breakpoints;
  RunnBreakpoint goal;
  GCancellable *wake;    /* while it waits for a command; cancelled when one comes */
  GTask *command;        /* its task data is the RunnDebugCommand */
  GCancellable *sending; /* while a step is being sent */

  /* Only the run's thread uses these. */
  RunnDebugAction movement;
  guint movement_depth;
};

/* The innermost step of @book, or of an inline include in it, that holds @line. Nullable. */
const RunnStep *runn_book_find_step_at (const RunnBook *book, guint line);

/* Each pushes a pause and gives TRUE, if the debugger wants one. */
gboolean
runn_debugger_pause_before_step (RunnBookFrame *book, RunnPass *pass, const RunnStep *step);
gboolean runn_debugger_pause_before_round (RunnFrame *step_frame);
gboolean runn_debugger_pause_on_failure (RunnBookFrame *book, const RunnFrame *step_frame);
gboolean runn_debugger_hold (RunnBookFrame *book);

/* @view is what expressions see there; @finding may be NULL. */
void runn_pause_push (RunnRun *run,
                      RunnPause reason,
                      RunnTrail *trail,
                      const RunnView *view,
                      RunnFinding *finding);
void runn_debugger_set_movement (RunnDebugger *self, RunnDebugAction movement, RunnTrail *from);

/* Makes each runbook of the run the one that @loader gives. All or nothing. */
gboolean runn_run_revise (RunnRun *run, RunnLoader *loader, GError **error);

G_END_DECLS

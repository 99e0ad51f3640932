#include "config.h"

#include "runn-debugger-private.h"

#include "runn-step-frame.h"

static gboolean
holds_line (const RunnStep *step, guint line)
{
  guint first, last;
  runn_text_locate (step->text, step->span.start, &first, NULL);
  runn_text_locate (step->text, step->span.end, &last, NULL);
  return line >= first && line <= last;
}

const RunnStep *
runn_book_find_step_at (const RunnBook *book, guint line)
{
  for (guint i = 0; i < book->steps->len; i++)
    if (holds_line (book->steps->pdata[i], line))
      return book->steps->pdata[i];
  return NULL;
}

static gboolean
is_at (const RunnBreakpoint *breakpoint, const RunnBook *book, const RunnStep *step)
{
  if (g_strcmp0 (breakpoint->file, book->file) != 0 || step->text != book->text ||
      !holds_line (step, breakpoint->line))
    return FALSE;
  guint first;
  runn_text_locate (step->text, step->span.start, &first, NULL);
  return breakpoint->line == first || step->include == NULL || step->include->book == NULL ||
         runn_book_find_step_at (step->include->book, breakpoint->line) == NULL;
}

static guint
measure_depth (const RunnTrail *trail)
{
  guint depth = 0;
  for (; trail != NULL; trail = trail->parent)
    depth += trail->step != NULL;
  return depth;
}

void
runn_debugger_set_movement (RunnDebugger *self, RunnDebugAction movement, RunnTrail *from)
{
  self->movement = movement;
  self->movement_depth = measure_depth (from);
}

static gboolean
ends_movement (const RunnDebugger *self, const RunnTrail *trail)
{
  switch (self->movement)
    {
    case RUNN_DEBUG_STEP_INTO:
      return TRUE;
    case RUNN_DEBUG_STEP_NEXT:
      return trail->kind == RUNN_TRAIL_STEP;
    case RUNN_DEBUG_STEP_OVER:
      return measure_depth (trail) <= self->movement_depth;
    case RUNN_DEBUG_STEP_OUT:
      return measure_depth (trail) < self->movement_depth;
    default:
      return FALSE;
    }
}

static RunnDebugger *
get_active_debugger (RunnRun *run)
{
  RunnSuite *suite = run->suite;
  gboolean is_leaving =
      g_cancellable_is_cancelled (suite->stop) || suite->is_quitting || run->rewind.frame != NULL;
  return is_leaving || run->is_sending ? NULL : suite->options.debugger;
}

/* A condition that cannot be evaluated pauses too, with its error in *@finding. */
static gboolean
hits_breakpoint (RunnDebugger *self,
                 const RunnTrail *trail,
                 const RunnView *view,
                 RunnFinding **finding)
{
  for (guint i = 0; i < self->breakpoints->len; i++)
    {
      const RunnBreakpoint *breakpoint = &g_array_index (self->breakpoints, RunnBreakpoint, i);
      gboolean is_for_rounds = breakpoint->condition != NULL && trail->step->loop != NULL;
      if (is_for_rounds != (trail->kind == RUNN_TRAIL_ROUND) ||
          !is_at (breakpoint, trail->book, trail->step))
        continue;
      if (breakpoint->condition == NULL)
        return TRUE;

      g_autoptr (GError) error = NULL;
      g_autoptr (RunnValue) value = runn_view_evaluate (view, breakpoint->condition, &error);
      if (value == NULL)
        *finding = runn_finding_new ("the breakpoint's condition failed", error->message,
                                     trail->step->text, trail->step->span);
      if (value == NULL || runn_value_is_true (value))
        return TRUE;
    }
  return FALSE;
}

static gboolean
pause_before (RunnDebugger *self, RunnRun *run, RunnTrail *trail, const RunnView *view)
{
  g_autoptr (RunnFinding) finding = NULL;
  g_mutex_lock (&self->mutex);
  gboolean is_at_breakpoint = hits_breakpoint (self, trail, view, &finding);
  gboolean pauses =
      is_at_breakpoint || self->is_interrupted || ends_movement (self, trail) ||
      (trail->kind == RUNN_TRAIL_STEP && is_at (&self->goal, trail->book, trail->step));
  g_mutex_unlock (&self->mutex);

  if (pauses)
    runn_pause_push (run, is_at_breakpoint ? RUNN_PAUSE_BREAKPOINT : RUNN_PAUSE_STEP, trail, view,
                     finding);
  return pauses;
}

gboolean
runn_debugger_pause_before_step (RunnBookFrame *book, RunnPass *pass, const RunnStep *step)
{
  RunnDebugger *self = get_active_debugger (book->frame.run);
  if (self == NULL || book->has_paused)
    return FALSE;
  g_autoptr (RunnTrail) trail = runn_step_new_trail (pass, step);
  RunnView view = { .pass = pass,
                    .previous = runn_pass_get_previous (
                        pass, step->defer ? -1 : (gssize) step->index - 1) };
  return book->has_paused = pause_before (self, book->frame.run, trail, &view);
}

gboolean
runn_debugger_pause_before_round (RunnFrame *step_frame)
{
  RunnDebugger *self = get_active_debugger (step_frame->run);
  if (self == NULL)
    return FALSE;
  g_autoptr (RunnTrail) trail = runn_frame_new_round_trail (step_frame);
  return pause_before (self, step_frame->run, trail, &step_frame->view);
}

/* A round of a loop with `until` is allowed to fail. */
static gboolean
may_be_tried_again (const RunnFrame *frame)
{
  for (; frame != NULL; frame = frame->below)
    if (frame->rounds.loop != NULL && frame->rounds.loop->until.expr != NULL &&
        frame->rounds.index + 1 < frame->rounds.count)
      return TRUE;
  return FALSE;
}

gboolean
runn_debugger_pause_on_failure (RunnBookFrame *book, const RunnFrame *step_frame)
{
  RunnRun *run = book->frame.run;
  RunnDebugger *self = get_active_debugger (run);
  gboolean was_seen_inside =
      run->failure_pauses > ((const RunnStepFrame *) step_frame)->failure_pauses_before;
  if (self == NULL || !g_atomic_int_get (&self->pauses_on_failure) || was_seen_inside ||
      may_be_tried_again (&book->frame))
    return FALSE;
  runn_pause_push (run, RUNN_PAUSE_FAILURE, step_frame->trail, &step_frame->view,
                   step_frame->finding);
  return TRUE;
}

gboolean
runn_debugger_hold (RunnBookFrame *book)
{
  RunnFrame *frame = &book->frame;
  RunnDebugger *self = get_active_debugger (frame->run);
  GPtrArray *entries = frame->run->suite->plan->entries;
  gboolean is_last = frame->below == NULL &&
                     frame->run->id == ((RunnPlanEntry *) entries->pdata[entries->len - 1])->id &&
                     frame->rounds.index + 1 >= frame->rounds.count;
  if (self == NULL || book->has_paused || !is_last || !g_atomic_int_get (&self->holds_at_end))
    return FALSE;

  RunnPass *pass = book->pass;
  RunnView view = { .pass = pass,
                    .previous =
                        runn_pass_get_previous (pass, (gssize) pass->book->steps->len - 1) };
  runn_pause_push (frame->run, RUNN_PAUSE_END, pass->trail, &view, NULL);
  return book->has_paused = TRUE;
}

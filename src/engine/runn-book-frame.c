#include "config.h"

#include "runn-book-frame.h"

#include "runn-debugger-private.h"
#include "runn-error.h"
#include "runn-step-frame.h"

/* The phases of a runbook, in their order. */
static RunnProgress start_book (RunnFrame *frame);
static RunnProgress run_need (RunnFrame *frame);
static RunnProgress count_rounds (RunnFrame *frame);
static RunnProgress start_round (RunnFrame *frame);
static RunnProgress check_condition (RunnFrame *frame);
static RunnProgress open_runners (RunnFrame *frame);
static RunnProgress start_steps (RunnFrame *frame);
static RunnProgress run_step (RunnFrame *frame);
static RunnProgress run_deferred_step (RunnFrame *frame);
static RunnProgress close_runners (RunnFrame *frame);
static RunnProgress check_until (RunnFrame *frame);
static RunnProgress finish_book (RunnFrame *frame);

static void
book_frame_clear (gpointer data)
{
  RunnBookFrame *self = data;
  g_array_unref (self->marks);
  g_array_unref (self->to_skip);
  runn_pass_unref (self->pass);
  g_clear_pointer (&self->start.parent, runn_value_unref);
  g_clear_pointer (&self->start.parent_at_load, runn_value_unref);
  g_clear_pointer (&self->start.needs, runn_value_unref);
  g_free ((char *) self->start.skip_reason);
}

RunnBookFrame *
runn_frame_find_book (RunnFrame *frame)
{
  while (frame != NULL && frame->clear != book_frame_clear)
    frame = frame->below;
  return (RunnBookFrame *) frame;
}

/* Each pass starts with no records, and with the names and cookies that the last one left. */
static void
begin_pass (RunnBookFrame *self, RunnTrail *trail, RunnValue *vars)
{
  g_auto (RunnStore) store = { 0 };
  g_autoptr (RunnPass) last = g_steal_pointer (&self->pass);
  RunnBook *book = last != NULL ? last->book : trail->book;
  runn_store_init (&store, vars, book->has_named_steps);
  if (last != NULL)
    runn_value_replace (&store.names, runn_value_ref (last->store.names));
  if (last != NULL || self->start.caller != NULL)
    runn_value_replace (&store.cookies,
                        runn_value_ref ((last != NULL ? last : self->start.caller)->store.cookies));

  RunnPass *pass = runn_pass_new (self->frame.run->suite, trail, book, &store, self->start.caller);
  pass->including = self->start.caller != NULL ? self->frame.below : NULL;
  pass->switches = self->start.switches;
  pass->parent = runn_value_ref_if_set (self->start.parent);
  pass->needs = runn_value_ref_if_set (self->start.needs);
  self->frame.view = (RunnView){ .pass = pass };
  self->pass = pass;
  g_array_set_size (self->marks, 0);
  g_array_set_size (self->to_skip, 0);
  self->has_begun_deferred = FALSE;
  self->next_step = 0;
}

void
runn_book_frame_push (RunnRun *run, const RunnBookStart *start)
{
  RunnBook *book = start->book;
  RunnTrail *trail =
      runn_trail_new ((RunnTrail){ .kind = RUNN_TRAIL_BOOK,
                                   .parent = start->trail,
                                   .book = book,
                                   .root_id = start->trail == NULL ? (char *) run->id : NULL });
  RunnBookFrame *self = runn_run_push (run, sizeof (RunnBookFrame), trail, start->cancellable,
                                       start_book, book_frame_clear);
  self->marks = runn_marks_new ();
  self->to_skip = g_array_new (FALSE, FALSE, sizeof (RunnDeferred));
  self->start = *start;
  self->start.parent = runn_value_ref_if_set (start->parent);
  self->start.parent_at_load = runn_value_ref_if_set (start->parent_at_load);
  self->start.needs = runn_value_ref_if_set (start->needs);
  self->start.skip_reason = g_strdup (start->skip_reason);
  self->start.switches.debug |= book->debug;
  self->start.switches.skip_test |= book->skip_test;
  self->start.switches.force |= book->force;
  self->start.switches.trace |= book->trace;
  begin_pass (self, trail, start->vars);
  run->depth++;
}

static void
skip_remaining_steps (RunnBookFrame *self)
{
  for (; self->next_step < self->pass->book->steps->len; self->next_step++)
    {
      g_autoptr (RunnTrail) trail =
          runn_step_new_trail (self->pass, self->pass->book->steps->pdata[self->next_step]);
      runn_step_skip (&self->frame, self->pass, trail, RUNN_SKIP_NOT_REACHED);
    }
}

static RunnProgress
skip_book (RunnBookFrame *self, RunnSkip skip, RunnPhaseFunc then)
{
  if (self->frame.outcome != RUNN_OUTCOME_FAILURE)
    {
      self->frame.outcome = RUNN_OUTCOME_SKIPPED;
      self->frame.skip = skip;
    }
  skip_remaining_steps (self);
  return runn_frame_go_to (&self->frame, then);
}

static RunnProgress
fail_book (RunnBookFrame *self, const char *what, GError *error, RunnPhaseFunc then)
{
  if (runn_frame_ask (&self->frame, error))
    return RUNN_WAIT;
  runn_frame_fail (&self->frame, self->pass->trail, what, error);
  self->is_fatal = TRUE;
  return skip_book (self, RUNN_SKIP_NONE, then);
}

static RunnProgress
start_book (RunnFrame *frame)
{
  RunnBookFrame *self = (RunnBookFrame *) frame;
  frame->started_at = g_get_monotonic_time ();
  runn_view_note_secrets (&frame->view);
  runn_frame_emit (frame, (RunnEvent){ .kind = RUNN_EVENT_BOOK_STARTED });
  if (self->start.is_skipped)
    {
      if (self->start.skip_reason != NULL)
        frame->finding = runn_finding_new (NULL, self->start.skip_reason, NULL, (RunnSpan){ 0 });
      return skip_book (self, RUNN_SKIP_NOT_REACHED, finish_book);
    }

  runn_frame_warn_of_all (frame, self->start.book->warnings);
  return runn_frame_go_to (frame, self->start.needs == NULL ? run_need : count_rounds);
}

static RunnBook *
load_need (RunnBookFrame *self, const RunnNeed *need, GError **error)
{
  RunnLoader *loader = self->frame.run->suite->loader;
  g_autofree char *path = runn_loader_resolve (loader, self->start.book, need->path, error);
  return path == NULL ? NULL : runn_loader_load_root (loader, path, error);
}

/* FALSE if the need has failed, or cannot be started. */
static gboolean
take_need (RunnBookFrame *self, const RunnNeed *need, GError **error)
{
  RunnSuite *suite = self->frame.run->suite;
  g_autoptr (RunnBook) book = load_need (self, need, error);
  if (book == NULL)
    return FALSE;

  RunnValue *names = g_hash_table_lookup (suite->finished, book->file);
  if (runn_value_is (names, RUNN_VALUE_MAP))
    {
      RunnValue *needs = self->start.needs != NULL ? self->start.needs : runn_value_empty_map ();
      runn_value_replace (&self->start.needs,
                          runn_map_with_entry (needs, need->key, runn_value_ref (names)));
      runn_value_replace (&self->pass->needs, runn_value_ref (self->start.needs));
      self->next_need++;
      return TRUE;
    }
  if (names != NULL)
    return runn_set_error_at (error, RUNN_ERROR_FAILED, self->start.book->text, need->span,
                              "it needs %s, which failed", book->path);

  g_autoptr (RunnValue) vars = runn_run_check_depth (self->frame.run, error)
                                   ? runn_suite_read_vars (suite, book, error)
                                   : NULL;
  if (vars != NULL)
    runn_book_frame_push (self->frame.run,
                          &(RunnBookStart){ .book = book,
                                            .vars = vars,
                                            .switches = runn_suite_get_switches (suite),
                                            .cancellable = self->frame.cancellable,
                                            .trail = self->start.trail });
  return vars != NULL;
}

/* A root's needs are in the plan. An included runbook's are known only now, and run beside it. */
static RunnProgress
run_need (RunnFrame *frame)
{
  RunnBookFrame *self = (RunnBookFrame *) frame;
  GPtrArray *needs = self->start.book->needs;
  if (self->next_need == needs->len)
    return runn_frame_go_to (frame, count_rounds);

  const RunnNeed *need = needs->pdata[self->next_need];
  g_autoptr (GError) error = NULL;
  if (take_need (self, need, &error))
    return RUNN_GO_ON;
  runn_error_place (&error, self->start.book->text, need->span);
  return fail_book (self, "needs", error, finish_book);
}

static RunnProgress
count_rounds (RunnFrame *frame)
{
  RunnBookFrame *self = (RunnBookFrame *) frame;
  g_autoptr (GError) error = NULL;
  runn_view_note_secrets (&frame->view);
  if (self->start.book->loop == NULL)
    return runn_frame_go_to (frame, check_condition);
  if (!runn_frame_begin_rounds (frame, self->start.book->loop, &error))
    return fail_book (self, "loop", error, finish_book);
  if (frame->rounds.count > 0)
    return runn_frame_go_to (frame, start_round);
  return skip_book (self, RUNN_SKIP_CONDITION, finish_book);
}

static RunnProgress
start_round (RunnFrame *frame)
{
  RunnBookFrame *self = (RunnBookFrame *) frame;
  if (runn_frame_is_stopped (frame))
    {
      self->has_cut_short = TRUE;
      return runn_frame_go_to (frame, finish_book);
    }
  g_autoptr (RunnTrail) trail = runn_frame_start_round (frame, NULL);
  begin_pass (self, trail, self->pass->store.vars);
  return runn_frame_go_to (frame, check_condition);
}

static RunnProgress
check_condition (RunnFrame *frame)
{
  RunnBookFrame *self = (RunnBookFrame *) frame;
  const RunnCode *condition = &self->start.book->condition;
  if (condition->expr == NULL)
    return runn_frame_go_to (frame, open_runners);

  g_autoptr (GError) error = NULL;
  g_autoptr (RunnValue) value = runn_frame_evaluate (frame, condition, &error);
  if (value == NULL)
    return fail_book (self, "if", error, check_until);
  if (runn_frame_is_met (frame, condition, value))
    return runn_frame_go_to (frame, open_runners);
  return skip_book (self, RUNN_SKIP_CONDITION, check_until);
}

static RunnProgress
open_runners (RunnFrame *frame)
{
  runn_opening_frame_push (frame->run, (RunnBookFrame *) frame);
  return runn_frame_go_to (frame, start_steps);
}

static RunnProgress
start_steps (RunnFrame *frame)
{
  RunnBookFrame *self = (RunnBookFrame *) frame;
  if (frame->returned->outcome != RUNN_OUTCOME_FAILURE)
    return runn_frame_go_to (frame, run_step);
  runn_frame_fail_with (frame, runn_finding_ref (frame->returned->finding));
  self->is_fatal = TRUE;
  return skip_book (self, RUNN_SKIP_NONE, close_runners);
}

/* TRUE if the debugger pauses on the step that has just ended. */
static gboolean
take_step_outcome (RunnBookFrame *self)
{
  RunnFrame *frame = &self->frame;
  const RunnFrame *step = frame->returned;
  if (frame->run->rewind.frame == self)
    {
      runn_book_frame_rewind (self);
      return FALSE;
    }
  if (step == NULL || step->outcome != RUNN_OUTCOME_FAILURE)
    return FALSE;
  if (frame->outcome != RUNN_OUTCOME_FAILURE)
    runn_frame_fail_with (frame, runn_finding_new_summary (step->finding));
  return runn_debugger_pause_on_failure (self, step);
}

static gboolean
is_to_be_skipped (RunnBookFrame *self, RunnPass *pass, const RunnStep *step)
{
  for (guint i = 0; i < self->to_skip->len; i++)
    if (g_array_index (self->to_skip, RunnDeferred, i).pass == pass &&
        g_array_index (self->to_skip, RunnDeferred, i).index == step->index)
      return TRUE;
  return FALSE;
}

void
runn_book_frame_pass_over (RunnBookFrame *self, guint index)
{
  for (; self->next_step < index; self->next_step++)
    {
      const RunnStep *step = self->pass->book->steps->pdata[self->next_step];
      if (!step->defer)
        continue;
      RunnDeferred deferred = { runn_pass_ref (self->pass), step->index };
      g_array_append_val (self->pass->root->deferred, deferred);
      runn_pass_record (self->pass, step, runn_value_empty_map ());
    }
}

/* Starts a step; or skips it, as it @is_left_out or the debugger wants. */
static RunnProgress
take_step (RunnBookFrame *self,
           RunnPass *pass,
           const RunnStep *step,
           gboolean is_left_out,
           GCancellable *cancellable)
{
  g_autoptr (RunnTrail) trail = runn_step_new_trail (pass, step);
  runn_book_frame_mark (self, pass, trail);
  if (is_left_out || is_to_be_skipped (self, pass, step))
    runn_step_skip (&self->frame, pass, trail,
                    is_left_out ? RUNN_SKIP_NOT_REACHED : RUNN_SKIP_CONDITION);
  else
    runn_step_frame_push (self->frame.run, pass, trail, cancellable);
  self->has_paused = FALSE;
  return RUNN_GO_ON;
}

static RunnProgress
run_step (RunnFrame *frame)
{
  RunnBookFrame *self = (RunnBookFrame *) frame;
  RunnPass *pass = self->pass;
  if (take_step_outcome (self))
    return RUNN_GO_ON;
  if (self->next_step == pass->book->steps->len)
    {
      if (runn_debugger_hold (self))
        return RUNN_GO_ON;
      self->has_paused = FALSE;
      self->has_begun_deferred = TRUE;
      return runn_frame_go_to (frame, run_deferred_step);
    }

  const RunnStep *step = pass->book->steps->pdata[self->next_step];
  gboolean is_skipped = is_to_be_skipped (self, pass, step);
  if (step->defer && !is_skipped && frame->run->rewind.frame == NULL)
    {
      runn_book_frame_pass_over (self, self->next_step + 1);
      return RUNN_GO_ON;
    }

  gboolean is_stopped = runn_frame_is_stopped (frame) || frame->run->is_runaway;
  self->has_cut_short |= is_stopped;
  self->has_quit |= runn_frame_is_quitting (frame);
  gboolean is_left_out =
      is_stopped || self->has_quit ||
      (frame->outcome == RUNN_OUTCOME_FAILURE && !pass->switches.force && !step->force);
  if (!is_left_out && !is_skipped && runn_debugger_pause_before_step (self, pass, step))
    return RUNN_GO_ON;
  self->next_step++;
  return take_step (self, pass, step, is_left_out, frame->cancellable);
}

static RunnProgress
run_deferred_step (RunnFrame *frame)
{
  RunnBookFrame *self = (RunnBookFrame *) frame;
  GArray *queue = self->pass->deferred;
  if (take_step_outcome (self))
    return RUNN_GO_ON;
  if (frame->below == NULL)
    {
      frame->run->is_cleaning_up = queue->len > 0;
      frame->run->is_runaway &= queue->len == 0;
    }
  if (queue->len == 0)
    return runn_frame_go_to (frame, close_runners);

  const RunnDeferred *last = &g_array_index (queue, RunnDeferred, queue->len - 1);
  g_autoptr (RunnPass) pass = runn_pass_ref (last->pass);
  const RunnStep *step = pass->book->steps->pdata[last->index];
  if (!is_to_be_skipped (self, pass, step) && runn_debugger_pause_before_step (self, pass, step))
    return RUNN_GO_ON;
  g_array_set_size (queue, queue->len - 1);
  return take_step (self, pass, step, FALSE, pass->suite->abandon);
}

static void
closed_cb (GObject *source, GAsyncResult *result, gpointer run)
{
  runn_run_resume (run);
}

static RunnProgress
close_runners (RunnFrame *frame)
{
  RunnBookFrame *self = (RunnBookFrame *) frame;
  RunnPass *pass = self->pass;
  pass->has_ended = TRUE;
  /* Steps that it or its includes deferred still need its runners. */
  GArray *queue = pass->root->deferred;
  if (queue->len > 0 && g_array_index (queue, RunnDeferred, queue->len - 1).pass->trail->serial >=
                            pass->trail->serial)
    while (pass->opened->len > 0)
      g_ptr_array_add (pass->root->opened, g_ptr_array_steal_index_fast (pass->opened, 0));

  runn_frame_go_to (frame, check_until);
  if (pass->opened->len == 0 && pass->cleanups->len == 0)
    return RUNN_GO_ON;
  runn_pass_close_async (pass, closed_cb, frame->run);
  return RUNN_WAIT;
}

static RunnProgress
check_until (RunnFrame *frame)
{
  RunnBookFrame *self = (RunnBookFrame *) frame;
  RunnSuite *suite = frame->run->suite;
  if (self->start.book->loop == NULL)
    return runn_frame_go_to (frame, finish_book);

  g_autoptr (GError) error = NULL;
  gboolean goes_on = !self->is_fatal && !self->has_cut_short && !frame->run->is_runaway &&
                     !runn_frame_is_quitting (frame);
  frame->view.outcome = runn_map_get_value (suite->outcome_records[frame->outcome], 0);
  if (goes_on &&
      !runn_rounds_check (&frame->rounds, &frame->eval, suite->options.explains_passes, &error))
    {
      if (runn_frame_ask (frame, error))
        return RUNN_WAIT;
      /* A round that failed early has no records for `until` to read, and is simply tried again. */
      goes_on = frame->outcome == RUNN_OUTCOME_FAILURE;
      if (!goes_on)
        runn_frame_fail (frame, frame->trail, "until", error);
    }
  runn_frame_emit_end (frame,
                       (RunnEvent){ .kind = RUNN_EVENT_ROUND_FINISHED, .trail = self->pass->trail },
                       frame->rounds.started_at);

  gint64 next_at;
  if (goes_on &&
      runn_rounds_advance (&frame->rounds, frame->outcome == RUNN_OUTCOME_FAILURE, &next_at))
    return runn_frame_sleep (frame, next_at, start_round);
  if (goes_on)
    runn_frame_judge_rounds (frame);
  else
    runn_frame_summarize (frame);
  return runn_frame_go_to (frame, finish_book);
}

static RunnProgress
finish_book (RunnFrame *frame)
{
  RunnBookFrame *self = (RunnBookFrame *) frame;
  if (self->has_cut_short && frame->outcome != RUNN_OUTCOME_FAILURE)
    {
      g_autoptr (GError) error =
          g_error_new_literal (RUNN_ERROR, RUNN_ERROR_FAILED, "it was stopped before its end");
      runn_frame_fail (frame, frame->trail, "run", error);
    }
  runn_frame_judge_warning (frame);
  if (self->has_quit && frame->outcome == RUNN_OUTCOME_SUCCESS)
    {
      frame->outcome = RUNN_OUTCOME_SKIPPED;
      frame->skip = RUNN_SKIP_NOT_REACHED;
    }

  if (self->start.caller == NULL && frame->run->rewind.frame == NULL)
    {
      gboolean is_usable = frame->outcome != RUNN_OUTCOME_FAILURE && !self->start.is_skipped;
      g_hash_table_insert (frame->run->suite->finished, g_strdup (self->start.book->file),
                           is_usable ? runn_value_ref (self->pass->store.names)
                                     : runn_value_null ());
    }
  frame->run->depth--;
  runn_frame_emit_end (frame, (RunnEvent){ .kind = RUNN_EVENT_BOOK_FINISHED }, frame->started_at);
  return RUNN_DONE;
}

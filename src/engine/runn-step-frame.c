#include "config.h"

#include "runn-step-frame.h"

#include "runn-bindings.h"
#include "runn-debugger-private.h"
#include "runn-error.h"
#include "runn-format.h"
#include "runn-mask-private.h"

/* The phases of a step, in their order. The main runner's are in files of their own. */
static RunnProgress start_step (RunnFrame *frame);
static RunnProgress check_condition (RunnFrame *frame);
static RunnProgress count_rounds (RunnFrame *frame);
static RunnProgress start_round (RunnFrame *frame);
static RunnProgress run_dump (RunnFrame *frame);
static RunnProgress run_bind (RunnFrame *frame);
static RunnProgress run_test (RunnFrame *frame);
static RunnProgress end_round (RunnFrame *frame);
static RunnProgress check_until (RunnFrame *frame);
static RunnProgress finish_step (RunnFrame *frame);

static const char *
find_runner_type (RunnPass *pass, const RunnStep *step)
{
  if (step->kind == RUNN_STEP_PLAIN)
    return step->dump != NULL ? "dump" : step->bind != NULL ? "bind" : "test";
  if (step->kind != RUNN_STEP_RUNNER)
    return step->runner_key;
  const RunnSlot *slot = g_hash_table_lookup (pass->slots, step->runner_key);
  const RunnRunnerKind *kind = slot != NULL ? slot->kind : step->runner_kind;
  return kind != NULL                                        ? kind->name
         : runn_step_find_custom_runner (pass, step) != NULL ? "include"
                                                             : NULL;
}

RunnTrail *
runn_step_new_trail (RunnPass *pass, const RunnStep *step)
{
  return runn_trail_new ((RunnTrail){
      .kind = RUNN_TRAIL_STEP, .parent = pass->trail, .book = pass->book, .step = step });
}

void
runn_step_skip (RunnFrame *book_frame, RunnPass *pass, RunnTrail *trail, RunnSkip skip)
{
  RunnEvent event = { .kind = RUNN_EVENT_STEP_STARTED,
                      .trail = trail,
                      .outcome = RUNN_OUTCOME_SKIPPED,
                      .skip = skip,
                      .exchange.runner_type = find_runner_type (pass, trail->step) };
  runn_pass_record (pass, trail->step, pass->suite->outcome_records[RUNN_OUTCOME_SKIPPED]);
  runn_frame_emit (book_frame, event);
  event.kind = RUNN_EVENT_STEP_FINISHED;
  runn_frame_emit (book_frame, event);
}

static void
step_frame_clear (gpointer data)
{
  RunnStepFrame *self = data;
  if (self->deadline != NULL)
    {
      g_source_destroy (self->deadline);
      g_source_unref (self->deadline);
      g_cancellable_disconnect (self->outer, self->outer_handler);
      g_object_unref (self->outer);
    }
  runn_exchange_clear (&self->exchange);
  runn_held_dump_clear (&self->dump);
  g_clear_pointer (&self->included, runn_book_unref);
  g_clear_pointer (&self->round_index, runn_value_unref);
  g_clear_pointer (&self->previous, runn_value_unref);
  g_clear_pointer (&self->store_before, runn_value_unref);
  g_clear_pointer (&self->store_before_round, runn_value_unref);
  runn_trail_unref (self->round);
  runn_pass_unref (self->pass);
}

RunnStepFrame *
runn_frame_find_step (RunnFrame *frame)
{
  while (frame != NULL && frame->clear != step_frame_clear)
    frame = frame->below;
  return (RunnStepFrame *) frame;
}

/* A step that the debugger's console gave is in no runbook, and so comes after every record. */
static gboolean
is_stray (RunnStepFrame *self)
{
  return self->frame.trail->is_sent && self->frame.trail->book != self->pass->book;
}

const RunnStep *
runn_step_frame_get_present_step (RunnStepFrame *self)
{
  if (self->frame.trail->book == self->pass->book)
    return self->step;
  return is_stray (self)
             ? NULL
             : runn_book_frame_get_running_step (runn_frame_find_book (self->frame.below));
}

/* Owned, as recording replaces the record that it may be. */
static void
set_previous (RunnStepFrame *self, gssize distance)
{
  gboolean is_deferred = self->step->defer;
  const RunnStep *step = runn_step_frame_get_present_step (self);
  gssize index = step != NULL ? (gssize) step->index - distance
                              : (gssize) runn_value_get_length (self->pass->store.steps) - 1;
  runn_value_replace (&self->previous, runn_value_ref (runn_pass_get_previous (
                                           self->pass, is_deferred ? -1 : index)));
  self->frame.view.previous = self->previous;
}

void
runn_step_frame_push (RunnRun *run, RunnPass *pass, RunnTrail *trail, GCancellable *cancellable)
{
  RunnStepFrame *self = runn_run_push (run, sizeof (RunnStepFrame), runn_trail_ref (trail),
                                       cancellable, start_step, step_frame_clear);
  self->pass = self->frame.view.pass = runn_pass_ref (pass);
  self->step = trail->step;
  self->round = runn_trail_ref (trail);
  self->exchange.runner_type = find_runner_type (pass, self->step);
  self->failure_pauses_before = run->failure_pauses;
  set_previous (self, 1);
}

void
runn_step_frame_push_sent (RunnRun *run,
                           RunnPass *pass,
                           RunnBook *book,
                           const RunnStep *step,
                           GCancellable *cancellable)
{
  g_autoptr (RunnTrail) trail = runn_trail_new ((RunnTrail){ .kind = RUNN_TRAIL_STEP,
                                                             .parent = pass->trail,
                                                             .book = book,
                                                             .step = step,
                                                             .is_sent = TRUE,
                                                             .is_ad_hoc = book != pass->book });
  runn_step_frame_push (run, pass, trail, cancellable);
}

void
runn_step_frame_set_record (RunnStepFrame *self, RunnValue *record_take)
{
  const RunnStep *step = runn_step_frame_get_present_step (self);
  runn_value_replace (&self->exchange.record, record_take);
  if (step != NULL)
    runn_pass_record (self->pass, step, record_take);
  self->frame.view.current = record_take;
  set_previous (self, 1);
}

static void
emit_end (RunnStepFrame *self,
          RunnEventKind kind,
          RunnTrail *trail,
          RunnValue *store_before,
          gint64 started_at)
{
  g_autoptr (RunnValue) store = runn_view_snapshot (&self->frame.view, self->step);
  runn_frame_emit_end (&self->frame,
                       (RunnEvent){ .kind = kind,
                                    .trail = trail,
                                    .exchange = self->exchange,
                                    .store = store,
                                    .store_before = store_before },
                       started_at);
}

/* Whatever a cancelled runner says, the cause is the timeout or the Stop. */
static GError *
explain_stop (RunnStepFrame *self)
{
  g_autoptr (GString) message = g_string_new ("it was stopped");
  if (self->has_timed_out)
    runn_format_duration (g_string_assign (message, "it took longer than its timeout of "),
                          self->step->timeout);
  return g_error_new_literal (RUNN_ERROR, RUNN_ERROR_FAILED, message->str);
}

RunnProgress
runn_step_frame_fail (RunnStepFrame *self, const char *what, GError *error, RunnPhaseFunc then)
{
  if (runn_frame_ask (&self->frame, error))
    return RUNN_WAIT;
  g_autoptr (GError) stop = runn_frame_is_stopped (&self->frame) ? explain_stop (self) : NULL;
  self->is_fatal |=
      stop != NULL || (error->domain == RUNN_ERROR && error->code != RUNN_ERROR_FAILED &&
                       error->code != RUNN_ERROR_EVAL);
  runn_frame_fail (&self->frame, self->round, what, stop != NULL ? stop : error);
  return runn_frame_go_to (&self->frame, then);
}

static RunnProgress
fail_as_stopped (RunnStepFrame *self)
{
  g_autoptr (GError) error = explain_stop (self);
  runn_frame_forget_outcome (&self->frame);
  runn_frame_fail (&self->frame, self->frame.trail, "run", error);
  return runn_frame_go_to (&self->frame, finish_step);
}

static RunnProgress
skip_step (RunnFrame *frame)
{
  runn_frame_forget_outcome (frame);
  frame->outcome = RUNN_OUTCOME_SKIPPED;
  frame->skip = RUNN_SKIP_CONDITION;
  return runn_frame_go_to (frame, finish_step);
}

RunnProgress
runn_step_frame_quit (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  runn_frame_find_book (frame)->has_quit = TRUE;
  RunnProgress progress = skip_step (frame);
  if (self->is_in_round)
    emit_end (self, RUNN_EVENT_ROUND_FINISHED, self->round, self->store_before_round,
              frame->rounds.started_at);
  return progress;
}

static void
emit_phase (RunnStepFrame *self, RunnPhase phase)
{
  runn_frame_emit (&self->frame,
                   (RunnEvent){ .kind = RUNN_EVENT_PHASE, .trail = self->round, .phase = phase });
}

static RunnProgress
start_step (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  self->store_before = runn_view_snapshot (&frame->view, self->step);
  runn_frame_emit (frame, (RunnEvent){ .kind = RUNN_EVENT_STEP_STARTED,
                                       .exchange = self->exchange,
                                       .store = self->store_before });
  if (self->step->index > 0 && self->pass->book->interval > 0 && !frame->trail->is_sent)
    return runn_frame_sleep (frame, frame->started_at + self->pass->book->interval / 1000,
                             check_condition);
  return runn_frame_go_to (frame, check_condition);
}

static gboolean
deadline_cb (gpointer user_data)
{
  RunnStepFrame *self = user_data;
  g_autoptr (GCancellable) cancellable = g_object_ref (self->frame.cancellable);
  self->has_timed_out = !runn_frame_is_stopped (&self->frame);
  g_cancellable_cancel (cancellable);
  return G_SOURCE_REMOVE;
}

static void
start_deadline (RunnStepFrame *self)
{
  self->outer = self->frame.cancellable;
  self->frame.cancellable = g_cancellable_new ();
  self->outer_handler = runn_cancellable_follow (self->frame.cancellable, self->outer);
  self->deadline = g_timeout_source_new (MIN ((self->step->timeout + 999999) / 1000000, G_MAXUINT));
  g_source_set_callback (self->deadline, deadline_cb, self, NULL);
  g_source_attach (self->deadline, self->pass->suite->context);
}

void
runn_run_hold_timeouts (RunnRun *run, gboolean holds)
{
  gint64 now = g_get_monotonic_time ();
  for (RunnStepFrame *step = runn_frame_find_step (run->top); step != NULL;
       step = runn_frame_find_step (step->frame.below))
    {
      if (step->deadline == NULL || g_source_is_destroyed (step->deadline))
        continue;
      if (holds)
        step->time_left = g_source_get_ready_time (step->deadline) - now;
      g_source_set_ready_time (step->deadline, holds ? -1 : now + step->time_left);
    }
}

static RunnProgress
check_condition (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  if (self->step->condition.expr != NULL)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (RunnValue) value = runn_frame_evaluate (frame, &self->step->condition, &error);
      if (value == NULL)
        return runn_step_frame_fail (self, "if", error, finish_step);
      if (!runn_frame_is_met (frame, &self->step->condition, value))
        return skip_step (frame);
    }
  if (self->step->timeout > 0)
    start_deadline (self);
  return runn_frame_go_to (frame, count_rounds);
}

static RunnProgress
count_rounds (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  const RunnStep *step = self->step;
  g_autoptr (GError) error = NULL;
  gboolean only_tests = step->kind == RUNN_STEP_PLAIN && step->dump == NULL && step->bind == NULL;
  if (only_tests && step->test.expr == NULL)
    {
      error = g_error_new_literal (RUNN_ERROR, RUNN_ERROR_INVALID,
                                   "it has no runner, `test`, `bind` or `dump`");
      return runn_step_frame_fail (self, "run", error, finish_step);
    }
  if (only_tests && self->pass->switches.skip_test &&
      (step->loop == NULL || step->loop->until.expr == NULL))
    {
      emit_phase (self, RUNN_PHASE_TEST_SKIPPED);
      return skip_step (frame);
    }

  if (step->loop != NULL && !runn_frame_begin_rounds (frame, step->loop, &error))
    return runn_step_frame_fail (self, "loop", error, finish_step);
  return step->loop != NULL && frame->rounds.count == 0 ? skip_step (frame)
                                                        : runn_frame_go_to (frame, start_round);
}

static void
look_at_next_round (RunnStepFrame *self)
{
  RunnFrame *frame = &self->frame;
  runn_value_replace (&self->round_index,
                      frame->view.round = runn_value_new_integer (frame->rounds.index));
  set_previous (self, frame->rounds.index == 0);
  frame->view.current = NULL;
}

static RunnProgress
start_round (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  if (runn_frame_is_stopped (frame))
    return fail_as_stopped (self);
  if (runn_frame_is_quitting (frame))
    return runn_step_frame_quit (frame);

  if (self->step->loop != NULL)
    {
      look_at_next_round (self);
      self->has_paused = !self->has_paused && runn_debugger_pause_before_round (frame);
      if (self->has_paused)
        return RUNN_GO_ON;
      runn_trail_unref (self->round);
      runn_value_replace (&self->store_before_round, runn_view_snapshot (&frame->view, self->step));
      self->round = runn_frame_start_round (frame, self->store_before_round);
      runn_exchange_clear (&self->exchange);
      self->has_released = self->has_false_test = FALSE;
      self->is_in_round = TRUE;
    }

  if (self->step->kind == RUNN_STEP_PLAIN)
    return runn_frame_go_to (frame, run_dump);
  emit_phase (self, RUNN_PHASE_RUNNER);
  if (self->step->kind == RUNN_STEP_DEFINE)
    return runn_frame_go_to (frame, runn_step_frame_define);
  gboolean includes = self->step->kind == RUNN_STEP_INCLUDE ||
                      runn_step_find_custom_runner (self->pass, self->step) != NULL;
  return runn_frame_go_to (frame, includes ? runn_step_frame_include : runn_step_frame_call);
}

static void
note_secrets (RunnStepFrame *self)
{
  runn_view_note_secrets (&self->frame.view);
  runn_step_frame_note_callers_secrets (self);
}

static gboolean
may_bind_a_secret (RunnStepFrame *self)
{
  return self->step->bind != NULL &&
         (self->pass->book->secrets->len > 0 || self->pass->parent != NULL);
}

/* For what has to be shown though `bind` has not run. */
static void
note_coming_secrets (RunnStepFrame *self)
{
  if (!may_bind_a_secret (self))
    return;
  RunnValue *real = runn_value_ref (self->pass->store.names);
  runn_view_foresee_names (&self->frame.view, self->step);
  note_secrets (self);
  runn_value_replace (&self->pass->store.names, real);
}

RunnProgress
runn_step_frame_main_done (RunnFrame *frame)
{
  note_secrets ((RunnStepFrame *) frame);
  return runn_frame_go_to (frame, frame->outcome == RUNN_OUTCOME_FAILURE ? end_round : run_dump);
}

/* Lets out what had to wait until `bind` could name a new secret. */
static void
release (RunnStepFrame *self)
{
  if (!self->has_released && self->exchange.arguments != NULL)
    runn_frame_emit (&self->frame, (RunnEvent){ .kind = RUNN_EVENT_EXCHANGE,
                                                .trail = self->round,
                                                .exchange = self->exchange });
  self->has_released = TRUE;
  if (self->dump.value == NULL)
    return;

  g_autoptr (GError) error = NULL;
  emit_phase (self, RUNN_PHASE_DUMP);
  if (!runn_step_frame_write_dump (self, &error))
    {
      runn_frame_fail (&self->frame, self->round, "dump", error);
      self->is_fatal = TRUE;
    }
  runn_held_dump_clear (&self->dump);
}

static void
ensure_record (RunnStepFrame *self)
{
  if (self->exchange.record == NULL)
    runn_step_frame_set_record (self,
                                runn_value_with_role (runn_value_empty_map (), RUNN_ROLE_RECORD));
}

static RunnProgress
run_dump (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  g_autoptr (GError) error = NULL;
  if (self->step->dump != NULL)
    {
      if (!runn_step_frame_evaluate_dump (self, &error))
        return runn_step_frame_fail (self, "dump", error, end_round);
      ensure_record (self);
    }

  /* A file cannot wait, as `bind` may read it. */
  if (self->dump.file != NULL)
    note_coming_secrets (self);
  if (self->dump.file != NULL || !may_bind_a_secret (self))
    release (self);
  return runn_frame_go_to (frame, frame->outcome == RUNN_OUTCOME_FAILURE ? end_round : run_bind);
}

static RunnProgress
run_bind (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  if (self->step->bind == NULL)
    return runn_frame_go_to (frame, run_test);

  g_autoptr (GError) error = NULL;
  RunnValue *names =
      runn_bindings_apply (self->step->bind, self->pass->store.names, &frame->eval, &error);
  if (names == NULL)
    return runn_step_frame_fail (self, "bind", error, end_round);
  runn_value_replace (&self->pass->store.names, names);
  ensure_record (self);
  note_secrets (self);
  release (self);
  emit_phase (self, RUNN_PHASE_BIND);
  return runn_frame_go_to (frame, frame->outcome == RUNN_OUTCOME_FAILURE ? end_round : run_test);
}

static void
fail_test (RunnStepFrame *self, RunnValue *value, GError *error)
{
  const RunnCode *test = &self->step->test;
  g_autoptr (GError) falsehood = NULL;
  if (runn_value_is (value, RUNN_VALUE_BOOL))
    falsehood = runn_error_new_at (RUNN_ERROR_FAILED, test->text, test->node->span,
                                   "condition is not true");
  else if (value != NULL)
    falsehood = runn_error_new_at (RUNN_ERROR_FAILED, test->text, test->node->span,
                                   "condition is not true: it gives %s, not a bool",
                                   runn_value_describe_kind (value));

  RunnFinding *finding =
      runn_frame_describe_failure (self->round, "test", value != NULL ? falsehood : error);
  finding->problem.condition = g_strdup (runn_expr_get_source (test->expr));
  finding->explanation = runn_expr_explain (test->expr, &self->frame.eval);
  runn_frame_fail_with (&self->frame, finding);
  self->has_false_test = value != NULL;
  self->is_fatal |= value == NULL;
}

static RunnProgress
run_test (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  const RunnCode *test = &self->step->test;
  if (test->expr != NULL && frame->eval.log == NULL)
    emit_phase (self, self->pass->switches.skip_test ? RUNN_PHASE_TEST_SKIPPED : RUNN_PHASE_TEST);
  if (test->expr == NULL || self->pass->switches.skip_test)
    return runn_frame_go_to (frame, end_round);

  g_autoptr (GError) error = NULL;
  g_autoptr (RunnValue) value = runn_frame_evaluate (frame, test, &error);
  if (runn_frame_ask (frame, error))
    return RUNN_WAIT;
  if (value == NULL || !runn_value_is_true (value))
    fail_test (self, value, error);
  else if (self->pass->suite->options.explains_passes)
    runn_frame_explain_pass (frame, runn_expr_explain (test->expr, &frame->eval));
  return runn_frame_go_to (frame, end_round);
}

static void
record_outcome (RunnStepFrame *self)
{
  RunnValue *outcome = self->pass->suite->outcome_records[self->frame.outcome];
  RunnValue *record = self->exchange.record;
  runn_step_frame_set_record (
      self, record == NULL || runn_value_get_length (record) == 0
                ? runn_value_ref (outcome)
                : runn_map_with_entry (record, runn_map_get_key (outcome, 0),
                                       runn_value_ref (runn_map_get_value (outcome, 0))));
}

static RunnProgress
end_round (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  if (!self->has_released)
    note_coming_secrets (self);
  release (self);
  /* A report quotes the step's source, though it may have failed before its runner saw it. */
  if (frame->outcome == RUNN_OUTCOME_FAILURE)
    runn_mask_add_credentials_in (self->pass->suite->mask, self->step->node->value);
  if (self->step->loop == NULL)
    return runn_frame_go_to (frame, finish_step);

  if (frame->outcome == RUNN_OUTCOME_FAILURE && !self->has_false_test)
    {
      ensure_record (self);
      runn_step_frame_set_record (
          self, runn_map_with (self->exchange.record, "error",
                               runn_value_new_string (frame->finding->problem.message, -1)));
    }
  record_outcome (self);
  return runn_frame_go_to (frame, check_until);
}

static RunnProgress
check_until (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  g_autoptr (GError) error = NULL;
  gboolean has_reply = frame->outcome != RUNN_OUTCOME_FAILURE || self->has_false_test;
  frame->code = self->step->loop->until.expr != NULL ? &self->step->loop->until : NULL;
  if (has_reply && !runn_rounds_check (&frame->rounds, &frame->eval,
                                       self->pass->suite->options.explains_passes, &error))
    {
      if (runn_frame_ask (frame, error))
        return RUNN_WAIT;
      runn_frame_forget_outcome (frame);
      runn_frame_fail (frame, self->round, "until", error);
      self->is_fatal = TRUE;
    }
  emit_end (self, RUNN_EVENT_ROUND_FINISHED, self->round, self->store_before_round,
            frame->rounds.started_at);

  self->is_in_round = FALSE;

  gint64 next_at;
  if (self->is_fatal || frame->run->is_runaway)
    runn_frame_summarize (frame);
  else if (runn_rounds_advance (&frame->rounds, frame->outcome == RUNN_OUTCOME_FAILURE, &next_at))
    return runn_frame_sleep (frame, next_at, start_round);
  else
    runn_frame_judge_rounds (frame);
  return runn_frame_go_to (frame, finish_step);
}

static RunnProgress
finish_step (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  runn_frame_judge_warning (frame);
  record_outcome (self);
  emit_end (self, RUNN_EVENT_STEP_FINISHED, frame->trail, self->store_before, frame->started_at);
  return RUNN_DONE;
}

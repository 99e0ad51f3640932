#include "config.h"

#include "runn-debugger-private.h"

#include "runn-bindings.h"
#include "runn-error.h"
#include "runn-step-frame.h"
#include "runn-step-matching.h"
#include "runn-vars.h"

/* A frame that does nothing but take the debugger's commands. */
typedef struct
{
  RunnFrame frame;
  RunnDebugger *debugger;
  RunnPause reason;
  RunnFinding *finding;
  RunnBookFrame *book;       /* the nearest one below */
  GTask *task;               /* of the command at hand */
  GError *error;             /* why that failed */
  GCancellable *cancellable; /* of the step that is being sent */
  gulong handlers[2];
  RunnStore before_sending;
  gboolean is_sending_in_turn;
  gint64 waiting_since;
} PauseFrame;

static RunnProgress announce (RunnFrame *frame);

static void
pause_frame_clear (gpointer data)
{
  PauseFrame *self = data;
  runn_view_release (&self->frame.view);
  g_clear_pointer (&self->finding, runn_finding_unref);
}

void
runn_pause_push (RunnRun *run,
                 RunnPause reason,
                 RunnTrail *trail,
                 const RunnView *view,
                 RunnFinding *finding)
{
  RunnBookFrame *book = runn_frame_find_book (run->top);
  PauseFrame *self = runn_run_push (run, sizeof (PauseFrame), runn_trail_ref (trail),
                                    run->suite->stop, announce, pause_frame_clear);
  self->debugger = run->suite->options.debugger;
  self->reason = reason;
  self->finding = finding == NULL ? NULL : runn_finding_ref (finding);
  self->book = book;
  self->frame.view = runn_view_hold (view);
  runn_run_hold_timeouts (run, TRUE);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->debugger->mutex);
  self->debugger->is_interrupted = FALSE;
  g_clear_pointer (&self->debugger->goal.file, g_free);
}

static gboolean
refuse (GError **error, const char *reason)
{
  g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_INVALID, reason);
  return FALSE;
}

/* The innermost running runbook that has a step at that place. */
static RunnBookFrame *
find_step (PauseFrame *self, const RunnDebugCommand *command, const RunnStep **step, GError **error)
{
  gboolean is_running = FALSE;
  for (RunnBookFrame *book = self->book; book != NULL;
       book = runn_frame_find_book (book->frame.below))
    if (g_strcmp0 (book->pass->book->file, command->file) == 0)
      {
        is_running = TRUE;
        *step = runn_book_find_step_at (book->pass->book, command->line);
        if (*step != NULL)
          return book;
      }
  refuse (error,
          is_running ? "there is no step on this line" : "the run is not paused in this runbook");
  return NULL;
}

/* Whether the pause is about one of the nearest runbook's ordinary steps that has been started. */
static gboolean
is_within_step (PauseFrame *self)
{
  const RunnTrail *trail = self->frame.trail;
  return self->reason == RUNN_PAUSE_FAILURE ||
         (trail->kind == RUNN_TRAIL_ROUND && trail->step != NULL);
}

static gboolean
plan_repeat (PauseFrame *self, gboolean skips, GError **error)
{
  RunnBookFrame *book = self->book;
  const RunnStep *step = self->frame.trail->step;
  if (step == NULL || (!skips && !is_within_step (self)))
    return refuse (error, skips ? "there is no step left to skip" : "no step has failed here");

  if (is_within_step (self))
    {
      self->frame.run->rewind = (RunnRewind){ book, book->marks->len - 1, skips, NULL };
      return TRUE;
    }

  RunnPass *pass = self->frame.view.pass;
  step = runn_book_find_again (self->frame.trail->book, step, pass->book);
  if (step != NULL)
    runn_book_frame_plan_skip (book, pass, step->index);
  book->has_paused = FALSE;
  return TRUE;
}

static gboolean
plan_run_from (PauseFrame *self, const RunnDebugCommand *command, GError **error)
{
  const RunnStep *step;
  RunnBookFrame *book = find_step (self, command, &step, error);
  if (book == NULL)
    return FALSE;
  if (book->has_begun_deferred)
    return refuse (error, "the clean-up has begun, so its steps cannot run again");

  /* A step that is new, or was left out, starts from where the next one that did run started. */
  guint mark = 0;
  while (mark < book->marks->len && g_array_index (book->marks, RunnMark, mark).index < step->index)
    mark++;
  if (mark == book->marks->len && (book != self->book || is_within_step (self)))
    return refuse (error, "the run has not reached this step");
  g_array_set_size (book->to_skip, 0);
  self->frame.run->rewind = (RunnRewind){ book, mark, FALSE, step };
  return TRUE;
}

static gboolean
plan_movement (PauseFrame *self, const RunnDebugCommand *command, GError **error)
{
  RunnRun *run = self->frame.run;
  RunnDebugAction kind = command->kind;
  if ((kind == RUNN_DEBUG_RETRY || kind == RUNN_DEBUG_SKIP) &&
      !plan_repeat (self, kind == RUNN_DEBUG_SKIP, error))
    return FALSE;
  if (kind == RUNN_DEBUG_RUN_FROM && !plan_run_from (self, command, error))
    return FALSE;

  if (kind == RUNN_DEBUG_CLEAN_UP && self->reason != RUNN_PAUSE_END)
    return refuse (error, "the run is not at its end");

  if (kind == RUNN_DEBUG_CLEAN_UP)
    runn_book_frame_pass_over (self->book, self->book->pass->book->steps->len);
  run->suite->is_quitting = kind == RUNN_DEBUG_QUIT;
  run->failure_pauses += self->reason == RUNN_PAUSE_FAILURE && run->rewind.frame == NULL;
  runn_debugger_set_movement (self->debugger, command->then_pauses ? RUNN_DEBUG_STEP_NEXT : kind,
                              self->frame.trail);
  return TRUE;
}

/* What is changed while paused must outlast a retry of the step at hand. */
static void
update_marks (PauseFrame *self, const RunnStore *before)
{
  RunnStore *now = &self->book->pass->store;
  if (!is_within_step (self) || self->book->marks->len == 0)
    return;
  RunnMark *mark = &g_array_index (self->book->marks, RunnMark, self->book->marks->len - 1);
  for (gsize i = 0; i < runn_value_get_length (now->names); i++)
    {
      RunnValue *name = runn_map_get_key (now->names, i);
      if (runn_map_lookup (before->names, name) != runn_map_get_value (now->names, i))
        runn_value_replace (&mark->names, runn_map_with_entry (
                                              mark->names, name,
                                              runn_value_ref (runn_map_get_value (now->names, i))));
    }
  if (now->cookies != before->cookies)
    runn_value_replace (&mark->cookies, runn_value_ref (now->cookies));
}

static gboolean
set_variable (PauseFrame *self, const RunnDebugCommand *command, GError **error)
{
  RunnStore *store = &self->frame.view.pass->store;
  gboolean is_var = g_str_has_prefix (command->name, "vars.");
  g_autofree char *first = g_strndup (command->name, strcspn (command->name, "."));
  if (!g_regex_match_simple ("^[\\pL_][\\w]*(\\.[\\w-]+)*$", command->name, 0, 0) ||
      (!is_var && runn_name_is_reserved (first)))
    return refuse (error,
                   "only a bound name, such as `token`, or a var, such as `vars.user`, can be set");

  g_autoptr (RunnExpr) expr = runn_expr_new (command->text, -1, RUNN_EXPR_BARE);
  g_autoptr (RunnValue) value = runn_view_evaluate (&self->frame.view, expr, error);
  if (value == NULL)
    return FALSE;

  g_auto (RunnStore) before = { 0 };
  runn_store_assign (&before, &self->book->pass->store);
  RunnValue **map = is_var ? &store->vars : &store->names;
  runn_value_replace (
      map, runn_vars_with_path (*map, command->name + (is_var ? strlen ("vars.") : 0), value));
  runn_view_note_secrets (&self->frame.view);
  update_marks (self, &before);
  return TRUE;
}

static void
answer (PauseFrame *self, GError *error_take)
{
  g_autoptr (GTask) task = g_steal_pointer (&self->task);
  if (error_take == NULL)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, runn_suite_mask_error (self->frame.run->suite, error_take));
}

static RunnProgress
end_sending (RunnFrame *frame)
{
  PauseFrame *self = (PauseFrame *) frame;
  g_mutex_lock (&self->debugger->mutex);
  g_autoptr (GCancellable) sending = g_steal_pointer (&self->debugger->sending);
  g_mutex_unlock (&self->debugger->mutex);
  g_cancellable_disconnect (sending, self->handlers[0]);
  g_cancellable_disconnect (frame->cancellable, self->handlers[1]);
  g_clear_object (&self->cancellable);

  /* A step that is written at the end is not run again by going on, once it has passed. */
  if (self->is_sending_in_turn && frame->returned->outcome == RUNN_OUTCOME_FAILURE)
    g_array_set_size (self->book->marks, self->book->marks->len - 1);
  else if (self->is_sending_in_turn)
    runn_book_frame_pass_over (self->book, frame->returned->trail->step->index + 1);

  frame->run->is_sending = FALSE;
  frame->run->is_runaway = FALSE;
  update_marks (self, &self->before_sending);
  runn_store_clear (&self->before_sending);
  return runn_frame_go_to (frame, announce);
}

static RunnBook *
parse_step (PauseFrame *self, const char *yaml, GError **error)
{
  g_autoptr (GString) source = g_string_new (yaml);
  g_string_replace (source, "\n", "\n    ", 0);
  g_string_prepend (source, "steps:\n  console:\n    ");
  g_autoptr (GBytes) bytes = g_string_free_to_bytes (g_steal_pointer (&source));
  g_autoptr (RunnText) text = runn_text_new ("console", bytes);
  return runn_loader_parse (self->frame.run->suite->loader, text, self->book->pass->book->file,
                            error);
}

static gboolean
is_next_in_turn (RunnBookFrame *book, const RunnStep *step)
{
  GPtrArray *steps = book->pass->book->steps;
  guint next = book->next_step;
  while (next < steps->len && ((RunnStep *) steps->pdata[next])->defer)
    next++;
  return next == step->index;
}

static gboolean
begin_sending (PauseFrame *self, const RunnDebugCommand *command, GError **error)
{
  const RunnStep *step = NULL;
  gboolean is_text = command->kind == RUNN_DEBUG_SEND_TEXT;
  g_autoptr (RunnBook) scratch = is_text ? parse_step (self, command->text, error) : NULL;
  RunnBookFrame *book = is_text ? self->book : find_step (self, command, &step, error);
  if (book == NULL || (is_text && scratch == NULL))
    return FALSE;

  GCancellable *sending = g_cancellable_new ();
  self->cancellable = g_cancellable_new ();
  self->handlers[0] = runn_cancellable_follow (self->cancellable, sending);
  self->handlers[1] = runn_cancellable_follow (self->cancellable, self->frame.cancellable);
  g_mutex_lock (&self->debugger->mutex);
  self->debugger->sending = sending;
  g_mutex_unlock (&self->debugger->mutex);

  self->frame.run->is_sending = TRUE;
  runn_store_assign (&self->before_sending, &self->book->pass->store);
  runn_step_frame_push_sent (self->frame.run, book->pass, is_text ? scratch : book->pass->book,
                             is_text ? scratch->steps->pdata[0] : step, self->cancellable);

  self->is_sending_in_turn =
      self->reason == RUNN_PAUSE_END && !is_text && is_next_in_turn (book, step);
  if (self->is_sending_in_turn)
    runn_book_frame_mark (book, book->pass, self->frame.run->top->trail);
  return TRUE;
}

static RunnProgress
leave (PauseFrame *self)
{
  runn_run_hold_timeouts (self->frame.run, FALSE);
  runn_frame_emit (&self->frame, (RunnEvent){ .kind = RUNN_EVENT_RESUMED });
  if (self->task != NULL)
    answer (self, NULL);
  return RUNN_DONE;
}

static RunnProgress
obey (RunnFrame *frame)
{
  PauseFrame *self = (PauseFrame *) frame;
  const RunnDebugCommand *command = g_task_get_task_data (self->task);
  GError *error = NULL;
  gboolean sends = command->kind == RUNN_DEBUG_SEND || command->kind == RUNN_DEBUG_SEND_TEXT;
  if (sends && begin_sending (self, command, &error))
    return runn_frame_go_to (frame, end_sending);
  if (command->kind == RUNN_DEBUG_SET)
    set_variable (self, command, &error);
  else if (!sends && plan_movement (self, command, &error))
    return leave (self);

  self->error = error;
  return runn_frame_go_to (frame, announce);
}

/* Brings the runners of each revised runbook up to its text, outermost first. */
static RunnProgress
renew_runners (RunnFrame *frame)
{
  PauseFrame *self = (PauseFrame *) frame;
  if (frame->returned != NULL && frame->returned->outcome == RUNN_OUTCOME_FAILURE)
    {
      const RunnProblem *problem = &frame->returned->finding->problem;
      self->error = runn_error_new_at (RUNN_ERROR_INVALID, problem->text, problem->span, "%s",
                                       problem->cause);
      return runn_frame_go_to (frame, announce);
    }

  RunnBookFrame *stale = NULL;
  for (RunnBookFrame *book = self->book; book != NULL;
       book = runn_frame_find_book (book->frame.below))
    if (book->pass->has_stale_runners)
      stale = book;
  if (stale == NULL)
    return runn_frame_go_to (frame, obey);
  runn_opening_frame_push (frame->run, stale);
  return RUNN_GO_ON;
}

/* The user's time is no part of any step's or runbook's. */
static void
discount_wait (PauseFrame *self)
{
  gint64 waited = g_get_monotonic_time () - self->waiting_since;
  self->frame.run->suite->time_paused += waited * 1000;
  for (RunnFrame *frame = self->frame.below; frame != NULL; frame = frame->below)
    {
      frame->started_at += waited;
      frame->rounds.started_at += waited;
    }
}

static RunnProgress
take_command (RunnFrame *frame)
{
  PauseFrame *self = (PauseFrame *) frame;
  discount_wait (self);
  g_mutex_lock (&self->debugger->mutex);
  self->task = g_steal_pointer (&self->debugger->command);
  g_clear_object (&self->debugger->wake);
  g_mutex_unlock (&self->debugger->mutex);
  if (runn_frame_is_stopped (frame))
    return leave (self);

  const RunnDebugCommand *command = g_task_get_task_data (self->task);
  if (command->loader != NULL && command->kind != RUNN_DEBUG_QUIT &&
      !runn_run_revise (frame->run, command->loader, &self->error))
    return runn_frame_go_to (frame, announce);
  return runn_frame_go_to (frame, renew_runners);
}

static RunnProgress
announce (RunnFrame *frame)
{
  PauseFrame *self = (PauseFrame *) frame;
  g_autoptr (GCancellable) wake = g_cancellable_new ();
  g_mutex_lock (&self->debugger->mutex);
  self->debugger->wake = g_object_ref (wake);
  g_mutex_unlock (&self->debugger->mutex);

  /* Only now, so that whoever hears of either can give the next command at once. */
  g_autoptr (RunnValue) store = runn_view_snapshot (&frame->view, frame->trail->step);
  runn_frame_emit (frame, (RunnEvent){ .kind = RUNN_EVENT_PAUSED,
                                       .pause = self->reason,
                                       .finding = self->finding,
                                       .store = store });
  if (self->task != NULL)
    answer (self, g_steal_pointer (&self->error));
  self->waiting_since = g_get_monotonic_time ();
  return runn_frame_wait_for (frame, wake, take_command);
}

#include "config.h"

#include "runn-run.h"

#include "runn-error.h"

/* Steps that never wait must still let signals, timeouts and other runs have their turn. */
#define TIME_SLICE (5 * G_TIME_SPAN_MILLISECOND)
#define PHASES_PER_LOOK_AT_THE_CLOCK 16

#define MAX_INCLUDE_DEPTH 200

RunnRun *
runn_run_new (RunnSuite *suite,
              const char *id,
              void (*done) (RunnFrame *root, gpointer user_data),
              gpointer user_data)
{
  RunnRun *self = g_new (RunnRun, 1);
  *self = (RunnRun){ .suite = suite, .id = id, .done = done, .user_data = user_data };
  return self;
}

static RunnValue *
look_up (RunnValue *name, gpointer frame)
{
  return runn_view_look_up (&((RunnFrame *) frame)->view, name);
}

static RunnValue *
read_file (const char *path, gpointer frame, GError **error)
{
  const RunnPass *pass = ((RunnFrame *) frame)->view.pass;
  return runn_loader_read_text (pass->suite->loader, pass->book, path, error);
}

static RunnFinding *
new_finding_here (RunnTrail *trail, const char *message)
{
  const RunnStep *step = trail->step;
  return runn_finding_new (NULL, message, step != NULL ? step->text : trail->book->text,
                           step != NULL ? step->span : (RunnSpan){ 0 });
}

static void
warn (const char *message, const char *source, RunnSpan where, gpointer user_data)
{
  RunnFrame *frame = user_data;
  const RunnCode *code = frame->code;
  if (code == NULL || source != runn_expr_get_source (code->expr))
    runn_frame_warn (frame, new_finding_here (frame->trail, message));
  else
    runn_frame_warn (frame, runn_finding_new (NULL, message, code->text,
                                              runn_node_locate (code->node, code->text, where)));
}

static RunnValue *
get_bound (gpointer frame)
{
  return ((RunnFrame *) frame)->view.pass->store.names;
}

static GRand *
get_random (gpointer frame)
{
  RunnRun *run = ((RunnFrame *) frame)->run;
  const RunnSuiteOptions *options = &run->suite->options;
  if (run->random == NULL)
    {
      guint32 seed[] = { (guint32) options->seed, (guint32) (options->seed >> 32),
                         g_str_hash (run->id) };
      run->random = options->has_seed ? g_rand_new_with_seed_array (seed, G_N_ELEMENTS (seed))
                                      : g_rand_new ();
    }
  return run->random;
}

gpointer
runn_run_push (RunnRun *self,
               gsize size,
               RunnTrail *trail_take,
               GCancellable *cancellable,
               RunnPhaseFunc phase,
               GDestroyNotify clear)
{
  static const RunnEvalHost host = {
    .look_up = look_up,
    .read_file = read_file,
    .warn = warn,
    .get_bound = get_bound,
    .get_random = get_random,
  };
  RunnFrame *frame = g_malloc0 (size);
  *frame = (RunnFrame){
    .run = self,
    .below = self->top,
    .phase = phase,
    .clear = clear,
    .trail = trail_take,
    .cancellable = g_object_ref (cancellable),
    .started_at = g_get_monotonic_time (),
    .eval = { .host = &host, .user_data = frame, .can_ask = self->suite->options.ask != NULL }
  };
  return self->top = frame;
}

static void
frame_free (RunnFrame *frame)
{
  if (frame->clear != NULL)
    frame->clear (frame);
  g_clear_pointer (&frame->returned, frame_free);
  runn_eval_clear (&frame->eval);
  runn_rounds_clear (&frame->rounds);
  g_clear_error (&frame->unanswered);
  g_clear_pointer (&frame->finding, runn_finding_unref);
  g_clear_pointer (&frame->warning, runn_finding_unref);
  g_object_unref (frame->cancellable);
  runn_trail_unref (frame->trail);
  g_free (frame);
}

static gboolean
timer_cb (gpointer user_data)
{
  runn_run_resume (user_data);
  return G_SOURCE_REMOVE;
}

static void
resume_from (RunnRun *self, GSource *source_take)
{
  g_autoptr (GSource) source = source_take;
  g_source_set_priority (source, G_PRIORITY_DEFAULT);
  g_source_set_callback (source, timer_cb, self, NULL);
  g_source_attach (source, self->suite->context);
}

void
runn_run_start (RunnRun *self)
{
  resume_from (self, g_idle_source_new ());
}

static void
finish (RunnRun *self, RunnFrame *root)
{
  g_autoptr (RunnSuite) suite = g_object_ref (self->suite);
  self->done (root, self->user_data);
  frame_free (root);
  g_clear_pointer (&self->random, g_rand_free);
  g_free (self);
}

void
runn_run_resume (RunnRun *self)
{
  gint64 slice_end = 0;
  for (guint phases = 1;; phases++)
    {
      RunnFrame *frame = self->top;
      RunnProgress progress = frame->phase (frame);
      g_clear_pointer (&frame->returned, frame_free);
      if (progress == RUNN_WAIT)
        return;
      if (progress == RUNN_DONE && frame->below == NULL)
        {
          finish (self, frame);
          return;
        }
      if (progress == RUNN_DONE)
        {
          self->top = frame->below;
          self->top->returned = frame;
        }

      if (phases % PHASES_PER_LOOK_AT_THE_CLOCK != 0)
        continue;
      if (slice_end == 0)
        slice_end = g_get_monotonic_time () + TIME_SLICE;
      else if (g_get_monotonic_time () > slice_end)
        {
          runn_run_start (self);
          return;
        }
    }
}

gboolean
runn_run_check_depth (RunnRun *self, GError **error)
{
  if (self->depth <= MAX_INCLUDE_DEPTH)
    return TRUE;
  self->is_runaway = TRUE;
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_LIMIT,
               "runbooks include or need each other more than %d deep; is there a cycle?",
               MAX_INCLUDE_DEPTH);
  return FALSE;
}

RunnProgress
runn_frame_go_to (RunnFrame *self, RunnPhaseFunc phase)
{
  runn_eval_clear (&self->eval);
  self->code = NULL;
  self->phase = phase;
  return RUNN_GO_ON;
}

/* Resumes after that time, or as soon as one of the NULL-terminated @signals is cancelled. */
static RunnProgress
wait_at_most (RunnFrame *self, guint milliseconds, GCancellable *const *signals)
{
  GSource *timer = g_timeout_source_new (milliseconds);
  for (; *signals != NULL; signals++)
    {
      g_autoptr (GSource) cancellation = g_cancellable_source_new (*signals);
      g_source_set_dummy_callback (cancellation);
      g_source_add_child_source (timer, cancellation);
    }
  resume_from (self->run, timer);
  return RUNN_WAIT;
}

RunnProgress
runn_frame_sleep (RunnFrame *self, gint64 until, RunnPhaseFunc then)
{
  runn_frame_go_to (self, then);
  gint64 wait = until - g_get_monotonic_time ();
  return wait <= 0 ? RUNN_GO_ON
                   : wait_at_most (self, MIN ((wait + 999) / 1000, G_MAXUINT),
                                   (GCancellable *[]){ self->cancellable, NULL });
}

RunnProgress
runn_frame_wait_for (RunnFrame *self, GCancellable *signal, RunnPhaseFunc then)
{
  runn_frame_go_to (self, then);
  return wait_at_most (self, G_MAXUINT, (GCancellable *[]){ self->cancellable, signal, NULL });
}

static void
answered_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  RunnFrame *frame = user_data;
  g_autofree char *answer = runn_suite_ask_finish (RUNN_SUITE (source), result, &frame->unanswered);
  if (answer != NULL && frame->eval.question->kind == RUNN_QUESTION_SECRET)
    {
      g_autoptr (RunnValue) secret = runn_value_new_string (answer, -1);
      runn_mask_add (frame->run->suite->mask, secret, "secret");
    }
  if (answer != NULL)
    runn_eval_answer (&frame->eval, answer);
  else
    runn_eval_rewind (&frame->eval);
  runn_run_resume (frame->run);
}

gboolean
runn_frame_ask (RunnFrame *self, GError *error)
{
  if (!g_error_matches (error, RUNN_ERROR, RUNN_ERROR_PENDING))
    return FALSE;
  if (self->unanswered != NULL)
    {
      g_autoptr (GError) reason = g_steal_pointer (&self->unanswered);
      g_free (error->message);
      error->message = g_strconcat ("the question got no answer: ", reason->message, NULL);
      error->code = RUNN_ERROR_INVALID;
      return FALSE;
    }
  runn_suite_ask_async (self->run->suite, self->eval.question, self->cancellable, answered_cb,
                        self);
  return TRUE;
}

RunnValue *
runn_frame_evaluate (RunnFrame *self, const RunnCode *code, GError **error)
{
  self->code = code;
  return runn_code_evaluate (code, &self->eval, error);
}

gboolean
runn_frame_is_stopped (RunnFrame *self)
{
  return self->run->rewind.frame != NULL || g_cancellable_is_cancelled (self->cancellable);
}

gboolean
runn_frame_is_quitting (RunnFrame *self)
{
  return self->run->suite->is_quitting && !self->run->is_cleaning_up;
}

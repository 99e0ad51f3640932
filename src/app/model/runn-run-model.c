#include "config.h"

#include "runn-run-model.h"

#include "runn-inspection.h"
#include "runn-run-thread.h"

#define BATCH_INTERVAL_MS 16
#define BATCH_BUDGET_US 6000
#define MAX_MASKS 16

struct _RunnRunModel
{
  GObject parent_instance;
  GSettings *settings;
  RunnRunResults *results;
  RunnRunThread *thread;
  GApplication *application; /* held until the run has cleaned up; nullable */
  guint batch_source;

  RunnEvent *pause;
  gboolean is_pause_new; /* "paused" is still to tell of it */
  gboolean is_commanded;
  gboolean has_set; /* the last command changed a name, which only the pause knows of */
  gboolean is_stopping;

  GString *output;
  GPtrArray *masks; /* the newest is last */
};

G_DEFINE_FINAL_TYPE (RunnRunModel, runn_run_model, G_TYPE_OBJECT)

static guint started_signal, state_changed_signal, paused_signal, answered_signal, progress_signal,
    output_signal, question_signal;

static void
keep_mask (RunnRunModel *self, RunnMask *mask)
{
  if (self->masks->len > 0 && self->masks->pdata[self->masks->len - 1] == mask)
    return;
  if (self->masks->len == MAX_MASKS)
    g_ptr_array_remove_index (self->masks, 0);
  g_ptr_array_add (self->masks, runn_mask_ref (mask));
}

static void
handle_event (RunnRunModel *self, RunnEvent *event, RunnDigest *digest)
{
  RunnEventKind kind = runn_event_get_kind (event);
  keep_mask (self, runn_event_get_mask (event));
  runn_run_results_add_event (self->results, event, digest);
  if (kind == RUNN_EVENT_PAUSED || kind == RUNN_EVENT_RESUMED)
    {
      g_autoptr (RunnEvent) last = self->pause;
      self->pause = kind == RUNN_EVENT_PAUSED ? runn_event_ref (event) : NULL;
      self->is_pause_new = self->pause != NULL && (last == NULL || self->is_pause_new);
    }
  else if (kind == RUNN_EVENT_OUTPUT)
    runn_event_append_output (event, self->output);
}

static void
ask (RunnRunModel *self, RunnMessage *message)
{
  gboolean is_taken = FALSE;
  g_signal_emit (self, question_signal, 0, message->question, message->task, &is_taken);
  if (is_taken)
    g_clear_object (&message->task);
}

static void
finish_run (RunnRunModel *self, gint64 elapsed)
{
  self->results->summary.elapsed = elapsed;
  g_clear_pointer (&self->thread, runn_run_thread_free);
  g_clear_pointer (&self->pause, runn_event_unref);
  g_clear_pointer (&self->application, g_application_release);
  self->is_commanded = self->is_stopping = self->is_pause_new = FALSE;
  runn_run_results_end (self->results);
}

static void
handle_message (RunnRunModel *self, RunnMessage *message)
{
  switch (message->kind)
    {
    case RUNN_MESSAGE_EVENT:
      handle_event (self, message->event, message->digest);
      break;
    case RUNN_MESSAGE_LOAD_ERROR:
      runn_run_results_add_load_error (self->results, message->error, message->path);
      break;
    case RUNN_MESSAGE_WARNING:
      runn_run_results_add_warning (self->results, message->error);
      break;
    case RUNN_MESSAGE_QUESTION:
      ask (self, message);
      break;
    case RUNN_MESSAGE_ANSWER:
      self->is_commanded = FALSE;
      if (message->error != NULL)
        runn_run_results_note_refusal (self->results, message->error);
      g_signal_emit (self, answered_signal, 0, message->error);
      break;
    case RUNN_MESSAGE_END:
      finish_run (self, message->elapsed);
      break;
    }
}

static void
finish_batch (RunnRunModel *self, gboolean has_new_state)
{
  runn_run_results_sum_up (self->results);
  if (self->output->len > 0)
    {
      g_autofree char *text = g_utf8_make_valid (self->output->str, (gssize) self->output->len);
      g_string_truncate (self->output, 0);
      g_signal_emit (self, output_signal, 0, text);
    }
  g_signal_emit (self, progress_signal, 0);

  gboolean tells_of_pause = self->is_pause_new && runn_run_model_takes_commands (self);
  if (has_new_state || tells_of_pause)
    g_signal_emit (self, state_changed_signal, 0);
  if (tells_of_pause)
    {
      self->is_pause_new = FALSE;
      g_signal_emit (self, paused_signal, 0);
    }
}

static gboolean
batch_cb (gpointer user_data)
{
  RunnRunModel *self = user_data;
  RunnRunState state = runn_run_model_get_state (self);
  gboolean was_commanded = self->is_commanded;
  gint64 deadline = g_get_monotonic_time () + BATCH_BUDGET_US;
  guint count = 0;
  for (; self->thread != NULL && g_get_monotonic_time () < deadline; count++)
    {
      g_autoptr (RunnMessage) message = runn_run_thread_pop (self->thread);
      if (message == NULL)
        break;
      handle_message (self, message);
    }
  if (count > 0)
    finish_batch (self,
                  state != runn_run_model_get_state (self) || was_commanded != self->is_commanded);

  if (self->thread != NULL && !runn_run_model_takes_commands (self))
    return G_SOURCE_CONTINUE;
  self->batch_source = 0;
  return G_SOURCE_REMOVE;
}

/* Below the priority of drawing. The source's reference keeps a run alive to its end. */
static void
expect_messages (RunnRunModel *self)
{
  if (self->batch_source == 0)
    self->batch_source = g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, BATCH_INTERVAL_MS, batch_cb,
                                             g_object_ref (self), g_object_unref);
  g_signal_emit (self, state_changed_signal, 0);
}

static void
take_texts (RunnRunModel *self, RunnSnapshot *snapshot_take)
{
  self->results->granted = snapshot_take->scopes;
  self->results->summary.missing_scopes = 0;
  self->results->cancel_time = 0;
  self->results->text_time = g_get_monotonic_time ();
  runn_snapshot_free (snapshot_take);
}

static void
begin_run (RunnRunModel *self, RunnRunThread *thread_take)
{
  self->thread = thread_take;
  self->application = g_application_get_default ();
  if (self->application != NULL)
    g_application_hold (self->application);
  g_signal_emit (self, started_signal, 0);
  expect_messages (self);
}

void
runn_run_model_start (RunnRunModel *self,
                      RunnSnapshot *snapshot_take,
                      const char *const *paths,
                      RunnDebugger *debugger)
{
  g_return_if_fail (self->thread == NULL);
  gsize memory_budget = (gsize) g_settings_get_uint (self->settings, "memory-budget") << 20;
  guint64 history_size = g_settings_get_boolean (self->settings, "keep-history")
                             ? (guint64) g_settings_get_uint (self->settings, "history-size") << 20
                             : 0;
  RunnRunThread *thread =
      runn_run_thread_new (snapshot_take, paths, debugger, memory_budget, history_size);
  runn_run_results_begin (self->results, paths);
  take_texts (self, snapshot_take);
  begin_run (self, thread);
}

void
runn_run_model_replay (RunnRunModel *self, const RunnPastRun *past)
{
  g_return_if_fail (self->thread == NULL);
  runn_run_results_begin (self->results, (const char *[]){ NULL });
  RunnSnapshot *snapshot = runn_past_run_take_snapshot (past);
  self->results->granted = (RunnScopes) G_MAXINT; /* so that none is asked for */
  g_free (self->results->directory);
  self->results->directory = g_strdup (snapshot->directory);
  begin_run (self, runn_run_thread_new_for_file (snapshot, past->file));
  runn_snapshot_free (snapshot);
}

void
runn_run_model_command (RunnRunModel *self, RunnSnapshot *snapshot_take, RunnDebugCommand command)
{
  g_return_if_fail (runn_run_model_takes_commands (self));
  runn_run_thread_command (self->thread, snapshot_take, command);
  take_texts (self, snapshot_take);
  self->is_commanded = TRUE;
  self->has_set = command.kind == RUNN_DEBUG_SET;
  g_clear_object (&self->results->sent_item);
  expect_messages (self);
}

void
runn_run_model_note_cancel (RunnRunModel *self)
{
  self->results->cancel_time = g_get_real_time () * 1000;
}

void
runn_run_model_stop (RunnRunModel *self)
{
  if (self->thread == NULL)
    return;
  gint64 now = g_get_real_time () * 1000;
  if (!self->is_stopping)
    self->results->stop_time = now;
  else if (self->results->abandon_time == 0)
    self->results->abandon_time = now;
  /* A run that is held at its end loses nothing. */
  self->results->summary.was_stopped |=
      !runn_run_model_takes_commands (self) || runn_event_get_pause (self->pause) != RUNN_PAUSE_END;
  self->is_stopping = TRUE;
  runn_run_thread_stop (self->thread);
  expect_messages (self);
}

RunnRunState
runn_run_model_get_state (RunnRunModel *self)
{
  if (self->thread == NULL)
    return RUNN_RUN_IDLE;
  if (self->is_stopping)
    return RUNN_RUN_STOPPING;
  return self->pause ? RUNN_RUN_PAUSED : RUNN_RUN_RUNNING;
}

gboolean
runn_run_model_takes_commands (RunnRunModel *self)
{
  return runn_run_model_get_state (self) == RUNN_RUN_PAUSED && !self->is_commanded;
}

const RunnRunSummary *
runn_run_model_get_summary (RunnRunModel *self)
{
  return &self->results->summary;
}

GListModel *
runn_run_model_get_notices (RunnRunModel *self)
{
  return G_LIST_MODEL (self->results->notices);
}

RunnItem *
runn_run_model_get_failed_item (RunnRunModel *self, RunnNotice *notice)
{
  return runn_run_results_get_failed_item (self->results, notice);
}

RunnEvent *
runn_run_model_get_pause (RunnRunModel *self)
{
  return self->pause;
}

RunnItem *
runn_run_model_get_paused_item (RunnRunModel *self)
{
  return self->results->paused_item;
}

RunnItem *
runn_run_model_get_pause_cause (RunnRunModel *self)
{
  return self->results->pause_cause;
}

RunnItem *
runn_run_model_get_sent_item (RunnRunModel *self)
{
  return self->results->sent_item;
}

static RunnEvent *
find_last_store (RunnItem *item)
{
  RunnEvent *event = runn_item_get_event (item);
  if (event != NULL && runn_event_has_store (event))
    return event;
  event = NULL;
  for (guint i = runn_item_get_child_count (item); event == NULL && i > 0; i--)
    event = find_last_store (runn_item_get_child (item, i - 1));
  return event;
}

RunnEvent *
runn_run_model_get_store_event (RunnRunModel *self, RunnItem *item)
{
  if (item == NULL || runn_item_get_kind (item) == RUNN_ITEM_FOLDER)
    return self->pause;
  item = runn_item_get_latest (item);
  RunnEvent *event = runn_item_get_event (item);
  gboolean was_sent = event != NULL && runn_event_get_trail (event)->is_sent && !self->has_set;
  gboolean is_at_pause = (item == self->results->paused_item && !was_sent) ||
                         runn_item_get_status (item) == RUNN_STATUS_RUNNING;
  event = self->pause != NULL && is_at_pause ? NULL : find_last_store (item);
  return event ? event : self->pause;
}

char *
runn_run_model_dup_masked (RunnRunModel *self, const char *text)
{
  char *masked = g_strdup (text);
  for (guint i = self->masks->len; i > 0; i--)
    {
      g_autofree char *before = masked;
      masked = runn_mask_text (self->masks->pdata[i - 1], before, RUNN_MASK_AS_DOTS);
    }
  return masked;
}

static void
runn_run_model_finalize (GObject *object)
{
  RunnRunModel *self = RUNN_RUN_MODEL (object);
  g_clear_object (&self->settings);
  runn_run_results_free (self->results);
  g_ptr_array_unref (self->masks);
  g_string_free (self->output, TRUE);
  G_OBJECT_CLASS (runn_run_model_parent_class)->finalize (object);
}

static guint
add_signal (const char *name, GType argument)
{
  return g_signal_new (name, RUNN_TYPE_RUN_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                       G_TYPE_NONE, argument != G_TYPE_NONE, argument | G_SIGNAL_TYPE_STATIC_SCOPE);
}

static void
runn_run_model_class_init (RunnRunModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_run_model_finalize;
  started_signal = add_signal ("started", G_TYPE_NONE);
  state_changed_signal = add_signal ("state-changed", G_TYPE_NONE);
  paused_signal = add_signal ("paused", G_TYPE_NONE);
  answered_signal = add_signal ("answered", G_TYPE_ERROR);
  progress_signal = add_signal ("progress", G_TYPE_NONE);
  output_signal = add_signal ("output", G_TYPE_STRING);
  question_signal = g_signal_new ("question", RUNN_TYPE_RUN_MODEL, G_SIGNAL_RUN_LAST, 0,
                                  g_signal_accumulator_true_handled, NULL, NULL, G_TYPE_BOOLEAN, 2,
                                  G_TYPE_POINTER, G_TYPE_TASK);
}

static void
runn_run_model_init (RunnRunModel *self)
{
  self->masks = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_mask_unref);
  self->output = g_string_new (NULL);
}

RunnRunModel *
runn_run_model_new (RunnItem *root, GSettings *settings)
{
  RunnRunModel *self = g_object_new (RUNN_TYPE_RUN_MODEL, NULL);
  self->results = runn_run_results_new (root);
  self->settings = g_object_ref (settings);
  return self;
}

#include "config.h"

#include "runn-run-model.h"

#include "runn-error.h"
#include "runn-inspection.h"
#include "runn-run-thread.h"
#include "runn-scopes.h"

#define BATCH_INTERVAL_MS 16
#define BATCH_BUDGET_US 6000
#define MAX_NOTICES 500
#define MAX_MASKS 16

struct _RunnRunModel
{
  GObject parent_instance;
  RunnItem *root;
  GSettings *settings;
  RunnRunThread *thread;
  RunnEvent *pause;
  RunnRunState state;
  RunnRunSummary summary;
  RunnScopes granted;
  gint64 start_time;
  gint64 stop_time; /* as events tell time; 0 until Stop */

  GHashTable *items;   /* RunnTrail to RunnItem, for what is under way and for included books */
  GHashTable *folders; /* RunnItems whose status is out of date */
  GString *output;
  GListStore *notices;
  GHashTable *failed_items; /* RunnNotice to RunnItem */
  GPtrArray *masks;         /* the newest is last */
};

G_DEFINE_FINAL_TYPE (RunnRunModel, runn_run_model, G_TYPE_OBJECT)

static guint state_changed_signal, progress_signal, output_signal;

static void
set_state (RunnRunModel *self, RunnRunState state)
{
  self->state = state;
  g_signal_emit (self, state_changed_signal, 0);
}

static void
touch_folders (RunnRunModel *self, RunnItem *file)
{
  for (RunnItem *item = runn_item_get_parent (file); item; item = runn_item_get_parent (item))
    g_hash_table_add (self->folders, g_object_ref (item));
}

static void
sum_up_folders (RunnRunModel *self)
{
  GHashTableIter iter;
  gpointer folder;
  g_hash_table_iter_init (&iter, self->folders);
  while (g_hash_table_iter_next (&iter, &folder, NULL))
    for (RunnItem *item = folder; item != NULL; item = runn_item_get_parent (item))
      runn_item_sum_up (item);
  g_hash_table_remove_all (self->folders);
}

static void
add_notice (RunnRunModel *self, RunnNotice *notice, RunnItem *item)
{
  guint position;
  if (g_list_model_get_n_items (G_LIST_MODEL (self->notices)) >= MAX_NOTICES ||
      g_list_store_find_with_equal_func (self->notices, notice, runn_notice_equal, &position))
    return;
  if (item != NULL)
    g_hash_table_insert (self->failed_items, notice, g_object_ref (item));
  g_list_store_append (self->notices, notice);
}

static void
add_problem (RunnRunModel *self, RunnNoticeKind kind, RunnProblem *problem, RunnItem *item)
{
  g_autoptr (RunnNotice) notice = runn_notice_new (
      kind, problem->cause, runn_item_get_path (self->root), problem->text, problem->span);
  add_notice (self, notice, item);
}

static void
note_missing_scopes (RunnRunModel *self, const char *message)
{
  self->summary.missing_scopes |= runn_scopes_find_in_text (message) & ~self->granted;
}

static RunnItem *
find_own_step (RunnRunModel *self, RunnTrail *trail)
{
  RunnItem *file = trail->book->is_inline ? NULL : runn_item_find (self->root, trail->book->file);
  RunnDigest *digest = file ? runn_item_get_digest (file) : NULL;
  if (digest == NULL || trail->step->index >= digest->steps->len)
    return NULL;
  const char *key = g_array_index (digest->steps, RunnStepDigest, trail->step->index).key;
  gboolean is_same = g_str_equal (key, runn_value_get_string (trail->step->key));
  return is_same ? runn_item_get_child (file, trail->step->index) : NULL;
}

static RunnItem *
start_root (RunnRunModel *self, RunnDigest *digest)
{
  RunnItem *file = runn_item_find (self->root, digest->path);
  if (file == NULL) /* a needed runbook from elsewhere */
    return runn_item_new_for_digest (digest);
  runn_item_set_digest (file, digest);
  runn_item_clear_results (file);
  touch_folders (self, file);
  return g_object_ref (file);
}

/* A deferred step may lie in a round or an include that has finished. */
static RunnItem *
find_parent (RunnRunModel *self, RunnTrail *trail)
{
  RunnItem *parent = NULL;
  for (trail = trail->parent; parent == NULL && trail != NULL; trail = trail->parent)
    parent = g_hash_table_lookup (self->items, trail);
  return parent;
}

static RunnItem *
start_inner (RunnRunModel *self, RunnEvent *event)
{
  RunnTrail *trail = runn_event_get_trail (event);
  RunnItem *parent = find_parent (self, trail);
  if (trail->kind == RUNN_TRAIL_BOOK) /* its steps go straight under the step that includes it */
    return g_object_ref (parent);

  RunnItem *own = trail->kind == RUNN_TRAIL_STEP ? find_own_step (self, trail) : NULL;
  if (own != NULL && trail->parent->parent == NULL)
    return g_object_ref (own);
  RunnItem *item = runn_item_add_trail (parent, trail, runn_event_get_mask (event));
  if (own != NULL)
    runn_item_set_latest (own, item);
  return g_object_ref (item);
}

static void
handle_start (RunnRunModel *self, RunnMessage *message)
{
  RunnTrail *trail = runn_event_get_trail (message->event);
  RunnItem *item =
      trail->parent ? start_inner (self, message->event) : start_root (self, message->digest);
  g_hash_table_insert (self->items, runn_trail_ref (trail), item);
  runn_item_set_result (item, RUNN_STATUS_RUNNING, NULL);
}

static RunnStatus
get_status (RunnRunModel *self, RunnEvent *event)
{
  switch (runn_event_get_outcome (event))
    {
    case RUNN_OUTCOME_SUCCESS:
      return RUNN_STATUS_PASSED;
    case RUNN_OUTCOME_SKIPPED:
      return RUNN_STATUS_SKIPPED;
    default:
      return self->stop_time != 0 && runn_event_get_time (event) >= self->stop_time
                 ? RUNN_STATUS_STOPPED
                 : RUNN_STATUS_FAILED;
    }
}

/* A failed round may be a poll that went on to pass, so only what failed the root is listed. */
static void
list_failures (RunnRunModel *self, RunnItem *item)
{
  RunnEvent *event = runn_item_get_event (item);
  g_autoptr (RunnProblem) problem = NULL;
  if (runn_item_get_status (item) == RUNN_STATUS_FAILED && event != NULL)
    problem = runn_event_dup_problem (event, RUNN_MASK_AS_DOTS);
  if (problem == NULL)
    return;

  note_missing_scopes (self, problem->cause);
  if (!problem->is_summary)
    {
      add_problem (self, RUNN_NOTICE_ERROR, problem, item);
      if (self->summary.first_failure == NULL)
        self->summary.first_failure = g_object_ref (item);
      return;
    }
  for (guint i = 0; i < runn_item_get_child_count (item); i++)
    list_failures (self, runn_item_get_child (item, i));
}

static void
finish_root (RunnRunModel *self, RunnItem *file, RunnStatus status)
{
  self->summary.passed += status == RUNN_STATUS_PASSED;
  self->summary.failed += status == RUNN_STATUS_FAILED;
  self->summary.skipped += status == RUNN_STATUS_SKIPPED;
  touch_folders (self, file);
  list_failures (self, file);
}

static void
handle_finish (RunnRunModel *self, RunnEvent *event)
{
  RunnTrail *trail = runn_event_get_trail (event);
  if (trail->kind == RUNN_TRAIL_BOOK && trail->parent != NULL)
    return;
  RunnItem *item = g_hash_table_lookup (self->items, trail);
  RunnStatus status = get_status (self, event);
  runn_item_set_result (item, status, event);
  if (trail->parent == NULL)
    finish_root (self, item, status);
  g_hash_table_remove (self->items, trail);
}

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
handle_event (RunnRunModel *self, RunnMessage *message)
{
  RunnEvent *event = message->event;
  keep_mask (self, runn_event_get_mask (event));
  switch (runn_event_get_kind (event))
    {
    case RUNN_EVENT_BOOK_STARTED:
    case RUNN_EVENT_STEP_STARTED:
    case RUNN_EVENT_ROUND_STARTED:
      handle_start (self, message);
      break;
    case RUNN_EVENT_BOOK_FINISHED:
    case RUNN_EVENT_STEP_FINISHED:
    case RUNN_EVENT_ROUND_FINISHED:
      handle_finish (self, event);
      break;
    case RUNN_EVENT_PAUSED:
    case RUNN_EVENT_RESUMED:
      g_clear_pointer (&self->pause, runn_event_unref);
      if (runn_event_get_kind (event) == RUNN_EVENT_PAUSED)
        self->pause = runn_event_ref (event);
      break;
    case RUNN_EVENT_OUTPUT:
      {
        RunnStream stream;
        gsize length;
        const char *data = g_bytes_get_data (runn_event_get_output (event, &stream), &length);
        g_string_append_len (self->output, data, (gssize) length);
        break;
      }
    case RUNN_EVENT_WARNING:
      {
        g_autoptr (RunnProblem) problem = runn_event_dup_problem (event, RUNN_MASK_AS_DOTS);
        add_problem (self, RUNN_NOTICE_WARNING, problem, NULL);
        break;
      }
    default:
      break;
    }
}

static void
handle_load_error (RunnRunModel *self, RunnMessage *message)
{
  g_autoptr (RunnNotice) notice = runn_notice_new_for_error (
      RUNN_NOTICE_ERROR, message->error, runn_item_get_path (self->root), message->path);
  add_notice (self, notice, NULL);
  if (g_error_matches (message->error, RUNN_ERROR, RUNN_ERROR_SCOPE))
    note_missing_scopes (self, message->error->message);

  self->summary.failed++;
  RunnItem *file = notice->path ? runn_item_find (self->root, notice->path) : NULL;
  if (file != NULL)
    {
      runn_item_set_result (file, RUNN_STATUS_FAILED, NULL);
      touch_folders (self, file);
    }
}

static void
finish_batch (RunnRunModel *self)
{
  sum_up_folders (self);
  if (self->output->len > 0)
    {
      g_autofree char *text = g_utf8_make_valid (self->output->str, (gssize) self->output->len);
      g_string_truncate (self->output, 0);
      g_signal_emit (self, output_signal, 0, text);
    }
  g_signal_emit (self, progress_signal, 0);
}

static void
finish_run (RunnRunModel *self)
{
  self->summary.elapsed = (g_get_monotonic_time () - self->start_time) * 1000;
  g_clear_pointer (&self->thread, runn_run_thread_free);
  g_hash_table_remove_all (self->items);
  finish_batch (self);
  set_state (self, RUNN_RUN_IDLE);
}

static gboolean
batch_cb (gpointer user_data)
{
  RunnRunModel *self = user_data;
  gint64 deadline = g_get_monotonic_time () + BATCH_BUDGET_US;
  guint count = 0;
  for (; g_get_monotonic_time () < deadline; count++)
    {
      g_autoptr (RunnMessage) message = runn_run_thread_pop (self->thread);
      if (message == NULL)
        break;
      if (message->kind == RUNN_MESSAGE_END)
        {
          finish_run (self);
          return G_SOURCE_REMOVE;
        }
      if (message->kind == RUNN_MESSAGE_EVENT)
        handle_event (self, message);
      else
        handle_load_error (self, message);
    }
  if (count > 0)
    finish_batch (self);
  return G_SOURCE_CONTINUE;
}

void
runn_run_model_start (RunnRunModel *self, RunnSnapshot *snapshot_take, GStrv paths_take)
{
  g_return_if_fail (self->state == RUNN_RUN_IDLE);
  g_clear_object (&self->summary.first_failure);
  self->summary = (RunnRunSummary){ .total = g_strv_length (paths_take) };
  g_hash_table_remove_all (self->failed_items);
  g_list_store_remove_all (self->notices);
  for (char **path = paths_take; *path != NULL; path++)
    {
      RunnItem *file = runn_item_find (self->root, *path);
      if (file == NULL || runn_item_get_status (file) == RUNN_STATUS_NONE)
        continue;
      runn_item_clear_results (file);
      touch_folders (self, file);
    }
  sum_up_folders (self);

  self->granted = snapshot_take->scopes;
  self->start_time = g_get_monotonic_time ();
  self->stop_time = 0;
  gsize memory_budget = (gsize) g_settings_get_uint (self->settings, "memory-budget") << 20;
  self->thread = runn_run_thread_new (snapshot_take, paths_take, memory_budget);
  /* Below the priority of drawing. The source's reference keeps a run alive to its end. */
  g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, BATCH_INTERVAL_MS, batch_cb, g_object_ref (self),
                      g_object_unref);
  set_state (self, RUNN_RUN_RUNNING);
}

void
runn_run_model_stop (RunnRunModel *self)
{
  if (self->state == RUNN_RUN_IDLE)
    return;
  if (self->stop_time == 0)
    self->stop_time = g_get_real_time () * 1000;
  self->summary.was_stopped = TRUE;
  runn_run_thread_stop (self->thread);
  set_state (self, RUNN_RUN_STOPPING);
}

RunnRunState
runn_run_model_get_state (RunnRunModel *self)
{
  return self->state;
}

const RunnRunSummary *
runn_run_model_get_summary (RunnRunModel *self)
{
  return &self->summary;
}

GListModel *
runn_run_model_get_notices (RunnRunModel *self)
{
  return G_LIST_MODEL (self->notices);
}

RunnItem *
runn_run_model_get_failed_item (RunnRunModel *self, RunnNotice *notice)
{
  return g_hash_table_lookup (self->failed_items, notice);
}

RunnEvent *
runn_run_model_get_pause (RunnRunModel *self)
{
  return self->pause;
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
  if (self->pause != NULL && runn_item_get_status (item) == RUNN_STATUS_RUNNING)
    return self->pause;
  RunnEvent *event = find_last_store (item);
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
  g_clear_object (&self->root);
  g_clear_object (&self->settings);
  g_clear_object (&self->summary.first_failure);
  g_clear_object (&self->notices);
  g_hash_table_unref (self->items);
  g_hash_table_unref (self->folders);
  g_hash_table_unref (self->failed_items);
  g_ptr_array_unref (self->masks);
  g_string_free (self->output, TRUE);
  G_OBJECT_CLASS (runn_run_model_parent_class)->finalize (object);
}

static void
runn_run_model_class_init (RunnRunModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_run_model_finalize;
  state_changed_signal = g_signal_new ("state-changed", RUNN_TYPE_RUN_MODEL, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
  progress_signal = g_signal_new ("progress", RUNN_TYPE_RUN_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
  output_signal = g_signal_new ("output", RUNN_TYPE_RUN_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_STRING | G_SIGNAL_TYPE_STATIC_SCOPE);
}

static void
runn_run_model_init (RunnRunModel *self)
{
  self->items =
      g_hash_table_new_full (NULL, NULL, (GDestroyNotify) runn_trail_unref, g_object_unref);
  self->folders = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);
  self->failed_items = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);
  self->notices = g_list_store_new (RUNN_TYPE_NOTICE);
  self->masks = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_mask_unref);
  self->output = g_string_new (NULL);
}

RunnRunModel *
runn_run_model_new (RunnItem *root, GSettings *settings)
{
  RunnRunModel *self = g_object_new (RUNN_TYPE_RUN_MODEL, NULL);
  self->root = g_object_ref (root);
  self->settings = g_object_ref (settings);
  return self;
}

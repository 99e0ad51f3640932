#include "config.h"

#include "runn-run-results.h"

#include "runn-error.h"
#include "runn-scopes.h"
#include "runn-step-matching.h"

#define MAX_NOTICES 500

typedef struct
{
  RunnTrail *trail;
  RunnItem *item;
} Entry;

/* A runbook as the run has it, which need not be how its file reads now. */
typedef struct
{
  RunnDigest *digest;
  RunnItem *file; /* nullable */
  GArray *prints; /* those of the file's steps that @matches refers to */
  int *matches;
} Text;

static void
entry_clear (gpointer data)
{
  runn_trail_unref (((Entry *) data)->trail);
  g_object_unref (((Entry *) data)->item);
}

static void
text_free (gpointer data)
{
  Text *text = data;
  runn_digest_unref (text->digest);
  g_clear_object (&text->file);
  g_clear_pointer (&text->prints, g_array_unref);
  g_free (text->matches);
  g_free (text);
}

static void
touch_folders (RunnRunResults *self, RunnItem *file)
{
  for (RunnItem *item = runn_item_get_parent (file); item; item = runn_item_get_parent (item))
    g_hash_table_add (self->folders, g_object_ref (item));
}

void
runn_run_results_sum_up (RunnRunResults *self)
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
add_notice (RunnRunResults *self, RunnNotice *notice, RunnItem *item)
{
  guint position;
  if (g_list_model_get_n_items (G_LIST_MODEL (self->notices)) >= MAX_NOTICES ||
      g_list_store_find_with_equal_func (self->notices, notice, runn_notice_equal, &position))
    return;
  if (item != NULL)
    g_hash_table_insert (self->failed_items, g_object_ref (notice), g_object_ref (item));
  g_list_store_append (self->notices, notice);
}

static void
add_problem (RunnRunResults *self, RunnNoticeKind kind, RunnProblem *problem, RunnItem *item)
{
  g_autoptr (RunnNotice) notice =
      runn_notice_new (kind, problem->cause, self->directory, problem->text, problem->span);
  add_notice (self, notice, item);
}

static void
note_missing_scopes (RunnRunResults *self, const char *message)
{
  self->summary.missing_scopes |= runn_scopes_find_in_text (message) & ~self->granted;
}

static gboolean
has_failed (RunnItem *item)
{
  return runn_item_get_status (item) == RUNN_STATUS_FAILED;
}

/* A failed round may be a poll that went on to pass, so only what failed @item is listed. Returns
 * the first of those. */
static RunnItem *
list_failures (RunnRunResults *self, RunnItem *item)
{
  if (!has_failed (item) || runn_item_is_sent (item))
    return NULL;
  RunnEvent *event = runn_item_get_event (item);
  g_autoptr (RunnProblem) problem =
      event ? runn_event_dup_problem (event, RUNN_MASK_AS_DOTS) : NULL;
  if (problem != NULL && !problem->is_summary)
    {
      add_problem (self, RUNN_NOTICE_ERROR, problem, item);
      if (self->summary.first_failure == NULL)
        self->summary.first_failure = g_object_ref (item);
      return item;
    }

  RunnItem *first = NULL;
  for (guint i = 0; i < runn_item_get_child_count (item); i++)
    {
      RunnItem *cause = list_failures (self, runn_item_get_child (item, i));
      first = first ? first : cause;
    }
  return first;
}

static gboolean
is_mended (RunnItem *item)
{
  return item != NULL && (!has_failed (item) || !runn_item_get_ancestor (item, RUNN_ITEM_FILE));
}

static void
forget_mended_failures (RunnRunResults *self)
{
  for (guint i = g_list_model_get_n_items (G_LIST_MODEL (self->notices)); i > 0; i--)
    {
      g_autoptr (RunnNotice) notice = g_list_model_get_item (G_LIST_MODEL (self->notices), i - 1);
      if (is_mended (g_hash_table_lookup (self->failed_items, notice)))
        {
          g_hash_table_remove (self->failed_items, notice);
          g_list_store_remove (self->notices, i - 1);
        }
    }
  if (is_mended (self->summary.first_failure))
    g_clear_object (&self->summary.first_failure);
}

/* The run may have read a file that the folder's listing has not caught up with. */
static void
learn_text (RunnRunResults *self, RunnBook *book, RunnDigest *digest)
{
  Text *text = g_new0 (Text, 1);
  text->digest = runn_digest_ref (digest);
  if (!book->is_inline)
    g_set_object (&text->file, runn_item_find (self->root, digest->path));
  if (text->file != NULL && runn_item_get_digest (text->file)->time < self->text_time)
    runn_item_set_digest (text->file, digest);
  g_hash_table_insert (self->texts, runn_book_ref (book), text);
}

static RunnTrail *
find_caller (RunnTrail *trail)
{
  do
    trail = trail->parent;
  while (trail != NULL && trail->kind != RUNN_TRAIL_STEP);
  return trail;
}

static RunnItem *
find_own_step (RunnRunResults *self, RunnTrail *trail)
{
  Text *text = trail && trail->kind == RUNN_TRAIL_STEP
                   ? g_hash_table_lookup (self->texts, trail->book)
                   : NULL;
  if (text == NULL)
    return NULL;
  RunnItem *holder =
      trail->book->is_inline ? find_own_step (self, find_caller (trail)) : text->file;
  GArray *prints = holder ? runn_item_get_prints (holder) : NULL;
  if (prints == NULL)
    return NULL;
  if (prints != text->prints)
    {
      g_clear_pointer (&text->prints, g_array_unref);
      g_free (text->matches);
      text->prints = g_array_ref (prints);
      text->matches = runn_prints_match (text->digest->prints, prints);
    }
  int index = text->matches[trail->step->index];
  return index < 0 ? NULL : runn_item_get_written_step (holder, index);
}

static RunnItem *
start_root (RunnRunResults *self, RunnTrail *trail)
{
  Text *text = g_hash_table_lookup (self->texts, trail->book);
  if (text->file == NULL) /* a needed runbook from elsewhere */
    return runn_item_new_for_digest (text->digest);
  runn_item_clear_results (text->file);
  touch_folders (self, text->file);
  return g_object_ref (text->file);
}

/* A deferred step may lie in a round or an include that has finished, or was rewound. */
static RunnItem *
find_parent (RunnRunResults *self, RunnTrail *trail)
{
  RunnItem *parent = NULL;
  for (trail = trail->parent; trail != NULL && !runn_item_get_ancestor (parent, RUNN_ITEM_FILE);
       trail = trail->parent)
    parent = g_hash_table_lookup (self->items, trail);
  return parent;
}

static gboolean
shows_sent_result (RunnItem *item)
{
  RunnEvent *event = runn_item_get_event (item);
  return event != NULL && runn_event_get_trail (event)->is_sent;
}

/* A step that is sent again never hides the result that counts. */
static RunnItem *
place_inner (RunnRunResults *self, RunnEvent *event)
{
  RunnTrail *trail = runn_event_get_trail (event);
  RunnItem *parent = find_parent (self, trail);
  if (trail->kind == RUNN_TRAIL_BOOK) /* its steps go straight under the step that includes it */
    return parent;

  RunnItem *own = find_own_step (self, trail);
  if (own != NULL && trail->parent->parent == NULL &&
      (!trail->is_sent || runn_item_get_status (own) == RUNN_STATUS_NONE ||
       shows_sent_result (own)))
    return own;
  return runn_item_add_trail (parent, trail, runn_event_get_mask (event), own);
}

static void
handle_start (RunnRunResults *self, RunnEvent *event)
{
  RunnTrail *trail = runn_event_get_trail (event);
  RunnItem *item =
      trail->parent ? g_object_ref (place_inner (self, event)) : start_root (self, trail);
  g_hash_table_insert (self->items, runn_trail_ref (trail), item);
  if (trail->kind == RUNN_TRAIL_STEP)
    {
      if (runn_event_get_skip (event) == RUNN_SKIP_NOT_REACHED && shows_sent_result (item))
        {
          g_hash_table_remove (self->items, trail);
          return;
        }
      Entry entry = { runn_trail_ref (trail), g_object_ref (item) };
      g_array_append_val (self->journal, entry);
      runn_item_clear_results (item);
    }
  if (trail->is_sent)
    g_set_object (&self->sent_item, item);
  runn_item_set_result (item, RUNN_STATUS_RUNNING, NULL);
}

static gboolean
is_deferred (RunnTrail *trail)
{
  while (trail != NULL && (trail->step == NULL || !trail->step->defer || trail->is_sent))
    trail = trail->parent;
  return trail != NULL;
}

static RunnStatus
get_status (RunnRunResults *self, RunnEvent *event)
{
  if (runn_event_get_outcome (event) != RUNN_OUTCOME_FAILURE)
    return runn_event_get_outcome (event) == RUNN_OUTCOME_SUCCESS ? RUNN_STATUS_PASSED
                                                                  : RUNN_STATUS_SKIPPED;
  gint64 cut_at = is_deferred (runn_event_get_trail (event)) ? self->abandon_time : self->stop_time;
  if (cut_at == 0)
    cut_at = self->cancel_time;
  return cut_at != 0 && runn_event_get_time (event) >= cut_at ? RUNN_STATUS_STOPPED
                                                              : RUNN_STATUS_FAILED;
}

/* A step may have failed before Stop, or when it was sent, and its runbook shows that. */
static RunnStatus
weigh_steps (RunnItem *item, RunnStatus status)
{
  for (guint i = 0; i < runn_item_get_child_count (item); i++)
    {
      RunnItem *child = runn_item_get_child (item, i);
      gboolean counts = runn_item_get_kind (child) == RUNN_ITEM_STEP && !runn_item_is_sent (child);
      if (counts && has_failed (child))
        return RUNN_STATUS_FAILED;
    }
  return status;
}

static void
count_failure (RunnRunResults *self, const char *path)
{
  self->summary.failed++;
  if (path != NULL)
    g_ptr_array_add (self->summary.failed_paths, g_strdup (path));
}

static void
finish_root (RunnRunResults *self, RunnItem *file, RunnStatus status)
{
  self->summary.passed += status == RUNN_STATUS_PASSED;
  self->summary.skipped += status == RUNN_STATUS_SKIPPED;
  if (status == RUNN_STATUS_FAILED)
    count_failure (self, runn_item_get_path (file));
  touch_folders (self, file);
  list_failures (self, file);
  g_array_set_size (self->journal, 0);
}

static void
handle_finish (RunnRunResults *self, RunnEvent *event)
{
  RunnTrail *trail = runn_event_get_trail (event);
  RunnStatus status = get_status (self, event);
  g_autoptr (RunnProblem) problem =
      status == RUNN_STATUS_FAILED ? runn_event_dup_problem (event, RUNN_MASK_AS_DOTS) : NULL;
  if (problem != NULL)
    note_missing_scopes (self, problem->cause);

  RunnItem *item = g_hash_table_lookup (self->items, trail);
  if (item == NULL || (trail->kind == RUNN_TRAIL_BOOK && trail->parent != NULL))
    return;
  if (status == RUNN_STATUS_STOPPED || trail->parent == NULL)
    status = weigh_steps (item, status);
  runn_item_set_result (item, status, event);
  if (trail->parent == NULL)
    finish_root (self, item, status);
  else if (trail->kind == RUNN_TRAIL_STEP && trail->step->defer && !trail->is_sent)
    list_failures (self, item); /* the include that holds it may have passed */
  g_hash_table_remove (self->items, trail);
}

/* One more than its index in the journal, or 0. */
static guint
find_in_journal (RunnRunResults *self, RunnTrail *trail)
{
  guint end = self->journal->len;
  while (end > 0 && g_array_index (self->journal, Entry, end - 1).trail != trail)
    end--;
  return end;
}

/* What was sent of earlier steps stays, as it does in the store. */
static void
handle_rewind (RunnRunResults *self, RunnTrail *trail)
{
  guint first = find_in_journal (self, trail);
  for (guint i = self->journal->len; first > 0 && i >= first; i--)
    {
      Entry *entry = &g_array_index (self->journal, Entry, i - 1);
      gboolean stays = entry->trail->is_sent && !entry->trail->is_ad_hoc &&
                       (trail->step->defer || entry->trail->step->index < trail->step->index);
      if (stays && entry->trail->parent == trail->parent)
        continue;
      if (entry->trail->parent == trail->parent)
        runn_item_undo (entry->item);
      g_array_remove_index (self->journal, i - 1);
    }
  forget_mended_failures (self);
}

static void
handle_pause (RunnRunResults *self, RunnEvent *event)
{
  RunnPause reason = runn_event_get_pause (event);
  if (self->paused_item != NULL || reason == RUNN_PAUSE_END)
    return;
  guint position = find_in_journal (self, runn_event_get_trail (event));
  RunnItem *item = position > 0 ? g_array_index (self->journal, Entry, position - 1).item
                                : place_inner (self, event);
  RunnItem *cause = reason == RUNN_PAUSE_FAILURE ? list_failures (self, item) : NULL;
  self->paused_item = g_object_ref (item);
  self->pause_cause = g_object_ref (cause ? cause : item);
}

static void
handle_resume (RunnRunResults *self)
{
  g_autoptr (RunnItem) item = g_steal_pointer (&self->paused_item);
  g_clear_object (&self->pause_cause);
  if (item != NULL && runn_item_get_status (item) == RUNN_STATUS_NONE)
    runn_item_undo (item); /* its row was only there to be pointed at */
}

/* A round's output is its step's too, since that is what stays selected while it loops. */
static void
handle_output (RunnRunResults *self, RunnEvent *event)
{
  for (RunnTrail *trail = runn_event_get_trail (event); trail->step != NULL; trail = trail->parent)
    {
      RunnItem *item = g_hash_table_lookup (self->items, trail);
      if (item != NULL && g_strcmp0 (trail->step->runner_key, "exec") == 0)
        runn_item_add_output (item, event);
    }
}

void
runn_run_results_add_event (RunnRunResults *self, RunnEvent *event, RunnDigest *digest)
{
  if (digest != NULL)
    learn_text (self, runn_event_get_trail (event)->book, digest);
  switch (runn_event_get_kind (event))
    {
    case RUNN_EVENT_BOOK_STARTED:
    case RUNN_EVENT_STEP_STARTED:
    case RUNN_EVENT_ROUND_STARTED:
      handle_start (self, event);
      break;
    case RUNN_EVENT_BOOK_FINISHED:
    case RUNN_EVENT_STEP_FINISHED:
    case RUNN_EVENT_ROUND_FINISHED:
      handle_finish (self, event);
      break;
    case RUNN_EVENT_PAUSED:
      handle_pause (self, event);
      break;
    case RUNN_EVENT_RESUMED:
      handle_resume (self);
      break;
    case RUNN_EVENT_REWOUND:
      handle_rewind (self, runn_event_get_trail (event));
      break;
    case RUNN_EVENT_OUTPUT:
    case RUNN_EVENT_QUIET_OUTPUT:
      handle_output (self, event);
      break;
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

void
runn_run_results_add_warning (RunnRunResults *self, const GError *error)
{
  g_autoptr (RunnNotice) notice =
      runn_notice_new_for_error (RUNN_NOTICE_WARNING, error, self->directory, NULL);
  add_notice (self, notice, NULL);
}

void
runn_run_results_note_refusal (RunnRunResults *self, const GError *error)
{
  note_missing_scopes (self, error->message);
}

void
runn_run_results_add_load_error (RunnRunResults *self, const GError *error, const char *path)
{
  g_autoptr (RunnNotice) notice =
      runn_notice_new_for_error (RUNN_NOTICE_ERROR, error, self->directory, path);
  add_notice (self, notice, NULL);
  if (g_error_matches (error, RUNN_ERROR, RUNN_ERROR_SCOPE))
    note_missing_scopes (self, error->message);

  count_failure (self, path ? path : notice->path);
  RunnItem *file = notice->path ? runn_item_find (self->root, notice->path) : NULL;
  if (file != NULL)
    {
      runn_item_set_result (file, RUNN_STATUS_FAILED, NULL);
      touch_folders (self, file);
    }
}

static void
forget_run (RunnRunResults *self)
{
  g_clear_object (&self->summary.first_failure);
  g_clear_object (&self->sent_item);
  g_clear_pointer (&self->summary.failed_paths, g_ptr_array_unref);
  g_hash_table_remove_all (self->failed_items);
}

void
runn_run_results_begin (RunnRunResults *self, const char *const *paths)
{
  forget_run (self);
  g_list_store_remove_all (self->notices);
  self->summary = (RunnRunSummary){ .total = g_strv_length ((char **) paths),
                                    .failed_paths = g_ptr_array_new_with_free_func (g_free) };
  self->stop_time = self->abandon_time = self->cancel_time = self->text_time = 0;
  for (; *paths != NULL; paths++)
    {
      RunnItem *file = runn_item_find (self->root, *paths);
      if (file == NULL)
        continue;
      if (runn_item_get_status (file) != RUNN_STATUS_NONE)
        touch_folders (self, file);
      runn_item_clear_results (file);
    }
  runn_run_results_sum_up (self);
}

void
runn_run_results_end (RunnRunResults *self)
{
  handle_resume (self);
  g_hash_table_remove_all (self->items);
  g_hash_table_remove_all (self->texts);
  g_array_set_size (self->journal, 0);
}

RunnItem *
runn_run_results_get_failed_item (RunnRunResults *self, RunnNotice *notice)
{
  return g_hash_table_lookup (self->failed_items, notice);
}

RunnRunResults *
runn_run_results_new (RunnItem *root)
{
  RunnRunResults *self = g_new0 (RunnRunResults, 1);
  self->root = g_object_ref (root);
  self->directory = g_strdup (runn_item_get_path (root));
  self->notices = g_list_store_new (RUNN_TYPE_NOTICE);
  self->summary.failed_paths = g_ptr_array_new ();
  self->items =
      g_hash_table_new_full (NULL, NULL, (GDestroyNotify) runn_trail_unref, g_object_unref);
  self->journal = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_array_set_clear_func (self->journal, entry_clear);
  self->texts = g_hash_table_new_full (NULL, NULL, (GDestroyNotify) runn_book_unref, text_free);
  self->folders = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);
  self->failed_items = g_hash_table_new_full (NULL, NULL, g_object_unref, g_object_unref);
  return self;
}

void
runn_run_results_free (RunnRunResults *self)
{
  forget_run (self);
  g_hash_table_unref (self->items);
  g_array_unref (self->journal);
  g_hash_table_unref (self->texts);
  g_hash_table_unref (self->folders);
  g_hash_table_unref (self->failed_items);
  g_object_unref (self->notices);
  g_object_unref (self->root);
  g_free (self->directory);
  g_free (self);
}

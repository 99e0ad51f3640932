#include "config.h"

#include "runn-project.h"

#include "runn-folder-watch.h"
#include "runn-review.h"
#include "runn-scopes.h"
#include "runn-session.h"

#define SCAN_DELAY_MS 150

struct _RunnProject
{
  GObject parent_instance;
  GSettings *settings;
  RunnPastRun *past;
  RunnItem *root;
  RunnItemSelection *selection;
  GPtrArray *documents;
  GHashTable *reviews; /* RunnDocument to RunnReview */
  GListStore *notices;
  GListStore *hints;
  GStrv environment;
  RunnMask *mask; /* of the added variables */

  GPtrArray *kept_folders; /* ends in NULL */
  char *wanted_path;       /* to select once it is listed */

  RunnFolderWatch *watch;
  RunnRepository *repository;
  RunnScan *scan;
  GCancellable *scanning; /* of the scan under way */
  guint scan_source;
  GHashTable *edited; /* the buffers whose changes the items do not show yet */
  gboolean is_stale;  /* something changed after that scan began */

  RunnRunModel *run;
  RunnSession *session;
  gint64 typing_time;
};

G_DEFINE_FINAL_TYPE (RunnProject, runn_project, G_TYPE_OBJECT)

static guint listed_signal, documents_changed_signal, show_place_signal, moved_signal;

RunnSnapshot *
runn_project_take_snapshot (RunnProject *self)
{
  if (self->past != NULL)
    return runn_past_run_take_snapshot (self->past);
  RunnSnapshot *snapshot =
      runn_snapshot_new (runn_project_get_directory (self), runn_project_get_scopes (self));
  g_autoptr (GPtrArray) unsaved = runn_project_dup_unsaved (self);
  /* Of two documents of one file, the first counts. */
  for (guint i = unsaved->len; i > 0; i--)
    g_hash_table_insert (snapshot->unsaved,
                         g_strdup (runn_document_get_path (unsaved->pdata[i - 1])),
                         runn_document_dup_contents (unsaved->pdata[i - 1]));
  snapshot->kept_folders = g_strdupv ((GStrv) self->kept_folders->pdata);
  snapshot->environment = g_strdupv (self->environment);
  return snapshot;
}

static gboolean
has_notices (GListModel *list, GPtrArray *notices)
{
  if (g_list_model_get_n_items (list) != notices->len)
    return FALSE;
  for (guint i = 0; i < notices->len; i++)
    {
      g_autoptr (RunnNotice) notice = g_list_model_get_item (list, i);
      if (notice != notices->pdata[i])
        return FALSE;
    }
  return TRUE;
}

static void
show_notices (GListStore *store, GPtrArray *notices)
{
  GListModel *shown = G_LIST_MODEL (store);
  if (!has_notices (shown, notices))
    g_list_store_splice (store, 0, g_list_model_get_n_items (shown), notices->pdata, notices->len);
}

/* The review of an open document speaks for its file, and the scan for all others. */
static void
collect_file_notices (RunnProject *self, GPtrArray *notices, GPtrArray *hints)
{
  g_autoptr (GHashTable) reviewed = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < self->documents->len; i++)
    {
      RunnDocument *document = self->documents->pdata[i];
      RunnReview *review = g_hash_table_lookup (self->reviews, document);
      GPtrArray *found = review ? runn_review_get_notices (review) : NULL;
      if (found == NULL || !g_hash_table_add (reviewed, (char *) runn_document_get_path (document)))
        continue;
      for (guint j = 0; j < found->len; j++)
        g_ptr_array_add (RUNN_NOTICE (found->pdata[j])->kind == RUNN_NOTICE_HINT ? hints : notices,
                         g_object_ref (found->pdata[j]));
    }
  for (guint i = 0; self->scan != NULL && i < self->scan->notices->len; i++)
    {
      RunnNotice *notice = self->scan->notices->pdata[i];
      if (notice->path == NULL || !g_hash_table_contains (reviewed, notice->path))
        g_ptr_array_add (notices, g_object_ref (notice));
    }
}

/* What loading finds is kept up to date by the scan, so a run's copy of it is left out. */
static void
update_notices (RunnProject *self)
{
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_object_unref);
  GListModel *from_run = runn_run_model_get_notices (self->run);
  for (guint i = g_list_model_get_n_items (from_run); i > 0; i--)
    {
      g_autoptr (RunnNotice) notice = g_list_model_get_item (from_run, i - 1);
      RunnDigest *file =
          self->scan && notice->path ? g_hash_table_lookup (self->scan->files, notice->path) : NULL;
      if (file && g_ptr_array_find_with_equal_func (file->notices, notice, runn_notice_equal, NULL))
        g_list_store_remove (G_LIST_STORE (from_run), i - 1);
      else
        g_ptr_array_insert (notices, 0, g_steal_pointer (&notice));
    }

  g_autoptr (GPtrArray) hints = g_ptr_array_new_with_free_func (g_object_unref);
  collect_file_notices (self, notices, hints);
  show_notices (self->notices, notices);
  show_notices (self->hints, hints);
}

static void
add_review (RunnProject *self, RunnDocument *document)
{
  RunnReview *review = runn_review_new (self, document);
  g_hash_table_insert (self->reviews, document, review);
  g_signal_connect_object (review, "changed", G_CALLBACK (update_notices), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->watch, "changed", G_CALLBACK (runn_review_queue), review,
                           G_CONNECT_SWAPPED);
}

static void
mend_selection (RunnProject *self)
{
  RunnItem *item = runn_item_selection_get (self->selection);
  if (item != NULL && !runn_item_is_within (item, self->root))
    runn_item_selection_set (self->selection,
                             runn_item_find (self->root, runn_item_get_path (item)),
                             RUNN_SELECTED_BY_REMOVAL);
}

static void
select_wanted (RunnProject *self)
{
  RunnItem *item = self->wanted_path ? runn_item_find (self->root, self->wanted_path) : NULL;
  if (item == NULL)
    return;
  g_clear_pointer (&self->wanted_path, g_free);
  runn_item_selection_set (self->selection, item, RUNN_SELECTED_BY_COMMAND);
}

void
runn_project_select_path (RunnProject *self, const char *path)
{
  g_free (self->wanted_path);
  self->wanted_path = g_strdup (path);
  select_wanted (self);
}

static void queue_scan (RunnProject *self);
static void folder_changed_cb (RunnProject *self);

static void
scanned_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  RunnScan *scan = runn_scan_finish (result);
  if (scan == NULL)
    return;

  RunnProject *self = user_data;
  gboolean is_outdated = self->is_stale && self->scan != NULL;
  g_clear_object (&self->scanning);
  g_clear_pointer (&self->scan, runn_scan_unref);
  self->scan = scan;
  if (runn_folder_watch_set_directories (self->watch, scan->directories))
    folder_changed_cb (self);
  else if (self->is_stale)
    queue_scan (self);
  if (is_outdated)
    return;

  g_hash_table_remove_all (self->edited);
  runn_item_set_digest (self->root, scan->root);
  mend_selection (self);
  update_notices (self);
  g_signal_emit (self, listed_signal, 0);
  select_wanted (self);
}

static gboolean
start_scan (gpointer user_data)
{
  RunnProject *self = user_data;
  self->scan_source = 0;
  self->is_stale = FALSE;
  self->scanning = g_cancellable_new ();
  runn_scan_async (runn_project_take_snapshot (self), self->scan, self->scanning, scanned_cb, self);
  return G_SOURCE_REMOVE;
}

static void
queue_scan (RunnProject *self)
{
  self->is_stale = TRUE;
  if (self->past == NULL && self->scanning == NULL && self->scan_source == 0)
    self->scan_source = g_timeout_add (SCAN_DELAY_MS, start_scan, self);
}

/* A document's own monitor does not see its folder being moved or replaced. */
static void
folder_changed_cb (RunnProject *self)
{
  queue_scan (self);
  runn_repository_refresh (self->repository);
  for (guint i = 0; i < self->documents->len; i++)
    runn_document_check_file (self->documents->pdata[i]);
}

static void
edited_cb (RunnProject *self, GtkTextBuffer *buffer)
{
  g_hash_table_add (self->edited, buffer);
  g_clear_handle_id (&self->scan_source, g_source_remove); /* wait for a pause in the typing */
  queue_scan (self);
}

static void
typed_cb (RunnProject *self)
{
  self->typing_time = g_get_monotonic_time ();
}

gint64
runn_project_get_typing_time (RunnProject *self)
{
  return self->typing_time;
}

void
runn_project_catch_up (RunnProject *self)
{
  if (g_hash_table_size (self->edited) == 0 || self->scan == NULL)
    return;
  RunnSnapshot *snapshot = runn_project_take_snapshot (self);
  g_autoptr (RunnSource) source = runn_snapshot_create_source (snapshot);
  g_autoptr (RunnLoader) loader = runn_snapshot_create_loader (snapshot, source);
  runn_snapshot_free (snapshot);
  for (guint i = 0; i < self->documents->len; i++)
    {
      const char *path = runn_document_get_path (self->documents->pdata[i]);
      RunnItem *file = runn_item_find (self->root, path);
      if (file == NULL || runn_item_get_kind (file) != RUNN_ITEM_FILE ||
          !g_hash_table_contains (self->edited,
                                  runn_document_get_buffer (self->documents->pdata[i])))
        continue;
      g_autoptr (RunnDigest) digest = runn_digest_load (loader, source, path);
      runn_item_set_digest (file, digest);
    }
  g_hash_table_remove_all (self->edited);
  mend_selection (self);
  g_signal_emit (self, listed_signal, 0);
}

static void
documents_changed (RunnProject *self)
{
  queue_scan (self);
  g_signal_emit (self, documents_changed_signal, 0);
}

static void
run_state_changed_cb (RunnProject *self)
{
  update_notices (self);
  mend_selection (self);
}

static void
document_moved_cb (RunnDocument *document, const char *old_path, RunnProject *self)
{
  g_signal_emit (self, moved_signal, 0, old_path, runn_document_get_path (document));
  documents_changed (self);
}

static RunnDocument *
add_document (RunnProject *self, RunnDocument *document)
{
  GtkTextBuffer *buffer = runn_document_get_buffer (document);
  g_signal_connect_object (buffer, "changed", G_CALLBACK (edited_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (buffer, "end-user-action", G_CALLBACK (typed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (buffer, "modified-changed", G_CALLBACK (documents_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "moved", G_CALLBACK (document_moved_cb), self, 0);
  g_ptr_array_add (self->documents, document);
  if (self->past == NULL)
    add_review (self, document);
  documents_changed (self);
  return document;
}

RunnDocument *
runn_project_open_document (RunnProject *self, const char *path)
{
  for (guint i = 0; i < self->documents->len; i++)
    if (g_str_equal (runn_document_get_path (self->documents->pdata[i]), path))
      return self->documents->pdata[i];
  if (self->past != NULL)
    return add_document (
        self, runn_document_new_stored (path, g_hash_table_lookup (self->past->texts, path)));
  return add_document (self, runn_document_new (runn_project_get_directory (self), path));
}

RunnDocument *
runn_project_recover_document (RunnProject *self, RunnDraft *draft_take)
{
  return add_document (self,
                       runn_document_new_for_draft (runn_project_get_directory (self), draft_take));
}

void
runn_project_note_move (RunnProject *self, const char *old_path, const char *path)
{
  g_autoptr (GPtrArray) documents = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < self->documents->len; i++)
    if (runn_path_is_within (runn_document_get_path (self->documents->pdata[i]), old_path))
      g_ptr_array_add (documents, g_object_ref (self->documents->pdata[i]));
  for (guint i = 0; i < documents->len; i++)
    {
      const char *rest = runn_document_get_path (documents->pdata[i]) + strlen (old_path);
      g_autofree char *moved = g_strconcat (path, rest, NULL);
      runn_document_set_path (documents->pdata[i], moved);
    }
  if (g_ptr_array_find_with_equal_func (self->kept_folders, old_path, g_str_equal, NULL))
    runn_project_keep_folder (self, path);
  g_signal_emit (self, moved_signal, 0, old_path, path);
}

void
runn_project_keep_folder (RunnProject *self, const char *path)
{
  g_ptr_array_add (self->kept_folders, g_strdup (path));
  queue_scan (self);
}

void
runn_project_close_document (RunnProject *self, RunnDocument *document)
{
  g_signal_handlers_disconnect_by_data (document, self);
  g_signal_handlers_disconnect_by_data (runn_document_get_buffer (document), self);
  g_hash_table_remove (self->reviews, document);
  g_ptr_array_remove (self->documents, document);
  update_notices (self);
  documents_changed (self);
}

GPtrArray *
runn_project_dup_unsaved (RunnProject *self)
{
  GPtrArray *unsaved = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < self->documents->len; i++)
    if (runn_document_is_modified (self->documents->pdata[i]))
      g_ptr_array_add (unsaved, g_object_ref (self->documents->pdata[i]));
  return unsaved;
}

void
runn_project_show_place (RunnProject *self, const char *path, guint line, guint column)
{
  g_signal_emit (self, show_place_signal, 0, path, line, column);
}

void
runn_project_fix (RunnProject *self, RunnNotice *notice)
{
  g_autoptr (RunnNotice) kept = g_object_ref (notice);
  runn_project_show_place (self, kept->path, kept->line, kept->column);
  runn_document_apply (runn_project_open_document (self, kept->path), kept->text, kept->fix);
}

void
runn_project_add_variables (RunnProject *self, RunnValue *variables)
{
  for (gsize i = 0; variables != NULL && i < runn_value_get_length (variables); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (variables, i));
      const char *value = runn_map_get_string (variables, name);
      self->environment = g_environ_setenv (self->environment, name, value, TRUE);
      runn_mask_add_credential (self->mask, "", value, "", name);
    }
}

RunnValue *
runn_project_dup_environment (RunnProject *self)
{
  return runn_loader_read_environment ((const char *const *) self->environment);
}

RunnScopes
runn_project_get_scopes (RunnProject *self)
{
  return self->past ? 0 : runn_scopes_load (self->settings, runn_project_get_directory (self));
}

void
runn_project_set_scopes (RunnProject *self, RunnScopes scopes)
{
  runn_scopes_store (self->settings, runn_project_get_directory (self), scopes);
}

const char *
runn_project_get_directory (RunnProject *self)
{
  return runn_item_get_path (self->root);
}

gboolean
runn_project_is_listed (RunnProject *self)
{
  return self->scan != NULL || self->past != NULL;
}

const RunnPastRun *
runn_project_get_past_run (RunnProject *self)
{
  return self->past;
}

RunnItem *
runn_project_get_root (RunnProject *self)
{
  return self->root;
}

RunnItemSelection *
runn_project_get_selection (RunnProject *self)
{
  return self->selection;
}

RunnRepository *
runn_project_get_repository (RunnProject *self)
{
  return self->repository;
}

RunnRunModel *
runn_project_get_run (RunnProject *self)
{
  return self->run;
}

RunnSession *
runn_project_get_session (RunnProject *self)
{
  return self->session;
}

RunnEvent *
runn_project_get_store_event (RunnProject *self)
{
  return runn_run_model_get_store_event (self->run, runn_item_selection_get (self->selection));
}

GListModel *
runn_project_get_notices (RunnProject *self)
{
  return G_LIST_MODEL (self->notices);
}

GListModel *
runn_project_get_hints (RunnProject *self)
{
  return G_LIST_MODEL (self->hints);
}

char *
runn_project_dup_masked (RunnProject *self, const char *text)
{
  g_autofree char *own = runn_mask_text (self->mask, text ? text : "", RUNN_MASK_AS_DOTS);
  g_autofree char *masked = runn_run_model_dup_masked (self->run, own);
  return g_utf8_make_valid (masked, -1);
}

static void
runn_project_finalize (GObject *object)
{
  RunnProject *self = RUNN_PROJECT (object);
  g_cancellable_cancel (self->scanning);
  g_clear_object (&self->scanning);
  g_clear_handle_id (&self->scan_source, g_source_remove);
  g_clear_pointer (&self->scan, runn_scan_unref);
  g_ptr_array_unref (self->documents);
  g_ptr_array_unref (self->kept_folders);
  g_free (self->wanted_path);
  g_clear_object (&self->watch);
  g_clear_object (&self->repository);
  g_clear_object (&self->run);
  g_strfreev (self->environment);
  runn_mask_unref (self->mask);
  g_clear_object (&self->session);
  g_hash_table_unref (self->edited);
  g_clear_object (&self->notices);
  g_clear_object (&self->hints);
  g_hash_table_unref (self->reviews);
  g_clear_object (&self->selection);
  g_clear_object (&self->root);
  g_clear_pointer (&self->past, runn_past_run_free);
  g_clear_object (&self->settings);
  G_OBJECT_CLASS (runn_project_parent_class)->finalize (object);
}

static void
runn_project_class_init (RunnProjectClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_project_finalize;
  listed_signal = g_signal_new ("listed", RUNN_TYPE_PROJECT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
  documents_changed_signal = g_signal_new ("documents-changed", RUNN_TYPE_PROJECT,
                                           G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  moved_signal = g_signal_new ("moved", RUNN_TYPE_PROJECT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
  show_place_signal =
      g_signal_new ("show-place", RUNN_TYPE_PROJECT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                    G_TYPE_NONE, 3, G_TYPE_STRING, G_TYPE_UINT, G_TYPE_UINT);
}

static void
runn_project_init (RunnProject *self)
{
  self->documents = g_ptr_array_new_with_free_func (g_object_unref);
  self->kept_folders = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  self->environment = g_get_environ ();
  self->mask = runn_mask_new ();
  self->edited = g_hash_table_new (NULL, NULL);
  self->notices = g_list_store_new (RUNN_TYPE_NOTICE);
  self->hints = g_list_store_new (RUNN_TYPE_NOTICE);
  self->reviews = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);
  self->selection = runn_item_selection_new ();
  self->watch = runn_folder_watch_new ();
  g_signal_connect_object (self->watch, "changed", G_CALLBACK (folder_changed_cb), self,
                           G_CONNECT_SWAPPED);
}

static RunnProject *
project_new (RunnDigest *root, GSettings *settings)
{
  RunnProject *self = g_object_new (RUNN_TYPE_PROJECT, NULL);
  self->settings = g_object_ref (settings);
  self->root = runn_item_new_for_digest (root);
  self->run = runn_run_model_new (self->root, settings);
  g_signal_connect_object (self->run, "state-changed", G_CALLBACK (run_state_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->run, "progress", G_CALLBACK (update_notices), self,
                           G_CONNECT_SWAPPED);
  self->session = runn_session_new (self, settings);
  return self;
}

RunnProject *
runn_project_new (const char *directory, GSettings *settings)
{
  g_autoptr (RunnDigest) empty = runn_digest_new_folder (directory);
  RunnProject *self = project_new (empty, settings);
  self->repository = runn_repository_new (directory);
  start_scan (self);
  return self;
}

/* Opens a recorded run at its first failure, or else at its first runbook. */
static void
replay_state_changed_cb (RunnProject *self)
{
  if (runn_run_model_get_state (self->run) != RUNN_RUN_IDLE)
    return;
  RunnItem *failure = runn_run_model_get_summary (self->run)->first_failure;
  RunnItem *first = self->root;
  while (first != NULL && runn_item_get_kind (first) == RUNN_ITEM_FOLDER)
    first = runn_item_get_child (first, 0);
  runn_item_selection_set (self->selection, failure ? failure : first,
                           failure ? RUNN_SELECTED_BY_FAILURE : RUNN_SELECTED_BY_COMMAND);
}

RunnProject *
runn_project_new_for_past_run (RunnPastRun *past_take, GSettings *settings)
{
  RunnProject *self = project_new (past_take->root, settings);
  self->past = past_take;
  self->repository = runn_repository_new (NULL);
  g_strfreev (self->environment);
  self->environment = g_new0 (char *, 1);
  g_signal_connect_object (self->run, "state-changed", G_CALLBACK (replay_state_changed_cb), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return self;
}

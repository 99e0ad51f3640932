#include "config.h"

#include "runn-review.h"

#define CHECK_DELAY_MS 200
#define TYPING_PAUSE_MS 1000

struct _RunnReview
{
  GObject parent_instance;
  RunnProject *project; /* weak, since it owns us */
  RunnDocument *document;
  GPtrArray *notices;
  GPtrArray *withheld; /* newer ones, while the typing goes on */

  guint check_source;
  gboolean is_checking;
  gboolean is_stale;   /* something changed after that check began */
  guint typing_source; /* runs out when the typing has paused */
  int typing_line;
};

G_DEFINE_FINAL_TYPE (RunnReview, runn_review, G_TYPE_OBJECT)

static guint changed_signal;

gpointer
runn_review_find_notices (RunnQuery *query)
{
  GPtrArray *notices = g_ptr_array_new_with_free_func (g_object_unref);
  const char *path = runn_text_get_path (query->text);
  if (!runn_is_yaml_name (path))
    return notices;
  g_autoptr (RunnSource) source = runn_snapshot_create_source (query->snapshot);
  g_autoptr (RunnLoader) loader = runn_snapshot_create_loader (query->snapshot, source);
  g_autoptr (RunnDigest) digest = runn_digest_load (loader, source, path);
  if (!digest->is_runbook)
    return notices;

  g_autoptr (GPtrArray) diagnostics = runn_diagnose (query->text, loader);
  gboolean has_error = FALSE;
  for (guint i = 0; i < diagnostics->len; i++)
    {
      RunnDiagnostic *diagnostic = diagnostics->pdata[i];
      has_error |= diagnostic->severity == RUNN_SEVERITY_ERROR;
      g_ptr_array_add (notices, runn_notice_new_for_diagnostic (diagnostic, query->text));
    }
  /* A faultless text may still not load here, for lack of a variable or a permission. */
  if (digest->is_broken && !has_error)
    g_ptr_array_insert (notices, 0, g_object_ref (digest->notices->pdata[0]));
  return notices;
}

static gboolean
has_new_message (GPtrArray *notices, GPtrArray *known)
{
  g_autoptr (GHashTable) messages = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < known->len; i++)
    g_hash_table_add (messages, RUNN_NOTICE (known->pdata[i])->message);
  for (guint i = 0; i < notices->len; i++)
    if (!g_hash_table_contains (messages, RUNN_NOTICE (notices->pdata[i])->message))
      return TRUE;
  return notices->len > known->len;
}

static void
publish (RunnReview *self)
{
  if (self->withheld == NULL)
    return;
  g_clear_pointer (&self->notices, g_ptr_array_unref);
  self->notices = g_steal_pointer (&self->withheld);
  g_signal_emit (self, changed_signal, 0);
}

static void
checked_cb (gpointer asker, RunnQuery *query)
{
  RunnReview *self = asker;
  self->is_checking = FALSE;
  if (self->is_stale)
    {
      runn_review_queue (self);
      return;
    }
  g_clear_pointer (&self->withheld, g_ptr_array_unref);
  self->withheld = g_steal_pointer (&query->answer);
  if (self->typing_source == 0 || self->notices == NULL ||
      !has_new_message (self->withheld, self->notices))
    publish (self);
}

static gboolean
check_cb (gpointer user_data)
{
  RunnReview *self = user_data;
  RunnDocumentState state = runn_document_get_state (self->document);
  self->check_source = 0;
  if (self->project == NULL || self->is_checking || state == RUNN_DOCUMENT_LOADING)
    return G_SOURCE_REMOVE;
  if (state == RUNN_DOCUMENT_UNREADABLE)
    {
      g_clear_pointer (&self->notices, g_ptr_array_unref);
      g_signal_emit (self, changed_signal, 0);
      return G_SOURCE_REMOVE;
    }

  RunnQuery *query = runn_query_new (self->document);
  query->snapshot = runn_project_take_snapshot (self->project);
  self->is_checking = TRUE;
  self->is_stale = FALSE;
  runn_query_ask (query, runn_review_find_notices, (GDestroyNotify) g_ptr_array_unref, checked_cb,
                  self);
  return G_SOURCE_REMOVE;
}

void
runn_review_queue (RunnReview *self)
{
  self->is_stale = TRUE;
  if (self->check_source == 0)
    self->check_source = g_timeout_add (self->notices ? CHECK_DELAY_MS : 0, check_cb, self);
}

static int
get_cursor_line (GtkTextBuffer *buffer)
{
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  return gtk_text_iter_get_line (&cursor);
}

static gboolean
paused_cb (gpointer user_data)
{
  RunnReview *self = user_data;
  self->typing_source = 0;
  publish (self);
  return G_SOURCE_REMOVE;
}

static void
edited_cb (RunnReview *self, GtkTextBuffer *buffer)
{
  g_clear_pointer (&self->withheld, g_ptr_array_unref);
  g_clear_handle_id (&self->check_source, g_source_remove);
  g_clear_handle_id (&self->typing_source, g_source_remove);
  self->typing_source = g_timeout_add (TYPING_PAUSE_MS, paused_cb, self);
  self->typing_line = get_cursor_line (buffer);
  runn_review_queue (self);
}

static void
mark_set_cb (RunnReview *self, GtkTextIter *at, GtkTextMark *mark, GtkTextBuffer *buffer)
{
  if (mark != gtk_text_buffer_get_insert (buffer) ||
      gtk_text_iter_get_line (at) == self->typing_line || self->typing_source == 0)
    return;
  g_source_remove (self->typing_source);
  self->typing_source = g_idle_add (paused_cb, self);
}

GPtrArray *
runn_review_get_notices (RunnReview *self)
{
  return self->notices;
}

static void
runn_review_finalize (GObject *object)
{
  RunnReview *self = RUNN_REVIEW (object);
  g_clear_handle_id (&self->check_source, g_source_remove);
  g_clear_handle_id (&self->typing_source, g_source_remove);
  g_clear_pointer (&self->notices, g_ptr_array_unref);
  g_clear_pointer (&self->withheld, g_ptr_array_unref);
  g_clear_weak_pointer (&self->project);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (runn_review_parent_class)->finalize (object);
}

static void
runn_review_class_init (RunnReviewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_review_finalize;
  changed_signal = g_signal_new ("changed", RUNN_TYPE_REVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
runn_review_init (RunnReview *self)
{
}

RunnReview *
runn_review_new (RunnProject *project, RunnDocument *document)
{
  RunnReview *self = g_object_new (RUNN_TYPE_REVIEW, NULL);
  GtkTextBuffer *buffer = runn_document_get_buffer (document);
  g_set_weak_pointer (&self->project, project);
  self->document = g_object_ref (document);
  g_signal_connect_object (buffer, "changed", G_CALLBACK (edited_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (buffer, "mark-set", G_CALLBACK (mark_set_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "state-changed", G_CALLBACK (runn_review_queue), self,
                           G_CONNECT_SWAPPED);
  return self;
}

#include "config.h"

#include "runn-completion-provider.h"

#include "runn-display.h"
#include "runn-query.h"

#define MAX_ROWS 300
#define MAX_LABEL_LENGTH 60
#define MAX_DETAIL_LENGTH 44
#define MAX_COMMENT_LENGTH 200
#define MAX_DETAILS_LENGTH 1200

static const char *const icon_names[] = {
  [RUNN_PROPOSAL_KEY] = "lang-struct-symbolic",
  [RUNN_PROPOSAL_VALUE] = "lang-enum-value-symbolic",
  [RUNN_PROPOSAL_RUNNER] = "network-server-symbolic",
  [RUNN_PROPOSAL_FILE] = "runn-runbook-symbolic",
  [RUNN_PROPOSAL_FOLDER] = "folder-symbolic",
  [RUNN_PROPOSAL_VARIABLE] = "lang-variable-symbolic",
  [RUNN_PROPOSAL_FIELD] = "lang-struct-field-symbolic",
  [RUNN_PROPOSAL_FUNCTION] = "lang-function-symbolic",
  [RUNN_PROPOSAL_KEYWORD] = "completion-word-symbolic",
};

G_DECLARE_FINAL_TYPE (RunnOffer, runn_offer, RUNN, OFFER, GObject)

struct _RunnOffer
{
  GObject parent_instance;
  GPtrArray *proposals; /* which own @proposal */
  const RunnProposal *proposal;
  guint tail; /* bytes to replace after the cursor, which may have moved on since the asking */
};

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnOffer,
                               runn_offer,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (GTK_SOURCE_TYPE_COMPLETION_PROPOSAL, NULL))

static void
runn_offer_finalize (GObject *object)
{
  g_ptr_array_unref (RUNN_OFFER (object)->proposals);
  G_OBJECT_CLASS (runn_offer_parent_class)->finalize (object);
}

static void
runn_offer_class_init (RunnOfferClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_offer_finalize;
}

static void
runn_offer_init (RunnOffer *self)
{
}

struct _RunnCompletionProvider
{
  GObject parent_instance;
  RunnProject *project;
  RunnDocument *document;
  RunnStepResults *results;

  GtkSourceCompletion *completion; /* weak */
  gboolean is_requested;           /* rather than brought up by typing */
  gboolean has_selection;
  GListStore *offers; /* of the newest context */
  GTask *populating;  /* waits for the first of them; nullable */
  guint source;
  gboolean is_asking;
  gboolean is_stale;
};

static void provider_iface_init (GtkSourceCompletionProviderInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnCompletionProvider,
                               runn_completion_provider,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (GTK_SOURCE_TYPE_COMPLETION_PROVIDER,
                                                      provider_iface_init))

static void queue_asking (RunnCompletionProvider *self);

static gpointer
find_proposals (RunnQuery *query)
{
  RunnLastRun last_run = runn_step_results_as_last_run (query->results);
  return runn_complete (query->text, query->span.end, &last_run);
}

static void
finish_populating (RunnCompletionProvider *self)
{
  g_autoptr (GTask) task = g_steal_pointer (&self->populating);
  if (task != NULL)
    g_task_return_pointer (task, g_object_ref (self->offers), g_object_unref);
}

/* Enter should still start a new line: a list that came unasked closes once its best row has been
 * typed in full, and selects that row only if it goes on from a word or a dot. */
static gboolean
prepare_list (RunnCompletionProvider *self, RunnQuery *query, const RunnProposal *best)
{
  const char *data = runn_text_get_data (query->text);
  g_autofree char *typed = g_strndup (data + best->span.start, query->span.end - best->span.start);
  gboolean goes_on = *typed != '\0' ? g_str_has_prefix (best->label, typed)
                                    : best->span.start > 0 && data[best->span.start - 1] == '.';
  if (self->completion != NULL)
    g_object_set (self->completion, "select-on-show", self->is_requested || goes_on, NULL);
  return self->is_requested || !g_str_equal (best->text, typed);
}

static void
found_cb (gpointer asker, RunnQuery *query)
{
  RunnCompletionProvider *self = asker;
  self->is_asking = FALSE;
  if (self->is_stale)
    {
      queue_asking (self);
      return;
    }

  GPtrArray *proposals = query->answer;
  g_autoptr (GPtrArray) offers = g_ptr_array_new_with_free_func (g_object_unref);
  gboolean is_wanted = proposals->len > 0 && prepare_list (self, query, proposals->pdata[0]);
  for (guint i = 0; is_wanted && i < MIN (proposals->len, MAX_ROWS); i++)
    {
      RunnOffer *offer = g_object_new (runn_offer_get_type (), NULL);
      offer->proposals = g_ptr_array_ref (proposals);
      offer->proposal = proposals->pdata[i];
      offer->tail = offer->proposal->span.end - query->span.end;
      g_ptr_array_add (offers, offer);
    }
  g_list_store_splice (self->offers, 0, g_list_model_get_n_items (G_LIST_MODEL (self->offers)),
                       offers->pdata, offers->len);
  finish_populating (self);
}

static gboolean
ask_cb (gpointer user_data)
{
  RunnCompletionProvider *self = user_data;
  RunnQuery *query = runn_query_new (self->document);
  query->results = runn_step_results_dup (self->results);
  self->source = 0;
  self->is_asking = TRUE;
  self->is_stale = FALSE;
  runn_query_ask (query, find_proposals, (GDestroyNotify) g_ptr_array_unref, found_cb, self);
  return G_SOURCE_REMOVE;
}

/* When idle, so that the key is painted first. */
static void
queue_asking (RunnCompletionProvider *self)
{
  self->is_stale = TRUE;
  if (self->source == 0 && !self->is_asking)
    self->source = g_idle_add (ask_cb, self);
}

static void
populate_async (GtkSourceCompletionProvider *provider,
                GtkSourceCompletionContext *context,
                GCancellable *cancellable,
                GAsyncReadyCallback callback,
                gpointer user_data)
{
  RunnCompletionProvider *self = RUNN_COMPLETION_PROVIDER (provider);
  /* The context deletes its marks as it goes, which may be after the tab has closed. */
  g_object_set_data_full (G_OBJECT (context), "runn-buffer",
                          g_object_ref (gtk_source_completion_context_get_buffer (context)),
                          g_object_unref);
  g_set_weak_pointer (&self->completion, gtk_source_completion_context_get_completion (context));
  self->is_requested = gtk_source_completion_context_get_activation (context) ==
                       GTK_SOURCE_COMPLETION_ACTIVATION_USER_REQUESTED;
  self->has_selection = FALSE;
  g_object_set (self->completion, "select-on-show", self->is_requested, NULL);
  finish_populating (self);
  g_clear_object (&self->offers);
  self->offers = g_list_store_new (runn_offer_get_type ());
  self->populating = g_task_new (self, cancellable, callback, user_data);
  queue_asking (self);
}

static GListModel *
populate_finish (GtkSourceCompletionProvider *provider, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
refilter (GtkSourceCompletionProvider *provider,
          GtkSourceCompletionContext *context,
          GListModel *model)
{
  queue_asking (RUNN_COMPLETION_PROVIDER (provider));
}

static gboolean
redraw_cb (gpointer offers)
{
  if (g_list_model_get_n_items (offers) > 0)
    g_list_model_items_changed (offers, 0, 1, 1);
  return G_SOURCE_REMOVE;
}

/* Called when a row is selected. The list selects its first only after drawing it unselected. */
static GPtrArray *
list_alternates (GtkSourceCompletionProvider *provider,
                 GtkSourceCompletionContext *context,
                 GtkSourceCompletionProposal *offer)
{
  RunnCompletionProvider *self = RUNN_COMPLETION_PROVIDER (provider);
  if (!self->has_selection)
    g_idle_add_full (G_PRIORITY_DEFAULT, redraw_cb, g_object_ref (self->offers), g_object_unref);
  self->has_selection = TRUE;
  return NULL;
}

static gboolean
is_trigger (GtkSourceCompletionProvider *provider, const GtkTextIter *at, gunichar character)
{
  return character < 128 && strchr (RUNN_COMPLETION_TRIGGERS, (int) character) != NULL;
}

static void
show_text (RunnCompletionProvider *self,
           GtkSourceCompletionCell *cell,
           const char *text,
           gsize limit)
{
  g_autofree char *masked = runn_project_dup_masked (self->project, text);
  g_autofree char *shown = runn_dup_shortened (masked, strlen (masked), limit);
  g_autoptr (GString) plain = g_string_new (shown);
  g_string_replace (plain, "`", "", 0);
  gtk_source_completion_cell_set_text (cell, text ? plain->str : NULL);
}

static void
show_details (RunnCompletionProvider *self,
              GtkSourceCompletionCell *cell,
              const RunnProposal *proposal)
{
  g_autofree char *text = g_strjoin ("\n\n", proposal->detail ? proposal->detail : proposal->label,
                                     proposal->description, NULL);
  show_text (self, cell, text, MAX_DETAILS_LENGTH);
}

/* A signature stands beside the function's name. */
static const char *
get_short_detail (const RunnProposal *proposal)
{
  const char *parameters = proposal->detail ? strchr (proposal->detail, '(') : NULL;
  return proposal->kind == RUNN_PROPOSAL_FUNCTION && parameters ? parameters : proposal->detail;
}

static void
display (GtkSourceCompletionProvider *provider,
         GtkSourceCompletionContext *context,
         GtkSourceCompletionProposal *offer,
         GtkSourceCompletionCell *cell)
{
  RunnCompletionProvider *self = RUNN_COMPLETION_PROVIDER (provider);
  const RunnProposal *proposal = RUNN_OFFER (offer)->proposal;
  GtkSourceCompletionColumn column = gtk_source_completion_cell_get_column (cell);
  if (column == GTK_SOURCE_COMPLETION_COLUMN_ICON)
    gtk_source_completion_cell_set_icon_name (cell, icon_names[proposal->kind]);
  else if (column == GTK_SOURCE_COMPLETION_COLUMN_TYPED_TEXT)
    show_text (self, cell, proposal->label, MAX_LABEL_LENGTH);
  else if (column == GTK_SOURCE_COMPLETION_COLUMN_AFTER)
    show_text (self, cell, get_short_detail (proposal), MAX_DETAIL_LENGTH);
  else if (column == GTK_SOURCE_COMPLETION_COLUMN_COMMENT)
    show_text (self, cell, proposal->description, MAX_COMMENT_LENGTH);
  else if (column == GTK_SOURCE_COMPLETION_COLUMN_DETAILS)
    show_details (self, cell, proposal);
  else
    gtk_source_completion_cell_set_text (cell, NULL);
}

/* @text with each line but the first indented like the line of @offset. */
static char *
dup_indented (const char *text, RunnText *within, guint offset)
{
  guint line;
  runn_text_locate (within, offset, &line, NULL);
  const char *start = runn_text_get_data (within) + runn_text_get_line (within, line).start;
  g_autofree char *line_break = g_strdup_printf ("\n%.*s", (int) strspn (start, " "), start);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  return g_strjoinv (line_break, lines);
}

static gboolean
continue_cb (gpointer completion)
{
  if (gtk_source_completion_get_view (completion) != NULL)
    gtk_source_completion_show (completion);
  return G_SOURCE_REMOVE;
}

static void
activate (GtkSourceCompletionProvider *provider,
          GtkSourceCompletionContext *context,
          GtkSourceCompletionProposal *offer)
{
  RunnCompletionProvider *self = RUNN_COMPLETION_PROVIDER (provider);
  const RunnProposal *proposal = RUNN_OFFER (offer)->proposal;
  GtkSourceView *view =
      gtk_source_completion_context_get_view (context); /* the edit ends @context */
  GtkTextBuffer *buffer = runn_document_get_buffer (self->document);
  RunnText *text = runn_document_get_text (self->document);
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  guint offset = runn_document_get_offset (self->document, &cursor);
  RunnSpan span = { proposal->span.start, offset + RUNN_OFFER (offer)->tail };
  if (span.start > offset || span.end > runn_text_get_length (text))
    return;

  g_autoptr (GtkSourceSnippet) snippet =
      proposal->snippet ? gtk_source_snippet_new_parsed (proposal->snippet, NULL) : NULL;
  g_autofree char *indented = dup_indented (snippet ? "" : proposal->text, text, span.start);
  g_autoptr (RunnEdit) edit = runn_edit_new ();
  runn_edit_replace (edit, span, indented);
  gtk_text_buffer_begin_user_action (buffer);
  if (runn_document_apply (self->document, text, edit) && snippet != NULL)
    gtk_source_view_push_snippet (view, snippet, NULL);
  gtk_text_buffer_end_user_action (buffer);
  if (proposal->continues)
    g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, continue_cb,
                     g_object_ref (gtk_source_view_get_completion (view)), g_object_unref);
}

static void
provider_iface_init (GtkSourceCompletionProviderInterface *iface)
{
  iface->populate_async = populate_async;
  iface->populate_finish = populate_finish;
  iface->refilter = refilter;
  iface->list_alternates = list_alternates;
  iface->is_trigger = is_trigger;
  iface->display = display;
  iface->activate = activate;
}

static void
runn_completion_provider_finalize (GObject *object)
{
  RunnCompletionProvider *self = RUNN_COMPLETION_PROVIDER (object);
  g_clear_weak_pointer (&self->completion);
  g_clear_handle_id (&self->source, g_source_remove);
  g_clear_object (&self->offers);
  g_clear_object (&self->results);
  g_clear_object (&self->document);
  g_clear_object (&self->project);
  G_OBJECT_CLASS (runn_completion_provider_parent_class)->finalize (object);
}

static void
runn_completion_provider_class_init (RunnCompletionProviderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_completion_provider_finalize;
}

static void
runn_completion_provider_init (RunnCompletionProvider *self)
{
}

GtkSourceCompletionProvider *
runn_completion_provider_new (RunnProject *project,
                              RunnDocument *document,
                              RunnStepResults *results)
{
  RunnCompletionProvider *self = g_object_new (RUNN_TYPE_COMPLETION_PROVIDER, NULL);
  self->project = g_object_ref (project);
  self->document = g_object_ref (document);
  self->results = g_object_ref (results);
  return GTK_SOURCE_COMPLETION_PROVIDER (self);
}

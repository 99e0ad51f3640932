#include "config.h"

#include "runn-hover-provider.h"

#include "runn-display.h"
#include "runn-hover.h"
#include "runn-query.h"

#define MAX_WIDTH_CHARS 60
#define MAX_TEXT_LENGTH 1200

struct _RunnHoverProvider
{
  GObject parent_instance;
  RunnProject *project;
  RunnDocument *document;
  RunnStepResults *results;
  RunnNoticeMarks *marks;
};

static void provider_iface_init (GtkSourceHoverProviderInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnHoverProvider,
                               runn_hover_provider,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (GTK_SOURCE_TYPE_HOVER_PROVIDER,
                                                      provider_iface_init))

/* @style is nullable. Without one, the text is prose. */
static void
add_label (RunnHoverProvider *self, GtkBox *box, const char *text, const char *style)
{
  if (text == NULL)
    return;
  g_autofree char *masked = runn_project_dup_masked (self->project, text);
  g_autofree char *shown = runn_dup_shortened (masked, strlen (masked), MAX_TEXT_LENGTH);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", shown, "xalign", 0.0F, "wrap", TRUE, "wrap-mode",
                    PANGO_WRAP_WORD_CHAR, "max-width-chars", MAX_WIDTH_CHARS, NULL);
  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  else
    runn_label_show_prose (GTK_LABEL (label), shown);
  gtk_box_append (box, label);
}

static void
fix_cb (RunnHoverProvider *self, GtkWidget *button)
{
  gtk_widget_hide (gtk_widget_get_ancestor (button, GTK_TYPE_POPOVER));
  runn_project_fix (self->project, g_object_get_data (G_OBJECT (button), "notice"));
}

static void
add_notice (RunnHoverProvider *self, GtkBox *card, RunnNotice *notice)
{
  GtkBox *row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8));
  GtkWidget *icon = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_START, NULL);
  runn_image_show_notice (GTK_IMAGE (icon), notice->kind);
  gtk_box_append (row, icon);
  add_label (self, row, notice->message, NULL);
  gtk_box_append (card, GTK_WIDGET (row));
  if (notice->fix == NULL || !runn_document_has_text (self->document, notice->text))
    return;

  g_autofree char *title = runn_project_dup_masked (self->project, notice->fix_title);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", "", "halign", GTK_ALIGN_START,
                                    "margin-start", 24, "focusable", FALSE, NULL);
  runn_label_show_prose (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))), title);
  g_object_set_data_full (G_OBJECT (button), "notice", g_object_ref (notice), g_object_unref);
  g_signal_connect_object (button, "clicked", G_CALLBACK (fix_cb), self, G_CONNECT_SWAPPED);
  gtk_box_append (card, button);
}

static GtkWidget *
create_card (RunnHoverProvider *self, GPtrArray *notices, const RunnHover *hover)
{
  GtkBox *card = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 6));
  gtk_widget_add_css_class (GTK_WIDGET (card), "hover-card");
  for (guint i = 0; i < notices->len; i++)
    add_notice (self, card, notices->pdata[i]);
  if (hover == NULL)
    return GTK_WIDGET (card);

  if (notices->len > 0)
    gtk_box_append (card, gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  add_label (self, card, hover->heading, "signature");
  add_label (self, card, hover->description, NULL);
  add_label (self, card, hover->value, "value");
  return GTK_WIDGET (card);
}

static gpointer
find_hover (RunnQuery *query)
{
  RunnLastRun last_run = runn_step_results_as_last_run (query->results);
  return runn_hover_find (query->text, query->span.start, &last_run);
}

static void
found_cb (gpointer task, RunnQuery *query)
{
  RunnHoverProvider *self = g_task_get_source_object (task);
  if (g_task_return_error_if_cancelled (task))
    return;
  if (runn_document_has_text (self->document, query->text))
    {
      GtkTextIter at;
      runn_document_get_iter (self->document, &at, query->span.start);
      g_autoptr (GPtrArray) notices = runn_notice_marks_find (self->marks, &at);
      if (notices->len > 0 || query->answer != NULL)
        gtk_source_hover_display_append (g_task_get_task_data (task),
                                         create_card (self, notices, query->answer));
    }
  g_task_return_boolean (task, TRUE);
}

static void
populate_async (GtkSourceHoverProvider *provider,
                GtkSourceHoverContext *context,
                GtkSourceHoverDisplay *display,
                GCancellable *cancellable,
                GAsyncReadyCallback callback,
                gpointer user_data)
{
  RunnHoverProvider *self = RUNN_HOVER_PROVIDER (provider);
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_task_data (task, g_object_ref (display), g_object_unref);
  GtkTextIter at;
  gtk_source_hover_context_get_iter (context, &at);
  RunnQuery *query = runn_query_new (self->document);
  query->span.start = query->span.end = runn_document_get_offset (self->document, &at);
  query->results = runn_step_results_dup (self->results);
  runn_query_ask (query, find_hover, (GDestroyNotify) runn_hover_free, found_cb, task);
}

static gboolean
populate_finish (GtkSourceHoverProvider *provider, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

static void
provider_iface_init (GtkSourceHoverProviderInterface *iface)
{
  iface->populate_async = populate_async;
  iface->populate_finish = populate_finish;
}

static void
runn_hover_provider_finalize (GObject *object)
{
  RunnHoverProvider *self = RUNN_HOVER_PROVIDER (object);
  g_clear_object (&self->marks);
  g_clear_object (&self->results);
  g_clear_object (&self->document);
  g_clear_object (&self->project);
  G_OBJECT_CLASS (runn_hover_provider_parent_class)->finalize (object);
}

static void
runn_hover_provider_class_init (RunnHoverProviderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_hover_provider_finalize;
}

static void
runn_hover_provider_init (RunnHoverProvider *self)
{
}

GtkSourceHoverProvider *
runn_hover_provider_new (RunnProject *project,
                         RunnDocument *document,
                         RunnStepResults *results,
                         RunnNoticeMarks *marks)
{
  RunnHoverProvider *self = g_object_new (RUNN_TYPE_HOVER_PROVIDER, NULL);
  self->project = g_object_ref (project);
  self->document = g_object_ref (document);
  self->results = g_object_ref (results);
  self->marks = g_object_ref (marks);
  return GTK_SOURCE_HOVER_PROVIDER (self);
}

#include "config.h"

#include "runn-record-bar.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-step-target.h"

struct _RunnRecordBar
{
  AdwBin parent_instance;
  RunnProject *project;
  RunnRecorder *recorder;
  RunnEditorPage *page;
  GQueue waiting; /* RunnImports, while the text cannot take them */
  RunnValue *lifted;
  GString *notes; /* lines about what the steps had to leave out */
  guint count;

  GtkLabel *address;
  GtkLabel *status;
  GtkLabel *advice;
};

G_DEFINE_FINAL_TYPE (RunnRecordBar, runn_record_bar, ADW_TYPE_BIN)

static void
show_status (RunnRecordBar *self, const char *text)
{
  g_autofree char *masked = runn_project_dup_masked (self->project, text);
  gtk_label_set_text (self->status, masked);
}

static void
keep_remarks (RunnRecordBar *self, const RunnInsertion *insertion)
{
  RunnValue *lifted = insertion->lifted;
  runn_project_add_variables (self->project, lifted);
  for (gsize i = 0; i < runn_value_get_length (lifted); i++)
    runn_value_replace (
        &self->lifted,
        runn_map_with_entry (self->lifted, runn_map_get_key (lifted, i), runn_value_null ()));
  for (GStrv note = insertion->notes; *note != NULL; note++)
    if (strstr (self->notes->str, *note) == NULL)
      g_string_append_printf (self->notes, "%s\n", *note);
  g_autofree char *advice =
      runn_value_get_length (self->lifted) > 0 ? runn_describe_lifted (self->lifted) : NULL;
  g_autofree char *remarks = g_strconcat (self->notes->str, advice, NULL);
  g_autofree char *masked = runn_project_dup_masked (self->project, g_strchomp (remarks));
  runn_label_show_optional (self->advice, masked);
}

static gboolean
is_being_edited (RunnEditorPage *page)
{
  return gtk_window_is_active (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (page)))) &&
         gtk_widget_get_focus_child (GTK_WIDGET (page)) != NULL;
}

static gboolean
append (RunnRecordBar *self, RunnImport *step, GError **error)
{
  RunnDocument *document = runn_editor_page_get_document (self->page);
  RunnYaml *yaml = runn_document_read_runbook (document, error);
  g_autoptr (RunnInsertion) insertion =
      yaml ? runn_recorder_append (self->recorder, step, runn_yaml_get_text (yaml), error) : NULL;
  if (insertion == NULL)
    return FALSE;
  keep_remarks (self, insertion);
  runn_document_apply (document, runn_yaml_get_text (yaml), insertion->edit);
  self->count++;
  if (gtk_widget_get_mapped (GTK_WIDGET (self->page)) && !is_being_edited (self->page))
    runn_step_cursor_set (self->page, self->project, (int) insertion->position);
  return TRUE;
}

static void
append_waiting (RunnRecordBar *self)
{
  if (self->waiting.length == 0)
    return;
  g_autoptr (GError) error = NULL;
  while (self->waiting.length > 0 && append (self, g_queue_peek_head (&self->waiting), &error))
    runn_import_unref (g_queue_pop_head (&self->waiting));

  g_autofree char *status =
      error != NULL
          ? g_strdup_printf (ngettext ("%u request waits until the text is mended: %s",
                                       "%u requests wait until the text is mended: %s",
                                       self->waiting.length),
                             self->waiting.length, error->message)
          : g_strdup_printf (ngettext ("%u step recorded", "%u steps recorded", self->count),
                             self->count);
  show_status (self, status);
}

static void
recorded_cb (RunnRecordBar *self, RunnImport *step)
{
  g_queue_push_tail (&self->waiting, runn_import_ref (step));
  append_waiting (self);
}

static void
copy_cb (RunnRecordBar *self)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)),
                          runn_recorder_get_url (self->recorder));
  runn_window_show_toast (RUNN_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))),
                          _("Address copied"));
}

void
runn_record_bar_start (RunnRecordBar *self, RunnRecorder *recorder, RunnEditorPage *page)
{
  runn_record_bar_stop (self);
  self->recorder = g_object_ref (recorder);
  self->page = g_object_ref (page);
  self->count = 0;
  self->lifted = runn_value_empty_map ();
  self->notes = g_string_new (NULL);
  g_signal_connect_swapped (recorder, "recorded", G_CALLBACK (recorded_cb), self);
  g_signal_connect_swapped (recorder, "failed", G_CALLBACK (show_status), self);
  g_signal_connect_swapped (page, "unrealize", G_CALLBACK (runn_record_bar_stop), self);
  g_signal_connect_swapped (self->project, "listed", G_CALLBACK (append_waiting), self);
  gtk_label_set_text (self->address, runn_recorder_get_url (recorder));
  show_status (self, _("Send requests to this address in place of the API’s own."));
  gtk_widget_hide (GTK_WIDGET (self->advice));
  gtk_widget_show (GTK_WIDGET (self));
}

guint
runn_record_bar_count_waiting (RunnRecordBar *self)
{
  return self->waiting.length;
}

void
runn_record_bar_stop (RunnRecordBar *self)
{
  if (self->recorder == NULL)
    return;
  runn_recorder_stop (self->recorder);
  g_signal_handlers_disconnect_by_data (self->page, self);
  g_signal_handlers_disconnect_by_data (self->project, self);
  g_clear_object (&self->recorder);
  g_clear_object (&self->page);
  g_queue_clear_full (&self->waiting, (GDestroyNotify) runn_import_unref);
  runn_value_replace (&self->lifted, NULL);
  g_string_free (g_steal_pointer (&self->notes), TRUE);
  gtk_widget_hide (GTK_WIDGET (self));
}

static void
runn_record_bar_dispose (GObject *object)
{
  runn_record_bar_stop (RUNN_RECORD_BAR (object));
  g_clear_object (&RUNN_RECORD_BAR (object)->project);
  G_OBJECT_CLASS (runn_record_bar_parent_class)->dispose (object);
}

static void
runn_record_bar_class_init (RunnRecordBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = runn_record_bar_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/ui/runn-record-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnRecordBar, address);
  gtk_widget_class_bind_template_child (widget_class, RunnRecordBar, status);
  gtk_widget_class_bind_template_child (widget_class, RunnRecordBar, advice);
  gtk_widget_class_bind_template_callback (widget_class, copy_cb);
}

static void
runn_record_bar_init (RunnRecordBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
runn_record_bar_new (RunnProject *project)
{
  RunnRecordBar *self = g_object_new (RUNN_TYPE_RECORD_BAR, NULL);
  self->project = g_object_ref (project);
  return GTK_WIDGET (self);
}

#include "config.h"

#include "runn-paste-dialog.h"

#include <glib/gi18n.h>

#include "runn-actions.h"
#include "runn-display.h"
#include "runn-import.h"

#define MAX_PREVIEW_LENGTH 20000

struct _RunnPasteDialog
{
  AdwWindow parent_instance;
  RunnStepTarget *target;
  RunnImport *import;
  RunnInsertion *insertion; /* as the switches stand */
  RunnValue *environment;
  RunnMask *mask; /* the command's credentials, which are hidden even if they are not lifted */

  GtkWidget *insert_button;
  GtkWidget *text_button;
  GtkLabel *preview;
  GtkLabel *error_label;
  GtkWidget *notes_box;
  GtkLabel *notes;
  GtkListBox *options;
  AdwActionRow *lift_row;
  GtkSwitch *lift_switch;
};

G_DEFINE_FINAL_TYPE (RunnPasteDialog, runn_paste_dialog, ADW_TYPE_WINDOW)

static char *
dup_masked (RunnPasteDialog *self, const char *text)
{
  RunnProject *project = runn_window_get_project (self->target->window);
  g_autofree char *masked = runn_mask_text (self->mask, text, RUNN_MASK_AS_DOTS);
  g_autofree char *safe = project ? runn_project_dup_masked (project, masked) : g_strdup (masked);
  return g_strchomp (runn_dup_shortened (safe, strlen (safe), MAX_PREVIEW_LENGTH));
}

static void
show_text (RunnPasteDialog *self, GtkLabel *label, const char *text)
{
  g_autofree char *masked = dup_masked (self, text);
  runn_label_show_optional (label, masked);
}

static void
show_error (RunnPasteDialog *self, const GError *error)
{
  g_autofree char *text = runn_dup_refusal (NULL, error);
  show_text (self, self->error_label, text);
  gtk_widget_hide (GTK_WIDGET (self->preview));
  gtk_widget_set_sensitive (self->insert_button, FALSE);
}

static RunnInsertion *
create_insertion (RunnPasteDialog *self, gboolean lifts, GError **error)
{
  RunnInsertOptions options = {
    .has_position = TRUE,
    .position = runn_step_target_get_next_position (self->target),
    .desc = _("My scenario"), .names_steps = TRUE, .adds_test = TRUE, .lifts_credentials = lifts,
               .environment = self->environment,
    };
  return runn_import_insert (self->import, runn_yaml_get_text (self->target->yaml), &options,
                             error);
}

static void
update (RunnPasteDialog *self)
{
  g_autoptr (GError) error = NULL;
  g_clear_pointer (&self->insertion, runn_insertion_free);
  self->insertion = create_insertion (self, TRUE, &error);
  if (self->insertion == NULL)
    {
      show_error (self, error);
      return;
    }

  RunnValue *lifted = self->insertion->lifted;
  gboolean has_credentials = runn_value_get_length (lifted) > 0;
  g_autofree char *advice = runn_describe_lifted (lifted);
  gtk_widget_set_visible (GTK_WIDGET (self->lift_row), has_credentials);
  gtk_widget_set_visible (GTK_WIDGET (self->options),
                          has_credentials ||
                              gtk_list_box_get_row_at_index (self->options, 1) != NULL);
  adw_action_row_set_subtitle (self->lift_row, advice);
  if (!gtk_switch_get_active (self->lift_switch))
    {
      runn_mask_add (self->mask, lifted, "");
      adw_action_row_set_subtitle (self->lift_row,
                                   _("They will be written into the runbook as they are."));
      runn_insertion_free (self->insertion);
      self->insertion = create_insertion (self, FALSE, &error);
    }
  if (self->insertion == NULL)
    {
      show_error (self, error);
      return;
    }

  g_autofree char *notes = g_strjoinv ("\n", self->insertion->notes);
  show_text (self, self->preview, self->insertion->preview);
  show_text (self, self->notes, notes);
  gtk_widget_set_visible (self->notes_box, *notes != '\0');
}

static void
reference_switched_cb (GtkSwitch *toggle, GParamSpec *pspec, RunnImportReference *reference)
{
  reference->is_used = gtk_switch_get_active (toggle);
  update (RUNN_PASTE_DIALOG (gtk_widget_get_root (GTK_WIDGET (toggle))));
}

static void
offer_reference (RunnPasteDialog *self, RunnImportReference *reference)
{
  /* Translators: the first is an expression, and the second a part of a request, such as "path" */
  g_autofree char *offer =
      g_strdup_printf (_("Use %s in the %s"), reference->expression, reference->place);
  g_autofree char *masked = dup_masked (self, offer);
  g_autofree char *title = g_markup_escape_text (masked, -1);
  GtkWidget *toggle = g_object_new (GTK_TYPE_SWITCH, "active", reference->is_used, "valign",
                                    GTK_ALIGN_CENTER, NULL);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle",
                                 _("An earlier response had this same value."),
                                    "activatable-widget", toggle, NULL);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), toggle);
  gtk_list_box_append (self->options, row);
  g_signal_connect (toggle, "notify::active", G_CALLBACK (reference_switched_cb), reference);
}

static void
offer_references (RunnPasteDialog *self, RunnProject *project, const char *path)
{
  RunnItem *file = runn_item_find (runn_project_get_root (project), path);
  const RunnYamlNode *steps = runn_yaml_get_steps (self->target->yaml);
  if (file == NULL || steps == NULL || runn_item_get_child_count (file) != steps->length)
    return;
  g_autoptr (GPtrArray) events = g_ptr_array_new ();
  for (guint i = 0; i < runn_step_target_get_next_position (self->target); i++)
    g_ptr_array_add (events, runn_item_get_event (runn_item_get_child (file, i)));
  GPtrArray *references = runn_import_find_references_in_run (self->import, steps, events);
  for (guint i = 0; i < references->len; i++)
    offer_reference (self, references->pdata[i]);
}

static void
read_command (RunnPasteDialog *self, const char *command)
{
  RunnProject *project = runn_window_get_project (self->target->window);
  RunnEditorPage *page = self->target->page;
  const char *path = page ? runn_document_get_path (runn_editor_page_get_document (page)) : NULL;
  g_autofree char *book_directory = path != NULL ? g_path_get_dirname (path) : NULL;
  RunnImportOptions options = { .directory = project ? runn_project_get_directory (project) : NULL,
                                .book_directory = book_directory };
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) inherited = g_get_environ ();
  self->environment = project ? runn_project_dup_environment (project)
                              : runn_loader_read_environment ((const char *const *) inherited);
  self->import = runn_import_new_from_text (command, -1, &options, &error);
  if (self->import == NULL)
    {
      show_error (self, error);
      return;
    }
  if (path != NULL)
    offer_references (self, project, path);
  update (self);
}

static void
insert_cb (RunnPasteDialog *self)
{
  RunnInsertion *insertion = self->insertion;
  g_autoptr (RunnPasteDialog) kept = g_object_ref (self);
  gtk_window_destroy (GTK_WINDOW (kept));
  runn_step_target_apply (
      self->target, g_steal_pointer (&insertion->edit),
      (int) (insertion->position + runn_import_get_step_count (self->import) - 1),
      insertion->lifted, NULL);
}

static void paste_cb (GtkSourceView *view);

static void
paste_plainly (GtkSourceView *view)
{
  g_signal_handlers_block_by_func (view, paste_cb, NULL);
  g_signal_emit_by_name (view, "paste-clipboard");
  g_signal_handlers_unblock_by_func (view, paste_cb, NULL);
}

static void
paste_text_cb (RunnPasteDialog *self)
{
  paste_plainly (runn_editor_page_get_view (runn_actions_get_page (self->target->window)));
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
runn_paste_dialog_finalize (GObject *object)
{
  RunnPasteDialog *self = RUNN_PASTE_DIALOG (object);
  g_clear_pointer (&self->target, runn_step_target_free);
  g_clear_pointer (&self->import, runn_import_unref);
  g_clear_pointer (&self->insertion, runn_insertion_free);
  runn_value_replace (&self->environment, NULL);
  runn_mask_unref (self->mask);
  G_OBJECT_CLASS (runn_paste_dialog_parent_class)->finalize (object);
}

static void
runn_paste_dialog_class_init (RunnPasteDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_paste_dialog_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/ui/runn-paste-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnPasteDialog, insert_button);
  gtk_widget_class_bind_template_child (widget_class, RunnPasteDialog, text_button);
  gtk_widget_class_bind_template_child (widget_class, RunnPasteDialog, preview);
  gtk_widget_class_bind_template_child (widget_class, RunnPasteDialog, error_label);
  gtk_widget_class_bind_template_child (widget_class, RunnPasteDialog, notes_box);
  gtk_widget_class_bind_template_child (widget_class, RunnPasteDialog, notes);
  gtk_widget_class_bind_template_child (widget_class, RunnPasteDialog, options);
  gtk_widget_class_bind_template_child (widget_class, RunnPasteDialog, lift_row);
  gtk_widget_class_bind_template_child (widget_class, RunnPasteDialog, lift_switch);
  gtk_widget_class_bind_template_callback (widget_class, insert_cb);
  gtk_widget_class_bind_template_callback (widget_class, paste_text_cb);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
runn_paste_dialog_init (RunnPasteDialog *self)
{
  self->mask = runn_mask_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
show_dialog (RunnWindow *window, const char *command)
{
  RunnStepTarget *target = runn_step_target_new (window);
  if (target == NULL)
    return;
  RunnEditorPage *page = runn_actions_get_page (window);
  RunnPasteDialog *self = g_object_new (RUNN_TYPE_PASTE_DIALOG, "transient-for", window, NULL);
  self->target = target;
  gtk_widget_set_visible (
      self->text_button,
      page != NULL && gtk_widget_get_mapped (GTK_WIDGET (runn_editor_page_get_view (page))));
  read_command (self, command);
  gtk_window_set_focus (GTK_WINDOW (self), self->insert_button);
  gtk_window_present (GTK_WINDOW (self));
}

static void
retry_cb (RunnWindow *window)
{
  runn_paste_curl (window, TRUE);
}

static void
explain (RunnWindow *window)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (window),
      _("Copy a curl Command First"),
         _("The clipboard holds none. You can copy one from an API’s documentation, or with “Copy as cURL” in a browser’s network panel.")));
  adw_message_dialog_add_responses (dialog, "close",
                                    _("_Cancel"), "retry", _("_Try Again"), NULL);
  adw_message_dialog_set_default_response (dialog, "retry");
  g_signal_connect_swapped (dialog, "response::retry", G_CALLBACK (retry_cb), window);
  gtk_window_present (GTK_WINDOW (dialog));
}

/* FALSE if the clipboard holds no command, and @widget is still there to do something else. */
static gboolean
take_command (GObject *clipboard, GAsyncResult *result, GtkWidget *widget)
{
  g_autofree char *text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
  if (!gtk_widget_get_mapped (widget))
    return TRUE;
  if (text == NULL || !runn_import_looks_like_curl (text))
    return FALSE;
  RunnWindow *window = RUNN_WINDOW (gtk_widget_get_root (widget));
  RunnEditorPage *page = runn_actions_get_page (window);
  if (GTK_SOURCE_IS_VIEW (widget) &&
      runn_document_read_runbook (runn_editor_page_get_document (page), NULL) == NULL)
    return FALSE;
  show_dialog (window, text);
  return TRUE;
}

static void
read_or_ignore_cb (GObject *clipboard, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) window = user_data;
  take_command (clipboard, result, window);
}

static void
read_or_explain_cb (GObject *clipboard, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) window = user_data;
  if (!take_command (clipboard, result, window))
    explain (RUNN_WINDOW (window));
}

static void
read_or_paste_cb (GObject *clipboard, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) view = user_data;
  if (!take_command (clipboard, result, view))
    paste_plainly (GTK_SOURCE_VIEW (view));
}

void
runn_paste_curl (RunnWindow *window, gboolean explains)
{
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (window)), NULL,
                                 explains ? read_or_explain_cb : read_or_ignore_cb,
                                 g_object_ref (window));
}

static void
paste_cb (GtkSourceView *view)
{
  g_signal_stop_emission_by_name (view, "paste-clipboard");
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (view)), NULL,
                                 read_or_paste_cb, g_object_ref (view));
}

void
runn_paste_curl_attach (GtkSourceView *view)
{
  g_signal_connect (view, "paste-clipboard", G_CALLBACK (paste_cb), NULL);
}

#include "config.h"

#include "runn-name-dialog.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-scan.h"

typedef struct
{
  AdwMessageDialog *dialog;
  GtkEditable *entry;
  GtkLabel *hint;
  char *folder;
  char *suggestion;
  gboolean is_yaml;
  char *path; /* for the name as it is typed */
} Asking;

static void
asking_free (gpointer data)
{
  Asking *self = data;
  g_free (self->folder);
  g_free (self->suggestion);
  g_free (self->path);
  g_free (self);
}

/* NULL for a good name. */
static const char *
find_objection (Asking *self, const char *name)
{
  if (name[0] == '\0')
    return "";
  if (strchr (name, G_DIR_SEPARATOR) != NULL)
    return _("A name cannot contain “/”.");
  if (runn_is_hidden_name (name))
    return _("This name would be hidden from the list.");
  if (g_file_test (self->path, G_FILE_TEST_EXISTS))
    return g_str_equal (name, self->suggestion) ? "" : _("This name is taken.");
  return NULL;
}

static void
changed_cb (GTask *task)
{
  Asking *self = g_task_get_task_data (task);
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (self->entry)));
  g_autofree char *full =
      g_strconcat (name, self->is_yaml && !runn_is_yaml_name (name) ? ".yml" : "", NULL);
  g_free (self->path);
  self->path = g_build_filename (self->folder, full, NULL);
  const char *objection = find_objection (self, name);
  runn_label_show_optional (self->hint, objection);
  adw_message_dialog_set_response_enabled (self->dialog, "accept", objection == NULL);
  gtk_entry_set_activates_default (GTK_ENTRY (self->entry), objection == NULL);
}

static void
response_cb (AdwMessageDialog *dialog, const char *response, gpointer user_data)
{
  GTask *task = user_data;
  Asking *self = g_task_get_task_data (task);
  GFile *file = g_str_equal (response, "accept") ? g_file_new_for_path (self->path) : NULL;
  g_signal_handlers_disconnect_by_data (dialog, task);
  g_task_return_pointer (task, file, g_object_unref);
  g_object_unref (task);
}

static GtkWidget *
create_form (Asking *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 6));
  self->entry = g_object_new (GTK_TYPE_ENTRY, "text", self->suggestion, NULL);
  self->hint = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0F, "wrap", TRUE, "css-classes",
                             (const char *[]){ "error", "caption", NULL }, NULL);
  runn_widget_set_accessible_label (self->entry, _("Name"));
  gtk_box_append (box, GTK_WIDGET (self->entry));
  gtk_box_append (box, GTK_WIDGET (self->hint));
  return GTK_WIDGET (box);
}

void
runn_ask_for_name_async (GtkWindow *parent,
                         const RunnNameQuestion *question,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  GTask *task = g_task_new (parent, NULL, callback, user_data);
  Asking *self = g_new0 (Asking, 1);
  g_task_set_task_data (task, self, asking_free);
  self->folder = g_strdup (question->folder);
  self->suggestion = g_filename_display_name (question->suggestion);
  self->is_yaml = question->is_yaml;
  self->dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (parent, question->heading, NULL));
  adw_message_dialog_add_responses (self->dialog, "cancel",
                                    _("_Cancel"), "accept", question->verb, NULL);
  adw_message_dialog_set_response_appearance (self->dialog, "accept", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (self->dialog, "accept");
  adw_message_dialog_set_close_response (self->dialog, "cancel");
  adw_message_dialog_set_extra_child (self->dialog, create_form (self));
  g_signal_connect_object (self->entry, "changed", G_CALLBACK (changed_cb), task,
                           G_CONNECT_SWAPPED);
  g_signal_connect (self->dialog, "response", G_CALLBACK (response_cb), task);
  changed_cb (task);
  gtk_window_present (GTK_WINDOW (self->dialog));

  const char *ending = self->is_yaml ? strrchr (self->suggestion, '.') : NULL;
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (
      self->entry, 0, ending ? (int) g_utf8_pointer_to_offset (self->suggestion, ending) : -1);
}

GFile *
runn_ask_for_name_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}

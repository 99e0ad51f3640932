#include "config.h"

#include "runn-save-dialog.h"

#include <glib/gi18n.h>

static GtkWindow *
get_window (gpointer widget)
{
  return GTK_WINDOW (gtk_widget_get_root (widget));
}

void
runn_show_error (GtkWidget *parent, const char *heading, const char *message)
{
  GtkWidget *dialog = adw_message_dialog_new (get_window (parent), heading, message);
  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}

/* A task's data is the documents that are still to save. */
static RunnDocument *
get_current (GTask *task)
{
  return ((GPtrArray *) g_task_get_task_data (task))->pdata[0];
}

static void save_next (GTask *task_take);
static void saved_cb (GObject *object, GAsyncResult *result, gpointer user_data);

static void
chosen_cb (GtkFileChooser *chooser, int response, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GFile) file = gtk_file_chooser_get_file (chooser);
  g_object_unref (chooser);
  if (response == GTK_RESPONSE_ACCEPT && file != NULL && g_file_peek_path (file) != NULL)
    runn_document_save_as_async (get_current (task), g_file_peek_path (file), saved_cb,
                                 g_object_ref (task));
  else
    g_task_return_boolean (task, FALSE);
}

static void
choose_place (GTask *task_take)
{
  const char *path = runn_document_get_path (get_current (task_take));
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *parent = g_path_get_dirname (path);
  g_autoptr (GFile) folder = g_file_new_for_path (parent);
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new (_("Save As"), get_window (g_task_get_source_object (task_take)),
                                      GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);
  if (g_file_test (parent, G_FILE_TEST_IS_DIR))
    gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (chooser), folder, NULL);
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  g_signal_connect (chooser, "response", G_CALLBACK (chosen_cb), task_take);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
failure_response_cb (AdwMessageDialog *dialog, const char *response, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_signal_handlers_disconnect_by_data (dialog, task);
  if (g_str_equal (response, "save-as"))
    choose_place (g_steal_pointer (&task));
  else
    g_task_return_boolean (task, FALSE);
}

static void
explain_failure (GTask *task_take, const GError *error)
{
  g_autofree char *name =
      g_filename_display_basename (runn_document_get_path (get_current (task_take)));
  g_autofree char *heading = g_strdup_printf (_("Could Not Save “%s”"), name);
  const char *cause =
      g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_NOSPC) ? _("The disk is full.")
                                                                : error->message;
  g_autofree char *body = g_strdup_printf (
      _("%s\n\nThe file on disk is untouched, and your changes are still here."), cause);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (get_window (g_task_get_source_object (task_take)), heading, body));
  adw_message_dialog_add_response (dialog, "close", _("_Close"));
  adw_message_dialog_add_response (dialog, "save-as", _("Save _As…"));
  g_signal_connect (dialog, "response", G_CALLBACK (failure_response_cb), task_take);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
saved_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  GTask *task = user_data;
  g_autoptr (GError) error = NULL;
  if (!runn_document_save_finish (RUNN_DOCUMENT (object), result, &error))
    {
      explain_failure (task, error);
      return;
    }
  g_ptr_array_remove_index (g_task_get_task_data (task), 0);
  save_next (task);
}

static void
save_next (GTask *task_take)
{
  g_autoptr (GTask) task = task_take;
  GPtrArray *documents = g_task_get_task_data (task);
  if (documents->len == 0)
    g_task_return_boolean (task, TRUE);
  else
    runn_document_save_async (get_current (task), saved_cb, g_object_ref (task));
}

static GTask *
create_task (GtkWidget *parent,
             GPtrArray *documents,
             GAsyncReadyCallback callback,
             gpointer user_data)
{
  GTask *task = g_task_new (parent, NULL, callback, user_data);
  GPtrArray *waiting = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < documents->len; i++)
    g_ptr_array_add (waiting, g_object_ref (documents->pdata[i]));
  g_task_set_task_data (task, waiting, (GDestroyNotify) g_ptr_array_unref);
  return task;
}

void
runn_save_documents_async (GtkWidget *parent,
                           GPtrArray *documents,
                           GAsyncReadyCallback callback,
                           gpointer user_data)
{
  save_next (create_task (parent, documents, callback, user_data));
}

void
runn_save_document_as (GtkWidget *parent, RunnDocument *document)
{
  g_autoptr (GPtrArray) documents = g_ptr_array_new ();
  g_ptr_array_add (documents, document);
  choose_place (create_task (parent, documents, NULL, NULL));
}

static void
response_cb (AdwMessageDialog *dialog, const char *response, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_signal_handlers_disconnect_by_data (dialog, task);
  GPtrArray *documents = g_task_get_task_data (task);
  for (guint i = 0; g_str_equal (response, "discard") && i < documents->len; i++)
    runn_document_discard (documents->pdata[i]);
  if (g_str_equal (response, "save"))
    save_next (g_steal_pointer (&task));
  else
    g_task_return_boolean (task, g_str_equal (response, "discard"));
}

static char *
describe_loss (GPtrArray *documents)
{
  if (documents->len > 1)
    return g_strdup_printf (
        ngettext ("%u file has unsaved changes. They are lost unless you save them.",
                  "%u files have unsaved changes. They are lost unless you save them.",
                  documents->len),
        documents->len);
  g_autofree char *name =
      g_filename_display_basename (runn_document_get_path (documents->pdata[0]));
  return g_strdup_printf (_("“%s” has unsaved changes. They are lost unless you save them."),
                             name);
}

void
runn_ask_to_save_async (GtkWidget *parent,
                        GPtrArray *documents,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  GTask *task = create_task (parent, documents, callback, user_data);
  if (documents->len == 0)
    {
      save_next (task);
      return;
    }

  g_autofree char *body = describe_loss (documents);
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (get_window (parent), _("Save Changes?"), body));
  adw_message_dialog_add_responses (
      dialog, "cancel", _("_Cancel"), "discard", _("_Discard"), "save", _("_Save"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance (dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
  adw_message_dialog_set_close_response (dialog, "cancel");
  g_signal_connect (dialog, "response", G_CALLBACK (response_cb), task);
  gtk_window_present (GTK_WINDOW (dialog));
}

gboolean
runn_save_finish (GAsyncResult *result)
{
  return g_task_propagate_boolean (G_TASK (result), NULL);
}

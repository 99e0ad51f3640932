#include "config.h"

#include "runn-save-dialog.h"

#include <glib/gi18n.h>

#include "runn-document.h"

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

static void save_next (GTask *task_take);

static void
saved_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  RunnDocument *document = RUNN_DOCUMENT (object);
  if (runn_document_save_finish (document, result, &error))
    {
      save_next (g_steal_pointer (&task));
      return;
    }
  g_autofree char *name = g_filename_display_basename (runn_document_get_path (document));
  g_autofree char *heading = g_strdup_printf (_("Could Not Save “%s”"), name);
  runn_show_error (g_task_get_source_object (task), heading, error->message);
  g_task_return_boolean (task, FALSE);
}

static void
save_next (GTask *task_take)
{
  g_autoptr (GTask) task = task_take;
  GPtrArray *documents = g_task_get_task_data (task);
  if (documents->len == 0)
    {
      g_task_return_boolean (task, TRUE);
      return;
    }
  g_autoptr (RunnDocument) document = g_ptr_array_steal_index (documents, 0);
  runn_document_save_async (document, saved_cb, g_steal_pointer (&task));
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

static void
response_cb (AdwMessageDialog *dialog, const char *response, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_signal_handlers_disconnect_by_data (dialog, task);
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

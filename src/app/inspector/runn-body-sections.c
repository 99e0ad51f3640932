#include "config.h"

#include "runn-sections.h"

#include <glib/gi18n.h>

#include "runn-save-dialog.h"
#include "runn-value-views.h"
#include "runn-viewer.h"

static void
saved_cb (GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) window = user_data;
  g_autoptr (GError) error = NULL;
  if (!g_file_replace_contents_finish (G_FILE (file), result, NULL, &error) &&
      gtk_widget_get_mapped (window))
    runn_show_error (window, _("Could Not Save the Body"), error->message);
}

void
runn_body_save (GtkWidget *window, RunnField *text, GFile *file)
{
  g_autoptr (GBytes) bytes = runn_value_dup_bytes (runn_field_get_value (text));
  g_file_replace_contents_bytes_async (file, bytes, NULL, FALSE, G_FILE_CREATE_NONE, NULL, saved_cb,
                                       g_object_ref (window));
}

static void
chosen_cb (GtkNativeDialog *dialog, int response)
{
  g_autoptr (GFile) file = gtk_file_chooser_get_file (GTK_FILE_CHOOSER (dialog));
  if (response == GTK_RESPONSE_ACCEPT && file != NULL)
    runn_body_save (GTK_WIDGET (gtk_native_dialog_get_transient_for (dialog)),
                    runn_widget_get_field (dialog), file);
  g_object_unref (dialog);
}

static void
save_cb (GtkWidget *button, const char *name)
{
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new (_("Save Body"), GTK_WINDOW (gtk_widget_get_root (button)),
                                      GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);
  runn_widget_set_field (dialog, runn_widget_get_field (button));
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), name);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  g_signal_connect (dialog, "response", G_CALLBACK (chosen_cb), NULL);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

static GtkWidget *
create_save_button (const RunnBody *body)
{
  GtkWidget *button = runn_icon_button_new ("document-save-symbolic", _("Save Body…"));
  runn_widget_set_field (button, body->text);
  g_signal_connect (button, "clicked", G_CALLBACK (save_cb),
                    body->parsed      ? "body.json"
                    : body->is_binary ? "body"
                                      : "body.txt");
  return button;
}

static GtkWidget *
create_fingerprint (const RunnBody *body)
{
  g_autofree char *size = g_format_size (runn_value_get_length (runn_field_get_value (body->text)));
  g_autofree char *line =
      body->is_masked ? g_strdup_printf (_("As masked: %s · SHA-256 %s"), size, body->checksum)
                      : g_strdup_printf (_("%s · SHA-256 %s"), size, body->checksum);
  g_autoptr (RunnValue) checksum = runn_value_new_string (body->checksum, -1);
  g_autoptr (RunnField) field = runn_field_new_computed (NULL, checksum);
  GtkWidget *label = runn_line_label_new ("caption");
  g_object_set (label, "label", line, "tooltip-text", line, "focusable", TRUE, NULL);
  gtk_widget_add_css_class (label, "dim-label");
  gtk_widget_add_css_class (label, "field");
  runn_widget_set_field (label, field);
  return label;
}

static void
add_view (RunnViewer *viewer, const char *title, GtkWidget *view, RunnField *field)
{
  runn_widget_set_field (view, field);
  runn_viewer_add (viewer, title, view);
}

static GtkWidget *
create_picture (GdkTexture *image)
{
  return g_object_new (GTK_TYPE_PICTURE, "paintable", image, "content-fit",
                       GTK_CONTENT_FIT_SCALE_DOWN, "alternative-text", _("Image"), NULL);
}

void
runn_page_add_body (GtkBox *page, const RunnBody *body)
{
  if (body->text == NULL)
    return;
  RunnValue *text = runn_field_get_value (body->text);
  RunnViewer *viewer = runn_viewer_new (_("Body"));
  if (body->image != NULL)
    add_view (viewer, _("Image"), create_picture (body->image), body->text);
  if (body->parsed != NULL)
    {
      add_view (viewer, _("Tree"), runn_value_tree_new (body->parsed, NULL), body->parsed);
      add_view (viewer, _("Text"),
                           runn_value_text_new (runn_field_get_value (body->parsed), _("Body")),
                                                body->parsed);
    }
  add_view (viewer, _("Raw"), (body->is_binary ? runn_value_text_new_hex : runn_value_text_new) (
                                   text, _("Body")), body->text);
  runn_viewer_add_button (viewer, create_save_button (body));
  gtk_box_append (GTK_BOX (viewer), create_fingerprint (body));
  gtk_box_append (page, GTK_WIDGET (viewer));
}

void
runn_page_add_text (GtkBox *page, const char *heading, RunnField *text)
{
  RunnValue *value = runn_field_get_value (text);
  if (!runn_value_is (value, RUNN_VALUE_STRING) || runn_value_get_length (value) == 0)
    return;
  RunnViewer *viewer = runn_viewer_new (heading);
  add_view (viewer, heading, runn_value_text_new (value, heading), text);
  gtk_box_append (page, GTK_WIDGET (viewer));
}

void
runn_page_add_tree (GtkBox *page, const char *heading, RunnField *field, GStrv changed)
{
  RunnValue *value = runn_field_get_value (field);
  if (runn_value_count_fields (value) == 0)
    {
      runn_page_add_text (page, heading, field);
      return;
    }
  RunnViewer *viewer = runn_viewer_new (heading);
  runn_viewer_add (viewer, heading, runn_value_tree_new (field, changed));
  gtk_box_append (page, GTK_WIDGET (viewer));
}

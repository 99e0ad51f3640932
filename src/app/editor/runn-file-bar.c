#include "config.h"

#include "runn-file-bar.h"

#include <glib/gi18n.h>

GtkWidget *
runn_file_bar_new (void)
{
  GtkInfoBar *bar = g_object_new (GTK_TYPE_INFO_BAR, "revealed", FALSE, NULL);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                   "xalign", 0.0F, "hexpand", TRUE, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_info_bar_add_child (bar, label);
  gtk_info_bar_add_child (bar, button);
  g_object_set_data (G_OBJECT (bar), "label", label);
  return GTK_WIDGET (bar);
}

static void
show (GtkInfoBar *bar, GtkMessageType type, const char *text, gboolean can_save_in_place)
{
  GtkWidget *label = g_object_get_data (G_OBJECT (bar), "label");
  gtk_label_set_text (GTK_LABEL (label), text);
  g_object_set (gtk_widget_get_next_sibling (label), "label",
                can_save_in_place ? _("Save")
                                  : _("Save As…"), "action-name",
                                       can_save_in_place ? "win.save" : "win.save-as", NULL);
  gtk_info_bar_set_message_type (bar, type);
  gtk_info_bar_set_revealed (bar, TRUE);
}

void
runn_file_bar_show (GtkInfoBar *bar, RunnDocument *document)
{
  gboolean is_ready = document != NULL && runn_document_get_state (document) == RUNN_DOCUMENT_READY;
  if (document != NULL && runn_document_get_draft_error (document) != NULL)
    {
      g_autofree char *text =
          g_strdup_printf (_("Your unsaved changes would not survive a crash. %s"),
                              runn_document_get_draft_error (document));
      show (bar, GTK_MESSAGE_ERROR, text, FALSE);
    }
  else if (is_ready && runn_document_is_missing (document))
    show (bar, GTK_MESSAGE_WARNING, _("This file is no longer on disk."), TRUE);
  else if (is_ready && runn_document_is_read_only (document))
    show (bar, GTK_MESSAGE_INFO, _("This file is read-only."), FALSE);
  else if (is_ready && runn_document_is_recovered (document))
    show (bar, GTK_MESSAGE_INFO, _("Your unsaved changes were recovered."), TRUE);
  else
    gtk_info_bar_set_revealed (bar, FALSE);
}

#include "config.h"

#include "runn-bottom-pages.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-text-scroller.h"

/* Laying text out is slow, so only the end of a flood is kept. */
#define MAX_BATCH_BYTES 32768
#define MAX_CHARACTERS 200000

static void
trim (GtkTextBuffer *buffer)
{
  int excess = gtk_text_buffer_get_char_count (buffer) - MAX_CHARACTERS;
  if (excess <= 0)
    return;
  GtkTextIter start, end;
  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_get_iter_at_offset (buffer, &end, excess);
  gtk_text_buffer_delete (buffer, &start, &end);
}

static void
output_cb (GtkTextView *view, const char *text)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view));
  gboolean is_at_end =
      gtk_adjustment_get_value (scroll) + 2 * gtk_adjustment_get_page_size (scroll) >=
      gtk_adjustment_get_upper (scroll);
  GtkTextIter end;
  gtk_text_buffer_get_end_iter (buffer, &end);
  gsize length = strlen (text);
  if (length > MAX_BATCH_BYTES)
    {
      g_autofree char *note = g_strdup_printf ("\n%s\n", _("[Some output is left out here]"));
      gtk_text_buffer_insert (buffer, &end, note, -1);
      text = g_utf8_find_next_char (text + length - MAX_BATCH_BYTES, NULL);
    }
  gtk_text_buffer_insert (buffer, &end, text, -1);
  trim (buffer);
  if (is_at_end)
    gtk_text_view_scroll_mark_onscreen (view, gtk_text_buffer_get_mark (buffer, "end"));
}

/* A run may name a secret after it was printed, so at each pause and at its end all is masked once
 * more. */
static void
state_changed_cb (GtkTextBuffer *buffer, RunnRunModel *run)
{
  if (runn_run_model_get_state (run) == RUNN_RUN_RUNNING)
    return;
  g_autofree char *text = NULL;
  g_object_get (buffer, "text", &text, NULL);
  g_autofree char *shown = runn_run_model_dup_masked (run, text);
  if (!g_str_equal (text, shown))
    gtk_text_buffer_set_text (buffer, shown, -1);
}

static void
started_cb (GtkTextBuffer *buffer)
{
  gtk_text_buffer_set_text (buffer, "", 0);
}

GtkWidget *
runn_output_page_new (RunnProject *project)
{
  GtkTextView *view =
      g_object_new (GTK_TYPE_TEXT_VIEW, "editable", FALSE, "cursor-visible", FALSE, "monospace",
                    TRUE, "wrap-mode", GTK_WRAP_CHAR, "left-margin", 12, "top-margin", 6, NULL);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GtkTextIter end;
  gtk_text_buffer_set_enable_undo (buffer, FALSE);
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_create_mark (buffer, "end", &end, FALSE);
  runn_widget_set_accessible_label (view, _("Output"));

  RunnRunModel *run = runn_project_get_run (project);
  g_signal_connect_object (run, "started", G_CALLBACK (started_cb), buffer, G_CONNECT_SWAPPED);
  g_signal_connect_object (run, "output", G_CALLBACK (output_cb), view, G_CONNECT_SWAPPED);
  g_signal_connect_object (run, "state-changed", G_CALLBACK (state_changed_cb), buffer,
                           G_CONNECT_SWAPPED);
  return runn_text_scroller_new (GTK_WIDGET (view));
}

#include "config.h"

#include "runn-notice-marks.h"

#include "runn-notice.h"

static GtkTextTag *
clear_tag (GtkTextBuffer *buffer, const char *name, const char *color)
{
  GtkTextTag *tag = gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (buffer), name);
  if (tag == NULL)
    {
      GdkRGBA rgba;
      gdk_rgba_parse (&rgba, color);
      return gtk_text_buffer_create_tag (buffer, name, "underline", PANGO_UNDERLINE_ERROR,
                                         "underline-rgba", &rgba, NULL);
    }
  GtkTextIter start, end;
  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_text_buffer_remove_tag (buffer, tag, &start, &end);
  return tag;
}

static void
underline (GtkTextBuffer *buffer, GtkTextTag *tag, const RunnNotice *notice)
{
  GtkTextIter start;
  gtk_text_buffer_get_iter_at_line_offset (buffer, &start, (int) notice->line - 1,
                                           (int) notice->column - 1);
  GtkTextIter end = start;
  if (gtk_text_iter_ends_line (&end))
    gtk_text_iter_backward_char (&start);
  else
    gtk_text_iter_forward_to_line_end (&end);
  gtk_text_buffer_apply_tag (buffer, tag, &start, &end);
}

void
runn_mark_notices (RunnDocument *document, GListModel *notices)
{
  GtkTextBuffer *buffer = runn_document_get_buffer (document);
  GtkTextTag *warning = clear_tag (buffer, "warning", "#e5a50a");
  GtkTextTag *error = clear_tag (buffer, "error", "#ed333b");
  for (guint i = 0; i < g_list_model_get_n_items (notices); i++)
    {
      g_autoptr (RunnNotice) notice = g_list_model_get_item (notices, i);
      if (notice->line > 0 && g_str_equal (notice->path, runn_document_get_path (document)))
        underline (buffer, notice->kind == RUNN_NOTICE_ERROR ? error : warning, notice);
    }
}

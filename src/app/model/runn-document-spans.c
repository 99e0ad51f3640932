/* Between the spans of a document's text and the places of its buffer. */

#include "config.h"

#include "runn-document.h"

/* Not if the buffer has U+2029, which it takes for a line end, or starts with a pasted byte order
 * mark, which the text lacks. Characters are then counted from the end. */
static gboolean
has_same_lines (GtkTextBuffer *buffer, RunnText *text)
{
  GtkTextIter start;
  gtk_text_buffer_get_start_iter (buffer, &start);
  return gtk_text_iter_get_char (&start) != 0xfeff &&
         (guint) gtk_text_buffer_get_line_count (buffer) == runn_text_get_line_count (text);
}

void
runn_document_get_iter (RunnDocument *self, GtkTextIter *iter, guint offset)
{
  GtkTextBuffer *buffer = runn_document_get_buffer (self);
  RunnText *text = runn_document_get_text (self);
  if (!has_same_lines (buffer, text))
    {
      const char *rest = runn_text_get_data (text) + MIN (offset, runn_text_get_length (text));
      gtk_text_buffer_get_end_iter (buffer, iter);
      gtk_text_iter_backward_chars (iter, (int) g_utf8_strlen (rest, -1));
      return;
    }
  guint line, column;
  runn_text_locate (text, offset, &line, &column);
  gtk_text_buffer_get_iter_at_line (buffer, iter, (int) line - 1);
  gtk_text_iter_forward_chars (iter, (int) column - 1);
}

guint
runn_document_get_offset (RunnDocument *self, const GtkTextIter *iter)
{
  GtkTextBuffer *buffer = runn_document_get_buffer (self);
  RunnText *text = runn_document_get_text (self);
  if (has_same_lines (buffer, text))
    return runn_text_get_line (text, gtk_text_iter_get_line (iter) + 1).start +
           gtk_text_iter_get_line_index (iter);
  GtkTextIter end;
  gtk_text_buffer_get_end_iter (buffer, &end);
  g_autofree char *rest = gtk_text_buffer_get_text (buffer, iter, &end, TRUE);
  return runn_text_get_length (text) - MIN (strlen (rest), runn_text_get_length (text));
}

guint
runn_document_get_cursor_line (RunnDocument *self)
{
  GtkTextBuffer *buffer = runn_document_get_buffer (self);
  GtkTextIter cursor;
  guint line;
  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  runn_text_locate (runn_document_get_text (self), runn_document_get_offset (self, &cursor), &line,
                    NULL);
  return line;
}

RunnSpan
runn_document_get_selection (RunnDocument *self)
{
  GtkTextIter start, end;
  gtk_text_buffer_get_selection_bounds (runn_document_get_buffer (self), &start, &end);
  return (RunnSpan){ runn_document_get_offset (self, &start),
                     runn_document_get_offset (self, &end) };
}

gboolean
runn_document_apply (RunnDocument *self, RunnText *text, const RunnEdit *edit)
{
  if (!runn_document_takes_edits (self) || !runn_document_has_text (self, text))
    return FALSE;

  /* From the last to the first, so that each leaves the places of the rest as they are. */
  GtkTextBuffer *buffer = runn_document_get_buffer (self);
  g_autoptr (RunnText) before = runn_text_ref (text);
  const char *data = runn_text_get_data (before);
  glong position = gtk_text_buffer_get_char_count (buffer);
  const char *counted = data + runn_text_get_length (before);
  gtk_text_buffer_begin_user_action (buffer);
  for (guint i = edit->replacements->len; i > 0; i--)
    {
      const RunnReplacement *replacement =
          &g_array_index (edit->replacements, RunnReplacement, i - 1);
      const char *from = data + replacement->span.start;
      position -= g_utf8_strlen (from, counted - from);
      counted = from;

      GtkTextIter start, end;
      gtk_text_buffer_get_iter_at_offset (buffer, &start, (int) position);
      end = start;
      gtk_text_iter_forward_chars (
          &end, (int) g_utf8_strlen (from, replacement->span.end - replacement->span.start));
      gtk_text_buffer_delete (buffer, &start, &end);
      gtk_text_buffer_insert (buffer, &start, replacement->text, -1);
    }
  gtk_text_buffer_end_user_action (buffer);
  return TRUE;
}

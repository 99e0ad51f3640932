#include "config.h"

#include "runn-document.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "runn-source.h"
#include "runn-text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct _RunnDocument
{
  GObject parent_instance;
  GFile *file;
  GFileMonitor *monitor;
  GtkTextBuffer *buffer;
  RunnText *text; /* NULL since the last change */
  RunnDocumentState state;
  char *error;

  GBytes *base;  /* the file as it was loaded or saved */
  GBytes *rival; /* in a conflict, the file as it is now */
  gboolean has_byte_order_mark;
  gboolean uses_crlf;
  GQueue saves;     /* GTasks; the first is under way */
  guint generation; /* grows with each read and save, so that an overtaken read is dropped */
};

G_DEFINE_FINAL_TYPE (RunnDocument, runn_document, G_TYPE_OBJECT)

static guint state_changed_signal;

static void
replace_bytes (GBytes **slot, GBytes *bytes)
{
  g_autoptr (GBytes) old = *slot;
  *slot = bytes ? g_bytes_ref (bytes) : NULL;
}

static void
set_state (RunnDocument *self, RunnDocumentState state)
{
  self->state = state;
  g_signal_emit (self, state_changed_signal, 0);
}

static void
set_unreadable (RunnDocument *self, const char *message)
{
  g_free (self->error);
  self->error = g_strdup (message);
  set_state (self, RUNN_DOCUMENT_UNREADABLE);
}

static gboolean
has_bare_line_feed (const char *text, gsize length)
{
  for (gsize i = 0; i < length; i++)
    if (text[i] == '\n' && (i == 0 || text[i - 1] != '\r'))
      return TRUE;
  return FALSE;
}

static void
insert_text_cb (GtkTextBuffer *buffer, GtkTextIter *at, char *text, int length, RunnDocument *self)
{
  if (!self->uses_crlf || !has_bare_line_feed (text, length))
    return;
  g_autoptr (GString) converted = g_string_new_len (text, length);
  g_string_replace (converted, "\r\n", "\n", 0);
  g_string_replace (converted, "\n", "\r\n", 0);
  g_signal_stop_emission_by_name (buffer, "insert-text");
  gtk_text_buffer_insert (buffer, at, converted->str, (int) converted->len);
}

static void
replace_text (RunnDocument *self, const char *text, gsize length)
{
  GtkTextIter start, end;
  gtk_text_buffer_get_iter_at_mark (self->buffer, &start,
                                    gtk_text_buffer_get_insert (self->buffer));
  int line = gtk_text_iter_get_line (&start);

  gboolean is_first = self->base == NULL;
  (is_first ? gtk_text_buffer_begin_irreversible_action
            : gtk_text_buffer_begin_user_action) (self->buffer);
  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  gtk_text_buffer_delete (self->buffer, &start, &end);
  gtk_text_buffer_insert (self->buffer, &start, text, (int) length);
  (is_first ? gtk_text_buffer_end_irreversible_action
            : gtk_text_buffer_end_user_action) (self->buffer);

  gtk_text_buffer_get_iter_at_line (self->buffer, &start, line);
  gtk_text_buffer_place_cursor (self->buffer, &start);
  gtk_text_buffer_set_modified (self->buffer, FALSE);
}

static void
show_contents (RunnDocument *self, GBytes *contents)
{
  gsize length;
  const char *data = g_bytes_get_data (contents, &length);
  const char *text = length > 0 ? runn_skip_byte_order_mark (data, &length) : "";
  if (!g_utf8_validate_len (text, length, NULL))
    {
      gtk_text_buffer_set_modified (self->buffer, FALSE);
      set_unreadable (self, _("The file is not UTF-8 text. Save it as UTF-8 to edit it here."));
      return;
    }

  self->has_byte_order_mark = length < g_bytes_get_size (contents);
  self->uses_crlf = memchr (text, '\n', length) != NULL && !has_bare_line_feed (text, length);
  replace_text (self, text, length);
  replace_bytes (&self->base, contents);
  set_state (self, RUNN_DOCUMENT_READY);
}

static void
take_in (RunnDocument *self, GBytes *contents)
{
  if (self->base != NULL && g_bytes_equal (contents, self->base))
    set_state (self, RUNN_DOCUMENT_READY);
  else if (!runn_document_is_modified (self))
    show_contents (self, contents);
  else
    {
      replace_bytes (&self->rival, contents);
      set_state (self, RUNN_DOCUMENT_CONFLICT);
    }
}

static void
loaded_cb (GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  RunnDocument *self = g_task_get_source_object (task);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) contents = g_file_load_bytes_finish (G_FILE (file), result, NULL, &error);
  gboolean is_current = GPOINTER_TO_UINT (g_task_get_task_data (task)) == self->generation;
  if (is_current && contents != NULL)
    take_in (self, contents);
  else if (is_current && self->base == NULL)
    set_unreadable (self, error->message);
  g_task_return_boolean (task, TRUE);
}

static void
read_file (RunnDocument *self)
{
  if (!g_queue_is_empty (&self->saves))
    return;
  GTask *task = g_task_new (self, NULL, NULL, NULL);
  g_task_set_task_data (task, GUINT_TO_POINTER (++self->generation), NULL);
  g_file_load_bytes_async (self->file, NULL, loaded_cb, task);
}

static void
file_changed_cb (RunnDocument *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    read_file (self);
}

typedef struct
{
  char *path;
  GBytes *expected;
  GBytes *contents;
} Write;

static void
write_free (gpointer data)
{
  Write *write = data;
  g_free (write->path);
  g_bytes_unref (write->expected);
  g_bytes_unref (write->contents);
  g_free (write);
}

static gboolean
write_file (const Write *write, GError **error)
{
  g_autofree char *target = realpath (write->path, NULL); /* a link stays a link */
  gsize length;
  const char *data = g_bytes_get_data (write->contents, &length);
  if (target == NULL)
    return runn_file_save (write->path, data, length, error);

  g_autoptr (GFile) file = g_file_new_for_path (target);
  g_autoptr (GBytes) present = g_file_load_bytes (file, NULL, NULL, error);
  if (present == NULL)
    return FALSE;
  if (!g_bytes_equal (present, write->expected))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG,
                           _("Another program has changed the file."));
      return FALSE;
    }
  if (g_access (target, W_OK) != 0)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_READ_ONLY, _("The file is read-only."));
      return FALSE;
    }

  return runn_file_save (target, data, length, error);
}

static void
write_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;
  if (write_file (data, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void start_write (RunnDocument *self);

static void
written_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  RunnDocument *self = RUNN_DOCUMENT (object);
  Write *write = g_task_get_task_data (G_TASK (result));
  g_autoptr (GTask) save = g_queue_pop_head (&self->saves);
  GError *error = NULL;
  if (g_task_propagate_boolean (G_TASK (result), &error))
    {
      g_autoptr (GBytes) present = runn_document_dup_contents (self);
      replace_bytes (&self->base, write->contents);
      gtk_text_buffer_set_modified (self->buffer, !g_bytes_equal (present, write->contents));
    }

  if (g_queue_is_empty (&self->saves))
    read_file (self);
  else
    start_write (self);
  if (error != NULL)
    g_task_return_error (save, error);
  else
    g_task_return_boolean (save, TRUE);
}

static void
start_write (RunnDocument *self)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, written_cb, NULL);
  Write *write = g_new (Write, 1);
  *write = (Write){ g_file_get_path (self->file), g_bytes_ref (self->base),
                    runn_document_dup_contents (self) };
  self->generation++;
  g_task_set_task_data (task, write, write_free);
  g_task_run_in_thread (task, write_in_thread);
}

void
runn_document_save_async (RunnDocument *self, GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (self->base != NULL);
  g_queue_push_tail (&self->saves, g_task_new (self, NULL, callback, user_data));
  if (self->saves.length == 1)
    start_write (self);
}

gboolean
runn_document_save_finish (RunnDocument *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
runn_document_keep_edits (RunnDocument *self)
{
  g_return_if_fail (self->state == RUNN_DOCUMENT_CONFLICT);
  replace_bytes (&self->base, self->rival);
  gtk_text_buffer_set_modified (self->buffer, TRUE);
  set_state (self, RUNN_DOCUMENT_READY);
}

void
runn_document_take_file (RunnDocument *self)
{
  g_return_if_fail (self->state == RUNN_DOCUMENT_CONFLICT);
  show_contents (self, self->rival);
}

static void
runn_document_finalize (GObject *object)
{
  RunnDocument *self = RUNN_DOCUMENT (object);
  g_clear_object (&self->file);
  g_clear_object (&self->monitor);
  g_clear_object (&self->buffer);
  g_clear_pointer (&self->base, g_bytes_unref);
  g_clear_pointer (&self->rival, g_bytes_unref);
  g_clear_pointer (&self->text, runn_text_unref);
  g_free (self->error);
  G_OBJECT_CLASS (runn_document_parent_class)->finalize (object);
}

static void
runn_document_class_init (RunnDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_document_finalize;
  state_changed_signal = g_signal_new ("state-changed", RUNN_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
forget_text (RunnDocument *self)
{
  g_clear_pointer (&self->text, runn_text_unref);
}

static void
runn_document_init (RunnDocument *self)
{
  self->buffer = GTK_TEXT_BUFFER (gtk_source_buffer_new (NULL));
  g_signal_connect_object (self->buffer, "insert-text", G_CALLBACK (insert_text_cb), self, 0);
  g_signal_connect_object (self->buffer, "changed", G_CALLBACK (forget_text), self,
                           G_CONNECT_SWAPPED);
}

RunnDocument *
runn_document_new (const char *path)
{
  RunnDocument *self = g_object_new (RUNN_TYPE_DOCUMENT, NULL);
  self->file = g_file_new_for_path (path);
  self->monitor = g_file_monitor_file (self->file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (file_changed_cb), self,
                             G_CONNECT_SWAPPED);

  GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default ();
  gtk_source_buffer_set_language (
      GTK_SOURCE_BUFFER (self->buffer),
      gtk_source_language_manager_guess_language (languages, path, NULL));
  read_file (self);
  return self;
}

const char *
runn_document_get_path (RunnDocument *self)
{
  return g_file_peek_path (self->file);
}

GtkTextBuffer *
runn_document_get_buffer (RunnDocument *self)
{
  return self->buffer;
}

RunnDocumentState
runn_document_get_state (RunnDocument *self)
{
  return self->state;
}

const char *
runn_document_get_error (RunnDocument *self)
{
  return self->error;
}

gboolean
runn_document_is_modified (RunnDocument *self)
{
  return self->base != NULL && gtk_text_buffer_get_modified (self->buffer);
}

GBytes *
runn_document_dup_contents (RunnDocument *self)
{
  GtkTextIter start, end;
  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  g_autofree char *text = gtk_text_buffer_get_text (self->buffer, &start, &end, TRUE);
  char *contents = g_strconcat (self->has_byte_order_mark ? BYTE_ORDER_MARK : "", text, NULL);
  return g_bytes_new_take (contents, strlen (contents));
}

RunnText *
runn_document_get_text (RunnDocument *self)
{
  if (self->text == NULL)
    {
      g_autoptr (GBytes) contents = runn_document_dup_contents (self);
      self->text = runn_text_new (runn_document_get_path (self), contents);
    }
  return self->text;
}

void
runn_document_get_iter (RunnDocument *self, GtkTextIter *iter, guint offset)
{
  guint line, column;
  runn_text_locate (runn_document_get_text (self), offset, &line, &column);
  gtk_text_buffer_get_iter_at_line (self->buffer, iter, (int) line - 1);
  gtk_text_iter_forward_chars (iter, (int) column - 1);
}

guint
runn_document_get_offset (RunnDocument *self, const GtkTextIter *iter)
{
  RunnText *text = runn_document_get_text (self);
  guint line = MIN ((guint) gtk_text_iter_get_line (iter) + 1, runn_text_get_line_count (text));
  return MIN (runn_text_get_line (text, line).start + gtk_text_iter_get_line_index (iter),
              runn_text_get_length (text));
}

gboolean
runn_document_apply (RunnDocument *self, RunnText *text, const RunnEdit *edit)
{
  if (self->base == NULL ||
      !g_str_equal (runn_text_get_data (text), runn_text_get_data (runn_document_get_text (self))))
    return FALSE;

  /* From the last to the first, so that each leaves the places of the rest as they are. */
  g_autoptr (RunnText) before = runn_text_ref (text);
  const char *data = runn_text_get_data (before);
  glong position = g_utf8_strlen (data, -1);
  const char *counted = data + runn_text_get_length (before);
  gtk_text_buffer_begin_user_action (self->buffer);
  for (guint i = edit->replacements->len; i > 0; i--)
    {
      const RunnReplacement *replacement =
          &g_array_index (edit->replacements, RunnReplacement, i - 1);
      const char *from = data + replacement->span.start;
      position -= g_utf8_strlen (from, counted - from);
      counted = from;

      GtkTextIter start, end;
      gtk_text_buffer_get_iter_at_offset (self->buffer, &start, (int) position);
      end = start;
      gtk_text_iter_forward_chars (
          &end, (int) g_utf8_strlen (from, replacement->span.end - replacement->span.start));
      gtk_text_buffer_delete (self->buffer, &start, &end);
      gtk_text_buffer_insert (self->buffer, &start, replacement->text, -1);
    }
  gtk_text_buffer_end_user_action (self->buffer);
  return TRUE;
}

#include "config.h"

#include "runn-document.h"

#include <glib/gi18n.h>

#include "runn-disk.h"
#include "runn-text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define CHECK_DELAY_MS 80 /* git and editors replace a file in several steps */
#define DRAFT_DELAY_MS 200

struct _RunnDocument
{
  GObject parent_instance;
  char *directory;
  char *path;
  GFileMonitor *monitor;
  GtkTextBuffer *buffer;
  RunnText *text; /* NULL since the last change */
  RunnDocumentState state;
  char *error;

  char *base;          /* the checksum of the file as it was loaded or saved */
  RunnDiskFile *rival; /* in a conflict, the file as it is now */
  RunnFileIdentity identity;
  gboolean is_missing;
  gboolean is_read_only;
  gboolean has_byte_order_mark;
  gboolean uses_crlf;
  gboolean is_undoing; /* or redoing, which brings text back as it was */
  GQueue saves;        /* GTasks, with the path to save as or NULL; the first is under way */
  guint generation;    /* grows with each read and save, so that an overtaken read is dropped */
  guint check_source;

  RunnDraft *draft; /* nullable */
  char *draft_error;
  guint draft_source;
  gboolean is_recovered;
};

G_DEFINE_FINAL_TYPE (RunnDocument, runn_document, G_TYPE_OBJECT)

static guint state_changed_signal, moved_signal;

static void
replace_string (char **slot, const char *text)
{
  g_autofree char *old = *slot;
  *slot = g_strdup (text);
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
  replace_string (&self->error, message);
  set_state (self, RUNN_DOCUMENT_UNREADABLE);
}

static void
draft_written_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (RunnDocument) self = user_data;
  g_autoptr (GError) error = NULL;
  gboolean is_kept = runn_draft_write_finish (result, &error) || !runn_document_is_modified (self);
  if (is_kept == (self->draft_error == NULL))
    return;
  replace_string (&self->draft_error, is_kept ? NULL : error->message);
  set_state (self, self->state);
}

static void
write_draft (RunnDocument *self, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GBytes) contents = runn_document_dup_contents (self);
  if (self->draft == NULL)
    self->draft = runn_draft_new ();
  runn_draft_write_async (self->draft,
                          &(RunnDraftText){ self->directory, self->path, self->base, contents },
                          callback, user_data);
}

static void
draft_due_cb (gpointer user_data)
{
  RunnDocument *self = user_data;
  self->draft_source = 0;
  write_draft (self, draft_written_cb, g_object_ref (self));
}

/* Further typing does not put the draft off. */
static void
update_draft (RunnDocument *self)
{
  if (runn_document_is_modified (self))
    {
      if (self->draft_source == 0)
        self->draft_source = g_timeout_add_once (DRAFT_DELAY_MS, draft_due_cb, self);
      return;
    }
  g_clear_handle_id (&self->draft_source, g_source_remove);
  g_clear_pointer (&self->draft_error, g_free);
  self->is_recovered = FALSE;
  if (self->draft != NULL)
    runn_draft_remove (self->draft);
  g_clear_pointer (&self->draft, runn_draft_free);
}

static gboolean
has_checksum (RunnDocument *self, const char *checksum)
{
  g_autoptr (GBytes) contents = runn_document_dup_contents (self);
  g_autofree char *own = runn_checksum_bytes (contents);
  return g_strcmp0 (own, checksum) == 0;
}

/* The buffer's own idea of this goes wrong when undoing past a save. */
static void
update_modified (RunnDocument *self)
{
  gtk_text_buffer_set_modified (self->buffer, !has_checksum (self, self->base));
  update_draft (self);
}

static void
set_base (RunnDocument *self, const char *checksum)
{
  replace_string (&self->base, checksum);
  update_modified (self);
  set_state (self, RUNN_DOCUMENT_READY);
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
  if (self->is_undoing || !self->uses_crlf || !has_bare_line_feed (text, length))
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
}

static gboolean
show_contents (RunnDocument *self, GBytes *contents)
{
  gsize length;
  const char *data = g_bytes_get_data (contents, &length);
  const char *text = length > 0 ? runn_skip_byte_order_mark (data, &length) : "";
  if (!g_utf8_validate_len (text, length, NULL))
    {
      gtk_text_buffer_set_modified (self->buffer, FALSE);
      set_unreadable (self, _("The file is not UTF-8 text. Save it as UTF-8 to edit it here."));
      return FALSE;
    }

  self->has_byte_order_mark = length < g_bytes_get_size (contents);
  self->uses_crlf = memchr (text, '\n', length) != NULL && !has_bare_line_feed (text, length);
  replace_text (self, text, length);
  return TRUE;
}

static void
show_file (RunnDocument *self, const RunnDiskFile *file)
{
  if (show_contents (self, file->contents))
    set_base (self, file->checksum);
}

static void
note_file (RunnDocument *self, const RunnDiskFile *file)
{
  self->identity = file->identity;
  self->is_read_only = file->is_read_only;
  self->is_missing = FALSE;
  runn_document_set_path (self, file->path);
}

static void
take_in (RunnDocument *self, RunnDiskFile *file_take)
{
  g_autoptr (RunnDiskFile) file = file_take;
  gboolean was_the_same = self->state == RUNN_DOCUMENT_READY && !self->is_missing &&
                          self->is_read_only == file->is_read_only;
  note_file (self, file);
  if (g_strcmp0 (file->checksum, self->base) == 0)
    {
      if (!was_the_same)
        set_base (self, file->checksum);
    }
  else if (!runn_document_is_modified (self))
    show_file (self, file);
  else if (has_checksum (self, file->checksum))
    set_base (self, file->checksum);
  else
    {
      g_clear_pointer (&self->rival, runn_disk_file_free);
      self->rival = g_steal_pointer (&file);
      set_state (self, RUNN_DOCUMENT_CONFLICT);
    }
}

/* What a worker needs of the document, to read or to write. */
typedef struct
{
  char *directory;
  char *path;
  RunnFileIdentity identity;
  guint generation;
  char *expected;
  GBytes *contents; /* NULL to read */
} Access;

static void
access_free (gpointer data)
{
  Access *access = data;
  g_free (access->directory);
  g_free (access->path);
  g_free (access->expected);
  g_clear_pointer (&access->contents, g_bytes_unref);
  g_free (access);
}

static void
access_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  const Access *access = data;
  GError *error = NULL;
  RunnDiskFile *file =
      access->contents
          ? runn_disk_write (access->path, access->contents, access->expected, &error)
          : runn_disk_read_or_follow (access->directory, access->path, &access->identity, &error);
  if (file != NULL)
    g_task_return_pointer (task, file, (GDestroyNotify) runn_disk_file_free);
  else
    g_task_return_error (task, error);
}

/* The callback gets a reference to the document, whose last one must not go on a worker. */
static void
start_access (RunnDocument *self,
              const char *other_path,
              GBytes *contents_take,
              GAsyncReadyCallback callback)
{
  Access access = {
    g_strdup (self->directory), g_strdup (other_path ? other_path : self->path), self->identity,
    ++self->generation,         other_path ? NULL : g_strdup (self->base),       contents_take
  };
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, g_object_ref (self));
  g_task_set_task_data (task, g_memdup2 (&access, sizeof access), access_free);
  g_task_run_in_thread (task, access_in_thread);
}

static void
read_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (RunnDocument) self = user_data;
  const Access *access = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnDiskFile) file = g_task_propagate_pointer (G_TASK (result), &error);
  if (access->generation != self->generation)
    return;
  if (file != NULL)
    take_in (self, g_steal_pointer (&file));
  else if (self->base == NULL)
    set_unreadable (self, error->message);
  else if (self->state == RUNN_DOCUMENT_LOADING ||
           (runn_disk_error_is_absence (error) && !self->is_missing))
    {
      self->is_missing = runn_disk_error_is_absence (error);
      self->identity.inode = 0;
      set_state (self, RUNN_DOCUMENT_READY);
    }
}

static void
read_file (gpointer user_data)
{
  RunnDocument *self = user_data;
  self->check_source = 0;
  if (g_queue_is_empty (&self->saves))
    start_access (self, NULL, NULL, read_cb);
}

void
runn_document_check_file (RunnDocument *self)
{
  if (self->check_source == 0)
    self->check_source = g_timeout_add_once (CHECK_DELAY_MS, read_file, self);
}

static void
file_changed_cb (RunnDocument *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event != G_FILE_MONITOR_EVENT_CHANGED)
    runn_document_check_file (self);
}

void
runn_document_set_path (RunnDocument *self, const char *path)
{
  if (g_strcmp0 (self->path, path) == 0)
    return;
  g_autofree char *old_path = self->path;
  g_autoptr (GFile) file = g_file_new_for_path (path);
  self->path = g_strdup (path);
  g_clear_pointer (&self->text, runn_text_unref);
  g_clear_object (&self->monitor);
  self->monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (file_changed_cb), self,
                             G_CONNECT_SWAPPED);
  if (old_path == NULL)
    return;
  self->generation++;
  runn_document_check_file (self);
  update_draft (self);
  g_signal_emit (self, moved_signal, 0, old_path);
}

static void start_write (RunnDocument *self);

static void
written_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (RunnDocument) self = user_data;
  GError *error = NULL;
  g_autoptr (RunnDiskFile) file = g_task_propagate_pointer (G_TASK (result), &error);
  if (file != NULL)
    {
      note_file (self, file);
      set_base (self, file->checksum);
    }

  g_autoptr (GTask) save = g_queue_pop_head (&self->saves);
  if (g_queue_is_empty (&self->saves))
    runn_document_check_file (self);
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
  start_access (self, g_task_get_task_data (g_queue_peek_head (&self->saves)),
                runn_document_dup_contents (self), written_cb);
}

void
runn_document_save_as_async (RunnDocument *self,
                             const char *path,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  g_return_if_fail (self->base != NULL);
  GTask *save = g_task_new (self, NULL, callback, user_data);
  g_task_set_task_data (save, g_strdup (path), g_free);
  g_queue_push_tail (&self->saves, save);
  if (self->saves.length == 1)
    start_write (self);
}

void
runn_document_save_async (RunnDocument *self, GAsyncReadyCallback callback, gpointer user_data)
{
  runn_document_save_as_async (self, NULL, callback, user_data);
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
  set_base (self, self->rival->checksum);
}

void
runn_document_take_file (RunnDocument *self)
{
  g_return_if_fail (self->state == RUNN_DOCUMENT_CONFLICT);
  show_file (self, self->rival);
}

void
runn_document_discard (RunnDocument *self)
{
  gtk_text_buffer_set_modified (self->buffer, FALSE);
}

static void
runn_document_finalize (GObject *object)
{
  RunnDocument *self = RUNN_DOCUMENT (object);
  if (self->draft_source != 0)
    write_draft (self, NULL, NULL);
  g_clear_handle_id (&self->draft_source, g_source_remove);
  g_clear_handle_id (&self->check_source, g_source_remove);
  g_clear_pointer (&self->draft, runn_draft_free);
  g_clear_object (&self->monitor);
  g_clear_object (&self->buffer);
  g_clear_pointer (&self->rival, runn_disk_file_free);
  g_clear_pointer (&self->text, runn_text_unref);
  g_free (self->directory);
  g_free (self->path);
  g_free (self->base);
  g_free (self->error);
  g_free (self->draft_error);
  G_OBJECT_CLASS (runn_document_parent_class)->finalize (object);
}

static void
runn_document_class_init (RunnDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_document_finalize;
  state_changed_signal = g_signal_new ("state-changed", RUNN_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
  moved_signal = g_signal_new ("moved", RUNN_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
changed_cb (RunnDocument *self)
{
  g_clear_pointer (&self->text, runn_text_unref);
  if (runn_document_is_modified (self))
    update_draft (self);
}

static void
undoing_cb (RunnDocument *self)
{
  self->is_undoing = TRUE;
}

/* Undoing a reload may bring back other line ends. */
static void
undone_cb (RunnDocument *self)
{
  const char *text = runn_text_get_data (runn_document_get_text (self));
  if (strchr (text, '\n') != NULL)
    self->uses_crlf = !has_bare_line_feed (text, strlen (text));
  self->is_undoing = FALSE;
  update_modified (self);
}

static void
runn_document_init (RunnDocument *self)
{
  self->buffer = GTK_TEXT_BUFFER (gtk_source_buffer_new (NULL));
  g_signal_connect_object (self->buffer, "insert-text", G_CALLBACK (insert_text_cb), self, 0);
  g_signal_connect_object (self->buffer, "changed", G_CALLBACK (changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->buffer, "modified-changed", G_CALLBACK (update_draft), self,
                           G_CONNECT_SWAPPED);
  static const char *const moves[] = { "undo", "redo" };
  for (gsize i = 0; i < G_N_ELEMENTS (moves); i++)
    {
      g_signal_connect_object (self->buffer, moves[i], G_CALLBACK (undoing_cb), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (self->buffer, moves[i], G_CALLBACK (undone_cb), self,
                               G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    }
}

static RunnDocument *
document_new (const char *path)
{
  RunnDocument *self = g_object_new (RUNN_TYPE_DOCUMENT, NULL);
  GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default ();
  gtk_source_buffer_set_language (
      GTK_SOURCE_BUFFER (self->buffer),
      gtk_source_language_manager_guess_language (languages, path, NULL));
  return self;
}

RunnDocument *
runn_document_new (const char *directory, const char *path)
{
  RunnDocument *self = document_new (path);
  self->directory = g_strdup (directory);
  runn_document_set_path (self, path);
  read_file (self);
  return self;
}

RunnDocument *
runn_document_new_stored (const char *path, GBytes *contents)
{
  RunnDocument *self = document_new (path);
  self->path = g_strdup (path);
  if (contents == NULL)
    set_unreadable (self, _("Its text is not part of the recorded run."));
  else if (show_contents (self, contents))
    set_state (self, RUNN_DOCUMENT_READY);
  return self;
}

RunnDocument *
runn_document_new_for_draft (const char *directory, RunnDraft *draft_take)
{
  const RunnDraftText *text = runn_draft_get_claimed (draft_take);
  RunnDocument *self = runn_document_new (directory, text->path);
  show_contents (self, text->contents);
  self->base = g_strdup (text->base);
  self->draft = draft_take;
  self->is_recovered = TRUE;
  update_modified (self);
  return self;
}

const char *
runn_document_get_path (RunnDocument *self)
{
  return self->path;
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

gboolean
runn_document_takes_edits (RunnDocument *self)
{
  return self->base != NULL;
}

gboolean
runn_document_is_missing (RunnDocument *self)
{
  return self->is_missing;
}

gboolean
runn_document_is_read_only (RunnDocument *self)
{
  return self->is_read_only;
}

gboolean
runn_document_is_recovered (RunnDocument *self)
{
  return self->is_recovered;
}

const char *
runn_document_get_draft_error (RunnDocument *self)
{
  return self->draft_error;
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

gboolean
runn_document_has_text (RunnDocument *self, RunnText *text)
{
  return text == self->text || g_str_equal (runn_text_get_data (text),
                                            runn_text_get_data (runn_document_get_text (self)));
}

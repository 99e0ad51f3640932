#include "config.h"

#include "runn-draft.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#include "runn-digest.h"
#include "runn-state.h"

/* A draft is four lines and then the text itself, so that any editor can rescue it. One that starts
 * otherwise belongs to another version, and is left alone. */
#define FORMAT "runn-desk draft 1"
#define SUFFIX ".draft"

enum
{
  LINE_FORMAT,
  LINE_DIRECTORY,
  LINE_PATH,
  LINE_BASE,
  LINE_TEXT,
  LINE_COUNT
};

struct _RunnDraft
{
  char *name;
  int lock; /* only for the state thread; -1 while nothing is written */
  RunnDraftText claimed;
};

static RunnDraft *
draft_new (const char *name)
{
  return g_memdup2 (&(RunnDraft){ .name = g_strdup (name), .lock = -1 }, sizeof (RunnDraft));
}

static void
draft_destroy (RunnDraft *self)
{
  if (self->lock >= 0)
    close (self->lock);
  g_free (self->name);
  g_free (self->claimed.directory);
  g_free (self->claimed.path);
  g_free (self->claimed.base);
  g_clear_pointer (&self->claimed.contents, g_bytes_unref);
  g_free (self);
}

RunnDraft *
runn_draft_new (void)
{
  g_autofree char *id = g_uuid_string_random ();
  g_autofree char *name = g_strconcat (id, SUFFIX, NULL);
  return draft_new (name);
}

static char *
build_path (RunnDraft *self, const char *ending)
{
  g_autofree char *name = g_strconcat (self->name, ending, NULL);
  return runn_state_build_path ("drafts", name);
}

/* FALSE only if another has it: where nothing can be locked, a draft still has to come back. */
static gboolean
lock (RunnDraft *self)
{
  g_autofree char *path = build_path (self, ".lock");
  if (self->lock < 0)
    self->lock = g_open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  return self->lock < 0 || flock (self->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

static void
queue (RunnDraft *self, GTaskThreadFunc work)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);
  g_task_set_task_data (task, self, NULL);
  runn_state_queue (task, work);
}

static void
free_in_thread (GTask *task, gpointer object, gpointer self, GCancellable *cancellable)
{
  draft_destroy (self);
  g_task_return_boolean (task, TRUE);
}

void
runn_draft_free (RunnDraft *self)
{
  queue (self, free_in_thread);
}

static void
remove_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  RunnDraft *self = data;
  g_autofree char *path = build_path (self, "");
  g_autofree char *lock_path = build_path (self, ".lock");
  g_unlink (path);
  g_unlink (lock_path);
  if (self->lock >= 0)
    close (self->lock);
  self->lock = -1;
  g_task_return_boolean (task, TRUE);
}

void
runn_draft_remove (RunnDraft *self)
{
  queue (self, remove_in_thread);
}

typedef struct
{
  RunnDraft *draft;
  char *contents;
} Write;

static void
write_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  Write *write = data;
  g_autofree char *contents = write->contents;
  g_autofree char *path = build_path (write->draft, "");
  GError *error = NULL;
  lock (write->draft);
  if (runn_state_write (path, contents, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
runn_draft_write_async (RunnDraft *self,
                        const RunnDraftText *text,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  g_autofree char *directory = g_filename_to_uri (text->directory, NULL, NULL);
  g_autofree char *path = g_filename_to_uri (text->path, NULL, NULL);
  GString *contents = g_string_new (NULL);
  g_string_printf (contents, FORMAT "\n%s\n%s\n%s\n", directory, path, text->base);
  g_string_append_len (contents, g_bytes_get_data (text->contents, NULL),
                       (gssize) g_bytes_get_size (text->contents));

  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, user_data);
  Write write = { self, g_string_free (contents, FALSE) };
  g_task_set_task_data (task, g_memdup2 (&write, sizeof write), g_free);
  runn_state_queue (task, write_in_thread);
}

gboolean
runn_draft_write_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

static gboolean
read_text (RunnDraft *self)
{
  g_autofree char *path = build_path (self, "");
  g_autofree char *contents = NULL;
  if (!g_file_get_contents (path, &contents, NULL, NULL) || !g_utf8_validate (contents, -1, NULL))
    return FALSE;
  g_auto (GStrv) lines = g_strsplit (contents, "\n", LINE_COUNT);
  if (g_strv_length (lines) != LINE_COUNT || !g_str_equal (lines[LINE_FORMAT], FORMAT))
    return FALSE;
  self->claimed = (RunnDraftText){ g_filename_from_uri (lines[LINE_DIRECTORY], NULL, NULL),
                                   g_filename_from_uri (lines[LINE_PATH], NULL, NULL),
                                   g_strdup (lines[LINE_BASE]),
                                   g_bytes_new (lines[LINE_TEXT], strlen (lines[LINE_TEXT])) };
  return self->claimed.directory != NULL && self->claimed.path != NULL;
}

static gboolean
belongs_to (const RunnDraftText *text, const char *directory)
{
  return g_str_equal (text->directory, directory) || runn_path_is_within (text->path, directory);
}

/* Windows take turns, or one could miss a draft that another is only looking at. */
static void
claim_in_thread (GTask *task, gpointer object, gpointer directory, GCancellable *cancellable)
{
  GPtrArray *drafts = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_draft_free);
  g_autofree char *path = runn_state_build_path ("drafts", NULL);
  RunnDraft *turn = draft_new ("claims");
  if (!lock (turn))
    flock (turn->lock, LOCK_EX);

  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      RunnDraft *draft = draft_new (name);
      if (g_str_has_suffix (name, SUFFIX) && lock (draft) && read_text (draft) &&
          belongs_to (&draft->claimed, directory))
        g_ptr_array_add (drafts, draft);
      else
        draft_destroy (draft);
    }
  draft_destroy (turn);
  g_task_return_pointer (task, drafts, (GDestroyNotify) g_ptr_array_unref);
}

void
runn_drafts_claim_async (const char *directory, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, user_data);
  g_task_set_task_data (task, g_strdup (directory), g_free);
  runn_state_queue (task, claim_in_thread);
}

GPtrArray *
runn_drafts_claim_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}

const RunnDraftText *
runn_draft_get_claimed (RunnDraft *self)
{
  return &self->claimed;
}

#include "config.h"

#include "runn-past-run.h"

#include "runn-runner-kinds.h"

static RunnTrail *
get_started_root (RunnEvent *event)
{
  RunnTrail *trail = runn_event_get_trail (event);
  gboolean is_start = runn_event_get_kind (event) == RUNN_EVENT_BOOK_STARTED;
  return is_start && trail->parent == NULL ? trail : NULL;
}

GStrv
runn_run_file_list_unloadable (RunnRunFile *file)
{
  g_autoptr (GHashTable) started = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < file->events->len; i++)
    {
      RunnTrail *root = get_started_root (file->events->pdata[i]);
      if (root != NULL)
        g_hash_table_add (started, root->book->path);
    }

  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  g_autofree char *directory = g_canonicalize_filename (file->summary->directory, "/");
  for (char **name = file->summary->failed; *name != NULL; name++)
    {
      g_autofree char *path = g_canonicalize_filename (*name, directory);
      if (!g_hash_table_contains (started, *name))
        g_strv_builder_add (paths, path);
    }
  return g_strv_builder_end (paths);
}

static char *
find_common_folder (RunnRunFile *file)
{
  char *folder = g_canonicalize_filename (file->summary->directory, "/");
  for (guint i = 0; i < file->events->len; i++)
    {
      RunnTrail *root = get_started_root (file->events->pdata[i]);
      while (root != NULL && !runn_path_is_within (root->book->file, folder) &&
             *g_path_skip_root (folder) != '\0')
        {
          g_autofree char *inner = folder;
          folder = g_path_get_dirname (inner);
        }
    }
  return folder;
}

/* By path. Of a runbook that was edited during the run, the last text counts. */
static GHashTable *
collect_books (GPtrArray *events)
{
  GHashTable *books = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < events->len; i++)
    {
      RunnTrail *trail = runn_event_get_trail (events->pdata[i]);
      gboolean is_new = runn_event_get_kind (events->pdata[i]) == RUNN_EVENT_BOOK_STARTED ||
                        runn_event_get_kind (events->pdata[i]) == RUNN_EVENT_STEP_STARTED;
      if (is_new && !trail->book->is_inline)
        g_hash_table_insert (books, trail->book->file, trail->book);
    }
  return books;
}

/* @folders maps paths to the digests that exist so far. */
static void
add_to_folder (GHashTable *folders, RunnDigest *digest_take)
{
  g_autofree char *path = g_path_get_dirname (digest_take->path);
  RunnDigest *folder = g_hash_table_lookup (folders, path);
  if (folder == NULL)
    {
      folder = runn_digest_new_folder (path);
      g_hash_table_insert (folders, folder->path, folder);
      add_to_folder (folders, folder);
    }
  g_ptr_array_add (folder->children, digest_take);
}

static gboolean
is_listed (const RunnPastRun *self, const char *path)
{
  g_autofree char *canonical = g_canonicalize_filename (path, "/");
  return g_str_equal (path, canonical) && !g_str_equal (path, self->root->path) &&
         runn_path_is_within (path, self->root->path);
}

static void
add_books (RunnPastRun *self, GHashTable *folders)
{
  RunnSnapshot *snapshot = runn_past_run_take_snapshot (self);
  g_autoptr (RunnSource) source = runn_snapshot_create_source (snapshot);
  g_autoptr (RunnLoader) loader = runn_snapshot_create_loader (snapshot, source);
  runn_snapshot_free (snapshot);

  g_autoptr (GHashTable) books = collect_books (self->file->events);
  g_autoptr (GList) all = g_hash_table_get_values (books);
  for (GList *link = all; link != NULL; link = link->next)
    {
      RunnBook *book = link->data;
      g_hash_table_insert (
          self->texts, g_strdup (book->file),
          g_bytes_new (runn_text_get_data (book->text), runn_text_get_length (book->text)));
      if (is_listed (self, book->file))
        add_to_folder (folders, runn_digest_new_for_book (loader, book, book->file));
    }
}

static void
list_folder (RunnPastRun *self)
{
  g_autoptr (GHashTable) folders = g_hash_table_new (g_str_hash, g_str_equal);
  g_hash_table_insert (folders, self->root->path, self->root);
  add_books (self, folders);

  g_auto (GStrv) unloadable = runn_run_file_list_unloadable (self->file);
  for (char **path = unloadable; *path != NULL; path++)
    if (is_listed (self, *path) && !g_hash_table_contains (self->texts, *path))
      add_to_folder (folders, runn_digest_new_broken (*path));

  g_autoptr (GList) all = g_hash_table_get_values (folders);
  for (GList *link = all; link != NULL; link = link->next)
    runn_digest_sort_children (link->data);
}

RunnPastRun *
runn_past_run_open (const char *path, GError **error)
{
  RunnRunFile *file = runn_run_file_open (path, runn_runner_kinds_get (), error);
  if (file == NULL)
    return NULL;

  g_autofree char *folder = find_common_folder (file);
  RunnPastRun *self = g_new (RunnPastRun, 1);
  self->file = file;
  self->root = runn_digest_new_folder (folder);
  self->texts =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
  list_folder (self);
  return self;
}

void
runn_past_run_free (RunnPastRun *self)
{
  g_hash_table_unref (self->texts);
  runn_digest_unref (self->root);
  runn_run_file_unref (self->file);
  g_free (self);
}

RunnSnapshot *
runn_past_run_take_snapshot (const RunnPastRun *self)
{
  g_autofree char *directory = g_canonicalize_filename (self->file->summary->directory, "/");
  RunnSnapshot *snapshot = runn_snapshot_new (directory, 0);
  g_hash_table_unref (snapshot->unsaved);
  snapshot->unsaved = g_hash_table_ref (self->texts);
  snapshot->environment = g_new0 (char *, 1);
  snapshot->hides_disk = TRUE;
  return snapshot;
}

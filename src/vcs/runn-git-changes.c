#include "config.h"

#include "runn-git-changes.h"

#include "runn-error.h"
#include "runn-git-library.h"

/* Whether a call of the library went well. What is not there is no error. */
static gboolean
check (int status, GError **error)
{
  if (status >= 0 || status == GIT_ENOTFOUND || status == GIT_EUNBORNBRANCH)
    return TRUE;
  const git_error *cause = git_error_last ();
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "git: %s",
               cause != NULL ? cause->message : "unknown error");
  return FALSE;
}

/* *@within is the part of @path below the working tree, or NULL if there is none around it. */
static gboolean
open_around (const char *path, git_repository **repository, const char **within, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  *within = NULL;
  if (!check (git_repository_open_ext (repository, folder, 0, NULL), error))
    return FALSE;
  const char *root = *repository != NULL ? git_repository_workdir (*repository) : NULL;
  if (root != NULL && g_str_has_prefix (path, root))
    *within = path + strlen (root);
  return TRUE;
}

static char *
find_git_directory (const char *folder)
{
  g_auto (git_buf) path = { 0 };
  return git_repository_discover (&path, folder, 0, NULL) == 0 ? g_strdup (path.ptr) : NULL;
}

static RunnFileState
get_state (guint flags)
{
  if (flags & GIT_STATUS_CONFLICTED)
    return RUNN_FILE_CONFLICTED;
  if (flags & GIT_STATUS_WT_NEW)
    return RUNN_FILE_UNTRACKED;
  if (flags & (GIT_STATUS_INDEX_DELETED | GIT_STATUS_WT_DELETED))
    return RUNN_FILE_DELETED;
  if (flags & GIT_STATUS_INDEX_NEW)
    return RUNN_FILE_ADDED;
  return flags & GIT_STATUS_INDEX_RENAMED ? RUNN_FILE_RENAMED : RUNN_FILE_MODIFIED;
}

static gboolean
read_states (const char *folder, GHashTable *states, GError **error)
{
  g_autoptr (git_repository) repository = NULL;
  g_autofree char *with_slash = g_build_filename (folder, "/", NULL);
  const char *prefix;
  if (!open_around (with_slash, &repository, &prefix, error))
    return FALSE;
  if (prefix == NULL)
    return TRUE;

  git_status_options options;
  git_status_options_init (&options, GIT_STATUS_OPTIONS_VERSION);
  options.flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED | GIT_STATUS_OPT_RECURSE_UNTRACKED_DIRS |
                  GIT_STATUS_OPT_EXCLUDE_SUBMODULES | GIT_STATUS_OPT_RENAMES_HEAD_TO_INDEX |
                  GIT_STATUS_OPT_DISABLE_PATHSPEC_MATCH;
  options.pathspec = (git_strarray){ (char **) &prefix, *prefix != '\0' };
  g_autoptr (git_status_list) list = NULL;
  if (!check (git_status_list_new (&list, repository, &options), error))
    return FALSE;

  for (gsize i = 0; list != NULL && i < git_status_list_entrycount (list); i++)
    {
      const git_status_entry *entry = git_status_byindex (list, i);
      const git_diff_delta *delta =
          entry->index_to_workdir != NULL ? entry->index_to_workdir : entry->head_to_index;
      if (g_str_has_prefix (delta->new_file.path, prefix))
        g_hash_table_insert (states, g_strdup (delta->new_file.path + strlen (prefix)),
                             GINT_TO_POINTER (get_state (entry->status)));
    }
  return TRUE;
}

static RunnText *
read_head (const char *path, GError **error)
{
  g_autoptr (git_repository) repository = NULL;
  const char *within;
  if (!open_around (path, &repository, &within, error) || within == NULL)
    return NULL;

  g_autofree char *name = g_strconcat ("HEAD:", within, NULL);
  g_autoptr (git_object) object = NULL;
  if (!check (git_revparse_single (&object, repository, name), error) || object == NULL ||
      git_object_type (object) != GIT_OBJECT_BLOB)
    return NULL;
  const git_blob *blob = (git_blob *) object;
  g_autoptr (GBytes) contents =
      g_bytes_new_static (git_blob_rawcontent (blob), git_blob_rawsize (blob));
  return runn_text_new (path, contents);
}

static git_patch *
compare (const GString *old, const GString *new, const char *name, guint context, GError **error)
{
  git_diff_options options;
  git_diff_options_init (&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
  options.context_lines = context;
  git_patch *patch = NULL;
  check (
      git_patch_from_buffers (&patch, old->str, old->len, name, new->str, new->len, name, &options),
      error);
  return patch;
}

static GArray *
find_hunks (const GString *old, const GString *new, GError **error)
{
  g_autoptr (git_patch) patch = compare (old, new, NULL, 0, error);
  if (patch == NULL)
    return NULL;
  GArray *hunks = g_array_new (FALSE, FALSE, sizeof (RunnHunk));
  for (gsize i = 0; i < git_patch_num_hunks (patch); i++)
    {
      const git_diff_hunk *found;
      git_patch_get_hunk (&found, NULL, patch, i);
      /* git places no lines after the line before them. */
      RunnHunk hunk = { found->old_start + (found->old_lines == 0), found->old_lines,
                        found->new_start + (found->new_lines == 0), found->new_lines };
      g_array_append_val (hunks, hunk);
    }
  return hunks;
}

static char *
write_diff (const GString *old, const GString *new, const char *name, GError **error)
{
  g_autoptr (git_patch) patch = compare (old, new, name, 3, error);
  g_auto (git_buf) text = { 0 };
  if (patch == NULL || !check (git_patch_to_buf (&text, patch), error))
    return NULL;
  /* The library's own heading spells a name that is not ASCII in octal. */
  const char *hunks = text.ptr != NULL ? strstr (text.ptr, "\n@@ ") : NULL;
  return hunks != NULL ? g_strdup_printf ("--- a/%s\n+++ b/%s%s", name, name, hunks)
                       : g_strdup ("");
}

static gpointer
start_library (gpointer unused)
{
  git_libgit2_init ();
  return NULL;
}

const RunnGitChanges *
runn_git_start_changes (void)
{
  static const RunnGitChanges changes = { find_git_directory, read_states, read_head, find_hunks,
                                          write_diff };
  static GOnce started = G_ONCE_INIT;
  g_once (&started, start_library, NULL);
  return &changes;
}

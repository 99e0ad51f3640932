#include "config.h"

#include "runn-changes.h"

#include "runn-git-changes.h"
#include "runn-layout.h"
#include "runn-module.h"

static const RunnGitChanges *
load_git (GError **error)
{
  RunnGitStartChanges *start = runn_module_get_symbol ("git", "runn_git_start_changes", error);
  return start != NULL ? start () : NULL;
}

/* Spares other folders the loading of the library. */
static gboolean
lies_below_dot_git (const char *folder)
{
  g_autofree char *entry = g_build_filename (folder, ".git", NULL);
  g_autofree char *parent = g_path_get_dirname (folder);
  return g_file_test (entry, G_FILE_TEST_EXISTS) ||
         (!g_str_equal (parent, folder) && lies_below_dot_git (parent));
}

char *
runn_changes_find_git_directory (const char *folder)
{
  g_autofree char *real = realpath (folder, NULL);
  const RunnGitChanges *git = real != NULL && lies_below_dot_git (real) ? load_git (NULL) : NULL;
  return git != NULL ? git->find_git_directory (real) : NULL;
}

GHashTable *
runn_changes_read_states (const char *folder, GError **error)
{
  g_autoptr (GHashTable) states = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *real = realpath (folder, NULL);
  const RunnGitChanges *git = load_git (error);
  if (git == NULL || (real != NULL && !git->read_states (real, states, error)))
    return NULL;
  return g_steal_pointer (&states);
}

/* The file itself may be gone. */
static char *
resolve_file (const char *path)
{
  char *real = realpath (path, NULL);
  if (real != NULL)
    return real;
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *real_folder = realpath (folder, NULL);
  return real_folder != NULL ? g_build_filename (real_folder, name, NULL) : NULL;
}

RunnText *
runn_changes_read_head (const char *path, GError **error)
{
  g_autofree char *real = resolve_file (path);
  const RunnGitChanges *git = load_git (error);
  return git != NULL && real != NULL ? git->read_head (real, error) : NULL;
}

static GString *
copy_lines (RunnText *text, guint first, guint count, const char *line_break)
{
  GString *lines = g_string_new (NULL);
  guint last = runn_text_get_line_count (text);
  for (guint line = first; line - first < count && line <= last; line++)
    {
      RunnSpan span = runn_text_get_line (text, line);
      g_string_append_len (lines, runn_text_get_data (text) + span.start, span.end - span.start);
      g_string_append (lines, line < last ? line_break : "");
    }
  return lines;
}

GArray *
runn_changes_find_hunks (RunnText *old, RunnText *new, GError **error)
{
  g_autoptr (GString) old_lines = copy_lines (old, 1, G_MAXUINT, "\n");
  g_autoptr (GString) new_lines = copy_lines (new, 1, G_MAXUINT, "\n");
  const RunnGitChanges *git = load_git (error);
  return git != NULL ? git->find_hunks (old_lines, new_lines, error) : NULL;
}

char *
runn_changes_write_diff (RunnText *old, RunnText *new, const char *name, GError **error)
{
  g_autoptr (GString) old_lines = copy_lines (old, 1, G_MAXUINT, "\n");
  g_autoptr (GString) new_lines = copy_lines (new, 1, G_MAXUINT, "\n");
  const RunnGitChanges *git = load_git (error);
  return git != NULL ? git->write_diff (old_lines, new_lines, name, error) : NULL;
}

static guint
find_line_start (RunnText *text, guint line)
{
  return line <= runn_text_get_line_count (text) ? runn_text_get_line (text, line).start
                                                 : runn_text_get_length (text);
}

RunnEdit *
runn_changes_revert_hunk (RunnText *old, RunnText *new, const RunnHunk *hunk)
{
  const char *line_break = runn_layout_get_line_break (
      runn_text_get_data (runn_text_get_line_count (new) > 1 ? new : old));
  g_autoptr (GString) lines = copy_lines (old, hunk->old_line, hunk->old_count, line_break);
  RunnEdit *edit = runn_edit_new ();
  runn_edit_replace (edit,
                     (RunnSpan){ find_line_start (new, hunk->new_line),
                                 find_line_start (new, hunk->new_line + hunk->new_count) },
                     lines->str);
  return edit;
}

#include "config.h"

#include "runn-glob.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>

/* Adds the patterns that @pattern stands for once its `{a,b}` are spelt out. */
static void
expand_braces (const char *pattern, GPtrArray *patterns)
{
  const char *close = strchr (pattern, '}');
  const char *open = close == NULL ? NULL : g_strrstr_len (pattern, close - pattern, "{");
  if (open == NULL)
    {
      g_ptr_array_add (patterns, g_strdup (pattern));
      return;
    }
  for (const char *choice = open + 1; choice <= close;)
    {
      int length = (int) strcspn (choice, ",}");
      g_autofree char *spelt = g_strdup_printf ("%.*s%.*s%s", (int) (open - pattern), pattern,
                                                length, choice, close + 1);
      expand_braces (spelt, patterns);
      choice += length + 1;
    }
}

static gboolean
match_parts (char *const *patterns, char *const *names)
{
  if (*patterns == NULL || *names == NULL)
    return *patterns == *names;
  if (g_str_equal (*patterns, "**"))
    return match_parts (patterns + 1, names) || match_parts (patterns, names + 1) ||
           (patterns[1] == NULL && names[1] == NULL);
  return fnmatch (*patterns, *names, 0) == 0 && match_parts (patterns + 1, names + 1);
}

gboolean
runn_glob_match (const char *pattern, const char *path)
{
  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) names = g_strsplit (path, "/", -1);
  expand_braces (pattern, patterns);
  for (guint i = 0; i < patterns->len; i++)
    {
      g_auto (GStrv) parts = g_strsplit (patterns->pdata[i], "/", -1);
      if (match_parts (parts, names))
        return TRUE;
    }
  return FALSE;
}

typedef struct
{
  GString *path;
  gsize hidden; /* the length of the directory that is not part of the spelling */
  GHashTable *found;
} Search;

static void search_folder (Search *self, char *const *parts);

static void
search_entry (Search *self, const char *name, guchar type, char *const *rest)
{
  gsize length = self->path->len;
  g_string_append (self->path, name);
  if (*rest != NULL)
    {
      g_string_append_c (self->path, '/');
      if (type != DT_REG)
        search_folder (self, rest);
    }
  else if (type == DT_REG ||
           (type != DT_DIR && g_file_test (self->path->str, G_FILE_TEST_IS_REGULAR)))
    g_hash_table_add (self->found, g_strdup (self->path->str + self->hidden));
  g_string_truncate (self->path, length);
}

/* `**` does not follow links, which could lead in a circle. */
static gboolean
is_real_folder (DIR *folder, const struct dirent *entry)
{
  struct stat status;
  if (entry->d_type != DT_UNKNOWN)
    return entry->d_type == DT_DIR;
  return fstatat (dirfd (folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
         S_ISDIR (status.st_mode);
}

static void
search_folder (Search *self, char *const *parts)
{
  if (strpbrk (*parts, "*?[\\") == NULL)
    {
      search_entry (self, *parts, DT_UNKNOWN, parts + 1);
      return;
    }

  gboolean is_deep = g_str_equal (*parts, "**");
  if (is_deep && parts[1] != NULL)
    search_folder (self, parts + 1);
  DIR *folder = opendir (self->path->str);
  if (folder == NULL)
    return;
  for (const struct dirent *entry; (entry = readdir (folder)) != NULL;)
    {
      if (g_str_equal (entry->d_name, ".") || g_str_equal (entry->d_name, ".."))
        continue;
      if (is_deep && is_real_folder (folder, entry))
        search_entry (self, entry->d_name, DT_DIR, parts);
      else if (fnmatch (*parts, entry->d_name, 0) == 0)
        search_entry (self, entry->d_name, entry->d_type, parts + 1);
    }
  closedir (folder);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

GPtrArray *
runn_glob_expand (const char *pattern, const char *directory)
{
  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) found = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  expand_braces (pattern, patterns);
  for (guint i = 0; i < patterns->len; i++)
    {
      g_auto (GStrv) parts = g_strsplit (patterns->pdata[i], "/", -1);
      g_autoptr (GString) path = g_string_new (NULL);
      if (!g_path_is_absolute (patterns->pdata[i]))
        g_string_printf (path, "%s/", directory);
      if (*parts != NULL)
        search_folder (&(Search){ path, path->len, found }, parts);
    }

  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  GHashTableIter iter;
  g_hash_table_iter_init (&iter, found);
  for (gpointer path; g_hash_table_iter_next (&iter, &path, NULL);)
    g_ptr_array_add (paths, g_strdup (path));
  g_ptr_array_sort (paths, compare_paths);
  return paths;
}

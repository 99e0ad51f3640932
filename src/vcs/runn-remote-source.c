#include "config.h"

#include "runn-remote-source.h"

#include "runn-cache.h"
#include "runn-download.h"
#include "runn-error.h"
#include "runn-git.h"
#include "runn-glob.h"
#include "runn-module.h"

#define GITHUB "github.com"

struct _RunnRemoteSource
{
  GObject parent_instance;
  RunnSource *local;
  RunnRemoteSource *origin; /* if set, that one fetches and keeps the copies */
  char *cache_directory;
  gboolean retains_cache;

  GMutex lock;
  RunnCache *cache;         /* set once, and read without the lock */
  GHashTable *servers;      /* a folder in the cache to the GUri of a file that was copied there */
  GHashTable *repositories; /* a folder in the cache to the paths of its files */
};

static void source_iface_init (RunnSourceInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnRemoteSource,
                               runn_remote_source,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (RUNN_TYPE_SOURCE, source_iface_init))

static gboolean
is_below (const char *path, const char *directory)
{
  return g_str_has_prefix (path, directory) && path[strlen (directory)] == '/';
}

static char *
dup_folder (RunnRemoteSource *self, const char *scheme, const char *name, GError **error)
{
  if (self->cache == NULL)
    g_atomic_pointer_set (&self->cache, runn_cache_new (self->cache_directory, error));
  if (self->cache == NULL)
    return NULL;
  g_autofree char *folder = g_build_filename (runn_cache_get_path (self->cache), scheme, NULL);
  return runn_cache_path_within (folder, name);
}

static GStrv
refuse (const char *message, GError **error)
{
  g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_INVALID, message);
  return NULL;
}

static GStrv
new_single (char *path_take)
{
  return g_memdup2 ((char *[]){ path_take, NULL }, 2 * sizeof (char *));
}

/* A query or credentials can select another file, so they get a folder of their own. */
static char *
name_server (GUri *uri)
{
  GString *name = g_string_new (g_uri_get_host (uri));
  if (g_uri_get_port (uri) > 0)
    g_string_append_printf (name, "_%d", g_uri_get_port (uri));
  if (g_uri_get_query (uri) != NULL || g_uri_get_userinfo (uri) != NULL)
    {
      g_autofree char *url = g_uri_to_string (uri);
      g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, url, -1);
      g_string_append_printf (name, "_%.12s", digest);
    }
  return g_string_free (name, FALSE);
}

static gboolean
copy_once (const char *url, const char *path, GError **error)
{
  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return TRUE;
  g_autoptr (GBytes) contents = runn_download (url, error);
  return contents != NULL && runn_cache_write (path, contents, error);
}

static GStrv
fetch_https (RunnRemoteSource *self, const char *location, GError **error)
{
  g_autoptr (GUri) uri =
      g_uri_parse (location, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
  g_autofree char *name = uri == NULL ? NULL : g_uri_unescape_string (g_uri_get_path (uri), NULL);
  if (name == NULL || *name == '\0' || g_str_has_suffix (name, "/") || !*g_uri_get_host (uri))
    return refuse ("expected https://host/path/to/file", error);

  g_autofree char *server = name_server (uri);
  char *folder = dup_folder (self, "https", server, error);
  if (folder == NULL)
    return NULL;
  g_autofree char *path = runn_cache_path_within (folder, name);
  g_hash_table_insert (self->servers, folder, g_uri_ref (uri));
  return copy_once (location, path, error) ? new_single (g_steal_pointer (&path)) : NULL;
}

/* Copies the file that a runbook from a server refers to, unless it is there already. */
static gboolean
fetch_neighbour (RunnRemoteSource *self, const char *path, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GHashTableIter servers;
  gpointer folder, uri;
  g_hash_table_iter_init (&servers, self->servers);
  while (g_hash_table_iter_next (&servers, &folder, &uri))
    if (is_below (path, folder))
      {
        g_autofree char *escaped = g_uri_escape_string (
            path + strlen (folder), G_URI_RESERVED_CHARS_ALLOWED_IN_PATH, FALSE);
        g_autofree char *url =
            g_uri_join (G_URI_FLAGS_ENCODED, "https", g_uri_get_userinfo (uri),
                        g_uri_get_host (uri), g_uri_get_port (uri), escaped, NULL, NULL);
        if (copy_once (url, path, error))
          return TRUE;
        runn_download_prefix_error (error, url);
        return FALSE;
      }
  return TRUE;
}

static const char *
get_setting (const char *name, const char *fallback)
{
  const char *value = g_getenv (name);
  return value == NULL || *value == '\0' ? fallback : value;
}

/* Lends the paths of the files in @folder. The token is only for GH_HOST itself. */
static GStrv
export_once (RunnRemoteSource *self,
             const char *host,
             const char *repository,
             const char *folder,
             GError **error)
{
  GStrv files = g_hash_table_lookup (self->repositories, folder);
  if (files != NULL)
    return files;
  RunnGitExport *export = runn_module_get_symbol ("git", "runn_git_export", error);
  if (export == NULL)
    return NULL;

  const char *token = g_str_equal (host, get_setting ("GH_HOST", GITHUB))
                          ? get_setting ("GH_TOKEN", get_setting ("GITHUB_TOKEN", NULL))
                          : NULL;
  g_autofree char *url = g_strdup_printf ("https://%s/%s.git", host, repository);
  g_autofree char *scratch = g_build_filename (runn_cache_get_path (self->cache), "git", NULL);
  files = export(url, token, scratch, folder, error);
  runn_cache_remove_tree (scratch);
  if (files != NULL)
    g_hash_table_insert (self->repositories, g_strdup (folder), files);
  return files;
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static GStrv
select_files (const char *folder, GStrv files, const char *wanted, GError **error)
{
  g_autofree char *rooted = runn_cache_path_within ("", wanted);
  const char *pattern = rooted + 1;
  if (strchr (pattern, '*') == NULL)
    return g_strv_contains ((const char *const *) files, pattern)
               ? new_single (g_build_filename (folder, pattern, NULL))
               : refuse ("there is no such file", error);

  GPtrArray *paths = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  for (; *files != NULL; files++)
    if (runn_glob_match (pattern, *files))
      g_ptr_array_add (paths, g_build_filename (folder, *files, NULL));
  g_ptr_array_sort (paths, compare_paths);
  return (GStrv) g_ptr_array_free (paths, FALSE);
}

static gboolean
is_name (const char *text)
{
  return text[strspn (text, ".")] != '\0' &&
         text[strspn (text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-")] == '\0';
}

static GStrv
fetch_github (RunnRemoteSource *self, const char *address, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (address, "/", 3);
  if (g_strv_length (parts) < 3 || !is_name (parts[0]) || !is_name (parts[1]) || !*parts[2])
    return refuse ("expected github://owner/repository/path", error);

  g_autofree char *repository = g_strjoin ("/", parts[0], parts[1], NULL);
  g_autofree char *folder = dup_folder (self, "github", repository, error);
  GStrv files = folder == NULL ? NULL
                               : export_once (self, get_setting ("GH_HOST", GITHUB), repository,
                                              folder, error);
  return files == NULL ? NULL : select_files (folder, files, parts[2], error);
}

static GStrv
fetch_gist (RunnRemoteSource *self, const char *address, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (address, "/", 2);
  if (parts[0] == NULL || !is_name (parts[0]))
    return refuse ("expected gist://id or gist://id/file", error);

  const char *host = get_setting ("GH_HOST", GITHUB);
  gboolean is_public = g_str_equal (host, GITHUB);
  g_autofree char *repository = g_strconcat (is_public ? "" : "gist/", parts[0], NULL);
  g_autofree char *folder = dup_folder (self, "gist", parts[0], error);
  GStrv files = folder == NULL ? NULL
                               : export_once (self, is_public ? "gist." GITHUB : host, repository,
                                              folder, error);
  if (files == NULL)
    return NULL;
  if (parts[1] != NULL && *parts[1] != '\0')
    return select_files (folder, files, parts[1], error);
  if (g_strv_length (files) == 1)
    return new_single (g_build_filename (folder, files[0], NULL));

  g_autofree char *names = g_strjoinv (", ", files);
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "name one of its files: %s", names);
  return NULL;
}

static RunnRemoteSource *
get_keeper (RunnSource *source)
{
  RunnRemoteSource *self = RUNN_REMOTE_SOURCE (source);
  return self->origin ? self->origin : self;
}

static GStrv
remote_fetch (RunnSource *source, const char *location, GError **error)
{
  RunnRemoteSource *self = get_keeper (source);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GStrv paths;
  if (g_str_has_prefix (location, "https://"))
    paths = fetch_https (self, location, error);
  else if (g_str_has_prefix (location, "github://"))
    paths = fetch_github (self, location + strlen ("github://"), error);
  else if (g_str_has_prefix (location, "gist://"))
    paths = fetch_gist (self, location + strlen ("gist://"), error);
  else
    paths = refuse ("unsupported scheme", error);

  if (paths == NULL)
    runn_download_prefix_error (error, location);
  return paths;
}

static gboolean
remote_is_remote (RunnSource *source, const char *path)
{
  RunnCache *cache = g_atomic_pointer_get (&get_keeper (source)->cache);
  if (cache == NULL)
    return FALSE;
  g_autofree char *canonical = g_canonicalize_filename (path, NULL);
  return is_below (canonical, runn_cache_get_path (cache));
}

static GBytes *
remote_read (RunnSource *source, const char *path, GError **error)
{
  RunnRemoteSource *self = RUNN_REMOTE_SOURCE (source);
  if (!remote_is_remote (source, path))
    return runn_source_read (self->local, path, error);
  g_autofree char *canonical = g_canonicalize_filename (path, NULL);
  return fetch_neighbour (get_keeper (source), canonical, error)
             ? runn_source_read (self->local, canonical, error)
             : NULL;
}

static void
source_iface_init (RunnSourceInterface *iface)
{
  iface->read = remote_read;
  iface->fetch = remote_fetch;
  iface->is_remote = remote_is_remote;
}

static void
runn_remote_source_finalize (GObject *object)
{
  RunnRemoteSource *self = RUNN_REMOTE_SOURCE (object);
  if (self->cache != NULL)
    runn_cache_free (self->cache, self->retains_cache);
  g_hash_table_unref (self->repositories);
  g_hash_table_unref (self->servers);
  g_mutex_clear (&self->lock);
  g_free (self->cache_directory);
  g_object_unref (self->local);
  g_clear_object (&self->origin);
  G_OBJECT_CLASS (runn_remote_source_parent_class)->finalize (object);
}

static void
runn_remote_source_class_init (RunnRemoteSourceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_remote_source_finalize;
}

static void
runn_remote_source_init (RunnRemoteSource *self)
{
  g_mutex_init (&self->lock);
  self->servers =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_uri_unref);
  self->repositories =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_strfreev);
}

RunnSource *
runn_remote_source_new (RunnSource *local, const char *cache_directory, gboolean retains_cache)
{
  RunnRemoteSource *self = g_object_new (RUNN_TYPE_REMOTE_SOURCE, NULL);
  self->local = g_object_ref (local);
  self->cache_directory = g_strdup (cache_directory);
  self->retains_cache = retains_cache;
  return RUNN_SOURCE (self);
}

RunnSource *
runn_remote_source_with_local (RunnRemoteSource *self, RunnSource *local)
{
  RunnSource *source = runn_remote_source_new (local, NULL, FALSE);
  RUNN_REMOTE_SOURCE (source)->origin = g_object_ref (get_keeper (RUNN_SOURCE (self)));
  return source;
}

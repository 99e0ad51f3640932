#include "config.h"

#include "runn-loader-private.h"

#include "runn-glob.h"

RunnValue *
runn_loader_read_environment (const char *const *entries)
{
  g_auto (RunnBuilder) map = RUNN_BUILDER_INIT;
  for (; *entries != NULL; entries++)
    {
      const char *equals = strchr (*entries, '=');
      if (equals == NULL)
        continue;
      g_autoptr (RunnValue) name = runn_value_new_string (*entries, equals - *entries);
      runn_builder_put_entry (&map, name, runn_value_new_string (equals + 1, -1));
    }
  return runn_value_with_role (runn_builder_end_map (&map), RUNN_ROLE_ENV);
}

RunnLoader *
runn_loader_new (const RunnLoaderOptions *options)
{
  RunnLoader *self = g_atomic_rc_box_new0 (RunnLoader);
  g_auto (GStrv) inherited = options->environment == NULL ? g_get_environ () : NULL;
  self->source = g_object_ref (options->source);
  self->kinds = options->kinds;
  self->directory =
      g_canonicalize_filename (options->directory != NULL ? options->directory : ".", NULL);
  self->real_directory = runn_path_resolve_links (self->directory);
  self->environment = runn_loader_read_environment (
      options->environment != NULL ? options->environment : (const char *const *) inherited);
  self->scopes = options->scopes;
  self->overlays =
      options->overlays != NULL ? g_strdupv ((GStrv) options->overlays) : g_new0 (char *, 1);
  self->underlays =
      options->underlays != NULL ? g_strdupv ((GStrv) options->underlays) : g_new0 (char *, 1);
  self->api_documents = g_strdupv ((GStrv) options->api_documents) ?: g_new0 (char *, 1);

  g_mutex_init (&self->mutex);
  self->books =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) runn_book_unref);
  self->roots =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) runn_book_unref);
  self->exprs =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) runn_expr_unref);
  return self;
}

RunnLoader *
runn_loader_ref (RunnLoader *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
runn_loader_clear (gpointer data)
{
  RunnLoader *self = data;
  g_hash_table_unref (self->books);
  g_hash_table_unref (self->roots);
  g_hash_table_unref (self->exprs);
  g_mutex_clear (&self->mutex);
  g_strfreev (self->overlays);
  g_strfreev (self->underlays);
  g_strfreev (self->api_documents);
  runn_value_unref (self->environment);
  g_free (self->directory);
  g_free (self->real_directory);
  g_object_unref (self->source);
}

void
runn_loader_unref (RunnLoader *self)
{
  g_atomic_rc_box_release_full (self, runn_loader_clear);
}

const char *
runn_loader_get_directory (RunnLoader *self)
{
  return self->directory;
}

RunnValue *
runn_loader_get_environment (RunnLoader *self)
{
  return self->environment;
}

const RunnRunnerKind *const *
runn_loader_get_kinds (RunnLoader *self)
{
  return self->kinds;
}

const char *const *
runn_loader_get_api_documents (RunnLoader *self)
{
  return (const char *const *) self->api_documents;
}

RunnExpr *
runn_loader_intern (RunnLoader *self, const char *source)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  RunnExpr *expr = g_hash_table_lookup (self->exprs, source);
  if (expr == NULL)
    {
      expr = runn_expr_new (source, -1, RUNN_EXPR_BARE);
      g_hash_table_insert (self->exprs, (char *) runn_expr_get_source (expr), expr);
    }
  return expr;
}

static gboolean
is_scheme_colon (const char *start, const char *colon)
{
  g_autofree char *prefix = g_strndup (start, colon - start + strlen ("://"));
  return g_str_has_suffix (prefix, "://") &&
         (runn_path_is_remote (prefix) || g_str_equal (prefix, "file://"));
}

/* The end of the first entry in a `:` list. The colons of a scheme and a port split nothing. */
static const char *
find_entry_end (const char *list)
{
  const char *colon = strchrnul (list, ':');
  if (*colon == '\0' || !is_scheme_colon (list, colon))
    return colon;
  const char *host = colon + strlen ("://");
  return strchrnul (g_str_has_prefix (list, "https") ? strchrnul (host, '/') : host, ':');
}

static gboolean
find_entry (RunnLoader *self, const char *entry, GPtrArray *paths, GError **error)
{
  if (runn_path_is_remote (entry))
    {
      g_auto (GStrv) copies = runn_loader_require (self, RUNN_SCOPE_READ_REMOTE, entry, error)
                                  ? runn_source_fetch (self->source, entry, error)
                                  : NULL;
      for (GStrv copy = copies; copy != NULL && *copy != NULL; copy++)
        g_ptr_array_add (paths, g_strdup (*copy));
      return copies != NULL;
    }

  if (g_str_has_prefix (entry, "file://"))
    entry += strlen ("file://");
  if (strchr (entry, '*') != NULL)
    g_ptr_array_extend_and_steal (paths, runn_glob_expand (entry, self->directory));
  else if (*entry != '\0')
    g_ptr_array_add (paths, g_strdup (entry));
  return TRUE;
}

GPtrArray *
runn_loader_find (RunnLoader *self, const char *const *patterns, GError **error)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_free);
  for (; *patterns != NULL; patterns++)
    for (const char *at = *patterns; *at != '\0'; at += *at == ':')
      {
        g_autofree char *entry = g_strndup (at, find_entry_end (at) - at);
        if (!find_entry (self, entry, found, error))
          return NULL;
        at += strlen (entry);
      }

  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < found->len; i++)
    if (g_hash_table_add (files, g_canonicalize_filename (found->pdata[i], self->directory)))
      g_ptr_array_add (paths, g_steal_pointer (&found->pdata[i]));
  return paths;
}

static GBytes *
read_checked (RunnLoader *self, const char *path, GError **error)
{
  g_autofree char *file = g_canonicalize_filename (path, self->directory);
  g_autoptr (GError) failure = NULL;
  GBytes *contents = runn_source_read (self->source, file, &failure);
  if (g_error_matches (failure, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "there is no file %s", path);
  else if (g_error_matches (failure, G_FILE_ERROR, G_FILE_ERROR_ISDIR))
    g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_ISDIR,
                 "%s is a folder; name its files, as in '%s%s**/*.yml'", path, path,
                 g_str_has_suffix (path, "/") ? "" : "/");
  else if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  return contents;
}

GBytes *
runn_loader_read_path (RunnLoader *self, const char *path, GError **error)
{
  g_autofree char *file = g_canonicalize_filename (path, self->directory);
  return runn_loader_check_read (self, file, error) ? read_checked (self, path, error) : NULL;
}

GBytes *
runn_loader_read (RunnLoader *self, const RunnBook *from, const char *reference, GError **error)
{
  g_autofree char *path = runn_loader_resolve (self, from, reference, error);
  return path == NULL ? NULL : read_checked (self, path, error);
}

RunnValue *
runn_loader_read_text (RunnLoader *self,
                       const RunnBook *from,
                       const char *reference,
                       GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GBytes) contents = runn_loader_read (self, from, reference, &failure);
  if (contents != NULL)
    return runn_value_new_string (g_bytes_get_data (contents, NULL),
                                  (gssize) g_bytes_get_size (contents));
  if (g_error_matches (failure, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    return runn_value_null ();
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

static RunnBook *
dup_cached (RunnLoader *self, GHashTable *cache, const char *file)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  RunnBook *book = g_hash_table_lookup (cache, file);
  return book == NULL ? NULL : runn_book_ref (book);
}

static RunnBook *
cache_book (RunnLoader *self, GHashTable *cache, RunnBook *book)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  if (book != NULL)
    g_hash_table_replace (cache, book->file, runn_book_ref (book));
  return book;
}

RunnBook *
runn_loader_load (RunnLoader *self, const char *path, GError **error)
{
  g_autofree char *file = g_canonicalize_filename (path, self->directory);
  RunnBook *book = dup_cached (self, self->books, file);
  if (book != NULL)
    return book;

  g_autoptr (GBytes) contents = runn_loader_read_path (self, path, error);
  if (contents == NULL)
    return NULL;
  g_autoptr (RunnText) text = runn_text_new (path, contents);
  return cache_book (self, self->books, runn_loader_parse (self, text, file, error));
}

RunnBook *
runn_loader_load_text (RunnLoader *self, RunnText *text, GError **error)
{
  g_autofree char *file = g_canonicalize_filename (runn_text_get_path (text), self->directory);
  return runn_loader_parse (self, text, file, error);
}

static RunnBook *
add_layer (RunnLoader *self,
           RunnBook *base_take,
           const char *path,
           gboolean is_overlay,
           GError **error)
{
  g_autoptr (RunnBook) base = base_take;
  g_autoptr (RunnBook) layer = runn_loader_load (self, path, error);
  return layer == NULL ? NULL : runn_book_add_layer (base, layer, is_overlay, error);
}

RunnBook *
runn_loader_load_root (RunnLoader *self, const char *path, GError **error)
{
  if (*self->overlays == NULL && *self->underlays == NULL)
    return runn_loader_load (self, path, error);

  g_autofree char *file = g_canonicalize_filename (path, self->directory);
  RunnBook *book = dup_cached (self, self->roots, file);
  if (book != NULL)
    return book;

  book = runn_loader_load (self, path, error);
  for (guint i = g_strv_length (self->underlays); book != NULL && i > 0; i--)
    book = add_layer (self, book, self->underlays[i - 1], FALSE, error);
  for (GStrv overlay = self->overlays; book != NULL && *overlay != NULL; overlay++)
    book = add_layer (self, book, *overlay, TRUE, error);
  return cache_book (self, self->roots, book);
}

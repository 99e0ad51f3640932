#include "config.h"

#include "runn-loader-private.h"

static const char *const scope_names[] = { "read:parent", "read:remote", "run:exec", "run:agent",
                                           NULL };

gboolean
runn_scopes_apply (RunnScopes *scopes, const char *name, GError **error)
{
  gboolean revokes = *name == '!';
  for (guint bit = 0; scope_names[bit] != NULL; bit++)
    if (g_str_equal (name + revokes, scope_names[bit]))
      {
        *scopes = revokes ? *scopes & ~(1U << bit) : *scopes | 1U << bit;
        return TRUE;
      }
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
               "invalid scope \"%s\": the scopes are read:parent, read:remote and run:exec", name);
  return FALSE;
}

gboolean
runn_loader_require (RunnLoader *self, RunnScopes scope, const char *what, GError **error)
{
  if (self->scopes & scope)
    return TRUE;
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_SCOPE, "scope error: %s needs the scope %s", what,
               scope_names[g_bit_nth_lsf (scope, -1)]);
  return FALSE;
}

static gboolean
require_for_path (RunnLoader *self,
                  RunnScopes scope,
                  const char *path,
                  const char *remark,
                  GError **error)
{
  g_autofree char *what = g_strconcat (path, remark, NULL);
  return runn_loader_require (self, scope, what, error);
}

/* What follows @directory in @path, or NULL if it is not inside. Both are absolute and tidy. */
static const char *
find_inside (const char *path, const char *directory)
{
  gsize length = g_str_equal (directory, "/") ? 0 : strlen (directory);
  return strncmp (path, directory, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

const char *
runn_loader_shorten (RunnLoader *self, const char *file)
{
  const char *relative = find_inside (file, self->directory);
  return relative != NULL ? relative : file;
}

static char *
resolve_links (const char *path, guint links_left)
{
  char *resolved = realpath (path, NULL);
  if (resolved != NULL || g_str_equal (path, "/"))
    return resolved;

  g_autofree char *parent = g_path_get_dirname (path);
  g_autofree char *real_parent = resolve_links (parent, links_left);
  g_autofree char *name = g_path_get_basename (path);
  /* Writing through a dangling link would make the file that it points to. */
  g_autofree char *target = links_left > 0 ? g_file_read_link (path, NULL) : NULL;
  g_autofree char *joined = g_canonicalize_filename (target != NULL ? target : name, real_parent);
  return target != NULL ? resolve_links (joined, links_left - 1) : g_steal_pointer (&joined);
}

char *
runn_path_resolve_links (const char *path)
{
  return resolve_links (path, 8);
}

gboolean
runn_path_is_remote (const char *reference)
{
  return g_str_has_prefix (reference, "https://") || g_str_has_prefix (reference, "github://") ||
         g_str_has_prefix (reference, "gist://");
}

gboolean
runn_loader_check_read (RunnLoader *self, const char *file, GError **error)
{
  if (runn_source_is_remote (self->source, file))
    return runn_loader_require (self, RUNN_SCOPE_READ_REMOTE, "a remote file", error);
  if (self->scopes & RUNN_SCOPE_READ_PARENT)
    return TRUE;
  g_autofree char *real = runn_path_resolve_links (file);
  return find_inside (real, self->real_directory) != NULL ||
         g_str_equal (real, self->real_directory) ||
         require_for_path (self, RUNN_SCOPE_READ_PARENT, real,
                           " is outside the working directory, so reading it", error);
}

static char *
locate (const RunnBook *from, const char *reference)
{
  return g_canonicalize_filename (
      reference + (g_str_has_prefix (reference, "file://") ? strlen ("file://") : 0),
      from->directory);
}

gboolean
runn_loader_check_reference (RunnLoader *self,
                             const RunnBook *from,
                             const char *reference,
                             GError **error)
{
  if (runn_path_is_remote (reference))
    return TRUE;
  g_autofree char *file = locate (from, reference);
  return find_inside (file, from->directory) != NULL || g_str_equal (file, from->directory) ||
         require_for_path (self, RUNN_SCOPE_READ_PARENT, reference,
                           " is outside the runbook's directory, so reading it", error);
}

static char *
fetch_one (RunnLoader *self, const char *location, GError **error)
{
  if (!require_for_path (self, RUNN_SCOPE_READ_REMOTE, location, "", error))
    return NULL;
  g_auto (GStrv) copies = runn_source_fetch (self->source, location, error);
  if (copies != NULL && g_strv_length (copies) != 1)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "%s names %u files, not one", location,
                 g_strv_length (copies));
  return copies != NULL && g_strv_length (copies) == 1 ? g_strdup (copies[0]) : NULL;
}

char *
runn_loader_resolve (RunnLoader *self, const RunnBook *from, const char *reference, GError **error)
{
  if (runn_path_is_remote (reference))
    return fetch_one (self, reference, error);
  if (strstr (reference, "://") != NULL && !g_str_has_prefix (reference, "file://"))
    {
      g_set_error (
          error, RUNN_ERROR, RUNN_ERROR_INVALID,
          "unsupported scheme in %s: a remote file starts with https://, github:// or gist://",
          reference);
      return NULL;
    }

  g_autofree char *file = locate (from, reference);
  if (!runn_loader_check_reference (self, from, reference, error) ||
      !runn_loader_check_read (self, file, error))
    return NULL;
  return g_strdup (g_path_is_absolute (from->path) ? file : runn_loader_shorten (self, file));
}

gboolean
runn_loader_may_fetch (RunnLoader *self, const RunnBook *from, const char *reference)
{
  return runn_path_is_remote (reference) || runn_source_is_remote (self->source, from->file);
}

char *
runn_loader_resolve_output (RunnLoader *self,
                            const RunnBook *from,
                            const char *reference,
                            GError **error)
{
  static const char *const devices[] = { "/dev/stdout", "/dev/stderr", "/dev/null", NULL };
  g_autofree char *file = locate (from, reference);
  if (self->scopes & RUNN_SCOPE_READ_PARENT || g_strv_contains (devices, file))
    return g_steal_pointer (&file);

  g_autofree char *real = runn_path_resolve_links (file);
  const char *homes[] = { self->directory, "/tmp",
                          runn_map_get_string (self->environment, "TMPDIR") };
  for (gsize i = 0; i < G_N_ELEMENTS (homes); i++)
    {
      g_autofree char *home = homes[i] == NULL ? NULL : realpath (homes[i], NULL);
      if (home != NULL && find_inside (real, home) != NULL)
        return g_steal_pointer (&file);
    }
  require_for_path (self, RUNN_SCOPE_READ_PARENT, real,
                    " is outside the working and temporary directories, so writing it", error);
  return NULL;
}

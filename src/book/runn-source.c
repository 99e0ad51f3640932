#include "config.h"

#include "runn-source.h"

#include <glib/gstdio.h>

#include "runn-error.h"

G_DEFINE_INTERFACE (RunnSource, runn_source, G_TYPE_OBJECT)

static void
runn_source_default_init (RunnSourceInterface *iface)
{
}

GBytes *
runn_source_read (RunnSource *self, const char *path, GError **error)
{
  return RUNN_SOURCE_GET_IFACE (self)->read (self, path, error);
}

GStrv
runn_source_fetch (RunnSource *self, const char *location, GError **error)
{
  RunnSourceInterface *iface = RUNN_SOURCE_GET_IFACE (self);
  if (iface->fetch != NULL)
    return iface->fetch (self, location, error);
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "remote files cannot be read here: %s",
               location);
  return NULL;
}

gboolean
runn_source_is_remote (RunnSource *self, const char *path)
{
  RunnSourceInterface *iface = RUNN_SOURCE_GET_IFACE (self);
  return iface->is_remote != NULL && iface->is_remote (self, path);
}

struct _RunnFileSource
{
  GObject parent_instance;
  GHashTable *replacements;
  gboolean hides_disk;
};

static GBytes *
read_file (RunnSource *source, const char *path, GError **error)
{
  GBytes *replacement = g_hash_table_lookup (RUNN_FILE_SOURCE (source)->replacements, path);
  if (replacement != NULL)
    return g_bytes_ref (replacement);
  if (RUNN_FILE_SOURCE (source)->hides_disk)
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "%s is not part of the recorded run",
                   path);
      return NULL;
    }

  char *contents;
  gsize length;
  return g_file_get_contents (path, &contents, &length, error) ? g_bytes_new_take (contents, length)
                                                               : NULL;
}

static void
source_iface_init (RunnSourceInterface *iface)
{
  iface->read = read_file;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnFileSource,
                               runn_file_source,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (RUNN_TYPE_SOURCE, source_iface_init))

static void
runn_file_source_finalize (GObject *object)
{
  g_hash_table_unref (RUNN_FILE_SOURCE (object)->replacements);
  G_OBJECT_CLASS (runn_file_source_parent_class)->finalize (object);
}

static void
runn_file_source_class_init (RunnFileSourceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_file_source_finalize;
}

static void
runn_file_source_init (RunnFileSource *self)
{
  self->replacements =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
}

RunnSource *
runn_file_source_new (void)
{
  return g_object_new (RUNN_TYPE_FILE_SOURCE, NULL);
}

void
runn_file_source_replace (RunnFileSource *self, const char *path, GBytes *contents)
{
  g_hash_table_insert (self->replacements, g_strdup (path), g_bytes_ref (contents));
}

void
runn_file_source_hide_disk (RunnFileSource *self)
{
  self->hides_disk = TRUE;
}

gboolean
runn_is_yaml_name (const char *name)
{
  return g_str_has_suffix (name, ".yml") || g_str_has_suffix (name, ".yaml");
}

gboolean
runn_is_hidden_name (const char *name)
{
  return name[0] == '.' || g_str_equal (name, "node_modules");
}

gboolean
runn_file_save (const char *path, const char *data, gsize length, GError **error)
{
  GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE;
  g_autofree char *target = realpath (path, NULL);
  GStatBuf status;
  if (target == NULL || g_stat (target, &status) != 0)
    return g_file_set_contents_full (path, data, (gssize) length, flags, 0666, error);

  int mode = (int) (status.st_mode & 07777);
  if (!g_file_set_contents_full (target, data, (gssize) length, flags, mode, error))
    return FALSE;
  g_chmod (target, mode); /* undoes the umask */
  return TRUE;
}

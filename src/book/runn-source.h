#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Where texts come from: files, an editor's unsaved buffers, remote places. Calls block, and may
 * come from any thread. Paths are absolute. */
#define RUNN_TYPE_SOURCE (runn_source_get_type ())
G_DECLARE_INTERFACE (RunnSource, runn_source, RUNN, SOURCE, GObject)

struct _RunnSourceInterface
{
  GTypeInterface parent_iface;

  /* A missing file is G_FILE_ERROR_NOENT. */
  GBytes *(*read) (RunnSource *self, const char *path, GError **error);
  /* Optional. Copies what an https://, github:// or gist:// @location names, which may be a glob,
   * and gives the paths of the copies. */
  GStrv (*fetch) (RunnSource *self, const char *location, GError **error);
  /* Optional. Whether @path is among those copies, so that reading it may use the network. */
  gboolean (*is_remote) (RunnSource *self, const char *path);
};

GBytes *runn_source_read (RunnSource *self, const char *path, GError **error);
GStrv runn_source_fetch (RunnSource *self, const char *location, GError **error);
gboolean runn_source_is_remote (RunnSource *self, const char *path);

/* The file system, with some files replaced by given contents. */
#define RUNN_TYPE_FILE_SOURCE (runn_file_source_get_type ())
G_DECLARE_FINAL_TYPE (RunnFileSource, runn_file_source, RUNN, FILE_SOURCE, GObject)

RunnSource *runn_file_source_new (void);
/* Only before the source is shared with another thread. */
void runn_file_source_replace (RunnFileSource *self, const char *path, GBytes *contents);
/* Likewise. For a recorded run: any other file is refused. */
void runn_file_source_hide_disk (RunnFileSource *self);

gboolean runn_is_yaml_name (const char *name);
/* Whether lists and searches pass over a file or folder of this name. */
gboolean runn_is_hidden_name (const char *name);

/* Replaces or creates a file in one step. It keeps its permissions, and a link stays a link. */
gboolean runn_file_save (const char *path, const char *data, gsize length, GError **error);

G_END_DECLS

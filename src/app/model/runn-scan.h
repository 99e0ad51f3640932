#pragma once

#include "runn-digest.h"

G_BEGIN_DECLS

/* A folder with the editor's unsaved texts at one moment: all that another thread needs to load. */
typedef struct
{
  char *directory;
  RunnScopes scopes;
  GStrv environment;   /* NULL for the process's */
  GHashTable *unsaved; /* path to GBytes */
  GStrv kept_folders;  /* listed even with no YAML in them; nullable */
  gboolean hides_disk; /* only @unsaved can be read */
} RunnSnapshot;

RunnSnapshot *runn_snapshot_new (const char *directory, RunnScopes scopes);
void runn_snapshot_free (RunnSnapshot *self);
RunnSource *runn_snapshot_create_source (const RunnSnapshot *self);
RunnLoaderOptions runn_snapshot_get_options (const RunnSnapshot *self, RunnSource *source);
RunnLoader *runn_snapshot_create_loader (const RunnSnapshot *self, RunnSource *source);
/* Both block. The text is NULL for what is too large or not UTF-8. */
GPtrArray *runn_snapshot_list_files (const RunnSnapshot *self, GCancellable *cancellable);
RunnText *runn_snapshot_read_text (const RunnSnapshot *self, const char *path);

/* One listing of a folder and all that is in it. */
typedef struct
{
  RunnDigest *root;
  GHashTable *files;      /* path to RunnDigest */
  GPtrArray *directories; /* the paths of all, even those with no YAML */
  GPtrArray *notices;     /* of all files */
} RunnScan;

void runn_scan_unref (RunnScan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnScan, runn_scan_unref)

/* Works on another thread, and reads only the files that changed since @previous, if given. */
void runn_scan_async (RunnSnapshot *snapshot_take,
                      RunnScan *previous,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data);
RunnScan *runn_scan_finish (GAsyncResult *result); /* NULL if cancelled */

G_END_DECLS

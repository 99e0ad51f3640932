#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* The user's files. These calls block, so they belong on a worker thread. */

/* What stays the same when a file is renamed. An inode alone is soon given to another file. */
typedef struct
{
  guint64 inode; /* 0 for no file */
  gint64 size;
  gint64 written;
} RunnFileIdentity;

/* A file at one moment. */
typedef struct
{
  char *path;
  GBytes *contents;
  char *checksum;
  RunnFileIdentity identity;
  gboolean is_read_only;
} RunnDiskFile;

void runn_disk_file_free (RunnDiskFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnDiskFile, runn_disk_file_free)

char *runn_checksum_bytes (GBytes *contents);
RunnDiskFile *runn_disk_read (const char *path, GError **error);
/* Atomic, and keeps a link and the mode. Fails if the file is there and lacks the checksum
 * @expected, unless that is NULL. */
RunnDiskFile *
runn_disk_write (const char *path, GBytes *contents, const char *expected, GError **error);

/* The paths of all files in @directory and its folders, sorted. */
GPtrArray *runn_disk_list (const char *directory, GCancellable *cancellable);
/* Where in @directory the file that was at @path is now, or NULL. */
char *
runn_disk_find_moved (const char *directory, const char *path, const RunnFileIdentity *identity);
/* Reads the file from there if it is no longer at @path. @error must not be NULL. */
RunnDiskFile *runn_disk_read_or_follow (const char *directory,
                                        const char *path,
                                        const RunnFileIdentity *identity,
                                        GError **error);
gboolean runn_disk_error_is_absence (const GError *error);

G_END_DECLS

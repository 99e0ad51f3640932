#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Emits "changed" when a YAML file or a folder comes, goes or changes in any of its directories. */
#define RUNN_TYPE_FOLDER_WATCH (runn_folder_watch_get_type ())
G_DECLARE_FINAL_TYPE (RunnFolderWatch, runn_folder_watch, RUNN, FOLDER_WATCH, GObject)

RunnFolderWatch *runn_folder_watch_new (void);
/* TRUE if any is new or gone, and so may have changed unseen. */
gboolean runn_folder_watch_set_directories (RunnFolderWatch *self, GPtrArray *paths);

G_END_DECLS

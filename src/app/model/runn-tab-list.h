#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* The tabs that a folder had, kept between starts: a GArray of these. */
typedef struct
{
  char *path;
  guint line; /* of the cursor; both count from 1 */
  guint column;
  gboolean is_in_front;
} RunnTab;

GArray *runn_tab_list_new (void);
void runn_tab_list_store (const char *directory, GArray *tabs);
/* Leaves out files that have gone. */
void
runn_tab_list_load_async (const char *directory, GAsyncReadyCallback callback, gpointer user_data);
GArray *runn_tab_list_load_finish (GAsyncResult *result);

G_END_DECLS

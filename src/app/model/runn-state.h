#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* What the app keeps between starts, in the user's state directory, for that user's eyes only. */

/* Makes the folder @kind if need be. @name is nullable. Blocks. */
char *runn_state_build_path (const char *kind, const char *name);
/* Atomic. Blocks. */
gboolean runn_state_write (const char *path, const char *contents, GError **error);

/* Runs @work on the one thread that handles state, after all that was queued before. */
void runn_state_queue (GTask *task, GTaskThreadFunc work);
/* Waits for all that is queued. */
void runn_state_flush (void);

G_END_DECLS

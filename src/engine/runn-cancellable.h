#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Both cancel from a main context, so that runners hear of it on their own thread and outside of
 * whoever caused it. */
void runn_cancellable_cancel_soon (GCancellable *cancellable, GMainContext *context);
/* Cancels @follower with @leader, until the handler is disconnected from @leader. */
gulong runn_cancellable_follow (GCancellable *follower, GCancellable *leader);

G_END_DECLS

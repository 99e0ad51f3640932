#include "config.h"

#include "runn-cancellable.h"

typedef struct
{
  GCancellable *follower;
  GMainContext *context;
} Following;

static void
following_free (gpointer data)
{
  Following *following = data;
  g_object_unref (following->follower);
  g_main_context_unref (following->context);
  g_free (following);
}

static gboolean
cancel_cb (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return G_SOURCE_REMOVE;
}

void
runn_cancellable_cancel_soon (GCancellable *cancellable, GMainContext *context)
{
  g_autoptr (GSource) idle = g_idle_source_new ();
  g_source_set_priority (idle, G_PRIORITY_HIGH);
  g_source_set_callback (idle, cancel_cb, g_object_ref (cancellable), g_object_unref);
  g_source_attach (idle, context);
}

static void
leader_cancelled_cb (GCancellable *leader, gpointer user_data)
{
  const Following *following = user_data;
  runn_cancellable_cancel_soon (following->follower, following->context);
}

gulong
runn_cancellable_follow (GCancellable *follower, GCancellable *leader)
{
  Following *following = g_new (Following, 1);
  *following = (Following){ g_object_ref (follower), g_main_context_ref_thread_default () };
  return g_cancellable_connect (leader, G_CALLBACK (leader_cancelled_cb), following,
                                following_free);
}

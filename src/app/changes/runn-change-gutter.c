#include "config.h"

#include "runn-change-gutter.h"

#define WIDTH 7
#define BAR_WIDTH 3
#define DELAY_MS 100

struct _RunnChangeGutter
{
  GtkSourceGutterRenderer parent_instance;
  RunnRepository *repository;
  RunnDocument *document;
  RunnHeadDiff *diff;
  GCancellable *comparing;
  guint compare_source;
};

G_DEFINE_FINAL_TYPE (RunnChangeGutter, runn_change_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static void
compared_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  RunnHeadDiff *diff = runn_head_diff_finish (result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  RunnChangeGutter *self = user_data;
  g_clear_pointer (&self->diff, runn_head_diff_free);
  self->diff = diff;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
stop_comparing (RunnChangeGutter *self)
{
  g_cancellable_cancel (self->comparing);
  g_clear_object (&self->comparing);
}

static void
compare (gpointer user_data)
{
  RunnChangeGutter *self = user_data;
  self->compare_source = 0;
  if (runn_document_get_state (self->document) == RUNN_DOCUMENT_LOADING)
    return;
  stop_comparing (self);
  self->comparing = g_cancellable_new ();
  runn_head_diff_async (runn_document_get_text (self->document), NULL, self->comparing, compared_cb,
                        self);
}

/* A tab at the back catches up when it is shown. */
static void
queue_compare (RunnChangeGutter *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)) && self->compare_source == 0)
    self->compare_source = g_timeout_add_once (DELAY_MS, compare, self);
}

static void
repository_changed_cb (RunnChangeGutter *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), runn_repository_exists (self->repository));
  queue_compare (self);
}

static void
snapshot_line (GtkSourceGutterRenderer *renderer,
               GtkSnapshot *snapshot,
               GtkSourceGutterLines *lines,
               guint line)
{
  RunnChangeGutter *self = RUNN_CHANGE_GUTTER (renderer);
  const RunnHunk *hunk = self->diff ? runn_head_diff_find_hunk (self->diff, line + 1) : NULL;
  if (hunk == NULL)
    return;

  GdkRGBA color;
  const char *name = hunk->new_count == 0   ? "error_color"
                     : hunk->old_count == 0 ? "green_4"
                                            : "yellow_5";
  gtk_style_context_lookup_color (gtk_widget_get_style_context (GTK_WIDGET (self)), name, &color);
  int top, height;
  gtk_source_gutter_lines_get_line_yrange (
      lines, line, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &top, &height);
  graphene_rect_t mark = GRAPHENE_RECT_INIT (2, top, BAR_WIDTH, height);
  if (hunk->new_count == 0) /* half of the notch between two lines */
    mark = GRAPHENE_RECT_INIT (0, line + 1 == hunk->new_line ? top : top + height - 2, WIDTH, 2);
  gtk_snapshot_append_color (snapshot, &color, &mark);
}

const RunnHeadDiff *
runn_change_gutter_get_diff (RunnChangeGutter *self)
{
  return self->diff;
}

static void
runn_change_gutter_finalize (GObject *object)
{
  RunnChangeGutter *self = RUNN_CHANGE_GUTTER (object);
  stop_comparing (self);
  g_clear_handle_id (&self->compare_source, g_source_remove);
  g_clear_pointer (&self->diff, runn_head_diff_free);
  g_clear_object (&self->document);
  g_clear_object (&self->repository);
  G_OBJECT_CLASS (runn_change_gutter_parent_class)->finalize (object);
}

static void
runn_change_gutter_class_init (RunnChangeGutterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_change_gutter_finalize;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (klass)->snapshot_line = snapshot_line;
}

static void
runn_change_gutter_init (RunnChangeGutter *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), WIDTH, -1);
  g_signal_connect_after (self, "map", G_CALLBACK (queue_compare), NULL);
}

GtkSourceGutterRenderer *
runn_change_gutter_new (RunnRepository *repository, RunnDocument *document)
{
  RunnChangeGutter *self = g_object_new (RUNN_TYPE_CHANGE_GUTTER, NULL);
  self->repository = g_object_ref (repository);
  self->document = g_object_ref (document);
  g_signal_connect_object (repository, "changed", G_CALLBACK (repository_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "state-changed", G_CALLBACK (queue_compare), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_document_get_buffer (document), "changed",
                           G_CALLBACK (queue_compare), self, G_CONNECT_SWAPPED);
  repository_changed_cb (self);
  return GTK_SOURCE_GUTTER_RENDERER (self);
}

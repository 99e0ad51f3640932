#include "config.h"

#include "runn-status-gutter.h"

#include "runn-display.h"

#define ICON_SIZE 14
#define BAR_WIDTH 2
#define WIDTH 24

struct _RunnStatusGutter
{
  GtkSourceGutterRenderer parent_instance;
  RunnProject *project;
  RunnDocument *document;
  RunnItem *file; /* only while drawing */
};

G_DEFINE_FINAL_TYPE (RunnStatusGutter, runn_status_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static const char *const color_names[] = {
  [RUNN_STATUS_PASSED] = "success_color",
  [RUNN_STATUS_STOPPED] = "warning_color",
  [RUNN_STATUS_FAILED] = "error_color",
  [RUNN_STATUS_RUNNING] = "accent_color",
};

static void
begin (GtkSourceGutterRenderer *renderer, GtkSourceGutterLines *lines)
{
  RunnStatusGutter *self = RUNN_STATUS_GUTTER (renderer);
  self->file = runn_item_find (runn_project_get_root (self->project),
                               runn_document_get_path (self->document));
}

static void
snapshot_line (GtkSourceGutterRenderer *renderer,
               GtkSnapshot *snapshot,
               GtkSourceGutterLines *lines,
               guint line)
{
  RunnStatusGutter *self = RUNN_STATUS_GUTTER (renderer);
  int index = self->file ? runn_digest_find_step (runn_item_get_digest (self->file), line + 1) : -1;
  if (index < 0)
    return;

  RunnItem *step = runn_item_get_child (self->file, index);
  RunnItem *selected = runn_item_selection_get (runn_project_get_selection (self->project));
  gboolean is_selected = selected != NULL && runn_item_is_written_as (selected, step);
  RunnStatus status = runn_item_get_status (runn_item_get_latest (
      is_selected ? runn_item_get_ancestor (selected, RUNN_ITEM_STEP) : step));
  int top, height;
  gtk_source_gutter_lines_get_line_yrange (
      lines, line, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &top, &height);
  if (is_selected)
    {
      GdkRGBA color = runn_widget_get_named_color (
          GTK_WIDGET (self),
          color_names[status == RUNN_STATUS_FAILED ? status : RUNN_STATUS_RUNNING]);
      gtk_snapshot_append_color (snapshot, &color,
                                 &GRAPHENE_RECT_INIT (WIDTH - BAR_WIDTH, top, BAR_WIDTH, height));
    }
  if (status == RUNN_STATUS_NONE || line + 1 != runn_item_get_line (step))
    return;
  gtk_source_gutter_lines_get_line_yrange (
      lines, line, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_FIRST, &top, &height);
  runn_snapshot_icon (snapshot, GTK_WIDGET (self), runn_status_get_icon_name (status),
                      color_names[status],
                      &(GdkRectangle){ 2, top + (height - ICON_SIZE) / 2, ICON_SIZE, ICON_SIZE });
}

static void
runn_status_gutter_finalize (GObject *object)
{
  g_clear_object (&RUNN_STATUS_GUTTER (object)->project);
  g_clear_object (&RUNN_STATUS_GUTTER (object)->document);
  G_OBJECT_CLASS (runn_status_gutter_parent_class)->finalize (object);
}

static void
runn_status_gutter_class_init (RunnStatusGutterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_status_gutter_finalize;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (klass)->begin = begin;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (klass)->snapshot_line = snapshot_line;
}

static void
runn_status_gutter_init (RunnStatusGutter *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), WIDTH, -1);
}

GtkSourceGutterRenderer *
runn_status_gutter_new (RunnProject *project, RunnDocument *document)
{
  RunnStatusGutter *self = g_object_new (RUNN_TYPE_STATUS_GUTTER, NULL);
  self->project = g_object_ref (project);
  self->document = g_object_ref (document);
  g_signal_connect_object (project, "listed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_selection (project), "changed",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_run (project), "progress",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  return GTK_SOURCE_GUTTER_RENDERER (self);
}

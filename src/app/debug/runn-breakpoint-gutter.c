#include "config.h"

#include "runn-breakpoint-gutter.h"

#include <glib/gi18n.h>

#include "runn-condition-popover.h"
#include "runn-display.h"
#include "runn-session.h"

#define WIDTH 20
#define ICON_SIZE 16

struct _RunnBreakpointGutter
{
  GtkSourceGutterRenderer parent_instance;
  RunnProject *project;
  RunnBreakpoints *breakpoints;
  RunnDocument *document;
  RunnItem *file;    /* these two only while drawing */
  RunnItem *pointed; /* the step under the pointer */
};

G_DEFINE_FINAL_TYPE (RunnBreakpointGutter, runn_breakpoint_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static RunnItem *
find_file (RunnBreakpointGutter *self)
{
  return runn_item_find (runn_project_get_root (self->project),
                         runn_document_get_path (self->document));
}

/* Lines count from 0 here. */
static RunnItem *
find_step (RunnItem *file, guint line)
{
  return file ? runn_item_find_written_step (file, line + 1) : NULL;
}

static void
begin (GtkSourceGutterRenderer *renderer, GtkSourceGutterLines *lines)
{
  RunnBreakpointGutter *self = RUNN_BREAKPOINT_GUTTER (renderer);
  self->file = find_file (self);
  self->pointed = NULL;
  for (guint line = gtk_source_gutter_lines_get_first (lines);
       line <= gtk_source_gutter_lines_get_last (lines); line++)
    if (gtk_source_gutter_lines_is_prelit (lines, line))
      self->pointed = find_step (self->file, line);
}

static gboolean
is_paused_at (RunnBreakpointGutter *self, guint line)
{
  RunnItem *paused = runn_run_model_get_paused_item (runn_project_get_run (self->project));
  return paused != NULL && runn_item_get_line (paused) == line + 1 &&
         g_str_equal (runn_item_get_path (paused), runn_document_get_path (self->document));
}

static void
snapshot_line (GtkSourceGutterRenderer *renderer,
               GtkSnapshot *snapshot,
               GtkSourceGutterLines *lines,
               guint line)
{
  RunnBreakpointGutter *self = RUNN_BREAKPOINT_GUTTER (renderer);
  RunnItem *step = find_step (self->file, line);
  if (step == NULL)
    return;

  GtkWidget *widget = GTK_WIDGET (self);
  int top, height;
  gtk_source_gutter_lines_get_line_yrange (
      lines, line, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_FIRST, &top, &height);
  GdkRectangle area = { WIDTH - ICON_SIZE, top + (height - ICON_SIZE) / 2, ICON_SIZE, ICON_SIZE };
  gboolean is_first = runn_item_get_line (step) == line + 1;
  const char *condition = is_first ? runn_breakpoints_get (self->breakpoints, step) : NULL;
  if (is_paused_at (self, line))
    runn_snapshot_icon (snapshot, widget, "runn-here-symbolic",
                        condition ? "error_color" : "accent_color", &area);
  else if (condition != NULL)
    runn_snapshot_icon (snapshot, widget,
                        *condition ? "runn-breakpoint-conditional-symbolic"
                                   : "runn-breakpoint-symbolic",
                        "error_color", &area);
  else if (is_first && step == self->pointed)
    {
      gtk_snapshot_push_opacity (snapshot, 0.35);
      runn_snapshot_icon (snapshot, widget, "runn-breakpoint-symbolic", "error_color", &area);
      gtk_snapshot_pop (snapshot);
    }
}

static gboolean
query_activatable (GtkSourceGutterRenderer *renderer, GtkTextIter *at, GdkRectangle *area)
{
  return find_step (find_file (RUNN_BREAKPOINT_GUTTER (renderer)), gtk_text_iter_get_line (at)) !=
         NULL;
}

static void
activate (GtkSourceGutterRenderer *renderer,
          GtkTextIter *at,
          GdkRectangle *area,
          guint button,
          GdkModifierType modifiers,
          int presses)
{
  RunnBreakpointGutter *self = RUNN_BREAKPOINT_GUTTER (renderer);
  runn_project_catch_up (self->project);
  RunnItem *step = find_step (find_file (self), gtk_text_iter_get_line (at));
  if (step != NULL && button == GDK_BUTTON_SECONDARY)
    runn_condition_popover_show (self->project, gtk_source_gutter_renderer_get_view (renderer),
                                 step);
  else if (step != NULL)
    runn_breakpoints_toggle (self->breakpoints, step);
}

static void
runn_breakpoint_gutter_finalize (GObject *object)
{
  g_clear_object (&RUNN_BREAKPOINT_GUTTER (object)->project);
  g_clear_object (&RUNN_BREAKPOINT_GUTTER (object)->document);
  G_OBJECT_CLASS (runn_breakpoint_gutter_parent_class)->finalize (object);
}

static void
runn_breakpoint_gutter_class_init (RunnBreakpointGutterClass *klass)
{
  GtkSourceGutterRendererClass *renderer_class = GTK_SOURCE_GUTTER_RENDERER_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_breakpoint_gutter_finalize;
  renderer_class->begin = begin;
  renderer_class->snapshot_line = snapshot_line;
  renderer_class->query_activatable = query_activatable;
  renderer_class->activate = activate;
}

static void
runn_breakpoint_gutter_init (RunnBreakpointGutter *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), WIDTH, -1);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self),
                               _("Click for a breakpoint, right-click for a condition"));
}

GtkSourceGutterRenderer *
runn_breakpoint_gutter_new (RunnProject *project, RunnDocument *document)
{
  RunnBreakpointGutter *self = g_object_new (RUNN_TYPE_BREAKPOINT_GUTTER, NULL);
  self->project = g_object_ref (project);
  self->breakpoints = runn_session_get_breakpoints (runn_project_get_session (project));
  self->document = g_object_ref (document);
  GCallback redraw = G_CALLBACK (gtk_widget_queue_draw);
  g_signal_connect_object (project, "listed", redraw, self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->breakpoints, "changed", redraw, self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_run (project), "state-changed", redraw, self,
                           G_CONNECT_SWAPPED);
  return GTK_SOURCE_GUTTER_RENDERER (self);
}

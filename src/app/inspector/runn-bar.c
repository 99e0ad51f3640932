#include "config.h"

#include "runn-bar.h"

#define THICKNESS 8
#define SHORTEST 2

struct _RunnBar
{
  GtkWidget parent_instance;
  float start; /* as fractions of the whole */
  float length;
};

G_DEFINE_FINAL_TYPE (RunnBar, runn_bar, GTK_TYPE_WIDGET)

static void
snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  RunnBar *self = RUNN_BAR (widget);
  float width = (float) gtk_widget_get_width (widget) - SHORTEST;
  GdkRGBA color;
  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  gtk_snapshot_append_color (
      snapshot, &color,
      &GRAPHENE_RECT_INIT (self->start * width, 0, self->length * width + SHORTEST, THICKNESS));
}

void
runn_bar_set (RunnBar *self, gint64 start, gint64 length, gint64 whole, const char *style)
{
  self->start = CLAMP ((float) start / (float) MAX (whole, 1), 0, 1);
  self->length = CLAMP ((float) length / (float) MAX (whole, 1), 0, 1 - self->start);
  gtk_widget_set_css_classes (GTK_WIDGET (self), (const char *[]){ style, NULL });
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
runn_bar_class_init (RunnBarClass *klass)
{
  GTK_WIDGET_CLASS (klass)->snapshot = snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
runn_bar_init (RunnBar *self)
{
}

GtkWidget *
runn_bar_new (void)
{
  return g_object_new (RUNN_TYPE_BAR, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, "height-request",
                       THICKNESS, "width-request", 30, NULL);
}

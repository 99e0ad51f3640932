#include "config.h"

#include "runn-cursor-popover.h"

#include "runn-editor-page.h"

static gboolean
remove_cb (gpointer popover)
{
  gtk_widget_unparent (popover);
  return G_SOURCE_REMOVE;
}

/* A menu closes before it activates its item, and needs its parent for that. */
static void
closed_cb (GtkWidget *popover)
{
  g_idle_add_full (G_PRIORITY_DEFAULT, remove_cb, g_object_ref (popover), g_object_unref);
}

void
runn_popover_show_in_text (GtkPopover *popover, GtkTextView *view, const GtkTextIter *at)
{
  /* Within the view, it would get the view's font, and pass keys on to the text. */
  GtkWidget *parent = gtk_widget_get_ancestor (GTK_WIDGET (view), RUNN_TYPE_EDITOR_PAGE);
  GdkRectangle place;
  double x, y;
  gtk_text_view_get_iter_location (view, at, &place);
  gtk_text_view_buffer_to_window_coords (view, GTK_TEXT_WINDOW_WIDGET, place.x, place.y, &place.x,
                                         &place.y);
  gtk_widget_translate_coordinates (GTK_WIDGET (view), parent, place.x, place.y, &x, &y);
  place.x = CLAMP ((int) x, 0, gtk_widget_get_width (parent) - 1);
  place.y = CLAMP ((int) y, 0, gtk_widget_get_height (parent) - 1);

  gtk_widget_set_parent (GTK_WIDGET (popover), parent);
  gtk_popover_set_pointing_to (popover, &place);
  g_signal_connect (popover, "closed", G_CALLBACK (closed_cb), NULL);
  g_signal_connect_object (popover, "closed", G_CALLBACK (gtk_widget_grab_focus), view,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (parent, "unrealize", G_CALLBACK (gtk_widget_unparent), popover,
                           G_CONNECT_SWAPPED);
  gtk_popover_popup (popover);
}

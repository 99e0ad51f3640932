#include "config.h"

#include "runn-editor-debugging.h"

#include <glib/gi18n.h>

#include "runn-breakpoint-gutter.h"

#define BEFORE_LINE_NUMBERS (GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 1)

static void
extend_menu (GtkTextView *view)
{
  g_autoptr (GMenu) section = g_menu_new ();
  g_menu_append (section, _("S_end Step"), "win.send-step");
  g_menu_append (section, _("Run to _Here"), "win.run-to-here");
  g_menu_append (section, _("Run _From Here"), "win.run-from-here");
  g_menu_append (section, _("Toggle _Breakpoint"), "win.toggle-breakpoint");

  g_autoptr (GMenu) menu = g_menu_new ();
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  if (gtk_text_view_get_extra_menu (view) != NULL)
    g_menu_append_section (menu, NULL, gtk_text_view_get_extra_menu (view));
  gtk_text_view_set_extra_menu (view, G_MENU_MODEL (menu));
}

/* "Here" is where the menu was opened. */
static void
pressed_cb (GtkTextView *view, int count, double x, double y)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GtkTextIter at, start, end;
  int left, top;
  gtk_text_view_window_to_buffer_coords (view, GTK_TEXT_WINDOW_WIDGET, (int) x, (int) y, &left,
                                         &top);
  if (!gtk_text_view_get_iter_at_location (view, &at, left, top))
    gtk_text_view_get_line_at_y (view, &at, top, NULL);
  gtk_text_buffer_get_selection_bounds (buffer, &start, &end);
  gtk_widget_grab_focus (GTK_WIDGET (view));
  if (!gtk_text_iter_in_range (&at, &start, &end))
    gtk_text_buffer_place_cursor (buffer, &at);
}

void
runn_editor_add_debugging (GtkSourceView *view, RunnProject *project, RunnDocument *document)
{
  if (!runn_is_yaml_name (runn_document_get_path (document)))
    return;
  gtk_source_gutter_insert (gtk_source_view_get_gutter (view, GTK_TEXT_WINDOW_LEFT),
                            runn_breakpoint_gutter_new (project, document), BEFORE_LINE_NUMBERS);
  extend_menu (GTK_TEXT_VIEW (view));

  GtkGesture *click = gtk_gesture_click_new ();
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (pressed_cb), view);
  gtk_widget_add_controller (GTK_WIDGET (view), GTK_EVENT_CONTROLLER (click));
}

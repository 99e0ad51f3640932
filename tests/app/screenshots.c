/* Saves the README's screenshots into the folder that SCREENSHOT_DIRECTORY names. */

#include "config.h"

#include "support.h"

static void
wait_for_frames (GtkWidget *widget)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (widget);
  gint64 last = gdk_frame_clock_get_frame_counter (clock) + 20;
  gdk_frame_clock_begin_updating (clock);
  WAIT_UNTIL (gdk_frame_clock_get_frame_counter (clock) >= last);
  gdk_frame_clock_end_updating (clock);
}

static void
shoot (GtkWidget *window, AdwColorScheme scheme, const char *name)
{
  g_autoptr (GdkPaintable) paintable = gtk_widget_paintable_new (window);
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (), scheme);
  wait_for_frames (window);

  GtkSnapshot *snapshot = gtk_snapshot_new ();
  gdk_paintable_snapshot (paintable, snapshot, gdk_paintable_get_intrinsic_width (paintable),
                          gdk_paintable_get_intrinsic_height (paintable));
  g_autoptr (GskRenderNode) node = gtk_snapshot_free_to_node (snapshot);
  g_autoptr (GdkTexture) texture =
      gsk_renderer_render_texture (gtk_native_get_renderer (GTK_NATIVE (window)), node, NULL);
  g_autofree char *path = g_build_filename (g_getenv ("SCREENSHOT_DIRECTORY"), name, NULL);
  g_assert_true (gdk_texture_save_to_png (texture, path));
}

static void
take_screenshots (Desk *desk, gconstpointer unused)
{
  GtkWidget *window = GTK_WIDGET (desk->window);
  desk_click ("Try the Examples");
  desk_project (desk);
  desk_run (desk, "run-all");
  WAIT_UNTIL (desk_shows ("current.res.status"));
  RunnEditorPane *editor = runn_workbench_get_editor (runn_window_get_workbench (desk->window));
  GtkSourceView *view = runn_editor_page_get_view (runn_editor_pane_get_page (editor));
  WAIT_UNTIL (gtk_adjustment_get_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view))) >
              100);
  gtk_widget_remove_css_class (window, "solid-csd");
  gtk_window_set_focus (GTK_WINDOW (window), NULL);
  shoot (window, ADW_COLOR_SCHEME_FORCE_LIGHT, "light.png");

  desk_activate (desk, "inspect::response");
  shoot (window, ADW_COLOR_SCHEME_FORCE_DARK, "dark.png");
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  desk_add_test ("/screenshots", take_screenshots);
  return desk_run_tests ();
}

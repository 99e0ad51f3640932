#include "config.h"

#include "support.h"

#define SMALL_SCREEN_HEIGHT 600

static void
test_uses_no_key_twice (Desk *desk, gconstpointer unused)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (desk->window));
  g_auto (GStrv) actions = gtk_application_list_action_descriptions (application);
  g_assert_nonnull (actions[0]);
  for (char **action = actions; *action != NULL; action++)
    {
      g_auto (GStrv) keys = gtk_application_get_accels_for_action (application, *action);
      for (char **key = keys; *key != NULL; key++)
        {
          g_auto (GStrv) users = gtk_application_get_actions_for_accel (application, *key);
          g_assert_cmpstr (users[0], ==, *action);
          g_assert_cmpstr (users[1], ==, NULL);
        }
    }
}

/* A section that has outgrown one page makes GTK warn. */
static void
test_window_fits_a_small_screen (Desk *desk, gconstpointer unused)
{
  desk_activate (desk, "show-help-overlay");
  GtkWidget *window = desk_widget ("GtkShortcutsWindow");
  int height;
  gtk_widget_measure (window, GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL, NULL);
  g_assert_cmpint (height, <=, SMALL_SCREEN_HEIGHT);
  gtk_window_close (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  desk_add_test ("/shortcuts/uses-no-key-twice", test_uses_no_key_twice);
  desk_add_test ("/shortcuts/window-fits-a-small-screen", test_window_fits_a_small_screen);
  return desk_run_tests ();
}

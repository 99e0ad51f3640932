#include "config.h"

#include <glib.h>

static void
test_is_current (gconstpointer data)
{
  char *const *paths = data;
  char *command[] = { paths[0], "help", "--format", "markdown", NULL };
  g_autofree char *expected = NULL;
  g_autofree char *page = NULL;
  g_autoptr (GError) error = NULL;

  g_spawn_sync (NULL, command, NULL, G_SPAWN_DEFAULT, NULL, NULL, &expected, NULL, NULL, &error);
  g_assert_no_error (error);
  g_file_get_contents (paths[1], &page, NULL, &error);
  g_assert_no_error (error);

  g_test_message ("The page must end with the output of `runn-cli help --format markdown`");
  g_assert_cmpstr (strstr (page, "## Reference\n"), ==, expected);
}

/* Takes the program and its page of the manual. */
int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_assert_cmpint (argc, ==, 3);
  g_test_add_data_func ("/reference/is-current", argv + 1, test_is_current);
  return g_test_run ();
}

#include "config.h"

#include "runn-error.h"
#include "runn-glob.h"
#include "runn-interpolate.h"
#include "runn-json.h"
#include "workbench.h"

/* A runbook, then a line of `--> ` and its error. */
static void
test_load_error (gconstpointer data)
{
  g_auto (GStrv) parts = g_strsplit (data, "--> ", 2);
  g_autoptr (Workbench) bench = workbench_new (parts[0]);
  g_autoptr (GError) error = NULL;
  g_assert_false (workbench_prepare (bench, &error));
  g_autofree char *description = runn_error_describe (error);
  g_assert_cmpstr (description, ==, g_strchomp (parts[1]));
}

static void
add_load_errors (void)
{
  g_autofree char *text = NULL;
  g_autofree char *path =
      g_test_build_filename (G_TEST_DIST, "engine", "data", "load-errors.txt", NULL);
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_auto (GStrv) cases = g_strsplit (text, "=== ", -1);
  for (GStrv entry = cases + 1; *entry != NULL; entry++)
    {
      g_auto (GStrv) parts = g_strsplit (*entry, "\n", 2);
      g_autofree char *name = g_strconcat ("/loader/rejects/", parts[0], NULL);
      g_test_add_data_func_full (name, g_strdup (parts[1]), test_load_error, g_free);
    }
}

static void
test_interpolation (void)
{
  static const char *const cases[][2] = {
    { "${ZIP}", "\"0123\"" },
    { "${N}", "42" },
    { "${N}.5", "42.5" },
    { "${EMPTY}", "null" },
    { "${EMPTY-x}", "null" },
    { "${EMPTY:-x}", "\"x\"" },
    { "${N:-${UNSET?unused}}", "42" },
    { "${ZIP: -2}", "23" },
    { "${ZIP:1:-1}", "12" },
    { "${UNSET:-True}", "\"True\"" },
    { "${UNSET:-[1]}", "[1]" },
    { "${UNSET:-[x]}", "\"[x]\"" },
    { "$${N}", "\"$42\"" },
    { "\\${N}", "\"${N}\"" },
    { "${UNSET:-+81}", "\"+81\"" },
    { "${UNSET:-123456789012345678901234567890}", "123456789012345678901234567890" },
  };
  g_autoptr (RunnValue) environment = runn_map_new (
      RUNN_ROLE_ENV, "ZIP", runn_value_new_string ("0123", -1), "N",
      runn_value_new_string ("42", -1), "EMPTY", runn_value_new_string ("", -1), NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (RunnValue) value =
          runn_interpolate (cases[i][0], RUNN_YAML_PLAIN, environment, NULL);
      g_autofree char *json = runn_json_to_string (value, RUNN_JSON_COMPACT);
      g_assert_cmpstr (json, ==, cases[i][1]);
    }
}

static void
test_globs (void)
{
  g_assert_true (runn_glob_match ("**/*.yml", "a.yml"));
  g_assert_true (runn_glob_match ("x/**/*.{yml,yaml}", "x/y/z/a.yaml"));
  g_assert_true (runn_glob_match ("x/**", "x/y/a"));
  g_assert_true (runn_glob_match ("{a,b{c,d}}-[0-9]?*", "bd-1x"));
  g_assert_false (runn_glob_match ("*.yml", "x/a.yml"));
  g_assert_false (runn_glob_match ("x/**/*.yml", "y/a.yml"));
}

static void
test_step_spans (void)
{
  g_autoptr (Workbench) bench = workbench_new (
      "\xef\xbb\xbfsteps:\r\n  # a - b\r\n  -\r\n    dump: é\r\n  # next\r\n  - test: |\r\n      true\r\n\r\n");
  g_autoptr (RunnLoader) loader = workbench_new_loader (bench);
  g_autoptr (RunnBook) book = runn_loader_load (loader, "book.yml", NULL);
  static const char *const sources[] = { "-\r\n    dump: é", "- test: |\r\n      true" };
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      const RunnStep *step = book->steps->pdata[i];
      g_autofree char *source = g_strndup (runn_text_get_data (book->text) + step->span.start,
                                           step->span.end - step->span.start);
      g_assert_cmpstr (source, ==, sources[i]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_load_errors ();
  g_test_add_func ("/loader/interpolation", test_interpolation);
  g_test_add_func ("/loader/globs", test_globs);
  g_test_add_func ("/loader/step-spans", test_step_spans);
  return g_test_run ();
}

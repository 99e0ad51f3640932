#include "config.h"

#include "runn-error.h"
#include "runn-go-template.h"
#include "runn-json.h"

static GStrv lines;
static RunnValue *data;

/* The output, or the error with its place. */
static char *
render (const char *source)
{
  g_autoptr (GBytes) contents = g_bytes_new (source, strlen (source));
  g_autoptr (RunnText) text = runn_text_new ("t", contents);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) output = runn_go_template_render (text, data, &error);
  if (output == NULL)
    {
      g_assert_true (runn_error_get_place (error, NULL) == text);
      return runn_error_describe (error);
    }
  return g_strndup (g_bytes_get_data (output, NULL), g_bytes_get_size (output));
}

static GStrv
split_case (const char *line)
{
  g_autoptr (GString) text = g_string_new (line);
  g_string_replace (text, "⏎", "\n", 0);
  return g_strsplit (text->str, " ⟹ ", 2);
}

static void
test_cases (void)
{
  for (gsize i = 1; lines[i] != NULL; i++)
    {
      g_auto (GStrv) parts = split_case (lines[i]);
      if (g_strv_length (parts) < 2)
        continue;
      g_autofree char *actual = render (parts[0]);
      if (!g_str_equal (actual, parts[1]))
        {
          g_test_message ("line %zu gives: %s", i + 1, actual);
          g_test_fail ();
        }
    }
}

static void
test_deep_nesting_is_refused (void)
{
  const char *const openings[] = { "{{ if 1 }}", "{{ else if 1 }}", "(" };
  for (gsize i = 0; i < G_N_ELEMENTS (openings); i++)
    {
      g_autoptr (GString) source = g_string_new (*openings[i] == '(' ? "{{" : "{{ if 1 }}");
      for (int depth = 0; depth < 100000; depth++)
        g_string_append (source, openings[i]);
      g_autofree char *message = render (source->str);
      g_assert_true (g_str_has_suffix (message, "the template nests deeper than 200 levels"));
    }
}

static void
test_times_bytes_and_hidden_entries (void)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_identifier ("JST-9");
  g_autoptr (RunnValue) usual = data;
  data = runn_map_new (RUNN_ROLE_INCLUDE, "at", runn_value_new_time ((RunnTime){ 0, 5000, zone }),
                       "bytes", runn_value_new_bytes ("hi", 2), "env",
                       runn_map_new (RUNN_ROLE_ENV, "A", runn_value_new_string ("1", -1), NULL),
                       "took", runn_value_new_duration (1500000), NULL);
  g_autofree char *output = render ("{{ . }} {{ .env.A }}{{ index .env \"B\" }} "
                                    "{{ printf \"%s\" .bytes }} {{ range . }}.{{ end }}");
  g_assert_cmpstr (
      output, ==,
      "map[at:1970-01-01 09:00:00.000005 +0900 JST bytes:[104 105] took:1.5ms] 1 hi ...");
  runn_value_replace (&data, g_steal_pointer (&usual));
}

/* render() checks that each error has a place. */
static void
test_damaged_templates_never_crash (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  static const char symbols[] = "{}()|$.,:=-\"'`\\%*[] 0x";
  for (gsize i = 1; lines[i] != NULL && !g_str_equal (lines[i], "## Limits"); i++)
    {
      g_auto (GStrv) parts = split_case (lines[i]);
      for (int round = 0; round < 100 && g_strv_length (parts) == 2; round++)
        {
          g_autofree char *source = g_strdup (parts[0]);
          source[g_rand_int_range (random, 0, (int) strlen (source))] =
              symbols[g_rand_int_range (random, 0, sizeof symbols)];
          g_free (render (source));
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_autofree char *cases = NULL;
  g_autofree char *path =
      g_test_build_filename (G_TEST_DIST, "engine", "data", "go-templates.txt", NULL);
  g_assert_true (g_file_get_contents (path, &cases, NULL, NULL));
  lines = g_strsplit (cases, "\n", -1);
  data = runn_json_read (lines[0], strlen (lines[0]), NULL);

  g_test_add_func ("/go-template/cases", test_cases);
  g_test_add_func ("/go-template/deep-nesting", test_deep_nesting_is_refused);
  g_test_add_func ("/go-template/other-kinds", test_times_bytes_and_hidden_entries);
  g_test_add_func ("/go-template/damaged", test_damaged_templates_never_crash);
  return g_test_run ();
}

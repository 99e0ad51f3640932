#include "config.h"

#include "runn-diagnostics.h"
#include "runn-runner-kinds.h"

static RunnLoader *
new_loader (const char *directory)
{
  g_autoptr (RunnSource) source = runn_file_source_new ();
  return runn_loader_new (&(RunnLoaderOptions){ .source = source,
                                                .kinds = runn_runner_kinds_get (),
                                                .directory = directory,
                                                .environment = (const char *[]){ NULL } });
}

static RunnLoader *
new_data_loader (void)
{
  return new_loader (g_test_get_filename (G_TEST_DIST, "engine", "data", "diagnostics", NULL));
}

static RunnText *
new_text (const char *source)
{
  g_autoptr (GBytes) contents = g_bytes_new (source, strlen (source));
  return runn_text_new ("book.yml", contents);
}

static void
append_diagnostic (GString *out, RunnText *text, const RunnDiagnostic *diagnostic)
{
  guint line;
  runn_text_locate (text, diagnostic->span.start, &line, NULL);
  const char *marked = runn_text_get_data (text) + diagnostic->span.start;
  int length = (int) MIN (diagnostic->span.end - diagnostic->span.start, strcspn (marked, "\r\n"));
  g_string_append_printf (out, "%u «%.*s» %s: %s", line, length, marked,
                          runn_severity_get_name (diagnostic->severity), diagnostic->message);
  if (diagnostic->fix != NULL)
    g_string_append_printf (out, " [%s%s]", diagnostic->fix_title,
                            diagnostic->is_fix_safe ? "" : "?");
  g_string_append_c (out, '\n');
}

/* Makes the first fix on offer, safe or not, until there is none. */
static RunnText *
accept_fixes (RunnText *text, RunnLoader *loader)
{
  g_autoptr (GPtrArray) diagnostics = runn_diagnose (text, loader);
  for (guint i = 0; i < diagnostics->len; i++)
    {
      const RunnDiagnostic *diagnostic = diagnostics->pdata[i];
      if (diagnostic->fix == NULL)
        continue;
      g_autoptr (RunnText) fixed = runn_edit_apply (diagnostic->fix, text);
      return accept_fixes (fixed, loader);
    }
  return runn_text_ref (text);
}

/* The diagnostics, then what the fixes make of the text. */
static GString *
describe (const char *source)
{
  g_autoptr (RunnLoader) loader = new_data_loader ();
  g_autoptr (RunnText) text = new_text (source);
  g_autoptr (GPtrArray) diagnostics = runn_diagnose (text, loader);
  GString *out = g_string_new (NULL);
  for (guint i = 0; i < diagnostics->len; i++)
    append_diagnostic (out, text, diagnostics->pdata[i]);
  g_autoptr (RunnText) fixed = accept_fixes (text, loader);
  if (fixed != text)
    g_string_append_printf (out, "--> fixed\n%s", runn_text_get_data (fixed));
  return out;
}

static void
for_each_case (void (*check) (const char *source, const char *expected))
{
  g_autofree char *contents = NULL;
  g_assert_true (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "engine", "data", "diagnostics", "cases.txt", NULL),
      &contents, NULL, NULL));
  g_auto (GStrv) cases = g_strsplit (contents, "\n=== ", -1);
  for (GStrv one = cases + 1; *one != NULL; one++)
    {
      g_auto (GStrv) parts = g_strsplit (strchr (*one, '\n') + 1, "--> found\n", 2);
      g_assert_cmpuint (g_strv_length (parts), ==, 2);
      check (parts[0], parts[1]);
    }
}

static void
assert_as_written (const char *source, const char *expected)
{
  g_autoptr (GString) actual = describe (source);
  g_assert_cmpstr (actual->str, ==, expected);
}

static void
test_cases (void)
{
  for_each_case (assert_as_written);
}

static void
assert_as_windows_saves_it (const char *source, const char *expected)
{
  g_autoptr (GString) saved = g_string_append (g_string_new ("\uFEFF"), source);
  g_string_replace (saved, "\n", "\r\n", 0);
  g_autoptr (GString) actual = describe (saved->str);
  const char *fixed = strstr (actual->str, "--> fixed\n");
  g_assert_true (fixed == NULL ||
                 !g_regex_match_simple ("[^\r]\n", fixed + strlen ("--> fixed\n"), 0, 0));
  g_string_replace (actual, "\r\n", "\n", 0);
  g_assert_cmpstr (actual->str, ==, expected);
}

static void
test_cases_as_windows_saves_them (void)
{
  for_each_case (assert_as_windows_saves_it);
}

/* Whatever is half typed, spans and fixes stay within the text. */
static void
damage (const char *source, const char *expected)
{
  static const char symbols[] = "{}[]:,&*!\"'#-|\n  .(\xe9";
  g_autoptr (RunnLoader) loader = new_data_loader ();
  g_autoptr (GRand) random = g_rand_new_with_seed (g_str_hash (source));
  for (int round = 0; round < 60 && *source != '\0'; round++)
    {
      g_autoptr (GString) damaged = g_string_new (source);
      gsize at = g_rand_int (random) % damaged->len;
      if (round % 3 == 0)
        damaged->str[at] = symbols[g_rand_int (random) % strlen (symbols)];
      else
        g_string_erase (damaged, (gssize) at,
                        round % 3 == 1 ? -1 : (gssize) strcspn (source + at, "\n"));

      g_autoptr (RunnText) text = new_text (damaged->str);
      g_autoptr (GPtrArray) diagnostics = runn_diagnose (text, loader);
      for (guint i = 0; i < diagnostics->len; i++)
        {
          const RunnDiagnostic *diagnostic = diagnostics->pdata[i];
          g_assert_cmpuint (diagnostic->span.start, <=, diagnostic->span.end);
          g_assert_cmpuint (diagnostic->span.end, <=, damaged->len);
          g_assert_true (g_utf8_validate (diagnostic->message, -1, NULL));
        }
      guint count;
      g_autoptr (RunnText) fixed = runn_diagnostics_fix_all (text, loader, &count);
      g_assert_cmpint (count == 0, ==, g_str_equal (runn_text_get_data (fixed), damaged->str));
    }
}

static void
test_damaged (void)
{
  for_each_case (damage);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/diagnostics/cases", test_cases);
  g_test_add_func ("/diagnostics/cases-as-windows-saves-them", test_cases_as_windows_saves_them);
  g_test_add_func ("/diagnostics/damaged", test_damaged);
  return g_test_run ();
}

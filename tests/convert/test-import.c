#include "config.h"

#include "runn-import.h"
#include "runn-json.h"
#include "support.h"

static gboolean
is_set (RunnValue *options, const char *key)
{
  return runn_map_get (options, key) != NULL;
}

static void
describe_references (GString *out, RunnImport *import, RunnValue *options)
{
  GPtrArray *references = runn_import_find_references (import, runn_map_get (options, "steps"));
  for (guint i = 0; i < references->len; i++)
    {
      RunnImportReference *reference = references->pdata[i];
      reference->is_used ^= is_set (options, "switch");
      g_string_append_printf (out, "%s: %s, %s\n", reference->is_used ? "used" : "offered",
                              reference->place, reference->expression);
    }
}

static char *
describe_import (const char *pasted, const char *book, RunnValue *options)
{
  g_autoptr (GError) error = NULL;
  RunnImportOptions reading = { .directory =
                                    g_test_get_filename (G_TEST_DIST, "convert", "data", NULL) };
  g_autoptr (RunnImport) import = runn_import_new_from_text (pasted, -1, &reading, &error);
  if (import == NULL)
    return g_strdup_printf ("refused: %s\n", error->message);
  g_autoptr (GString) out = g_string_new (NULL);
  if (is_set (options, "steps"))
    describe_references (out, import, options);

  RunnInsertOptions inserting = {
    .has_position = is_set (options, "at"),
    .position = is_set (options, "at") ? runn_value_get_integer (runn_map_get (options, "at")) : 0,
    .names_steps = is_set (options, "names"),
    .adds_test = is_set (options, "test"),
    .lifts_credentials = is_set (options, "lift"),
    .environment = runn_map_get (options, "env"),
  };
  g_autoptr (RunnText) before = text_new (book);
  g_autoptr (RunnInsertion) insertion = runn_import_insert (import, before, &inserting, &error);
  if (insertion == NULL)
    return g_strdup_printf ("refused: %s\n", error->message);
  g_autoptr (RunnText) after = runn_edit_apply (insertion->edit, before);
  g_string_append (out, runn_text_get_data (after));
  for (GStrv note = insertion->notes; *note != NULL; note++)
    g_string_append_printf (out, "note: %s\n", *note);
  g_autofree char *lifted = runn_json_to_string (insertion->lifted, RUNN_JSON_COMPACT);
  if (runn_value_get_length (insertion->lifted) > 0)
    g_string_append_printf (out, "lifted: %s\n", lifted);
  return g_strdup (out->str);
}

/* A case is `=== name`, a line of options, the pasted text, perhaps `--- into` and a runbook, then
 * `-->` and the result. */
static void
test_case (gconstpointer data)
{
  g_auto (GStrv) lines = g_strsplit (data, "\n", 3);
  g_auto (GStrv) halves = g_strsplit (lines[2], "-->\n", 2);
  g_auto (GStrv) inputs = g_strsplit (halves[0], "--- into\n", 2);
  g_autoptr (RunnText) header = text_new (lines[1]);
  g_autoptr (RunnYaml) options = runn_yaml_read (header, NULL, NULL, NULL);
  g_autofree char *actual = describe_import (inputs[0], inputs[1] != NULL ? inputs[1] : "",
                                             runn_yaml_get_root (options)->value);
  if (!g_str_equal (actual, halves[1]))
    {
      g_printerr ("=== %s\n%s\n%s-->\n%s", lines[0], lines[1], halves[0], actual);
      g_test_fail ();
    }
}

static void
test_looks_like_curl (void)
{
  static const char *const commands[] = { "curl https://shop.test", "\n $ curl -s x",
                                          "curl.exe ^\"http",       "curl \\\n x",
                                          "curl localhost",         "/usr/bin/curl shop.test",
                                          "grpcurl -plaintext" };
  static const char *const others[] = {
    "", "curl", "curl: 1", "curly x.y", "curl is a tool.", "command: curl -s x", "$"
  };
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    g_assert_true (runn_import_looks_like_curl (commands[i]));
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    g_assert_false (runn_import_looks_like_curl (others[i]));
}

static char *
new_random_text (GRand *random, const char *const *pieces, int most)
{
  GString *text = g_string_new (NULL);
  for (int count = g_rand_int_range (random, 1, most); count > 0; count--)
    g_string_append (text,
                     pieces[g_rand_int_range (random, 0, (int) g_strv_length ((GStrv) pieces))]);
  return g_string_free (text, FALSE);
}

static void
append (RunnText **text, RunnImport *import)
{
  g_autoptr (RunnText) before = *text;
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnInsertion) insertion =
      runn_import_insert (import, before, &(RunnInsertOptions){ 0 }, &error);
  g_assert_no_error (error);
  *text = runn_edit_apply (insertion->edit, before);
}

/* Whatever stands around a variable, in a value or in a key, arrives as it was typed. */
static void
test_text_stays_literal (void)
{
  static const char *const pieces[] = { "{",      "}",      "{{", "}}",  "$",   "${A}", "\\",
                                        "\\{\\{", "\\}\\}", "'",  "\"",  "é",   " ",    ": ",
                                        "#",      "\n",     "1",  "<V>", "<V>", NULL };
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  g_auto (Server) server = { 0 };
  server_start (&server);
  g_autoptr (GString) script = g_string_new (NULL);
  g_autoptr (GPtrArray) expected = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < 300; i++)
    {
      g_autofree char *text = new_random_text (random, pieces, 7);
      g_autofree char *quoted = g_shell_quote (text);
      g_autoptr (GString) word = g_string_new (quoted);
      g_autoptr (GString) filled = g_string_new (text);
      g_string_replace (word, "<V>", "'\"$V\"'", 0);
      g_string_replace (filled, "<V>", "v", 0);
      g_string_append_printf (script, "curl %s -H Content-Type:text/plain --data-raw %s\n",
                              server.url, word->str);
      g_ptr_array_add (expected, g_strdup (filled->str));
    }

  g_autoptr (RunnImport) import = runn_import_new_from_text (script->str, -1, NULL, NULL);
  g_autoptr (RunnText) text = text_new ("steps:\r\n- test: true\r\n");
  append (&text, import);
  g_autoptr (GPtrArray) events =
      run_book (runn_text_get_data (text), (const char *[]){ "V=v", NULL });
  g_assert_cmpuint (events->len, ==, expected->len + 1);
  for (guint i = 0; i < expected->len; i++)
    {
      g_autoptr (RunnValue) details =
          runn_event_dup_details (events->pdata[i + 1], RUNN_MASK_AS_STARS);
      g_assert_cmpstr (runn_map_get_string (details, "body"), ==, expected->pdata[i]);
    }
  g_assert_false (g_regex_match_simple ("[^\r]\n", runn_text_get_data (text), 0, 0));
}

static void
test_any_text_is_steps_or_an_error (void)
{
  static const char *const pieces[] = {
    "\ncurl ", "\ncurl h ", "\ngrpcurl ", " http://h/",  " -d ", " -F ", " -H ", " -u ", " -b ",
    " -T ",    " -G",       " --json ",   " --resolve ", "-",    " ",    "'",    "\"",   "$'",
    "\\",      "^",         "^\"",        "\n",          "$A",   "${",   "$(",   ")",    "`",
    "|",       "&",         ";",          "<<",          "<",    ">",    "@",    "=",    ":",
    "{",       "}",         "[1-2]",      ",",           "%",    "#",    "?",    "x",    "\\xff",
    "é",       "password",  "\t",         "host:",       NULL
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  RunnImportOptions reading = { .directory =
                                    g_test_get_filename (G_TEST_DIST, "convert", "data", NULL) };
  guint imported = 0;
  for (guint i = 0; i < (g_test_thorough () ? 300000 : 3000); i++)
    {
      g_autofree char *rest = new_random_text (random, pieces, 12);
      g_autofree char *pasted = g_strconcat (i % 2 == 0 ? "curl h " : "", rest, NULL);
      g_autoptr (GError) error = NULL;
      g_autoptr (RunnImport) import = runn_import_new_from_text (pasted, -1, &reading, &error);
      g_assert_true ((import == NULL) != (error == NULL));
      if (import == NULL)
        continue;
      g_autoptr (RunnText) empty = text_new ("");
      g_autoptr (RunnInsertion) insertion = runn_import_insert (
          import, empty, &(RunnInsertOptions){ .names_steps = TRUE, .lifts_credentials = TRUE },
          &error);
      if (error != NULL)
        g_error ("%s for: %s", error->message, pasted);
      g_assert_cmpuint (g_strv_length (insertion->keys), ==, runn_import_get_step_count (import));
      imported++;
    }
  g_assert_cmpuint (imported, >, 500);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_autofree char *path =
      g_test_build_filename (G_TEST_DIST, "convert", "data", "imports.txt", NULL);
  g_autofree char *contents = NULL;
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_auto (GStrv) cases = g_strsplit (contents, "=== ", -1);
  for (GStrv each = cases + 1; *each != NULL; each++)
    {
      g_autofree char *name = g_strdup_printf ("/import/%.*s", (int) strcspn (*each, "\n"), *each);
      g_test_add_data_func (name, *each, test_case);
    }
  g_test_add_func ("/import/looks-like-curl", test_looks_like_curl);
  g_test_add_func ("/import/text-stays-literal", test_text_stays_literal);
  g_test_add_func ("/import/any-text-is-steps-or-an-error", test_any_text_is_steps_or_an_error);
  return g_test_run ();
}

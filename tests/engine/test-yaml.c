#include "config.h"

#include "runn-error.h"
#include "runn-json.h"
#include "runn-yaml.h"

static RunnYaml *
read_yaml (const char *source, RunnYamlSubstitute substitute, GError **error)
{
  g_autoptr (GBytes) contents = g_bytes_new (source, strlen (source));
  g_autoptr (RunnText) text = runn_text_new ("t", contents);
  return runn_yaml_read (text, substitute, NULL, error);
}

/* The value as JSON, or the error with its place. */
static char *
describe (const char *source)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnYaml) yaml = read_yaml (source, NULL, &error);
  if (yaml != NULL)
    return runn_json_to_string (runn_yaml_get_root (yaml)->value, RUNN_JSON_COMPACT);
  g_assert_nonnull (runn_error_get_place (error, NULL));
  return runn_error_describe (error);
}

static void
assert_gives (const char *source, const char *expected)
{
  g_autofree char *actual = describe (source);
  g_assert_cmpstr (actual, ==, expected);
}

/* Calls @check with each document of the data file, and what it must give. */
static void
for_each_case (const char *start, const char *line_end, void (*check) (const char *, const char *))
{
  g_autofree char *contents = NULL;
  g_assert_true (
      g_file_get_contents (g_test_get_filename (G_TEST_DIST, "engine", "data", "yaml.txt", NULL),
                           &contents, NULL, NULL));
  g_auto (GStrv) lines = g_strsplit (contents, "\n", -1);
  for (GStrv line = lines; *line != NULL; line++)
    {
      g_autoptr (GString) text = g_string_append (g_string_new (start), *line);
      g_string_replace (text, "⏎", line_end, 0);
      g_string_replace (text, "⇥", "\t", 0);
      g_auto (GStrv) parts = g_strsplit (text->str, " ⟹ ", 2);
      if (g_strv_length (parts) == 2)
        check (parts[0], parts[1]);
    }
}

static void
test_cases (void)
{
  for_each_case ("", "\n", assert_gives);
}

static void
test_cases_as_windows_saves_them (void)
{
  for_each_case ("\uFEFF", "\r\n", assert_gives);
}

/* describe() checks that each error has a place. */
static void
damage (const char *source, const char *expected)
{
  static const char symbols[] = "{}[]:,&*!\"'\\#-|\t\n \xe9";
  g_autoptr (GRand) random = g_rand_new_with_seed (g_str_hash (source));
  for (int round = 0; round < 200 && *source != '\0'; round++)
    {
      g_autofree char *damaged = g_strdup (source);
      for (int i = 0; i <= round % 3; i++)
        damaged[g_rand_int (random) % strlen (source)] =
            symbols[g_rand_int (random) % sizeof symbols];
      g_free (describe (damaged));
    }
}

static void
test_damaged_documents_never_crash (void)
{
  for_each_case ("", "\n", damage);
}

static void
assert_spans (RunnYaml *yaml, const RunnYamlNode *node, const char *expected)
{
  const char *data = runn_text_get_data (runn_yaml_get_text (yaml));
  g_autofree char *actual = g_strndup (data + node->span.start, node->span.end - node->span.start);
  g_assert_cmpstr (actual, ==, expected);
}

static void
test_spans (void)
{
  g_autoptr (RunnYaml) yaml = read_yaml ("\uFEFF名前: &名 \"😀\\ud83d\\ude00\" # é\r\n"
                                         "steps:\r\n"
                                         "  - a: |\r\n      é\r\n\r\n"
                                         "  # the next step\r\n"
                                         "  - {b:[1], c: *名}\r\n"
                                         "# the end\r\n",
                                         NULL, NULL);
  const RunnYamlNode *root = runn_yaml_get_root (yaml);
  const RunnYamlNode *steps = runn_yaml_node_get (root, "steps");
  const RunnYamlNode *second = steps->children[1];
  assert_spans (yaml, runn_yaml_node_get_key (root, "名前"), "名前");
  assert_spans (yaml, root->children[0], "&名 \"😀\\ud83d\\ude00\"");
  assert_spans (yaml, steps->children[0], "a: |\r\n      é");
  assert_spans (yaml, second, "{b:[1], c: *名}");
  assert_spans (yaml, runn_yaml_node_get (second, "b"), "[1]");
  assert_spans (yaml, runn_yaml_node_get (second, "c"), "*名");
  g_assert_true (runn_yaml_node_get (second, "c")->is_alias);
  g_assert_cmpuint (root->span.end, ==, second->span.end);
  assert_spans (
      yaml, runn_yaml_node_find (root, runn_list_get (runn_map_get (second->value, "b"), 0)), "1");
}

static RunnValue *
substitute_cb (const char *text, RunnYamlStyle style, gpointer user_data, GError **error)
{
  if (!g_str_equal (text, "${BAD}"))
    return runn_value_new_string (style == RUNN_YAML_PLAIN ? "plain" : "quoted", -1);
  g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_INVALID, "not set");
  return NULL;
}

static void
test_substitution (void)
{
  g_autoptr (RunnYaml) yaml = read_yaml ("${A}: ${A}\nb: '${A}'\nc: $A", substitute_cb, NULL);
  g_autofree char *json = runn_json_to_string (runn_yaml_get_root (yaml)->value, RUNN_JSON_COMPACT);
  g_assert_cmpstr (json, ==, "{\"${A}\":\"plain\",\"b\":\"quoted\",\"c\":\"$A\"}");

  g_autoptr (GError) error = NULL;
  g_assert_null (read_yaml ("a:\n  - ${BAD}", substitute_cb, &error));
  g_autofree char *description = runn_error_describe (error);
  g_assert_cmpstr (description, ==, "t:2:5: not set");
}

static void
test_octal_warns_once (void)
{
  g_autoptr (RunnYaml) yaml = read_yaml ("[0, 0123, '0123', 0o17, {a:1}]", NULL, NULL);
  GPtrArray *warnings = runn_yaml_get_warnings (yaml);
  g_assert_cmpuint (warnings->len, ==, 1);
  g_autofree char *description = runn_error_describe (warnings->pdata[0]);
  g_assert_cmpstr (
      description, ==,
      "t:1:5: a leading 0 makes this an octal number; put quotes around it to keep its digits");
}

static void
test_encodings (void)
{
  assert_gives ("\xff\xfe", "t:1:1: the file is UTF-16; save it as UTF-8");
  assert_gives ("é: 1\nb: caf\xe9 noir",
                "t:2:7: invalid YAML: invalid trailing UTF-8 octet; the file must be UTF-8 text");
}

static void
test_limits (void)
{
  g_autofree char *brackets = g_strnfill (RUNN_MAX_DEPTH + 1, '[');
  assert_gives (brackets, "t:1:1001: lists and maps nest more than 1000 deep");

  g_autoptr (GString) doubling = g_string_new ("- &a0 x\n");
  for (int i = 0; i < 40; i++)
    g_string_append_printf (doubling, "- &a%d [*a%d, *a%d]\n", i + 1, i, i);
  assert_gives (doubling->str,
                "t:21:9: aliases stand for more than 5000000 values, or nest more than 1000 deep");

  g_autofree char *key = g_strnfill (1100, 'k');
  g_autofree char *long_key = g_strconcat (key, ": 1", NULL);
  assert_gives (long_key, "t:1:1101: invalid YAML: mapping values are not allowed in this context; "
                          "a key has at most 1024 characters, so move the rest into a variable");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/yaml/cases", test_cases);
  g_test_add_func ("/yaml/cases-with-bom-and-crlf", test_cases_as_windows_saves_them);
  g_test_add_func ("/yaml/damaged", test_damaged_documents_never_crash);
  g_test_add_func ("/yaml/spans", test_spans);
  g_test_add_func ("/yaml/substitution", test_substitution);
  g_test_add_func ("/yaml/octal", test_octal_warns_once);
  g_test_add_func ("/yaml/encodings", test_encodings);
  g_test_add_func ("/yaml/limits", test_limits);
  return g_test_run ();
}

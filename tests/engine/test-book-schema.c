#include "config.h"

#include "runn-book-schema.h"
#include "runn-json.h"
#include "runn-runner-kinds.h"

static RunnValue *
read_yaml (const char *source)
{
  g_autoptr (GBytes) contents = g_bytes_new (source, strlen (source));
  g_autoptr (RunnText) text = runn_text_new ("t", contents);
  g_autoptr (RunnYaml) yaml = runn_yaml_read (text, NULL, NULL, NULL);
  g_assert_nonnull (yaml);
  return runn_value_ref (runn_yaml_get_root (yaml)->value);
}

/* With RUNN_UPDATE_SCHEMA set, this writes the file. */
static void
test_file_is_current (void)
{
  const char *path = g_test_get_filename (G_TEST_DIST, "..", "data", "runbook.schema.json", NULL);
  g_autofree char *current = runn_book_schema_export ();
  if (g_getenv ("RUNN_UPDATE_SCHEMA") != NULL)
    g_assert_true (g_file_set_contents (path, current, -1, NULL));
  g_autofree char *committed = NULL;
  g_assert_true (g_file_get_contents (path, &committed, NULL, NULL));
  if (!g_str_equal (committed, current))
    g_test_fail_printf ("run RUNN_UPDATE_SCHEMA=1 meson test -C build book-schema");
}

static void
test_file_stands_alone (void)
{
  static const struct
  {
    const char *book;
    gboolean is_valid;
  } cases[] = {
    { "{runners: {r: 'https://a'}, steps: [{r: {/a: {get: {body: null}}}, test: 'true'}]}", TRUE },
    { "{runners: {r: {host: a, port: '${PORT}'}}, anchors: 1}", TRUE },
    { "steps: [{r: {/a: {get: {headers: '{{ vars.h }}'}}}}, {own: {any: 1}}]", TRUE },
    { "runners: {r: {host: a, port: many}}", FALSE },
    { "runners: {r: {endpoint: 'https://a', timout: 1s}}", FALSE },
    { "steps: [{r: {/a: {get: {header: {}}}}}]", FALSE },
    { "steps: {a: {include: {steps: [{exec: {comand: ls}}]}}}", FALSE },
  };
  g_autofree char *json = runn_book_schema_export ();
  g_autoptr (RunnValue) document = runn_json_read (json, strlen (json), NULL);
  g_autoptr (RunnSchemaSet) set = runn_schema_set_new (document, NULL);
  const RunnSchema *schema = runn_schema_set_compile (set, "#", NULL);
  g_assert_nonnull (schema);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (RunnValue) book = read_yaml (cases[i].book);
      g_autoptr (GPtrArray) faults = runn_schema_validate (schema, book, NULL, NULL);
      if ((faults->len == 0) != cases[i].is_valid)
        g_test_fail_printf ("wrong verdict on %s", cases[i].book);
    }
}

static void
assert_keys_are_explained (RunnValue *schema)
{
  RunnValue *properties = runn_map_get (schema, "properties");
  for (gsize i = 0; properties != NULL && i < runn_value_get_length (properties); i++)
    {
      RunnValue *property = runn_map_get_value (properties, i);
      const char *description = runn_map_get_string (property, "description");
      if (runn_map_get_string (property, "title") == NULL || description == NULL ||
          !g_str_has_suffix (description, "."))
        g_test_fail_printf ("`%s` lacks a title or a sentence",
                            runn_value_get_string (runn_map_get_key (properties, i)));
      assert_keys_are_explained (property);
    }
  if (schema == NULL)
    return;
  assert_keys_are_explained (runn_map_get (schema, "items"));
  assert_keys_are_explained (runn_map_get (schema, "additionalProperties"));
}

static void
test_keys_are_explained (void)
{
  g_autoptr (RunnValue) root = runn_book_schema_find (NULL, runn_value_empty_list ());
  assert_keys_are_explained (runn_list_get (root, 0));
  for (const RunnKindSchema *const *kind = runn_book_schema_get_kinds (); *kind != NULL; kind++)
    {
      assert_keys_are_explained ((*kind)->definition);
      assert_keys_are_explained ((*kind)->step);
    }
}

/* Each kind that runs has a fragment, and takes the fragment's own example. */
static void
test_agrees_with_runners (void)
{
  for (const RunnRunnerKind *const *kind = runn_runner_kinds_get (); *kind != NULL; kind++)
    {
      if (g_str_equal ((*kind)->name, "agent")) /* known only to be refused */
        continue;
      const RunnKindSchema *schema = runn_book_schema_get_kind (*kind);
      g_assert_nonnull (schema);
      g_assert_cmpstr (schema->step_key, ==, (*kind)->step_key);
      if (schema->definition == NULL)
        continue;
      RunnValue *example = runn_list_get (runn_map_get (schema->definition, "examples"), 0);
      g_assert_true (runn_book_schema_detect (example) == schema);
      g_assert_cmpstr (runn_runner_kind_detect (runn_runner_kinds_get (), example)->name, ==,
                       schema->name);
    }
}

static void
test_find (void)
{
  static const char *const cases[][2] = {
    { "[]", "Runbook" },
    { "[loop, until]", "Until" },
    { "[runners, web]", "HTTP" },
    { "[runners, box, port]", "Port" },
    { "[runners, new]", "HTTP gRPC Database SSH Browser Mock Custom runner" },
    { "[steps, 7]", "Step" },
    { "[steps, 7, web, /a, get, headers]", "Headers" },
    { "[steps, 7, web, /a, purge, body, application/json]", "JSON" },
    { "[steps, 7, web, /a, get, header]", "" },
    { "[steps, 7, data]", "SQL query" },
    { "[steps, 7, late]", "gRPC call" },
    { "[steps, 7, exec, shell]", "Shell" },
    { "[steps, 7, inherited, query]", "Path Method Query" },
    { "[steps, 1, include, steps, a, tab, actions, 0, click, sel]", "Selector" },
    { "[steps, 1, include, steps, a, include, steps, 0, data]", "SQL query" },
    { "[vars, a, b]", "" },
  };
  g_autoptr (RunnValue) book =
      read_yaml ("runners: {web: '${URL:-https://a}', data: 'sq://a.db', box: {host: a}}\n"
                 "steps:\n"
                 "  - runner: {late: 'grpc://a:1'}\n"
                 "  - include: {runners: {tab: 'chrome://new'}}\n");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (RunnValue) path = read_yaml (cases[i][0]);
      g_autoptr (RunnValue) schemas = runn_book_schema_find (book, path);
      g_autoptr (GString) titles = g_string_new (NULL);
      for (gsize j = 0; j < runn_value_get_length (schemas); j++)
        g_string_append_printf (titles, "%s%s", j > 0 ? " " : "",
                                runn_map_get_string (runn_list_get (schemas, j), "title"));
      g_assert_cmpstr (titles->str, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/book-schema/file-is-current", test_file_is_current);
  g_test_add_func ("/book-schema/file-stands-alone", test_file_stands_alone);
  g_test_add_func ("/book-schema/keys-are-explained", test_keys_are_explained);
  g_test_add_func ("/book-schema/find", test_find);
  g_test_add_func ("/book-schema/agrees-with-runners", test_agrees_with_runners);
  return g_test_run ();
}

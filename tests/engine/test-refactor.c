#include "config.h"

#include "edit-support.h"
#include "runn-definition.h"
#include "runn-refactor.h"
#include "runn-references.h"

static guint
find_text (RunnYaml *yaml, const char *text)
{
  const char *data = runn_text_get_data (runn_yaml_get_text (yaml));
  g_assert_nonnull (strstr (data, text));
  return strstr (data, text) - data;
}

static const char *
get_word (RunnValue *action, guint index)
{
  return runn_value_get_string (runn_list_get (action, index));
}

static int
get_number (RunnValue *action, guint index)
{
  return (int) runn_value_get_integer (runn_list_get (action, index));
}

static RunnEdit *
make_edit (RunnYaml *yaml, RunnValue *action, GError **error)
{
  const char *verb = get_word (action, 0);
  if (g_str_equal (verb, "rename"))
    return runn_refactor_rename (yaml, find_text (yaml, get_word (action, 1)), get_word (action, 2),
                                 error);
  int first = get_number (action, 1);
  if (g_str_equal (verb, "move"))
    return runn_refactor_move_step (yaml, NULL, first, get_number (action, 2), error);
  if (g_str_equal (verb, "duplicate"))
    return runn_refactor_duplicate_step (yaml, NULL, first, error);
  if (g_str_equal (verb, "delete"))
    return runn_refactor_delete_step (yaml, NULL, first, error);
  if (g_str_equal (verb, "start"))
    return runn_refactor_add_starter (yaml, NULL, get_number (action, 2), first, NULL, error);
  if (g_str_equal (verb, "require"))
    return runn_refactor_add_condition (yaml, NULL, first, get_word (action, 2), error);
  return runn_refactor_bind (yaml, NULL, first, get_word (action, 2), get_word (action, 3), error);
}

static void
test_cases (void)
{
  check_edit_cases ("refactorings.txt", make_edit);
}

static void
test_definitions (void)
{
  g_autoptr (RunnYaml) yaml =
      read_yaml ("base: &base {desc: d}\n"
                 "needs: {first: ../first.yml}\n"
                 "runners: {req: 'http://a'}\n"
                 "vars: {user: 'json://data/user.json'}\n"
                 "steps:\n"
                 "  - req: {/: 1}\n"
                 "    <<: *base\n"
                 "    bind: {id: vars.user.id}\n"
                 "  - include: {path: sub/b.yml, vars: {v: 'yaml://v.yml'}}\n"
                 "    test: \"'\\u00e9' + id == steps[0].x + needs.first.y + vars.none\"\n");
  static const char *const cases[][2] = {
    { "*base", "&base" },
    { "../first", "/first.yml" },
    { "json://", "/project/data/user.json" },
    { "req: {/", "req: 'http" },
    { "user.id", "user: " },
    { "sub/b", "/project/sub/b.yml" },
    { "yaml://", "/project/sub/v.yml" },
    { "id ==", "id: " },
    { "0].x", "- req" },
    { "first.y ", "first: " },
    { "none", NULL },
    { "http://a", NULL },
  };
  g_autoptr (RunnOutline) outline = runn_outline_new (yaml);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (RunnDefinition) found =
          runn_definition_find (outline, find_text (yaml, cases[i][0]) + 1);
      const char *expected = cases[i][1];
      g_assert_cmpint (found != NULL, ==, expected != NULL);
      if (expected != NULL && *expected == '/')
        g_assert_cmpstr (found->path, ==, expected);
      else if (expected != NULL)
        g_assert_cmpuint (found->span.start, ==, find_text (yaml, expected));
    }
  g_autoptr (GArray) uses = runn_references_find (outline, find_text (yaml, "id: "));
  g_assert_cmpuint (uses->len, ==, 2);
}

static void
test_offsets (void)
{
  static const char *const scalars[] = {
    "a  +\n      X",
    "'''é'' +\n\n      X'",
    "\"'\\u00e9\\t\\\"' \\\n      + \\x20X\"",
    "|\n      a\n\n        + X\n",
    ">-\n      a\n      +\n\n      b\n       + X",
    "&n !!str X",
  };
  for (gsize i = 0; i < 2 * G_N_ELEMENTS (scalars); i++)
    {
      g_autofree char *source = g_strconcat ("steps:\n  - test: ", scalars[i / 2], NULL);
      g_autofree char *crlf = with_crlf (source);
      g_autoptr (RunnYaml) yaml = read_yaml (i % 2 == 0 ? source : crlf);
      g_autoptr (RunnOutline) outline = runn_outline_new (yaml);
      guint in_file = find_text (yaml, "X");
      const RunnSite *site = runn_outline_find_site (outline, in_file);
      guint in_source = strcspn (runn_expr_get_source (site->expr), "X");
      g_assert_cmpuint (runn_site_from_file (site, in_file), ==, in_source);
      g_assert_cmpuint (runn_site_to_file (site, (RunnSpan){ in_source, in_source + 1 }).start, ==,
                        in_file);
    }
}

/* Each step is `{desc: N, dump: "steps[…] + N"}`, whose last number is the step that it means. */
static void
check_targets (RunnYaml *yaml)
{
  RunnValue *steps = runn_map_get (runn_yaml_get_root (yaml)->value, "steps");
  for (int i = 0; i < (int) runn_value_get_length (steps); i++)
    {
      const char *dump = runn_map_get_string (runn_list_get (steps, i), "dump");
      if (!g_str_has_prefix (dump, "steps["))
        continue;
      gint64 index = g_ascii_strtoll (strchr (dump, '[') + 1, NULL, 10);
      RunnValue *target = runn_list_get (steps, index < 0 ? i + index : index);
      g_assert_cmpint (runn_value_get_integer (runn_map_get (target, "desc")), ==,
                       g_ascii_strtoll (strchr (dump, '+') + 1, NULL, 10));
    }
}

static void
test_random_shifts (void)
{
  for (guint seed = 0; seed < 50; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GString) source = g_string_new ("steps:\n- desc: 0\n  dump: vars\n");
      for (int i = 1; i < 12; i++)
        {
          int target = g_rand_int_range (random, 0, i);
          g_string_append_printf (source, "- desc: %d\n  dump: steps[%d] + %d\n", i,
                                  g_rand_boolean (random) ? target : target - i, target);
        }
      g_autoptr (RunnYaml) yaml = read_yaml (source->str);
      g_auto (RunnEditChain) chain = runn_edit_chain_begin (yaml);
      for (int i = 0; i < 20; i++)
        {
          int count = (int) runn_yaml_node_get (runn_yaml_get_root (chain.yaml), "steps")->length;
          int step = g_rand_int_range (random, 0, count);
          g_autoptr (GError) error = NULL;
          RunnEdit *edit =
              i % 4 == 0   ? runn_refactor_move_step (chain.yaml, NULL, step,
                                                      g_rand_int_range (random, 0, count), &error)
              : i % 4 == 1 ? runn_refactor_duplicate_step (chain.yaml, NULL, step, &error)
              : i % 4 == 2 ? runn_refactor_add_starter (chain.yaml, NULL, step, RUNN_STARTER_DUMP,
                                                        NULL, &error)
                           : runn_refactor_delete_step (chain.yaml, NULL, step, &error);
          if (!runn_edit_chain_add (&chain, edit, &error))
            g_assert_true (i % 4 == 3 && g_str_has_suffix (error->message, "refers to this step"));
          check_targets (chain.yaml);
        }
    }
}

static void
test_writing (void)
{
  g_autoptr (RunnYaml) path = read_yaml ("[res, headers, X-Id, 0, in, '0']");
  g_autofree char *written = runn_refactor_write_path ("current", runn_yaml_get_root (path)->value);
  g_assert_cmpstr (written, ==, "current.res.headers[\"X-Id\"][0][\"in\"][\"0\"]");

  g_autoptr (RunnYaml) value =
      read_yaml ("['1', 1, -1.5, ~, true, \"${A}\\n\\\"\", {a: {b: 18446744073709551615}}]");
  g_autofree char *literal = runn_refactor_write_literal (runn_yaml_get_root (value)->value);
  g_assert_cmpstr (
      literal, ==,
      "[\"1\", 1, -1.5, null, true, \"\\u0024{A}\\n\\\"\", {\"a\": {\"b\": 18446744073709551615} }]");
  g_autoptr (RunnExpr) expr = runn_expr_new (literal, -1, RUNN_EXPR_BARE);
  g_assert_true (runn_expr_check (expr, NULL, NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/refactor/cases", test_cases);
  g_test_add_func ("/refactor/definitions", test_definitions);
  g_test_add_func ("/refactor/offsets", test_offsets);
  g_test_add_func ("/refactor/random-shifts", test_random_shifts);
  g_test_add_func ("/refactor/writing", test_writing);
  return g_test_run ();
}

#include "config.h"

#include "runn-error.h"
#include "runn-plan.h"

#define DIRECTORY "/books"

typedef struct
{
  RunnSource *source;
  GPtrArray *paths;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer data)
{
  fixture->source = runn_file_source_new ();
  fixture->paths = g_ptr_array_new_with_free_func (g_free);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  g_object_unref (fixture->source);
  g_ptr_array_unref (fixture->paths);
}

static void
add_book (Fixture *fixture, const char *path, const char *keys)
{
  g_autofree char *file = g_build_filename (DIRECTORY, path, NULL);
  g_autofree char *text =
      g_strconcat (keys, strstr (keys, "steps") ? "" : "\nsteps: [{test: true}]", NULL);
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  runn_file_source_replace (RUNN_FILE_SOURCE (fixture->source), file, bytes);
  g_ptr_array_add (fixture->paths, g_strdup (path));
}

static RunnPlan *
make_plan (Fixture *fixture, RunnSelection selection, GError **error)
{
  static const RunnRunnerKind *const no_kinds[] = { NULL };
  g_autoptr (RunnLoader) loader = runn_loader_new (
      &(RunnLoaderOptions){ .source = fixture->source, .kinds = no_kinds, .directory = DIRECTORY });

  return runn_plan_new (loader, fixture->paths, &selection, error);
}

/* @expected is the paths in their order, or the error. */
static void
assert_plan (Fixture *fixture, RunnSelection selection, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnPlan) plan = make_plan (fixture, selection, &error);
  g_autofree char *problem = plan == NULL ? runn_error_describe (error) : NULL;
  g_autoptr (GString) actual = g_string_new (problem);

  for (guint i = 0; plan != NULL && i < plan->entries->len; i++)
    g_string_append_printf (actual, "%s%s", i > 0 ? " " : "",
                            ((RunnPlanEntry *) plan->entries->pdata[i])->book->path);
  g_assert_cmpstr (actual->str, ==, expected);
}

static void
test_labels (Fixture *fixture, gconstpointer data)
{
  static const char *const cases[][2] = {
    { "a", "a ab" },
    { "a and b", "ab" },
    { "not a", "b none" },
    { "!a and !b", "none" },
    { "not !a", "a ab" },
    { "b or a and not b", "a ab b" },
    { "not a and b or missing", "b" },
    { "a b", "invalid label condition \"a b\": labels must be joined by `and` or `or`" },
    { "a or", "invalid label condition \"a or\": a label is missing" },
  };

  add_book (fixture, "a", "labels: [a]");
  add_book (fixture, "ab", "labels: [a, b]");
  add_book (fixture, "b", "labels: [b]");
  add_book (fixture, "none", "");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_plan (fixture, (RunnSelection){ .labels = (const char *[]){ cases[i][0], NULL } },
                 cases[i][1]);
}

static void
test_ids (Fixture *fixture, gconstpointer data)
{
  add_book (fixture, "x/a.yml", "");
  assert_plan (fixture, (RunnSelection){ .ids = (const char *[]){ "8df4ce9a", "0", NULL } },
               "x/a.yml");
  add_book (fixture, "y/a.yml", "");
  assert_plan (fixture, (RunnSelection){ .ids = (const char *[]){ "4247828d", NULL } }, "x/a.yml");
  assert_plan (fixture, (RunnSelection){ .ids = (const char *[]){ "424", "4247", NULL } },
               "two ID prefixes name the same runbook: 424 4247");
}

static void
test_skip_included (Fixture *fixture, gconstpointer data)
{
  add_book (fixture, "1-leaf", "");
  add_book (fixture, "2-middle", "steps: [{include: 1-leaf}]");
  add_book (fixture, "3-top", "steps: [{include: {steps: [{include: 2-middle}]}}]");
  assert_plan (fixture, (RunnSelection){ .skip_included = TRUE }, "3-top 1-leaf");
}

static void
test_cycle (Fixture *fixture, gconstpointer data)
{
  add_book (fixture, "a", "needs: {x: b}");
  add_book (fixture, "b", "needs: {x: a}");
  assert_plan (fixture, (RunnSelection){ 0 },
               "b:1:12: `needs` goes round in a cycle: a already waits for b");
}

static void
test_depth (Fixture *fixture, gconstpointer data)
{
  add_book (fixture, "a", "");
  for (int name = 'b'; name <= 'l'; name++)
    {
      g_autofree char *needs = g_strdup_printf ("needs: {x: %c}", name - 1);
      add_book (fixture, (char[]){ (char) name, '\0' }, needs);
      if (name == 'k')
        assert_plan (fixture, (RunnSelection){ .path_regex = "k" }, "a b c d e f g h i j k");
    }
  assert_plan (fixture, (RunnSelection){ 0 }, "l:1:12: `needs` is nested more than 10 deep");
}

static void
assert_needs_come_first (const RunnPlan *plan, GHashTable *covered)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < plan->entries->len; i++)
    {
      const RunnPlanEntry *entry = plan->entries->pdata[i];

      g_assert_true (g_hash_table_add (seen, entry->id));
      g_hash_table_add (covered, g_strdup (entry->id));
      for (guint j = 0; j < entry->book->needs->len; j++)
        {
          g_assert_cmpuint (entry->needs[j], <, i);
          g_assert_cmpstr (((RunnPlanEntry *) plan->entries->pdata[entry->needs[j]])->book->path,
                           ==, ((RunnNeed *) entry->book->needs->pdata[j])->path);
        }
    }
}

static void
test_shuffled_shards_cover_all (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GRand) generator = g_rand_new_with_seed (11);

  for (int i = 0; i < 11; i++)
    {
      g_autofree char *path = g_strdup_printf ("n%d", i);
      g_autoptr (GString) needs = g_string_new ("needs: {");

      for (int earlier = 0; earlier < i; earlier++)
        if (g_rand_int_range (generator, 0, 5) == 0)
          g_string_append_printf (needs, "k%d: n%d, ", earlier, earlier);
      add_book (fixture, path, g_string_append_c (needs, '}')->str);
    }

  for (guint seed = 0; seed < 40; seed++)
    {
      g_autoptr (GHashTable) covered =
          g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      RunnSelection selection = { .shuffle = TRUE,
                                  .shuffle_seed = seed,
                                  .shard_count = 1 + seed % 13 };

      for (; selection.shard_index < selection.shard_count; selection.shard_index++)
        {
          g_autoptr (RunnPlan) plan = make_plan (fixture, selection, NULL);
          assert_needs_come_first (plan, covered);
        }
      g_assert_cmpuint (g_hash_table_size (covered), ==, fixture->paths->len);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/plan/labels", Fixture, NULL, set_up, test_labels, tear_down);
  g_test_add ("/plan/ids", Fixture, NULL, set_up, test_ids, tear_down);
  g_test_add ("/plan/skip-included", Fixture, NULL, set_up, test_skip_included, tear_down);
  g_test_add ("/plan/cycle", Fixture, NULL, set_up, test_cycle, tear_down);
  g_test_add ("/plan/depth", Fixture, NULL, set_up, test_depth, tear_down);
  g_test_add ("/plan/shuffled-shards-cover-all", Fixture, NULL, set_up,
              test_shuffled_shards_cover_all, tear_down);
  return g_test_run ();
}

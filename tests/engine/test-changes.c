#include "config.h"

#include <glib/gstdio.h>

#include "edit-support.h"
#include "runn-changes.h"

typedef struct
{
  char *folder;
} Fixture;

static void
run_shell (Fixture *fixture, const char *script)
{
  const char *argv[] = { "sh", "-ec", script, NULL };
  g_autofree char *complaints = NULL;
  int status;
  g_assert_true (g_spawn_sync (fixture->folder, (char **) argv, NULL,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                               &complaints, &status, NULL));
  if (status != 0)
    g_error ("%s: %s", script, complaints);
}

static void
set_up (Fixture *fixture, gconstpointer unused)
{
  fixture->folder = g_dir_make_tmp ("runn-changes-XXXXXX", NULL);
}

static void
tear_down (Fixture *fixture, gconstpointer unused)
{
  run_shell (fixture, "find . -mindepth 1 -delete");
  g_assert_no_errno (g_rmdir (fixture->folder));
  g_free (fixture->folder);
}

#define INIT "git init -qb main; git config user.name Test; git config user.email test@example.com;"

static int
compare_cb (gconstpointer a, gconstpointer b)
{
  return strcmp (a, b);
}

static void
check_states (Fixture *fixture, const char *within, const char *expected)
{
  g_autofree char *folder = g_build_filename (fixture->folder, within, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GHashTable) states = runn_changes_read_states (folder, &error);
  g_assert_no_error (error);
  g_autoptr (GString) actual = g_string_new (NULL);
  g_autoptr (GList) paths = g_list_sort (g_hash_table_get_keys (states), compare_cb);
  for (GList *at = paths; at != NULL; at = at->next)
    g_string_append_printf (actual, "%c %s;",
                            " ?ARMDU"[GPOINTER_TO_INT (g_hash_table_lookup (states, at->data))],
                            (char *) at -> data);
  g_assert_cmpstr (actual->str, ==, expected);
}

static void
check_head (Fixture *fixture, const char *name, const char *expected)
{
  g_autofree char *path = g_build_filename (fixture->folder, name, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnText) text = runn_changes_read_head (path, &error);
  g_assert_no_error (error);
  g_assert_cmpstr (text != NULL ? runn_text_get_data (text) : NULL, ==, expected);
}

static void
test_outside (Fixture *fixture, gconstpointer unused)
{
  run_shell (fixture, "echo a > a.yml");
  check_states (fixture, ".", "");
  check_states (fixture, "missing", "");
  check_head (fixture, "a.yml", NULL);
  check_head (fixture, "missing/a.yml", NULL);
}

static void
test_no_commit (Fixture *fixture, gconstpointer unused)
{
  run_shell (fixture, INIT "echo a > a.yml; echo b > b.yml; git add b.yml");
  check_states (fixture, ".", "? a.yml;A b.yml;");
  check_head (fixture, "b.yml", NULL);
}

static void
test_states (Fixture *fixture, gconstpointer unused)
{
  run_shell (fixture,
             INIT "mkdir '[a]' '[a]2'; ln -s '[a]' link; echo '*.log' > .gitignore;"
                  "cd '[a]'; for f in same changed gone old both 日本; do echo $f > $f; done;"
                  "git add -A; git commit -qm one; git checkout -qb other;"
                  "echo theirs > both; git commit -qam theirs; git checkout -q main;"
                  "echo ours > both; git commit -qam ours; git merge other || true;"
                  "echo more >> changed; echo more >> 日本; rm gone; git mv old new;"
                  "mkdir -p deep/er; echo > deep/er/fresh; echo > x.log; echo > '../[a]2/b'");
  const char *expected = "U both;M changed;? deep/er/fresh;D gone;R new;M 日本;";
  check_states (fixture, "[a]", expected);
  check_states (fixture, "link", expected);
  check_states (fixture, "[a]/deep", "? er/fresh;");
  check_head (fixture, "link/日本", "日本\n");
  check_head (fixture, "[a]/gone", "gone\n");
  check_head (fixture, "[a]/deep/er/fresh", NULL);
  check_head (fixture, "[a]", NULL);
}

static void
test_converted_line_ends (Fixture *fixture, gconstpointer unused)
{
  run_shell (fixture,
             INIT "echo '* text eol=crlf' > .gitattributes;"
                  "printf '\\357\\273\\277a\\r\\n' > a.yml; git add -A; git commit -qm one;"
                  "touch -d yesterday a.yml");
  check_states (fixture, ".", "");
  check_head (fixture, "a.yml", "a\n");
}

static RunnText *
make_text (const char *data)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, strlen (data));
  return runn_text_new ("a.yml", bytes);
}

static void
test_diff (void)
{
  g_autoptr (RunnText) old = make_text ("a\nb\nc\nd\n");
  g_autoptr (RunnText) new = make_text ("new\r\na\r\nB\r\nc\r\n");
  g_autoptr (GArray) hunks = runn_changes_find_hunks (old, new, NULL);
  static const RunnHunk expected[] = { { 1, 0, 1, 1 }, { 2, 1, 3, 1 }, { 4, 1, 5, 0 } };
  g_assert_cmpmem (hunks->data, hunks->len * sizeof (RunnHunk), expected, sizeof expected);

  g_autofree char *diff = runn_changes_write_diff (old, new, "é.yml", NULL);
  g_assert_cmpstr (diff, ==,
                   "--- a/é.yml\n+++ b/é.yml\n@@ -1,4 +1,4 @@\n+new\n a\n-b\n+B\n c\n-d\n");
  g_autofree char *none = runn_changes_write_diff (old, old, "a.yml", NULL);
  g_assert_cmpstr (none, ==, "");
}

static char *
make_lines (GRand *random)
{
  GString *text = g_string_new (NULL);
  for (int left = g_rand_int_range (random, 0, 12); left > 0; left--)
    g_string_append_printf (text, "%.*s%s", g_rand_int_range (random, 0, 4), "abc",
                            left > 1 || g_rand_boolean (random) ? "\n" : "");
  return g_string_free (text, FALSE);
}

static void
test_reverting_every_hunk (void)
{
  for (guint seed = 0; seed < 500; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autofree char *old_lines = make_lines (random);
      g_autofree char *new_lines = make_lines (random);
      g_autofree char *buffer = with_crlf (new_lines);
      g_autoptr (RunnText) old = make_text (old_lines);
      g_autoptr (RunnText) new = make_text (buffer);
      g_autoptr (GArray) hunks = runn_changes_find_hunks (old, new, NULL);
      g_autoptr (RunnEdit) all = runn_edit_new ();
      for (guint i = 0; i < hunks->len; i++)
        {
          g_autoptr (RunnEdit) one =
              runn_changes_revert_hunk (old, new, &g_array_index (hunks, RunnHunk, i));
          RunnReplacement *only = &g_array_index (one->replacements, RunnReplacement, 0);
          runn_edit_replace (all, only->span, only->text);
        }
      g_autoptr (RunnText) reverted = runn_edit_apply (all, new);
      g_autofree char *expected =
          strchr (buffer, '\r') != NULL ? with_crlf (old_lines) : g_strdup (old_lines);
      g_assert_cmpstr (runn_text_get_data (reverted), ==, expected);
    }
}

int
main (int argc, char **argv)
{
  g_setenv ("GIT_CONFIG_GLOBAL", "/dev/null", TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/changes/outside", Fixture, NULL, set_up, test_outside, tear_down);
  g_test_add ("/changes/no-commit", Fixture, NULL, set_up, test_no_commit, tear_down);
  g_test_add ("/changes/states", Fixture, NULL, set_up, test_states, tear_down);
  g_test_add ("/changes/converted-line-ends", Fixture, NULL, set_up, test_converted_line_ends,
              tear_down);
  g_test_add_func ("/changes/diff", test_diff);
  g_test_add_func ("/changes/reverting-every-hunk", test_reverting_every_hunk);
  return g_test_run ();
}

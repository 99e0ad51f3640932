#include "config.h"

#include "recording.h"
#include "runn-comparison.h"
#include "runn-history.h"

#include <glib/gstdio.h>

static RunnRunFile *
record (const char *directory, const char *book)
{
  g_autoptr (Workbench) bench = workbench_new (book);
  g_autofree char *path = runn_history_new_path (directory, NULL);
  return recording_make (bench, path);
}

static guint
count_runs (const char *directory)
{
  g_autoptr (GPtrArray) runs = runn_history_list (directory);
  return runs->len;
}

static void
test_list_and_trim (void)
{
  g_autoptr (RunnRunFile) oldest = record ("/shop", "steps: [test: true]");
  g_autoptr (RunnRunFile) middle = record ("/shop", "steps: [test: true]");
  g_autoptr (RunnRunFile) newest = record ("/shop", "steps: [test: true, test: false]");
  g_autoptr (RunnRunFile) elsewhere = record ("/bank", "steps: [test: true]");
  g_autofree char *folder = runn_history_dup_folder ("/shop/");
  g_autofree char *junk = g_build_filename (folder, "0.runn", NULL);
  GStatBuf status;

  g_assert_true (g_file_set_contents (junk, "junk", -1, NULL));
  g_autoptr (GPtrArray) runs = runn_history_list ("/shop");
  const RunnRunInfo *first = runs->pdata[0];
  g_assert_cmpuint (runs->len, ==, 3);
  g_assert_cmpstr (first->path, ==, newest->summary->path);
  g_assert_cmpstr (first->failed[0], ==, "book.yml");
  g_assert_cmpuint (first->step_counts[RUNN_OUTCOME_FAILURE], ==, 1);
  g_assert_cmpint (first->started_at, >, oldest->summary->started_at);

  g_assert_cmpint (g_stat (folder, &status), ==, 0);
  g_assert_cmpint (status.st_mode & 0777, ==, 0700);
  g_assert_cmpint (g_stat (first->path, &status), ==, 0);
  runn_history_trim ("/shop", (guint64) status.st_size * 2);
  g_assert_cmpuint (count_runs ("/shop"), ==, 2);
  g_assert_false (g_file_test (oldest->summary->path, G_FILE_TEST_EXISTS));
  runn_history_trim ("/shop", 0);
  g_assert_cmpint (g_stat (first->path, &status), ==, 0);
  g_assert_cmpint (status.st_mode & 0777, ==, 0600);
  g_assert_cmpuint (count_runs ("/shop"), ==, 1);

  runn_history_clear ("/shop");
  g_assert_cmpuint (count_runs ("/shop"), ==, 0);
  g_assert_cmpuint (count_runs ("/bank"), ==, 1);
}

/* A word for each pair: its title, then `=`, `+`, `-`, or the paths of its changes. */
static void
assert_comparison (const char *old,
                   const char *new,
                   RunnCompareFlags flags,
                   int first,
                   const char *expected)
{
  g_autoptr (RunnRunFile) before = record ("/compared", old);
  g_autoptr (RunnRunFile) after = record ("/compared", new);
  g_autoptr (RunnComparison) comparison =
      runn_comparison_new (before->events, after->events, flags);
  g_autoptr (GString) out = g_string_new (NULL);

  for (guint i = 0; i < comparison->pairs->len; i++)
    {
      const RunnStepPair *pair = comparison->pairs->pdata[i];
      g_string_append_printf (out, "%s%s%s", i > 0 ? " " : "", pair->title,
                              pair->before == NULL  ? "+"
                              : pair->after == NULL ? "-"
                              : pair->differs       ? ""
                                                    : "=");
      for (guint j = 0; j < pair->changes->len; j++)
        g_string_append_printf (out, ":%s", ((RunnChange *) pair->changes->pdata[j])->path);
    }
  g_assert_cmpstr (out->str, ==, expected);
  g_assert_cmpint (comparison->first_difference, ==, first);
}

static void
test_pairs_steps (void)
{
  assert_comparison ("steps: [test: 1 > 0, test: 2 > 0, test: 3 > 0]",
                     "steps: [test: 1 > 0, test: 4 > 0, test: 3 > 0, test: 5 > 0]",
                     RUNN_COMPARE_EXACTLY, 1,
                     "1 > 0 (0)= 4 > 0 (1)+ 2 > 0 (1)- 3 > 0 (2)= 5 > 0 (3)+");
  assert_comparison ("steps: {a: {loop: 2, include: {steps: {b: {test: true}}}}}",
                     "steps: {a: {loop: 2, include: {steps: {b: {test: parent.i == 0}}}}}",
                     RUNN_COMPARE_EXACTLY, 2,
                     "a › Round 0 › b= a › Round 0= a › Round 1 › b:outcome:problem "
                     "a › Round 1:outcome a:outcome");
}

#define ORDER_BOOK(age, total)                                                                     \
  "runners: {db: 'sqlite://:memory:'}\n"                                                           \
  "steps: {a: {db: {query: \"SELECT '{{ faker.UUID() }}' AS id, {{ now().UnixMilli() - " age       \
  " }} AS at, "                                                                                    \
  "'on {{ now().Format('2006-01-02T15:04:05.000000Z07:00') }}' AS note, " total " AS total\"}}}"

static void
test_ignores_ids_and_times (void)
{
  assert_comparison (ORDER_BOOK ("9000", "1"), ORDER_BOOK ("0", "1"), RUNN_COMPARE_EXACTLY, 0,
                     "a:request.query:current.rows[0].id:current.rows[0].at:current.rows[0].note");
  assert_comparison (ORDER_BOOK ("9000", "1"), ORDER_BOOK ("0", "1"),
                     RUNN_COMPARE_IGNORING_IDS_AND_TIMES, -1, "a=");
  assert_comparison (ORDER_BOOK ("9000", "1"), ORDER_BOOK ("0", "2"),
                     RUNN_COMPARE_IGNORING_IDS_AND_TIMES, 0,
                     "a:request.query:current.rows[0].total");
}

int
main (int argc, char **argv)
{
  g_autofree char *state = g_dir_make_tmp ("runn-history-XXXXXX", NULL);
  g_setenv ("XDG_STATE_HOME", state, TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/history/list-and-trim", test_list_and_trim);
  g_test_add_func ("/comparison/pairs-steps", test_pairs_steps);
  g_test_add_func ("/comparison/ignores-ids-and-times", test_ignores_ids_and_times);

  int status = g_test_run ();
  g_spawn_sync (NULL, (char *[]){ "rm", "-r", state, NULL }, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                NULL, NULL, NULL, NULL);
  return status;
}

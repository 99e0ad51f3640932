#include "config.h"

#include "recording.h"
#include "runn-inspection.h"
#include "runn-json.h"
#include "runn-runner-kinds.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

#define DOTS "••••••"

static char *folder;

static const char *
new_path (void)
{
  static char path[256];
  g_snprintf (path, sizeof path, "%s/a run?.runn", folder);
  g_unlink (path);
  return path;
}

static GBytes *
read_bytes (const char *path)
{
  char *data = NULL;
  gsize length = 0;
  g_assert_true (g_file_get_contents (path, &data, &length, NULL));
  return g_bytes_new_take (data, length);
}

static void
append_value (GString *out, RunnValue *value_take)
{
  g_autoptr (RunnValue) value = value_take;
  g_string_append_c (out, '\n');
  if (value != NULL)
    runn_json_write (out, value, RUNN_JSON_SORT_KEYS, NULL);
}

static void
append_place (GString *out, RunnText *text, RunnSpan span, RunnMask *mask)
{
  g_autofree char *source =
      g_strndup (runn_text_get_data (text) + span.start, span.end - span.start);
  g_autofree char *masked = runn_mask_text (mask, source, RUNN_MASK_AS_DOTS);
  g_string_append_printf (out, "\n%s: %s", runn_text_get_path (text), masked);
}

/* All that can be asked of an event. */
static char *
describe (RunnEvent *event)
{
  RunnTrail *trail = runn_event_get_trail (event);
  g_autofree char *id = runn_trail_dup_id (trail);
  g_autofree char *name = runn_trail_dup_name (trail);
  g_autoptr (RunnProblem) problem = runn_event_dup_problem (event, RUNN_MASK_AS_DOTS);
  g_autoptr (RunnExplanation) operands = runn_event_dup_explanation (event, RUNN_MASK_AS_DOTS);
  g_auto (GStrv) changed = runn_event_dup_changed_names (event);
  g_autofree char *changed_names = g_strjoinv (",", changed);
  RunnEventKind kind = runn_event_get_kind (event);
  gboolean is_end = kind == RUNN_EVENT_BOOK_FINISHED || kind == RUNN_EVENT_STEP_FINISHED ||
                    kind == RUNN_EVENT_ROUND_FINISHED;
  GString *out = g_string_new (NULL);

  g_string_printf (out, "%d %s %s %d %d %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", kind, id,
                   name, is_end ? runn_event_get_outcome (event) : 0,
                   is_end ? runn_event_get_skip (event) : 0, runn_event_get_time (event),
                   runn_event_get_elapsed (event), changed_names);
  if (trail->step != NULL)
    append_place (out, trail->step->text, trail->step->span, runn_event_get_mask (event));
  if (problem != NULL)
    {
      g_string_append_printf (out, "\n%s %s %d", problem->message, problem->cause,
                              problem->is_summary);
      append_place (out, problem->text, problem->span, runn_event_get_mask (event));
    }
  if (operands != NULL)
    runn_explanation_format (operands, out, 1000);
  append_value (out, runn_event_dup_definition (event, RUNN_MASK_AS_DOTS));
  append_value (out, runn_event_dup_arguments (event, RUNN_MASK_AS_DOTS));
  append_value (out, runn_event_dup_details (event, RUNN_MASK_AS_DOTS));
  append_value (out, runn_event_dup_record (event, RUNN_MASK_AS_DOTS));
  append_value (out, runn_event_dup_variables (event, RUNN_MASK_AS_DOTS));
  g_autoptr (RunnEvaluation) steps =
      runn_event_evaluate (event, "[steps, previous]", NULL, RUNN_MASK_AS_DOTS);
  append_value (out, runn_value_ref_if_set (steps->value));
  return g_string_free (out, FALSE);
}

static gboolean
is_start_or_end (RunnEvent *event)
{
  return runn_event_get_kind (event) <= RUNN_EVENT_ROUND_FINISHED;
}

static void
assert_same_events (GPtrArray *live, GPtrArray *recorded)
{
  guint at = 0;
  for (guint i = 0; i < live->len; i++)
    {
      if (!is_start_or_end (live->pdata[i]))
        continue;
      while (at < recorded->len && !is_start_or_end (recorded->pdata[at]))
        at++;
      g_assert_cmpuint (at, <, recorded->len);
      g_autofree char *expected = describe (live->pdata[i]);
      g_autofree char *actual = describe (recorded->pdata[at++]);
      g_assert_cmpstr (actual, ==, expected);
    }
  g_assert_cmpuint (at, ==, recorded->len);
}

static RunnEvent *
find_end (RunnRunFile *file, const char *key)
{
  for (guint i = file->events->len; i > 0; i--)
    {
      RunnEvent *event = file->events->pdata[i - 1];
      if (runn_event_get_kind (event) == RUNN_EVENT_STEP_FINISHED &&
          g_str_equal (runn_value_get_string (runn_event_get_trail (event)->step->key), key))
        return event;
    }
  g_assert_not_reached ();
}

/* @expected is JSON, or NULL for unknown. */
static void
assert_value (RunnEvent *event, const char *source, const char *expected)
{
  g_autoptr (RunnEvaluation) result = runn_event_evaluate (event, source, NULL, RUNN_MASK_AS_DOTS);
  g_assert_cmpstr (result->error, ==, NULL);
  g_autofree char *json = runn_json_to_string (result->value, RUNN_JSON_SORT_KEYS);
  g_assert_cmpstr (result->is_unknown ? NULL : json, ==, expected);
}

static Workbench *
new_shop (void)
{
  Workbench *bench = workbench_new (
      "desc: Shop # of hunter2-literal\n"
      "secrets: [vars.password, late]\n"
      "vars: {password: hunter2-literal, big: 18446744073709551615, half: 0.5}\n"
      "runners: {db: 'sqlite://:memory:'}\n"
      "steps:\n"
      "  early: {dump: \"'learnt-' + 'later'\", bind: {early: \"'a learnt-' + 'later b'\"}}\n"
      "  query: {db: {query: \"SELECT 1 AS n, x'00ff' AS b, '{{ vars.password }}' AS p\"}}\n"
      "  kinds: {bind: {day: \"date('2024-05-06T07:08:09+09:00')\", wait: \"duration('1.5s')\"}}\n"
      "  rounds: {loop: '${COUNT:-40}', bind: {'seen[]': 'repeat(string(i), 70)'}}\n"
      "  inline: {include: {steps: [{test: parent.vars.half == 0.5}]}}\n"
      "  child: {include: {path: child.yml, vars: {n: 2}}, loop: 2}\n"
      "  never: {if: 'false', test: 'false'}\n"
      "  late: {bind: {late: \"'learnt-' + 'later'\"}, test: \"vars.password != 'hunter2-literal'\"}\n"
      "  after: {test: 'true'}\n");
  workbench_write (
      bench, "child.yml",
      "\xef\xbb\xbfsteps:\r\n  - {defer: true, test: vars.n == 2}\r\n  - test: included");
  return bench;
}

static void
assert_is_shop (RunnRunFile *file)
{
  RunnEvent *late = find_end (file, "late");
  g_assert_cmpstr (file->summary->targets[0], ==, "book.yml");
  g_assert_cmpstr (file->summary->failed[0], ==, "book.yml");
  g_assert_cmpuint (file->summary->counts[RUNN_OUTCOME_FAILURE], ==, 1);
  g_assert_cmpuint (file->summary->step_counts[RUNN_OUTCOME_SUCCESS], ==, 6);
  g_assert_cmpuint (file->summary->step_counts[RUNN_OUTCOME_SKIPPED], ==, 2);
  g_assert_cmpint (runn_event_get_outcome (late), ==, RUNN_OUTCOME_FAILURE);
  g_assert_cmpstr (runn_expr_get_source (runn_event_get_trail (late)->step->test.expr), ==,
                   "vars.password != '" DOTS "'");

  assert_value (late, "[vars.big, vars.half, len(seen), steps.query.rows[0].n]",
                "[18446744073709551615,0.5,40,1]");
  assert_value (late, "[(day + wait).Format('15:04:05.0 -07'), type(wait)]",
                "[\"07:08:10.5 +09\",\"time.Duration\"]");
  assert_value (late, "vars.password", NULL);
  assert_value (late, "len(early) > 3", NULL);
  assert_value (late, "env.TOKEN == ''", NULL);
}

static void
test_round_trip (gconstpointer has_budget)
{
  g_autoptr (Workbench) bench = new_shop ();
  bench->options.memory_budget = GPOINTER_TO_INT (has_budget);
  const char *path = new_path ();
  g_autoptr (RunnRunFile) file = recording_make (bench, path);

  assert_same_events (bench->events, file->events);
  assert_is_shop (file);
  if (g_getenv ("RUNN_TEST_KEEP_RUN_FILE") != NULL)
    g_rename (path, g_getenv ("RUNN_TEST_KEEP_RUN_FILE"));
}

/* Every release must open this file, so it is never made again. */
static void
test_format_1 (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnRunFile) file = runn_run_file_open (
      g_test_get_filename (G_TEST_DIST, "engine", "data", "format-1.runn", NULL),
      runn_runner_kinds_get (), &error);
  g_assert_no_error (error);
  assert_is_shop (file);
}

static void
assert_lacks (const char *path, const char *const *secrets)
{
  g_autoptr (GBytes) bytes = read_bytes (path);
  for (; *secrets != NULL; secrets++)
    if (memmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), *secrets,
                strlen (*secrets)) != NULL)
      g_error ("the file holds %s", *secrets);
}

static void
test_secrets_in_texts (void)
{
  g_autoptr (Workbench) bench = workbench_new (
      "secrets: [vars.escaped, vars.block, vars.pin, late]\n"
      "vars:\n"
      "  escaped: &e \"quiet\\x2Dsecret\"\n"
      "  again: *e\n"
      "  block: |\n    first-line-of-key\n    zq9\n"
      "  pin: 987654\n"
      "runners: {req: 'http://ann:pw7@127.0.0.1:1'}\n"
      "steps:\n"
      "  output: {dump: {expr: \"'learnt-' + 'later'\"}, bind: {all: env}}\n"
      "  late: {bind: {late: \"'learnt-' + 'later'\"}}\n"
      "  unsent:\n"
      "    if: 'false'\n"
      "    req: {'/${TOKEN}': {get: {headers: {Authorization: Basic xq1, X: '${TOKEN}'}}}}\n"
      "  broken: {include: broken.yml}\n");
  workbench_write (bench, "broken.yml",
                   "vars: {key: never-loaded}\nsecrets: [vars.key]\nsteps: 1\n");
  const char *path = new_path ();
  g_autoptr (RunnRunFile) file = recording_make (bench, path);

  assert_lacks (path, (const char *[]){ "quiet", "first-line", "zq9", "987654", "pw7", "xq1",
                                        "learnt-later", "t0k3n", "never-loaded", NULL });
  const RunnTrail *unsent = runn_event_get_trail (find_end (file, "unsent"));
  g_assert_cmpstr (unsent->step->runner_kind->name, ==, "http");
  g_assert_true (g_str_has_prefix (
      runn_text_get_data (unsent->step->text) + unsent->step->span.start, "unsent:\n"));
  g_assert_cmpstr (runn_map_get_string (unsent->book->vars, "again"), ==, DOTS);
}

static void
test_secret_that_breaks_the_text (void)
{
  g_autoptr (Workbench) bench = workbench_new ("vars: {pin: 30}\nsecrets: [vars.pin]\nsteps:\n"
                                               "  a: {timeout: 30s, loop: 2, test: 'true'}\n"
                                               "  b: {test: vars.pin == 1}\n");
  g_autoptr (RunnRunFile) file = recording_make (bench, new_path ());
  assert_same_events (bench->events, file->events);
}

static gsize
measure_run (guint count)
{
  g_autoptr (GString) book =
      g_string_new ("steps:\n  body: {bind: {body: \"repeat('x', 100000)\"}}\n");
  for (guint i = 0; i < count; i++)
    g_string_append_printf (
        book, "  s%u: {include: {steps: [{test: true}]}, bind: {n%u: body, 'all[]': %u}}\n", i, i,
        i);
  g_autoptr (Workbench) bench = workbench_new (book->str);
  const char *path = new_path ();
  g_autoptr (RunnRunFile) file = recording_make (bench, path);
  g_autoptr (GBytes) bytes = read_bytes (path);

  assert_value (find_end (file, "s70"), "[len(all), all[69], len(n33), len(steps)]",
                "[71,69,100000,72]");
  return g_bytes_get_size (bytes);
}

static void
test_size_grows_in_step (void)
{
  gsize small = measure_run (100);
  gsize large = measure_run (400);
  g_assert_cmpuint (small, <, 400000);
  g_assert_cmpuint (large, <, 4 * small);
}

static void
test_large_run (void)
{
  g_autoptr (Workbench) bench = workbench_new (
      "secrets: [late]\nsteps:\n"
      "  many: {loop: 12, bind: {body: \"repeat('x', 500000) + 'learnt-' + 'later' + string(i)\"}}\n"
      "  late: {bind: {late: \"'learnt-' + 'later'\"}}\n");
  const char *path = new_path ();
  g_autoptr (RunnRunFile) file = recording_make (bench, path);

  assert_lacks (path, (const char *[]){ "learnt-later", NULL });
  assert_same_events (bench->events, file->events);
}

static void
command (Workbench *bench, RunnDebugCommand action)
{
  while (bench->events->len == 0 ||
         runn_event_get_kind (bench->events->pdata[bench->events->len - 1]) != RUNN_EVENT_PAUSED)
    g_main_context_iteration (NULL, TRUE);

  guint count = bench->events->len;
  g_autoptr (RunnLoader) loader = action.loader = workbench_new_loader (bench);
  runn_debugger_command_async (bench->options.debugger, &action, NULL, NULL);
  while (bench->events->len == count)
    g_main_context_iteration (NULL, TRUE);
}

static void
test_rewound_and_sent (void)
{
  g_autoptr (Workbench) bench =
      workbench_new ("steps:\n  a: {test: true}\n  b: {test: false, dump: \"'old'\"}\n");
  g_autoptr (RunnDebugger) debugger = bench->options.debugger = runn_debugger_new ();
  const char *path = new_path ();
  RunnRunWriter *writer = recording_start (bench, path);

  runn_debugger_set_pauses_on_failure (debugger, TRUE);
  workbench_start (bench);
  command (bench, (RunnDebugCommand){ .kind = RUNN_DEBUG_SEND_TEXT, .text = "bind: {sent: 1}" });
  workbench_write (bench, "book.yml",
                   "steps:\n  a: {test: true}\n  b: {test: true}\n  c: {test: true}\n");
  command (bench, (RunnDebugCommand){ .kind = RUNN_DEBUG_RETRY });
  g_assert_true (workbench_wait (bench));

  g_autoptr (RunnRunFile) file = recording_finish (writer, path);
  g_assert_cmpuint (file->events->len, ==, 2 + 3 * 2);
  g_assert_cmpuint (file->summary->step_counts[RUNN_OUTCOME_SUCCESS], ==, 3);
  g_assert_cmpuint (file->summary->step_counts[RUNN_OUTCOME_FAILURE], ==, 0);
  g_assert_cmpint (runn_event_get_outcome (find_end (file, "b")), ==, RUNN_OUTCOME_SUCCESS);
}

static void
assert_refused (const char *path, const char *pattern)
{
  g_autoptr (GError) error = NULL;
  g_assert_null (runn_run_file_open (path, runn_runner_kinds_get (), &error));
  if (!g_pattern_match_simple (pattern, error->message))
    g_error ("`%s` does not match `%s`", error->message, pattern);
}

static void
write_changed (const char *path, GBytes *original, gsize length, const char *sql)
{
  sqlite3 *database = NULL;
  g_assert_true (
      g_file_set_contents (path, g_bytes_get_data (original, NULL), (gssize) length, NULL));
  if (sql == NULL)
    return;
  g_assert_cmpint (sqlite3_open (path, &database), ==, SQLITE_OK);
  g_assert_cmpint (sqlite3_exec (database, sql, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (database);
}

static void
test_refusals (void)
{
  g_autoptr (GBytes) good =
      read_bytes (g_test_get_filename (G_TEST_DIST, "engine", "data", "format-1.runn", NULL));
  gsize size = g_bytes_get_size (good);
  const char *path = new_path ();

  assert_refused (path, "cannot read *: No such file or directory");
  assert_refused (folder, "* is not a run file");
  write_changed (path, good, 0, NULL);
  assert_refused (path, "* is not a run file");
  write_changed (path, good, 0, "CREATE TABLE run (started_at)");
  assert_refused (path, "* is not a run file");
  write_changed (path, good, size, "PRAGMA user_version = 2");
  assert_refused (path,
                  "* is from a newer Runn Desk: its format is 2, and this release reads up to 1");
  write_changed (path, good, size / 2, NULL);
  assert_refused (path, "* is damaged or incomplete*");
  write_changed (path, good, size,
                 "UPDATE events SET outcome = 'success' WHERE outcome = 'failure'");
  assert_refused (path, "* is damaged or incomplete: its table `events` cannot be read");
}

/* Damage either falls on unused bytes, or is noticed. */
static void
test_seeded_damage (void)
{
  g_autoptr (GBytes) good =
      read_bytes (g_test_get_filename (G_TEST_DIST, "engine", "data", "format-1.runn", NULL));
  g_autoptr (GRand) random = g_rand_new_with_seed (6);
  gint32 size = (gint32) g_bytes_get_size (good);
  const char *path = new_path ();
  guint refusals = 0;

  for (guint round = 0; round < 200; round++)
    {
      g_autofree char *data = g_memdup2 (g_bytes_get_data (good, NULL), size);
      g_autoptr (GError) error = NULL;
      for (guint i = 0; i <= round % 4; i++)
        data[g_rand_int_range (random, 0, round % 3 == 0 ? 4096 : size)] =
            (char) g_rand_int (random);
      g_assert_true (
          g_file_set_contents_full (path, data, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));

      g_autoptr (RunnRunFile) file = runn_run_file_open (path, runn_runner_kinds_get (), &error);
      g_assert_true ((file == NULL) == (error != NULL));
      refusals += file == NULL;
      if (file != NULL)
        assert_is_shop (file);
    }
  g_assert_cmpuint (refusals, >, 50);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  folder = g_dir_make_tmp ("runn-run-file-XXXXXX", NULL);
  g_test_add_data_func ("/run-file/round-trip", GINT_TO_POINTER (FALSE), test_round_trip);
  g_test_add_data_func ("/run-file/round-trip-with-budget", GINT_TO_POINTER (TRUE),
                        test_round_trip);
  g_test_add_func ("/run-file/secrets-in-texts", test_secrets_in_texts);
  g_test_add_func ("/run-file/secret-that-breaks-the-text", test_secret_that_breaks_the_text);
  g_test_add_func ("/run-file/size-grows-in-step", test_size_grows_in_step);
  g_test_add_func ("/run-file/large-run", test_large_run);
  g_test_add_func ("/run-file/rewound-and-sent", test_rewound_and_sent);
  g_test_add_func ("/run-file/format-1", test_format_1);
  g_test_add_func ("/run-file/refusals", test_refusals);
  g_test_add_func ("/run-file/seeded-damage", test_seeded_damage);

  int status = g_test_run ();
  new_path ();
  g_rmdir (folder);
  return status;
}

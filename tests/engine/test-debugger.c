#include "config.h"

#include "debug-session.h"
#include "runn-error.h"
#include "runn-inspection.h"
#include "runn-json.h"

static void
assert_value (RunnEvent *event, const char *source, const char *expected)
{
  g_autoptr (RunnEvaluation) result = runn_event_evaluate (event, source, NULL, RUNN_MASK_AS_STARS);
  g_assert_cmpstr (result->error, ==, NULL);
  g_autofree char *json = runn_json_to_string (result->value, RUNN_JSON_SORT_KEYS);
  g_assert_cmpstr (json, ==, expected);
}

static void
test_edit_and_retry (void)
{
  g_auto (Session) session =
      session_new ("steps:\n"
                   "  - {dump: \"'one'\", bind: {'seen[]': 1}}\n"
                   "  - {dump: \"'two'\", bind: {'seen[]': 2}, test: false}\n");
  workbench_start (session.bench);
  assert_at (&session, "1 failed");
  assert_value (get_last_event (&session), "seen", "[1,2]");

  workbench_write (session.bench, "book.yml",
                   "vars: {last: three}\nsteps:\n"
                   "  - {dump: \"'one'\", bind: {'seen[]': 1}}\n"
                   "  - {dump: \"'new'\"}\n"
                   "  - {dump: \"'two'\", bind: {'seen[]': 2}, test: 'seen == [1, 2]'}\n"
                   "  - {dump: vars.last}\n");
  COMMAND (&session, RETRY);
  g_assert_true (workbench_wait (session.bench));
  assert_output (&session, "one two new two three ");
  g_assert_nonnull (workbench_find (session.bench, RUNN_EVENT_REWOUND, "1"));
}

static void
test_breakpoint_after_block_scalar (void)
{
  g_auto (Session) session = session_new ("steps:\n"
                                          "  a:\n"
                                          "    test: |\n"
                                          "      true\n"
                                          "  b:\n"
                                          "    test: true\n");
  add_breakpoint (&session, "book.yml", 5, NULL);
  workbench_start (session.bench);
  assert_at (&session, "b");
}

static void
test_bad_edits_leave_it_paused (void)
{
  g_auto (Session) session =
      session_new ("steps:\n  a: {test: true}\n  b: {test: true}\n  c: {test: false}\n");
  workbench_start (session.bench);
  assert_at (&session, "c failed");

  workbench_write (session.bench, "book.yml", "steps: [");
  g_assert_false (try_command (&session, (RunnDebugCommand){ .kind = RUNN_DEBUG_RETRY }));
  g_assert_error (session.error, RUNN_ERROR, RUNN_ERROR_SYNTAX);
  workbench_write (session.bench, "book.yml",
                   "steps:\n  b: {test: true}\n  a: {test: true}\n  c: {test: true}\n");
  g_assert_false (try_command (&session, (RunnDebugCommand){ .kind = RUNN_DEBUG_RETRY }));
  g_assert_cmpstr (
      session.error->message, ==,
      "steps that have already run are now in another order; undo that, or start the run again");
  assert_at (&session, "c failed");

  workbench_write (session.bench, "book.yml",
                   "steps:\n  b: {test: true}\n  c: {test: 'keys(steps) == [\"b\"]'}\n");
  COMMAND (&session, RETRY);
  g_assert_true (workbench_wait (session.bench));
}

static void
test_skip_continue_and_stop (void)
{
  const char *book =
      "steps:\n  z: {defer: true, dump: \"'z'\"}\n  a: {test: false}\n  b: {dump: steps.a.outcome}\n";
  g_auto (Session) skipped = session_new (book);
  workbench_start (skipped.bench);
  assert_at (&skipped, "a failed");
  COMMAND (&skipped, SKIP);
  g_assert_true (workbench_wait (skipped.bench));
  assert_output (&skipped, "skipped z ");

  g_auto (Session) continued = session_new (book);
  workbench_start (continued.bench);
  assert_at (&continued, "a failed");
  COMMAND (&continued, CONTINUE);
  g_assert_false (workbench_wait (continued.bench));
  assert_output (&continued, "z ");

  g_auto (Session) stopped = session_new (book);
  workbench_start (stopped.bench);
  assert_at (&stopped, "a failed");
  g_cancellable_cancel (stopped.bench->cancellable);
  g_assert_false (workbench_wait (stopped.bench));
  assert_output (&stopped, "z ");
  g_assert_false (try_command (&stopped, (RunnDebugCommand){ .kind = RUNN_DEBUG_CONTINUE }));
}

static void
test_stepping (void)
{
  g_auto (Session) session = session_new (
      "steps:\n  a: {include: child.yml}\n  b: {loop: 3, include: child.yml}\n  c: {test: true}\n  d: {test: true}\n");
  workbench_write (session.bench, "child.yml", "steps:\n  x: {test: true}\n  y: {test: true}\n");
  runn_debugger_interrupt (session.debugger);
  workbench_start (session.bench);
  assert_at (&session, "a");

  static const struct
  {
    RunnDebugAction kind;
    const char *place;
  } moves[] = { { RUNN_DEBUG_STEP_OVER, "b" },      { RUNN_DEBUG_STEP_INTO, "b/#0" },
                { RUNN_DEBUG_STEP_OVER, "b/#1" },   { RUNN_DEBUG_STEP_INTO, "b/#1/x" },
                { RUNN_DEBUG_STEP_OVER, "b/#1/y" }, { RUNN_DEBUG_STEP_NEXT, "b/#2/x" },
                { RUNN_DEBUG_STEP_OUT, "c" },       { RUNN_DEBUG_QUIT, "finished" } };
  for (gsize i = 0; i < G_N_ELEMENTS (moves); i++)
    {
      g_assert_true (try_command (&session, (RunnDebugCommand){ .kind = moves[i].kind }));
      assert_at (&session, moves[i].place);
    }
  g_assert_true (session.bench->has_passed);
  g_assert_cmpint (runn_event_get_outcome (get_last_event (&session)), ==, RUNN_OUTCOME_SKIPPED);
}

static void
test_quitting_within_the_last_step_is_no_pass (void)
{
  static const char *const books[] = {
    "steps:\n  a: {loop: 2, test: true}\n", "steps:\n  a: {include: {steps: [{test: true}]}}\n",
    "steps:\n  a: {loop: 1, include: {steps: [{test: true}]}}\n"
  };
  for (gsize i = 0; i < G_N_ELEMENTS (books); i++)
    {
      g_auto (Session) session = session_new (books[i]);
      runn_debugger_interrupt (session.debugger);
      workbench_start (session.bench);
      assert_at (&session, "a");
      COMMAND (&session, STEP_INTO);
      assert_at (&session, i == 1 ? "a/0" : "a/#0");
      if (i == 2)
        {
          COMMAND (&session, STEP_INTO);
          assert_at (&session, "a/#0/0");
        }
      COMMAND (&session, QUIT);
      assert_at (&session, "finished");
      RunnEvent *step = workbench_find (session.bench, RUNN_EVENT_STEP_FINISHED, "a");
      g_assert_cmpint (runn_event_get_outcome (get_last_event (&session)), ==,
                       RUNN_OUTCOME_SKIPPED);
      g_assert_cmpint (runn_event_get_outcome (step), ==, RUNN_OUTCOME_SKIPPED);
    }
}

static void
test_breakpoints (void)
{
  g_auto (Session) session = session_new ("steps:\n"
                                          "  a: {loop: 5, bind: {n: i * 10}}\n"
                                          "  b:\n"
                                          "    include:\n"
                                          "      steps:\n"
                                          "        - test: true\n"
                                          "        - test: true\n"
                                          "  c: {test: true}\n"
                                          "  d: {test: true}\n");
  add_breakpoint (&session, "book.yml", 2, "i == 3");
  add_breakpoint (&session, "book.yml", 7, NULL);
  add_breakpoint (&session, "book.yml", 8, "n == 0");
  workbench_start (session.bench);
  assert_at (&session, "a/#3");
  assert_value (get_last_event (&session), "[i, n]", "[3,20]");
  COMMAND (&session, CONTINUE);
  assert_at (&session, "b/1");

  g_autofree char *file = workbench_dup_file ("book.yml");
  runn_debugger_set_goal (session.debugger, file, 9);
  COMMAND (&session, CONTINUE);
  assert_at (&session, "d");
}

static void
test_run_from_an_outer_step (void)
{
  g_auto (Session) session = session_new ("steps:\n"
                                          "  a: {bind: {n: 1}, dump: \"'a'\"}\n"
                                          "  b: {bind: {n: n + 1}, dump: n}\n"
                                          "  z: {defer: true, dump: \"'z'\"}\n"
                                          "  c: {loop: 2, include: child.yml}\n");
  workbench_write (session.bench, "child.yml",
                   "steps:\n  x: {test: false}\n  y: {defer: true, dump: \"'y'\"}\n");
  workbench_start (session.bench);
  assert_at (&session, "c/#0/x failed");

  workbench_write (session.bench, "child.yml", "steps:\n  x: {test: parent.n == 2}\n");
  COMMAND (&session, RUN_FROM, .line = 3);
  g_assert_true (workbench_wait (session.bench));
  assert_output (&session, "a 1 1 z ");
}

static void
test_failure_pauses_once_and_not_while_polling (void)
{
  g_auto (Session) session = session_new (
      "steps:\n"
      "  poll: {loop: {count: 3, until: i == 1}, include: {steps: [{test: parent.i == 1}]}}\n"
      "  outer: {include: {steps: {inner: {test: false}}}}\n");
  workbench_start (session.bench);
  assert_at (&session, "outer/inner failed");
  COMMAND (&session, CONTINUE);
  assert_at (&session, "finished");
}

static void
test_writing_a_scenario_by_sending (void)
{
  g_auto (Session) session = session_new ("steps:\n  z: {defer: true, dump: \"'z'\"}\n");
  runn_debugger_set_holds_at_end (session.debugger, TRUE);
  workbench_start (session.bench);
  assert_at (&session, "end");

  workbench_write (session.bench, "book.yml",
                   "runners: {db: 'sqlite://:memory:'}\nsteps:\n"
                   "  z: {defer: true, dump: \"'z'\"}\n"
                   "  make: {db: {query: CREATE TABLE t (n)}}\n"
                   "  add: {db: {query: INSERT INTO t VALUES (7)}, dump: current.last_insert_id}\n"
                   "  unsent: {dump: \"'never'\"}\n");
  COMMAND (&session, SEND, .line = 4);
  COMMAND (&session, SEND, .line = 5);
  COMMAND (&session, SEND, .line = 5);
  COMMAND (&session, SEND_TEXT,
           .text = "db:\n  query: SELECT count(*) AS n FROM t\nbind: {count: 'current.rows[0].n'}");
  assert_at (&session, "end");
  assert_value (get_last_event (&session), "[count, steps.add.last_insert_id, keys(steps)]",
                "[2,2,[\"add\",\"make\",\"z\"]]");
  assert_output (&session, "1 2 ");

  COMMAND (&session, CLEAN_UP);
  g_assert_true (workbench_wait (session.bench));
  assert_output (&session, "1 2 z ");
}

static void
test_a_new_step_that_failed_is_not_passed_over (void)
{
  g_auto (Session) session = session_new ("steps:\n  a: {test: true}\n");
  runn_debugger_set_holds_at_end (session.debugger, TRUE);
  workbench_start (session.bench);
  assert_at (&session, "end");

  workbench_write (session.bench, "book.yml", "steps:\n  a: {test: true}\n  b: {test: false}\n");
  COMMAND (&session, SEND, .line = 3);
  COMMAND (&session, CONTINUE);
  assert_at (&session, "b failed");
}

static void
test_changes_outlast_a_retry (void)
{
  g_auto (Session) session =
      session_new ("vars: {user: {id: 1}}\nsteps:\n"
                   "  login: {bind: {logins: (logins ?? 0) + 1}}\n"
                   "  use: {test: logins == 2 && vars.user.id == 5 && flag}\n");
  workbench_start (session.bench);
  assert_at (&session, "use failed");
  COMMAND (&session, SEND, .line = 3);
  COMMAND (&session, SET, .name = "vars.user.id", .text = "vars.user.id + 4");
  COMMAND (&session, SET, .name = "flag", .text = "true");
  g_assert_false (try_command (
      &session, (RunnDebugCommand){ .kind = RUNN_DEBUG_SET, .name = "steps", .text = "1" }));
  COMMAND (&session, RETRY);
  g_assert_true (workbench_wait (session.bench));
}

static void
test_interrupting_a_sent_step (void)
{
  g_auto (Session) session = session_new ("steps:\n  a: {test: false}\n");
  workbench_start (session.bench);
  assert_at (&session, "a failed");
  begin_command (&session,
                 (RunnDebugCommand){ .kind = RUNN_DEBUG_SEND_TEXT,
                                     .text = "{loop: {count: 2, interval: 1h}, test: true}" });
  while (workbench_find (session.bench, RUNN_EVENT_ROUND_FINISHED, NULL) == NULL)
    g_main_context_iteration (NULL, TRUE);
  runn_debugger_interrupt (session.debugger);
  while (!session.has_answer)
    g_main_context_iteration (NULL, TRUE);
  assert_at (&session, "a failed");
}

static void
test_retrying_a_deferred_step (void)
{
  g_auto (Session) session =
      session_new ("steps:\n  y: {defer: true, dump: \"'y'\"}\n  z: {defer: true, test: false}\n");
  workbench_start (session.bench);
  assert_at (&session, "z failed");
  workbench_write (
      session.bench, "book.yml",
      "steps:\n  y: {defer: true, dump: \"'y'\"}\n  z: {defer: true, dump: \"'z'\"}\n");
  COMMAND (&session, RETRY);
  g_assert_true (workbench_wait (session.bench));
  assert_output (&session, "z y ");
}

static void
test_looking_back (void)
{
  g_autoptr (Workbench) bench = workbench_new (
      "secrets: [token]\nsteps:\n  a: {bind: {n: 1, token: env.TOKEN}}\n  b: {bind: {n: 2}}\n");
  bench->options.keeps_stores = TRUE;
  g_assert_true (workbench_run (bench));

  RunnEvent *first = workbench_find (bench, RUNN_EVENT_STEP_FINISHED, "a");
  assert_value (first, "[n, len(steps), 'Bearer ' + token]", "[1,1,\"Bearer *****\"]");
  g_auto (GStrv) changed =
      runn_event_dup_changed_names (workbench_find (bench, RUNN_EVENT_STEP_FINISHED, "b"));
  g_assert_cmpstrv (changed, ((const char *[]){ "n", NULL }));

  g_autoptr (RunnValue) path = runn_json_read ("[\"token\"]", 9, NULL);
  g_autoptr (RunnValue) real = runn_event_reveal (first, RUNN_PART_VARIABLES, path);
  g_assert_cmpstr (runn_value_get_string (real), ==, "t0k3n-from-env");
}

static void
test_bodies_past_the_budget_read_back (void)
{
  g_autoptr (Workbench) bench = workbench_new (
      "runners:\n  api: {mock: '127.0.0.1:0', routes: [{get: '/{n}', body: {n: '{{ request.params.n }}', pad: '{{ repeat(\"plain\", 9000) }}'}}]}\n"
      "  req: '{{ mocks.api.url }}'\n"
      "steps:\n  first: {req: {/first: {get: {}}}}\n  many: {loop: 20, req: {'/{{ i }}': {get: {}}}}\n");
  bench->options.keeps_stores = TRUE;
  bench->options.memory_budget = (gsize) 200 * 1000;
  g_assert_true (workbench_run (bench));

  guint rounds = 0;
  for (guint i = 0; i < bench->events->len; i++)
    if (runn_event_get_kind (bench->events->pdata[i]) == RUNN_EVENT_ROUND_FINISHED)
      {
        g_autofree char *expected = g_strdup_printf ("[\"%u\",45000,\"first\"]", rounds++);
        assert_value (bench->events->pdata[i],
                      "[current.res.body.n, len(current.res.body.pad), steps.first.res.body.n]",
                      expected);
      }
  g_assert_cmpuint (rounds, ==, 20);

  g_autoptr (GDir) descriptors = g_dir_open ("/proc/self/fd", 0, NULL);
  gsize spilled = 0;
  for (const char *name; (name = g_dir_read_name (descriptors)) != NULL;)
    {
      g_autofree char *link = g_build_filename ("/proc/self/fd", name, NULL);
      g_autofree char *target = g_file_read_link (link, NULL);
      g_autofree char *contents = NULL;
      if (target == NULL || strstr (target, "/spill/") == NULL)
        continue;
      g_assert_true (g_str_has_suffix (target, "(deleted)"));
      g_assert_true (g_file_get_contents (link, &contents, &spilled, NULL));
      g_assert_null (memmem (contents, spilled, "plainplain", 10));
    }
  g_assert_cmpuint (spilled, >, (gsize) 18 * 45000);
  g_assert_cmpuint (spilled, <, (gsize) 22 * 46000);
}

int
main (int argc, char **argv)
{
  g_setenv ("XDG_CACHE_HOME",
            g_getenv ("G_TEST_BUILDDIR") != NULL ? g_getenv ("G_TEST_BUILDDIR") : g_get_tmp_dir (),
            TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/debugger/edit-and-retry", test_edit_and_retry);
  g_test_add_func ("/debugger/quit-within-last-step",
                   test_quitting_within_the_last_step_is_no_pass);
  g_test_add_func ("/debugger/bad-edits", test_bad_edits_leave_it_paused);
  g_test_add_func ("/debugger/skip-continue-stop", test_skip_continue_and_stop);
  g_test_add_func ("/debugger/stepping", test_stepping);
  g_test_add_func ("/debugger/breakpoints", test_breakpoints);
  g_test_add_func ("/debugger/run-from", test_run_from_an_outer_step);
  g_test_add_func ("/debugger/pauses-once", test_failure_pauses_once_and_not_while_polling);
  g_test_add_func ("/debugger/sending", test_writing_a_scenario_by_sending);
  g_test_add_func ("/debugger/sending-a-failure", test_a_new_step_that_failed_is_not_passed_over);
  g_test_add_func ("/debugger/changes-outlast-a-retry", test_changes_outlast_a_retry);
  g_test_add_func ("/debugger/interrupt-sending", test_interrupting_a_sent_step);
  g_test_add_func ("/debugger/retry-deferred", test_retrying_a_deferred_step);
  g_test_add_func ("/inspection/looking-back", test_looking_back);
  g_test_add_func ("/inspection/spill", test_bodies_past_the_budget_read_back);
  g_test_add_func ("/debugger/breakpoint-after-block-scalar", test_breakpoint_after_block_scalar);
  return g_test_run ();
}

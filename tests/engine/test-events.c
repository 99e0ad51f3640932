#include "config.h"

#include <libglib-testing/signal-logger.h>

#include "workbench.h"

static char *
describe (RunnEvent *event)
{
  static const char *const phases[] = { "runner", "dump", "bind", "test", "test-skipped" };
  RunnEventKind kind = runn_event_get_kind (event);
  g_autofree char *trail = workbench_name_trail (runn_event_get_trail (event));
  const char *remark = NULL;
  if (kind == RUNN_EVENT_PHASE)
    remark = phases[runn_event_get_phase (event)];
  else if (g_str_has_suffix (runn_event_kind_get_name (kind), "-finished"))
    remark = runn_outcome_get_name (runn_event_get_outcome (event));
  return g_strjoin (" ", runn_event_kind_get_name (kind), trail, remark, NULL);
}

/* @expected is NULL-terminated. */
static void
assert_events (Workbench *bench, const char *signal, const char *const *expected)
{
  g_assert_true (workbench_prepare (bench, NULL));
  g_autoptr (GtSignalLogger) logger = gt_signal_logger_new ();
  gt_signal_logger_connect (logger, bench->suite, signal);
  workbench_run (bench);

  for (; *expected != NULL; expected++)
    {
      g_autoptr (RunnEvent) event = NULL;
      gt_signal_logger_assert_emission_pop (logger, bench->suite, signal, &event);
      g_autofree char *description = describe (event);
      g_assert_cmpstr (description, ==, *expected);
    }
  gt_signal_logger_assert_no_emissions (logger);
}

#define EVENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static void
test_order_within_a_step (void)
{
  g_autoptr (Workbench) bench = workbench_new (
      "runners: {db: 'sqlite://:memory:'}\n"
      "steps:\n"
      "  ask: {test: n == 1, bind: {n: 'current.rows[0].n'}, dump: current.rows, db: {query: SELECT 1 AS n}}\n");
  assert_events (bench, "event",
                 EVENTS ("book-started book.yml", "step-started ask", "phase ask runner",
                         "exchange ask", "phase ask dump", "output ask", "phase ask bind",
                         "phase ask test", "step-finished ask success",
                         "book-finished book.yml success"));
}

static void
test_order_of_loops_includes_and_deferred_steps (void)
{
  g_autoptr (Workbench) bench = workbench_new ("steps:\n"
                                               "  twice: {loop: 2, include: child.yml}\n"
                                               "  never: {test: true}\n");
  workbench_write (
      bench, "child.yml",
      "steps:\n  late: {defer: true, if: 'false', test: true}\n  check: {if: 'parent.i == 1', test: false}\n");
  assert_events (
      bench, "event",
      EVENTS ("book-started book.yml", "step-started twice", "round-started #0", "phase #0 runner",
              "book-started child.yml", "step-started check", "step-finished check skipped",
              "book-finished child.yml success", "round-finished #0 success", "round-started #1",
              "phase #1 runner", "book-started child.yml", "step-started check", "phase check test",
              "step-finished check failure", "book-finished child.yml failure",
              "round-finished #1 failure", "step-finished twice failure", "step-started never",
              "step-finished never skipped", "step-started late", "step-finished late skipped",
              "step-started late", "step-finished late skipped", "book-finished book.yml failure"));
}

static void
test_detail_selects_one_kind (void)
{
  g_autoptr (Workbench) bench = workbench_new ("steps: [{dump: '1'}, {test: false}]");
  assert_events (bench, "event::step-finished",
                 EVENTS ("step-finished 0 success", "step-finished 1 failure"));
}

static void
cancel_cb (RunnSuite *suite, RunnEvent *event, gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
}

static void
assert_cause (Workbench *bench, const char *key, const char *cause)
{
  g_autoptr (RunnProblem) problem = runn_event_dup_problem (
      workbench_find (bench, RUNN_EVENT_STEP_FINISHED, key), RUNN_MASK_AS_STARS);
  g_assert_nonnull (problem);
  g_assert_cmpstr (problem->cause, ==, cause);
}

static void
test_stop (gconstpointer loop)
{
  g_autofree char *book = g_strdup_printf ("steps:\n"
                                           "  before: {defer: true, dump: \"'before'\"}\n"
                                           "  endless: {loop: %s, test: true}\n"
                                           "  forced: {force: true, dump: \"'forced'\"}\n"
                                           "  after: {defer: true, dump: \"'after'\"}\n",
                                           (const char *) loop);
  g_autoptr (Workbench) bench = workbench_new (book);
  g_assert_true (workbench_prepare (bench, NULL));
  g_signal_connect (bench->suite, "event::round-finished", G_CALLBACK (cancel_cb),
                    bench->cancellable);

  g_assert_false (workbench_run (bench));
  assert_cause (bench, "endless", "it was stopped");
  g_autofree char *output = workbench_dup_output (bench);
  g_assert_cmpstr (output, ==, "after\nbefore\n");
}

static void
test_timeout_covers_the_whole_loop (void)
{
  g_autoptr (Workbench) bench = workbench_new (
      "steps:\n  slow: {timeout: 10ms, loop: {count: 2, interval: 1h}, test: true}\n");
  g_assert_false (workbench_run (bench));
  assert_cause (bench, "slow", "it took longer than its timeout of 10ms");
}

static void
test_loop_names_failed_rounds (void)
{
  g_autoptr (Workbench) bench = workbench_new ("steps:\n  odd: {loop: 5, test: i % 2 == 0}\n");
  g_assert_false (workbench_run (bench));
  assert_cause (bench, "odd", "2 of 5 rounds failed, at i = 1, 3");
}

static void
test_endless_includes_end (void)
{
  g_autoptr (Workbench) bench = workbench_new (
      "force: true\nsteps:\n  a: {include: book.yml}\n  b: {loop: 9, include: book.yml}\n");
  g_assert_false (workbench_run (bench));
  assert_cause (bench, "a",
                "runbooks include or need each other more than 200 deep; is there a cycle?");
}

static void
test_error_points_into_the_expression (void)
{
  g_autoptr (Workbench) bench =
      workbench_new ("steps:\n  - test: |\n      true &&\n      1 +* 2\n");
  g_assert_false (workbench_run (bench));
  g_autoptr (RunnProblem) problem = runn_event_dup_problem (
      workbench_find (bench, RUNN_EVENT_STEP_FINISHED, "0"), RUNN_MASK_AS_STARS);
  guint line, column;
  runn_text_locate (problem->text, problem->span.start, &line, &column);
  g_assert_cmpuint (line, ==, 4);
  g_assert_cmpuint (column, ==, 10);
}

static void
test_strict (void)
{
  for (gboolean strict = FALSE; strict <= TRUE; strict++)
    {
      g_autoptr (Workbench) bench = workbench_new ("steps: [{loop: 0, test: true}]");
      bench->options.strict = strict;
      g_assert_cmpint (workbench_run (bench), ==, !strict);
      g_assert_nonnull (workbench_find (bench, RUNN_EVENT_WARNING, "0"));
    }
}

static void
answer (const RunnQuestion *question, GTask *task_take, gpointer asked)
{
  g_autoptr (GTask) task = task_take;
  g_string_append_printf (asked, "%s ", question->message);
  g_task_return_pointer (task, g_strconcat ("answer-to-", question->message, NULL), g_free);
}

static void
test_questions_are_asked_once (void)
{
  g_autoptr (GString) asked = g_string_new (NULL);
  g_autoptr (Workbench) bench =
      workbench_new ("steps:\n  - dump: input('name', '') + ' ' + secret('password')\n");
  bench->options.ask = answer;
  bench->options.user_data = asked;
  g_assert_true (workbench_run (bench));

  g_autofree char *output = workbench_dup_output (bench);
  g_assert_cmpstr (asked->str, ==, "name password ");
  g_assert_cmpstr (output, ==, "answer-to-name *****\n");
}

static void
test_callers_secret_holds_in_the_included_runbook (void)
{
  g_autoptr (Workbench) bench =
      workbench_new ("secrets: [steps.login.token]\nsteps:\n  login: {include: child.yml}\n");
  workbench_write (
      bench, "child.yml",
      "steps:\n  - {dump: \"'got ' + 'abc' + 'def'\", bind: {token: \"'abc' + 'def'\"}}\n");
  g_assert_true (workbench_run (bench));
  g_autofree char *output = workbench_dup_output (bench);
  g_assert_cmpstr (output, ==, "got *****\n");
}

static void
test_each_round_of_a_child_defers_its_own_step (void)
{
  g_autoptr (Workbench) bench = workbench_new ("steps: [{include: child.yml}]");
  workbench_write (
      bench, "child.yml",
      "loop: 2\nrunners: {db: 'sqlite://:memory:'}\nsteps:\n"
      "  - {db: {query: 'CREATE TABLE t AS SELECT {{ n ?? 0 }} AS n'}, bind: {n: '(n ?? 0) + 1'}}\n"
      "  - {defer: true, db: {query: SELECT n FROM t}, dump: 'current.rows[0].n'}\n");
  g_assert_true (workbench_run (bench));
  g_autofree char *output = workbench_dup_output (bench);
  g_assert_cmpstr (output, ==, "1\n0\n");
}

static void
test_a_result_is_never_the_name_of_a_file (void)
{
  g_autoptr (Workbench) bench = workbench_new (
      "vars: {name: private.txt}\nsteps:\n"
      "  - bind: {reply: \"'file://private.txt'\"}\n"
      "  - include: {path: child.yml, vars: {text: '{{ reply }}', file: 'file://{{ vars.name }}'}}\n");
  workbench_write (bench, "private.txt", "contents");
  workbench_write (bench, "child.yml", "steps: [{dump: vars.text}, {dump: vars.file}]");
  g_assert_true (workbench_run (bench));
  g_autofree char *output = workbench_dup_output (bench);
  g_assert_cmpstr (output, ==, "file://private.txt\ncontents\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/events/order/within-a-step", test_order_within_a_step);
  g_test_add_func ("/events/order/loops-includes-deferred",
                   test_order_of_loops_includes_and_deferred_steps);
  g_test_add_func ("/events/detail", test_detail_selects_one_kind);
  g_test_add_data_func ("/run/stop/while-busy", "1000000000000", test_stop);
  g_test_add_data_func ("/run/stop/while-waiting", "{count: 2, interval: 1h}", test_stop);
  g_test_add_func ("/run/timeout", test_timeout_covers_the_whole_loop);
  g_test_add_func ("/run/failed-rounds", test_loop_names_failed_rounds);
  g_test_add_func ("/run/endless-includes", test_endless_includes_end);
  g_test_add_func ("/run/error-place", test_error_points_into_the_expression);
  g_test_add_func ("/run/strict", test_strict);
  g_test_add_func ("/run/questions", test_questions_are_asked_once);
  g_test_add_func ("/run/callers-secret", test_callers_secret_holds_in_the_included_runbook);
  g_test_add_func ("/run/deferred-rounds", test_each_round_of_a_child_defers_its_own_step);
  g_test_add_func ("/run/result-is-no-file", test_a_result_is_never_the_name_of_a_file);
  return g_test_run ();
}

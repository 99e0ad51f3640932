#include "config.h"

#include "runn-runner-kinds.h"
#include "runn-suite.h"

/* Each runbook in data/runners checks itself. A step whose `desc` is `fails: TEXT` must fail with
 * TEXT in its cause, and every other step must pass. */

#define MARK "fails: "

static void
step_finished_cb (RunnSuite *suite, RunnEvent *event, guint *count)
{
  const RunnStep *step = runn_event_get_trail (event)->step;
  g_autoptr (RunnProblem) problem = runn_event_dup_problem (event, RUNN_MASK_AS_STARS);
  const char *message = problem != NULL ? problem->message : NULL;
  (*count)++;
  if (step->desc == NULL || !g_str_has_prefix (step->desc, MARK))
    {
      g_assert_cmpstr (message, ==, NULL);
      g_assert_cmpint (runn_event_get_outcome (event), ==, RUNN_OUTCOME_SUCCESS);
    }
  else if (message == NULL || strstr (problem->cause, step->desc + strlen (MARK)) == NULL)
    g_error ("step %u, \"%s\", gave: %s", step->index, step->desc, message ? message : "success");
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static void
test_runbook (gconstpointer name)
{
  g_autofree char *directory =
      g_test_build_filename (G_TEST_DIST, "engine", "data", "runners", NULL);
  g_autoptr (RunnSource) source = runn_file_source_new ();
  g_autoptr (RunnLoader) loader = runn_loader_new (&(RunnLoaderOptions){
      .source = source,
      .kinds = runn_runner_kinds_get (),
      .directory = directory,
      .scopes = RUNN_SCOPE_RUN_EXEC,
  });
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) paths = runn_loader_find (loader, (const char *[]){ name, NULL }, &error);
  g_assert_no_error (error);
  g_autoptr (RunnPlan) plan = runn_plan_new (loader, paths, NULL, &error);
  g_assert_no_error (error);
  g_autoptr (RunnSuite) suite = runn_suite_new (loader, plan, &(RunnSuiteOptions){ 0 }, &error);
  g_assert_no_error (error);

  guint count = 0;
  g_autoptr (GAsyncResult) result = NULL;
  g_signal_connect (suite, "event::step-finished", G_CALLBACK (step_finished_cb), &count);
  runn_suite_run_async (suite, NULL, keep_result, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpuint (count, ==, ((RunnPlanEntry *) plan->entries->pdata[0])->book->steps->len);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/runners/http", "http.yml", test_runbook);
  g_test_add_data_func ("/runners/sqlite", "sqlite.yml", test_runbook);
  g_test_add_data_func ("/runners/exec", "exec.yml", test_runbook);
  g_test_add_data_func ("/runners/mock", "mock.yml", test_runbook);
  g_test_add_data_func ("/runners/unsupported", "unsupported.yml", test_runbook);
  return g_test_run ();
}

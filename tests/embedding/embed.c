/* Runs the runbooks that its arguments name, with only the installed headers. */

#include <runn.h>

static void
step_finished_cb (RunnSuite *suite, RunnEvent *event, gpointer user_data)
{
  g_autofree char *name = runn_trail_dup_name (runn_event_get_trail (event));
  g_print ("%s: %s\n", name, runn_outcome_get_name (runn_event_get_outcome (event)));
}

static void
finished_cb (GObject *suite, GAsyncResult *result, gpointer status)
{
  *(int *) status = runn_suite_run_finish (RUNN_SUITE (suite), result) ? 0 : 1;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnSource) source = runn_file_source_new ();
  g_autoptr (RunnLoader) loader =
      runn_loader_new (&(RunnLoaderOptions){ .source = source, .kinds = runn_runner_kinds_get () });
  g_autoptr (GPtrArray) paths = runn_loader_find (loader, (const char *const *) argv + 1, &error);
  g_autoptr (RunnPlan) plan = paths == NULL ? NULL : runn_plan_new (loader, paths, NULL, &error);
  g_autoptr (RunnSuite) suite =
      plan == NULL ? NULL : runn_suite_new (loader, plan, &(RunnSuiteOptions){ 0 }, &error);
  if (suite == NULL)
    {
      g_autofree char *description = runn_error_describe (error);
      g_printerr ("%s\n", description);
      return 2;
    }

  int status = -1;
  g_signal_connect (suite, "event::step-finished", G_CALLBACK (step_finished_cb), NULL);
  runn_suite_run_async (suite, NULL, finished_cb, &status);
  while (status < 0)
    g_main_context_iteration (NULL, TRUE);
  return status;
}

#include "config.h"

#include "runn-history.h"
#include "runn-inspection.h"
#include "runn-runner-kinds.h"
#include "runn-suite.h"
#include "support.h"

static void
keep_cb (GPtrArray *events, RunnEvent *event)
{
  g_ptr_array_add (events, runn_event_ref (event));
}

static void
finished_cb (GObject *suite, GAsyncResult *result, gpointer is_finished)
{
  *(gboolean *) is_finished = TRUE;
}

/* As the command line runs it: no debugger, and no options. */
static GPtrArray *
run_plainly (const char *directory, const char *path)
{
  g_autoptr (RunnSource) source = runn_file_source_new ();
  g_autoptr (RunnLoader) loader = runn_loader_new (&(RunnLoaderOptions){
      .source = source, .kinds = runn_runner_kinds_get (), .directory = directory });
  g_autoptr (GPtrArray) paths = runn_loader_find (
      loader, (const char *[]){ runn_path_skip_directory (path, directory), NULL }, NULL);
  g_autoptr (RunnPlan) plan = runn_plan_new (loader, paths, NULL, NULL);
  g_autoptr (RunnSuite) suite = runn_suite_new (loader, plan, &(RunnSuiteOptions){ 0 }, NULL);
  GPtrArray *events = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_event_unref);
  gboolean is_finished = FALSE;
  g_signal_connect_swapped (suite, "event", G_CALLBACK (keep_cb), events);
  runn_suite_run_async (suite, NULL, finished_cb, &is_finished);
  WAIT_UNTIL (is_finished);
  return events;
}

static void
describe_event (GString *text, RunnEvent *event)
{
  g_autofree char *id = runn_trail_dup_id (runn_event_get_trail (event));
  g_autofree char *name = runn_trail_dup_name (runn_event_get_trail (event));
  g_autoptr (RunnProblem) problem = runn_event_dup_problem (event, RUNN_MASK_AS_DOTS);
  const char *type = runn_event_get_runner_type (event);
  g_string_append_printf (text, "%s %s %s %s %s %d %s\n",
                          runn_event_kind_get_name (runn_event_get_kind (event)), id, name,
                          type ? type : "-", runn_outcome_get_name (runn_event_get_outcome (event)),
                          runn_event_get_skip (event), problem ? problem->message : "-");
}

static void
collect_events (RunnItem *item, GPtrArray *events)
{
  for (guint i = 0; i < runn_item_get_child_count (item); i++)
    collect_events (runn_item_get_child (item, i), events);
  if (runn_item_get_event (item) != NULL)
    g_ptr_array_add (events, runn_item_get_event (item));
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  gint64 first = runn_event_get_time (*(RunnEvent *const *) a);
  gint64 second = runn_event_get_time (*(RunnEvent *const *) b);
  return (first > second) - (first < second);
}

/* The events that the tree shows, in the order in which they came. */
static char *
describe_tree (RunnItem *root, gint64 since)
{
  g_autoptr (GPtrArray) events = g_ptr_array_new ();
  GString *text = g_string_new (NULL);
  collect_events (root, events);
  g_ptr_array_sort (events, compare_times);
  for (guint i = 0; i < events->len; i++)
    if (runn_event_get_time (events->pdata[i]) >= since)
      describe_event (text, events->pdata[i]);
  return g_string_free (text, FALSE);
}

/* An included runbook has no row of its own. */
static char *
describe_endings (GPtrArray *events)
{
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < events->len; i++)
    {
      RunnEventKind kind = runn_event_get_kind (events->pdata[i]);
      if (kind == RUNN_EVENT_STEP_FINISHED || kind == RUNN_EVENT_ROUND_FINISHED ||
          (kind == RUNN_EVENT_BOOK_FINISHED && !runn_event_get_trail (events->pdata[i])->parent))
        describe_event (text, events->pdata[i]);
    }
  return g_string_free (text, FALSE);
}

static void
compare_runs (Desk *desk, RunnItem *file)
{
  RunnProject *project = desk_project (desk);
  gint64 start = g_get_real_time () * 1000;
  runn_item_selection_set (runn_project_get_selection (project), file, RUNN_SELECTED_BY_COMMAND);
  desk_run (desk, "run");
  g_autofree char *in_window = describe_tree (runn_project_get_root (project), start);

  g_autoptr (GPtrArray) events =
      run_plainly (runn_project_get_directory (project), runn_item_get_path (file));
  g_autofree char *plain = describe_endings (events);
  g_assert_cmpstr (plain, !=, "");
  g_assert_cmpstr (in_window, ==, plain);

  g_autoptr (GPtrArray) kept = runn_history_list (runn_project_get_directory (project));
  g_autoptr (RunnPastRun) past = runn_past_run_open (((RunnRunInfo *) kept->pdata[0])->path, NULL);
  runn_run_model_replay (runn_project_get_run (project), past);
  WAIT_UNTIL (!desk_is_running (desk));
  g_assert_true (runn_event_is_recorded (runn_item_get_event (file)));
  g_autofree char *replayed = describe_tree (runn_project_get_root (project), start);
  g_assert_cmpstr (replayed, ==, plain);
}

static guint
compare_all (Desk *desk, RunnItem *item)
{
  if (runn_item_get_kind (item) == RUNN_ITEM_FILE)
    {
      compare_runs (desk, item);
      return 1;
    }
  guint count = 0;
  for (guint i = 0; i < runn_item_get_child_count (item); i++)
    count += compare_all (desk, runn_item_get_child (item, i));
  return count;
}

static void
test_examples (Desk *desk, gconstpointer unused)
{
  desk_activate (desk, "try-examples");
  g_assert_cmpuint (compare_all (desk, runn_project_get_root (desk_project (desk))), >=, 7);
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  desk_add_test ("/parity/examples", test_examples);
  return desk_run_tests ();
}

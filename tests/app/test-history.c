#include "config.h"

#include <glib/gstdio.h>

#include "runn-compare-window.h"
#include "runn-history-page.h"
#include "runn-history.h"
#include "runn-run-opener.h"
#include "shop.h"

#define SECRET "walnut-7731"
#define GET(path) "req: {" path ": {get: {}}}"

static void
open_file (Desk *desk, const char *name)
{
  g_autoptr (GFile) file = g_file_new_build_filename (desk->directory, name, NULL);
  runn_window_open (desk->window, file);
}

/* The server answers on this thread, so the wait must keep the main loop going. */
static void
run_cli (Desk *desk, const char *folder, const char *arguments)
{
  g_autofree char *build = g_path_get_dirname (desk_get_program ());
  g_autofree char *command =
      g_strdup_printf ("cd '%s/%s' && SHOP_KEY=" SECRET " '%s/runn-cli' run %s", desk->directory,
                       folder, build, arguments);
  g_autoptr (GSubprocess) process =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL, "sh", "-c", command, NULL);
  WAIT_UNTIL (g_subprocess_get_identifier (process) == NULL);
}

static void
await_replay (Desk *desk)
{
  g_assert_nonnull (runn_project_get_past_run (desk_project (desk)));
  desk_await_end (desk);
}

static gboolean
is_enabled (Desk *desk, const char *action)
{
  return g_action_group_get_action_enabled (G_ACTION_GROUP (desk->window), action);
}

static Desk
await_other_window (Desk *desk)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (desk->window));
  WAIT_UNTIL (g_list_length (gtk_application_get_windows (application)) == 2);
  GList *windows = gtk_application_get_windows (application);
  Desk other = { windows->data == desk->window ? windows->next->data : windows->data,
                 desk->directory };
  desk_await_end (&other);
  return other;
}

static void
evaluate (const char *line, const char *expected)
{
  GtkEditable *entry = desk_entry ("Expression, step or assignment");
  g_assert_false (desk_shows (expected));
  gtk_editable_set_text (entry, line);
  g_signal_emit_by_name (entry, "activate");
  WAIT_UNTIL (desk_shows (expected));
}

static void
record_in_ci (Desk *desk, Shop *shop)
{
  desk_write (desk, "ci/flows/parts/login.yml", "steps:\n  hello: {test: 'true'}\n");
  shop_write (shop, desk, "ci/flows/pay.yml",
              "secrets: [env.SHOP_KEY]\n"
              "vars: {key: '${SHOP_KEY}'}\n"
              "steps:\n"
              "  login: {include: parts/login.yml}\n"
              "  cart: {req: {/cart: {get: {headers: {X-Key: '{{ vars.key }}'}}}}}\n"
              "  pay: {" GET ("/refuse") ", test: current.res.status == 201}\n"
                                         "  receipt: {" GET ("/receipt") "}\n");
  run_cli (desk, "ci", "--report run:../ci.runn flows/pay.yml");
  g_assert_cmpstr (shop_get_log (shop), ==, "/cart /refuse ");
}

static void
test_opens_a_run_from_ci (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = shop_new ();
  record_in_ci (desk, shop);
  desk_sh (desk, "rm -r ci");
  open_file (desk, "ci.runn");
  await_replay (desk);

  assert_status (desk, "flows/pay.yml:login:hello", PASSED);
  assert_status (desk, "flows/pay.yml:pay", FAILED);
  assert_status (desk, "flows/pay.yml:receipt", SKIPPED);
  g_assert_true (desk_selected (desk) == desk_find (desk, "flows/pay.yml:pay"));
  WAIT_UNTIL (desk_shows ("Recorded run") && desk_shows ("1 failed") && desk_shows ("402"));
  const char *text = runn_text_get_data (runn_document_get_text (desk_document (desk)));
  g_assert_nonnull (strstr (text, "test: current.res.status == 201"));
  g_assert_null (strstr (text, SECRET));
  desk_activate (desk, "inspect::response");
  WAIT_UNTIL (desk_shows ("\"/refuse\""));

  desk_activate (desk, "bottom-page::console");
  evaluate ("current.res.status * 100 + steps.cart.res.body.count", "40201");
  evaluate ("len(vars.key) > 5", "Unknown: it reads a secret");
  evaluate ("vars", "\"" RUNN_MASK_DOTS "\"");
  evaluate ("req: {/again: {get: {}}}", "recorded run cannot");

  desk_select (desk, "flows/pay.yml:cart");
  desk_activate (desk, "inspect::request");
  WAIT_UNTIL (desk_shows ("X-Key") && desk_shows ("•••"));
  g_assert_false (desk_holds (SECRET));
  g_assert_cmpstr (shop_get_log (shop), ==, "/cart /refuse ");
}

static void
test_recorded_run_only_looks (Desk *desk, gconstpointer unused)
{
  static const char *const forbidden[] = {
    "run",           "run-all",           "run-failed",     "run-or-continue", "debug",
    "send-step",     "step-over",         "save",           "save-as",         "new-runbook",
    "trash-file",    "delete-step",       "paste-curl",     "record",          "replace",
    "search-folder", "toggle-breakpoint", "allow-programs", "clear-history",
  };
  g_autoptr (Shop) shop = shop_new ();
  record_in_ci (desk, shop);
  desk_write (desk, "ci/flows/pay.yml", "steps: {changed: {test: 'true'}}\n");
  desk_write (desk, "ci/flows/note.txt", "on disk");
  desk_write (desk, "ci/other.yml", "steps: {other: {test: 'true'}}\n");
  open_file (desk, "ci.runn");
  await_replay (desk);

  g_assert_null (desk_find (desk, "other.yml"));
  g_assert_nonnull (
      strstr (runn_text_get_data (runn_document_get_text (desk_document (desk))), "receipt"));
  g_assert_false (gtk_text_view_get_editable (desk_widget ("GtkSourceView")));
  for (gsize i = 0; i < G_N_ELEMENTS (forbidden); i++)
    g_assert_false (is_enabled (desk, forbidden[i]));

  desk_activate (desk, "bottom-page::console");
  evaluate ("file('note.txt')", "is not part of the recorded run");

  open_file (desk, "ci");
  Desk live = await_other_window (desk);
  g_assert_nonnull (desk_find (&live, "other.yml"));
  g_assert_true (is_enabled (&live, "run"));
  gtk_window_destroy (GTK_WINDOW (live.window));
}

static void
test_runbooks_outside_the_directory (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "tests/a.yml", "steps:\n  wrong: {test: 1 == 2}\n");
  desk_sh (desk, "mkdir build");
  run_cli (desk, "build", "--scopes read:parent --report run:../a.runn ../tests/a.yml");
  open_file (desk, "a.runn");
  await_replay (desk);
  assert_status (desk, "tests/a.yml:wrong", FAILED);
  g_autoptr (RunnNotice) notice =
      g_list_model_get_item (runn_project_get_notices (desk_project (desk)), 0);
  g_assert_cmpstr (notice->path, ==, runn_item_get_path (desk_find (desk, "tests/a.yml")));
}

static void
test_opens_a_dropped_file (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "<é> & b.yml",
              "\xef\xbb\xbfsteps:\r\n  good: {test: 'true'}\r\n  bad: {test: 1 == 2}");
  run_cli (desk, ".", "--report 'run:l’été 100%.runn' *.yml");
  g_autoptr (GFile) file = g_file_new_build_filename (desk->directory, "l’été 100%.runn", NULL);
  g_auto (GValue) files = G_VALUE_INIT;
  g_value_take_boxed (g_value_init (&files, GDK_TYPE_FILE_LIST),
                      gdk_file_list_new_from_array (&file, 1));

  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (GTK_WIDGET (desk->window));
  gboolean is_taken = FALSE;
  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);
      if (GTK_IS_DROP_TARGET (controller))
        g_signal_emit_by_name (controller, "drop", &files, 0.0, 0.0, &is_taken);
    }
  g_assert_true (is_taken);
  await_replay (desk);
  assert_status (desk, "<é> & b.yml:bad", FAILED);
  g_assert_cmpuint (runn_item_get_line (desk_selected (desk)), ==, 3);
  WAIT_UNTIL (desk_shows ("Run of <é> & b.yml"));
}

static void
assert_refused (Desk *desk, const char *name, const char *cause)
{
  open_file (desk, name);
  WAIT_UNTIL (desk_shows ("Could Not Open the Run") && desk_shows (cause));
  desk_click ("Close");
  WAIT_UNTIL (!desk_shows (cause));
  g_assert_null (runn_window_get_project (desk->window));
}

static void
test_refuses_bad_files (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", "steps: [{test: 'true'}]\n");
  run_cli (desk, ".", "--report run:a.runn a.yml");
  desk_sh (desk, "head -c $(($(wc -c < a.runn) / 2)) a.runn > cut.runn\n"
                 "cp a.runn newer.runn\n" /* SQLite keeps the user's version in bytes 60 to 63 */
                 "printf c | dd of=newer.runn bs=1 seek=63 conv=notrunc status=none\n"
                 "cp a.yml text.runn");
  assert_refused (desk, "cut.runn", "is damaged");
  assert_refused (desk, "newer.runn", "is from a newer Runn Desk");
  assert_refused (desk, "text.runn", "is not a run file");

  g_autofree char *good = g_build_filename (desk->directory, "a.runn", NULL);
  g_autofree char *cut = g_build_filename (desk->directory, "cut.runn", NULL);
  runn_compare_runs (GTK_WINDOW (desk->window), runn_window_get_settings (desk->window), good, cut);
  WAIT_UNTIL (desk_shows ("Could Not Compare the Runs") && desk_shows ("is damaged"));
}

static RunnHistoryPage *
open_history (Desk *desk)
{
  desk_open (desk);
  desk_activate (desk, "bottom-page::history");
  return desk_widget ("RunnHistoryPage");
}

static guint
count_runs (RunnHistoryPage *page)
{
  return g_list_model_get_n_items (G_LIST_MODEL (runn_history_page_get_selection (page)));
}

static void
run_and_keep (Desk *desk, RunnHistoryPage *page, const char *place)
{
  desk_select (desk, place);
  desk_run (desk, "run");
  WAIT_UNTIL (gtk_selection_model_is_selected (runn_history_page_get_selection (page), 0));
}

static void
test_lists_and_shows_runs (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", "steps:\n  good: {test: 'true'}\n");
  desk_write (desk, "b.yml", "steps:\n  bad: {test: 1 == 2}\n");
  RunnHistoryPage *page = open_history (desk);
  WAIT_UNTIL (desk_shows ("No runs yet"));
  run_and_keep (desk, page, "b.yml");
  run_and_keep (desk, page, "a.yml");
  g_assert_cmpuint (count_runs (page), ==, 2);
  g_assert_cmpstr (runn_history_page_get_run (page, 0)->targets[0], ==, "a.yml");
  WAIT_UNTIL (desk_shows ("1 failed"));

  desk_type (desk, "steps:", " # unsaved");
  gtk_selection_model_select_item (runn_history_page_get_selection (page), 1, TRUE);
  desk_click ("Show Run");
  Desk past = await_other_window (desk);
  assert_status (&past, "b.yml:bad", FAILED);
  g_assert_null (desk_find (&past, "a.yml"));
  g_object_add_weak_pointer (G_OBJECT (past.window), (gpointer *) &past.window);
  desk_click ("Close Run");
  WAIT_UNTIL (past.window == NULL);
  g_assert_true (
      desk_has_text (desk_document (desk), "steps: # unsaved\n  good: {test: 'true'}\n"));
  g_assert_true (runn_document_is_modified (desk_document (desk)));

  g_autofree char *path = g_build_filename (desk->directory, "saved.runn", NULL);
  runn_save_run_file (desk->window, runn_history_page_get_run (page, 1)->path, path);
  WAIT_UNTIL (desk_shows ("Run saved"));
  g_autoptr (RunnRunInfo) saved = runn_run_info_read (path, NULL);
  g_assert_cmpstr (saved->failed[0], ==, "b.yml");
}

static void
test_unloadable_runbook_fails_the_run (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "all/a.yml", "steps: [{test: 'true'}]\n");
  desk_write (desk, "all/broken.yml", "steps: [\n");
  RunnHistoryPage *page = open_history (desk);
  run_and_keep (desk, page, "all");
  g_assert_cmpuint (runn_history_page_get_run (page, 0)->counts[RUNN_OUTCOME_FAILURE], ==, 1);

  desk_activate (desk, "show-run");
  Desk past = await_other_window (desk);
  assert_status (&past, "all/a.yml", PASSED);
  assert_status (&past, "all/broken.yml", FAILED);
  desk_select (&past, "all/broken.yml");
  WAIT_UNTIL (desk_shows ("not part of the recorded run"));
  gtk_window_destroy (GTK_WINDOW (past.window));
}

static void
test_limit_switch_and_clearing (Desk *desk, gconstpointer unused)
{
  GSettings *settings = runn_window_get_settings (desk->window);
  g_autoptr (GString) runbook = g_string_new ("steps: [{test: 'true'}]\n");
  while (runbook->len < 400 << 10)
    g_string_append_printf (runbook, "# %076d\n", 0);
  desk_write (desk, "a.yml", runbook->str);
  g_settings_set_uint (settings, "history-size", 1);
  RunnHistoryPage *page = open_history (desk);
  for (guint runs = 1; runs <= 3; runs++)
    {
      run_and_keep (desk, page, "a.yml");
      g_assert_cmpuint (count_runs (page), ==, MIN (runs, 2));
    }

  desk_activate (desk, "clear-history");
  desk_click ("Delete Runs");
  WAIT_UNTIL (count_runs (page) == 0);
  desk_activate (desk, "keep-history");
  desk_run (desk, "run");
  g_autoptr (GPtrArray) kept = runn_history_list (desk->directory);
  g_assert_cmpuint (kept->len, ==, 0);
  g_assert_false (is_enabled (desk, "save-run"));
  WAIT_UNTIL (desk_shows ("History is switched off"));
  g_settings_reset (settings, "history-size");
  g_settings_reset (settings, "keep-history");
}

static void
test_unwritable_history_only_warns (Desk *desk, gconstpointer unused)
{
  g_autofree char *folder = runn_history_dup_folder (desk->directory);
  g_autofree char *parent = g_path_get_dirname (folder);
  g_mkdir_with_parents (parent, 0700);
  g_assert_true (g_file_set_contents (folder, "in the way", -1, NULL));
  desk_write (desk, "a.yml", "steps: [{test: 'true'}]\n");
  desk_open (desk);
  desk_run (desk, "run-all");
  assert_status (desk, "a.yml", PASSED);
  desk_activate (desk, "show-problems");
  WAIT_UNTIL (desk_shows ("This run is not in the history"));
}

static void
test_compares_at_the_first_difference (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = shop_new ();
  shop_write (shop, desk, "a.yml",
              "steps:\n"
              "  same: {test: 'true'}\n"
              "  unique: {req: {'/{{ faker.UUID() }}': {get: {}}}}\n"
              "  counted: {" GET ("/count") "}\n");
  RunnHistoryPage *page = open_history (desk);
  run_and_keep (desk, page, "a.yml");
  g_assert_false (is_enabled (desk, "compare-runs"));
  desk_type (desk, "/count: {get: {}}}}\n", "  added: {test: 'true'}\n");
  run_and_keep (desk, page, "a.yml");

  desk_activate (desk, "compare-runs");
  GtkWidget *window = desk_widget ("RunnCompareWindow");
  WAIT_UNTIL (desk_shows ("2 of 4 steps differ") && desk_shows ("current.res.body.count"));
  WAIT_UNTIL (desk_shows ("Only in the newer run") && desk_shows ("Same · a.yml"));
  gtk_widget_activate_action (window, "compare.next", NULL);
  WAIT_UNTIL (desk_shows ("absent") && !desk_shows ("current.res.body.count"));

  gtk_switch_set_active (desk_widget ("GtkSwitch"), FALSE);
  WAIT_UNTIL (desk_shows ("3 of 4 steps differ") && desk_shows ("current.res.body.path"));
  g_settings_reset (runn_window_get_settings (desk->window), "compare-ignores-ids");
  gtk_window_destroy (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  desk_add_test ("/run-file/from-ci", test_opens_a_run_from_ci);
  desk_add_test ("/run-file/only-looks", test_recorded_run_only_looks);
  desk_add_test ("/run-file/outside-the-directory", test_runbooks_outside_the_directory);
  desk_add_test ("/run-file/dropped", test_opens_a_dropped_file);
  desk_add_test ("/run-file/bad-files", test_refuses_bad_files);
  desk_add_test ("/history/lists-and-shows", test_lists_and_shows_runs);
  desk_add_test ("/history/unloadable-runbook", test_unloadable_runbook_fails_the_run);
  desk_add_test ("/history/limit-switch-clear", test_limit_switch_and_clearing);
  desk_add_test ("/history/unwritable", test_unwritable_history_only_warns);
  desk_add_test ("/history/compare", test_compares_at_the_first_difference);
  return desk_run_tests ();
}

#include "config.h"

#include "runn-session.h"
#include "shop.h"

#define GET(path) "req: {" path ": {get: {}}}"
#define THREE_STEPS                                                                                \
  "steps:\n"                                                                                       \
  "  tidy: {defer: true, " GET (                                                                   \
      "/tidy") "}\n"                                                                               \
               "  one: {" GET (                                                                    \
                   "/one") "}\n"                                                                   \
                           "  two: {" GET (                                                        \
                               "/two") "}\n"                                                       \
                                       "  pay: {" GET (                                            \
                                           "/refuse") ", test: current.res.status == 200}\n"       \
                                                      "  last: {" GET ("/last") "}\n"

static void
open_at (Desk *desk, const char *place)
{
  desk_pause_on_failure (desk);
  desk_open (desk);
  desk_select (desk, place);
  desk_document (desk);
}

static Shop *
fail_at_pay (Desk *desk)
{
  Shop *shop = shop_new ();
  shop_write (shop, desk, "a.yml", THREE_STEPS);
  open_at (desk, "a.yml");
  desk_activate (desk, "run");
  desk_await_pause (desk, "a.yml:pay");
  return shop;
}

static void
act_on (Desk *desk, const char *place, const char *action)
{
  runn_project_catch_up (desk_project (desk));
  desk_select (desk, place);
  desk_activate (desk, action);
}

static guint
count_problems (Desk *desk)
{
  return g_list_model_get_n_items (
      runn_run_model_get_notices (runn_project_get_run (desk_project (desk))));
}

static void
test_edit_and_retry (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = fail_at_pay (desk);
  WAIT_UNTIL (desk_shows ("Paused: \"pay\" failed."));
  g_assert_true (desk_shows ("condition is not true: current.res.status == 200"));
  g_assert_true (desk_selected (desk) == desk_find (desk, "a.yml:pay"));
  g_assert_cmpuint (count_problems (desk), ==, 1);

  desk_replace (desk, "{/refuse", "[/pay");
  desk_click ("Retry Step");
  desk_await_pause (desk, "a.yml:pay");
  WAIT_UNTIL (desk_shows ("a.yml:6:"));
  assert_status (desk, "a.yml:one", PASSED);

  desk_replace (desk, "[/pay", "{/pay");
  desk_replace (desk, "  last:", "  new: {" GET ("/new") "}\n  last:");
  desk_click ("Retry Step");
  desk_await_pause (desk, "");
  g_assert_cmpstr (shop_get_log (shop), ==, "/one /two /refuse /pay /new /last ");
  desk_click ("Clean Up");
  desk_await_end (desk);
  g_assert_cmpstr (shop_get_log (shop), ==, "/one /two /refuse /pay /new /last /tidy ");
  assert_status (desk, "a.yml", PASSED);
  for (guint i = 0; i < runn_item_get_child_count (desk_find (desk, "a.yml")); i++)
    g_assert_cmpint (runn_item_get_status (runn_item_get_child (desk_find (desk, "a.yml"), i)), ==,
                     RUNN_STATUS_PASSED);
  g_assert_cmpuint (count_problems (desk), ==, 0);

  desk_run (desk, "run"); /* a plain green run is not held */
}

static void
test_skip_and_stop (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = fail_at_pay (desk);
  desk_click ("Skip");
  desk_await_pause (desk, "");
  assert_status (desk, "a.yml:pay", SKIPPED);
  assert_status (desk, "a.yml:last", PASSED);

  desk_activate (desk, "run");
  desk_await_pause (desk, "a.yml:pay");
  g_assert_cmpstr (shop_get_log (shop), ==, "/one /two /refuse /last /tidy /one /two /refuse ");
  desk_activate (desk, "stop");
  desk_await_end (desk);
  assert_status (desk, "a.yml", FAILED);
  assert_status (desk, "a.yml:tidy", PASSED);
}

static void
test_results_follow_listed_steps (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml",
              "steps:\n  - {desc: good, test: true}\n  - {desc: bad, test: 1 == 2}\n");
  open_at (desk, "a.yml");
  desk_activate (desk, "run");
  desk_await_pause (desk, "a.yml:bad");
  desk_replace (desk, "steps:\n", "steps:\n  - {desc: new, test: false}\n");
  WAIT_UNTIL (desk_find (desk, "a.yml:new") != NULL);
  assert_status (desk, "a.yml:new", NONE);
  assert_status (desk, "a.yml:good", PASSED);
  assert_status (desk, "a.yml:bad", FAILED);

  desk_replace (desk, "1 == 2", "2 == 2");
  desk_activate (desk, "retry-step");
  desk_await_pause (desk, "");
  assert_status (desk, "a.yml:new", NONE);
  assert_status (desk, "a.yml:bad", PASSED);
  g_assert_cmpuint (runn_item_get_child_count (desk_find (desk, "a.yml")), ==, 3);
}

static void
test_conditional_breakpoint (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = shop_new ();
  shop_write (shop, desk, "a.yml", "steps:\n  many: {loop: 4, " GET ("'/{{ i }}'") "}\n");
  open_at (desk, "a.yml:many");
  desk_activate (desk, "edit-condition");
  gtk_editable_set_text (desk_entry ("i == 3"), "i == 2");
  desk_click ("Set Breakpoint");

  desk_replace (desk, "steps:\n", "steps:\n  first:\n    test: true\n");
  desk_activate (desk, "run");
  desk_await_pause (desk, "a.yml:many:Round 2");
  g_assert_cmpstr (shop_get_log (shop), ==, "/0 /1 ");
  desk_activate (desk, "run-or-continue");
  desk_await_pause (desk, "");
  g_assert_cmpstr (shop_get_log (shop), ==, "/0 /1 /2 /3 ");
  g_assert_cmpuint (runn_item_get_child_count (desk_find (desk, "a.yml:many")), ==, 4);
}

static gboolean
shows_line (Desk *desk, int line)
{
  RunnEditorPane *editor = runn_workbench_get_editor (runn_window_get_workbench (desk->window));
  GtkTextView *view =
      GTK_TEXT_VIEW (runn_editor_page_get_view (runn_editor_pane_get_page (editor)));
  GtkTextIter at;
  GdkRectangle visible, place;
  gtk_text_buffer_get_iter_at_line (gtk_text_view_get_buffer (view), &at, line - 1);
  gtk_text_view_get_iter_location (view, &at, &place);
  gtk_text_view_get_visible_rect (view, &visible);
  return place.height > 0 && place.y >= visible.y && place.y < visible.y + visible.height;
}

static void
test_scrolls_to_the_pause (Desk *desk, gconstpointer unused)
{
  g_autofree char *gap = g_strnfill (100, '\n');
  g_autofree char *runbook = g_strconcat ("steps:\n", gap, "  far: {test: false}\n", NULL);
  desk_write (desk, "a.yml", runbook);
  open_at (desk, "a.yml");
  WAIT_UNTIL (shows_line (desk, 1));
  desk_activate (desk, "run");
  desk_await_pause (desk, "a.yml:far");
  WAIT_UNTIL (shows_line (desk, 102) && desk_shows ("Retry Step"));
}

static void
test_long_loop (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", "steps:\n  many: {loop: 10000, bind: {last: i}}\n");
  open_at (desk, "a.yml:many");
  runn_breakpoints_set (
      runn_session_get_breakpoints (runn_project_get_session (desk_project (desk))),
      desk_selected (desk), "i == 9000");
  desk_activate (desk, "run");
  desk_await_pause (desk, "a.yml:many:Round 9000");
  desk_activate (desk, "continue");
  desk_await_pause (desk, "");
  g_assert_cmpuint (runn_item_get_child_count (desk_find (desk, "a.yml:many")), ==, 10000);
}

/* Whatever the machine's speed, the run and its pause fit in the time that the test took. */
static void
test_pauses_take_no_time (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", "steps:\n  many: {loop: 2, bind: {last: i}}\n");
  open_at (desk, "a.yml");
  RunnRunModel *run = runn_project_get_run (desk_project (desk));
  gint64 start = g_get_monotonic_time ();
  desk_activate (desk, "step-into");
  desk_await_pause (desk, "a.yml:many");
  desk_activate (desk, "step-into");
  desk_await_pause (desk, "a.yml:many:Round 0");
  gint64 paused_at = g_get_monotonic_time ();
  WAIT_UNTIL (g_get_monotonic_time () - paused_at > 3 * (paused_at - start));
  desk_activate (desk, "continue");
  desk_click ("Clean Up");
  desk_await_end (desk);

  gint64 unpaused = (g_get_monotonic_time () - start - 2 * (paused_at - start)) * 1000;
  g_assert_cmpint (runn_run_model_get_summary (run)->elapsed, <, unpaused);
  g_assert_cmpint (runn_event_get_elapsed (runn_item_get_event (desk_find (desk, "a.yml"))), <,
                   unpaused);
  g_assert_cmpint (runn_event_get_elapsed (runn_item_get_event (desk_find (desk, "a.yml:many"))), <,
                   unpaused);
}

static void
test_breakpoints_are_kept (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", "steps:\n  one: {test: true}\n  two: {test: true}\n");
  open_at (desk, "a.yml:two");
  desk_activate (desk, "toggle-breakpoint");

  g_autoptr (RunnProject) again =
      runn_project_new (desk->directory, runn_window_get_settings (desk->window));
  WAIT_UNTIL (runn_project_is_listed (again));
  RunnBreakpoints *breakpoints = runn_session_get_breakpoints (runn_project_get_session (again));
  RunnItem *file = runn_item_get_child (runn_project_get_root (again), 0);
  g_assert_cmpstr (runn_breakpoints_get (breakpoints, runn_item_get_child (file, 0)), ==, NULL);
  g_assert_cmpstr (runn_breakpoints_get (breakpoints, runn_item_get_child (file, 1)), ==, "");

  desk_activate (desk, "toggle-breakpoint");
  desk_run (desk, "run");
}

static void
test_breakpoint_in_inline_include (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml",
              "steps:\n  outer:\n    include:\n      steps:\n"
              "        - {desc: x, test: 1 == 1}\n        - {desc: y, test: 2 == 2}\n");
  open_at (desk, "a.yml:outer");
  GtkTextBuffer *buffer = runn_document_get_buffer (desk_document (desk));
  GtkTextIter at;
  gtk_text_buffer_get_iter_at_line (buffer, &at, 5);
  gtk_text_buffer_place_cursor (buffer, &at);
  desk_activate (desk, "toggle-breakpoint");
  desk_replace (desk, "        - {desc: x", "        - {desc: w, test: true}\n        - {desc: x");
  desk_activate (desk, "run");
  desk_await_pause (desk, "a.yml:outer:y");
  assert_status (desk, "a.yml:outer:x", PASSED);
  desk_activate (desk, "stop");
  desk_await_end (desk);

  desk_activate (desk, "save");
  WAIT_UNTIL (!gtk_text_buffer_get_modified (buffer));
  desk_reopen (desk);
  act_on (desk, "a.yml", "run");
  desk_await_pause (desk, "a.yml:outer:y");
}

static void
test_breakpoints_follow_a_move (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "old/a.yml", "steps:\n  one: {test: true}\n  two: {test: true}\n");
  open_at (desk, "old/a.yml:two");
  desk_activate (desk, "toggle-breakpoint");

  desk_sh (desk, "mv old/a.yml old/b.yml");
  WAIT_UNTIL (desk_find (desk, "old/b.yml") != NULL && desk_has_tab (desk, "old/b.yml"));
  g_autofree char *old = g_build_filename (desk->directory, "old", NULL);
  g_autofree char *moved = g_build_filename (desk->directory, "new", NULL);
  desk_sh (desk, "mv old new");
  runn_project_note_move (desk_project (desk), old, moved);
  WAIT_UNTIL (desk_find (desk, "new/b.yml") != NULL);
  act_on (desk, "new/b.yml", "run");
  desk_await_pause (desk, "new/b.yml:two");
}

static void
test_file_saved_on_windows (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "注文.yml",
              "\xef\xbb\xbfsteps:\r\n  é:\r\n    test: true\r\n  ü:\r\n    test: false");
  open_at (desk, "注文.yml:ü");
  desk_activate (desk, "toggle-breakpoint");
  desk_activate (desk, "run");
  desk_await_pause (desk, "注文.yml:ü");
  assert_status (desk, "注文.yml:é", PASSED);
  assert_status (desk, "注文.yml:ü", NONE);
  desk_replace (desk, "false", "true");
  desk_activate (desk, "continue");
  desk_await_pause (desk, "");
  assert_status (desk, "注文.yml:ü", PASSED);
}

static void
test_step_into_include (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = shop_new ();
  shop_write (shop, desk, "a.yml", "steps:\n  outer: {include: part.yml}\n  after: {test: true}\n");
  desk_write (desk, "part.yml",
              "steps:\n  x: {" GET ("/x") "}\n  y: {" GET ("/y") "}\n  z: {" GET ("/z") "}\n");
  open_at (desk, "a.yml");
  desk_activate (desk, "step-into");
  desk_await_pause (desk, "a.yml:outer");
  desk_activate (desk, "step-into");
  desk_await_pause (desk, "a.yml:outer:x");
  g_assert_true (g_str_has_suffix (runn_document_get_path (desk_document (desk)), "/part.yml"));
  desk_activate (desk, "step-over");
  desk_await_pause (desk, "a.yml:outer:y");
  g_assert_cmpstr (shop_get_log (shop), ==, "/x ");
  desk_activate (desk, "step-out");
  desk_await_pause (desk, "a.yml:after");
  g_assert_cmpstr (shop_get_log (shop), ==, "/x /y /z ");
  g_assert_cmpuint (runn_item_get_child_count (desk_find (desk, "a.yml:outer")), ==, 3);

  act_on (desk, "a.yml:outer", "run-from-here");
  desk_await_pause (desk, "");
  g_assert_cmpuint (runn_item_get_child_count (desk_find (desk, "a.yml:outer")), ==, 3);
}

static void
test_run_from_here (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = fail_at_pay (desk);
  act_on (desk, "a.yml:pay", "toggle-breakpoint");
  act_on (desk, "a.yml:two", "run-from-here");
  desk_await_pause (desk, "a.yml:pay");
  g_assert_cmpstr (shop_get_log (shop), ==, "/one /two /refuse /two ");
  WAIT_UNTIL (desk_shows ("The server is not rewound"));
  assert_status (desk, "a.yml:one", PASSED);
  assert_status (desk, "a.yml:pay", NONE);
  g_assert_cmpuint (count_problems (desk), ==, 0);
}

static void
test_run_to_here (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = shop_new ();
  shop_write (shop, desk, "a.yml", THREE_STEPS);
  open_at (desk, "a.yml:two");
  desk_activate (desk, "run-to-here");
  desk_await_pause (desk, "a.yml:two");
  act_on (desk, "a.yml:pay", "run-to-here");
  desk_await_pause (desk, "a.yml:pay");
  g_assert_cmpstr (shop_get_log (shop), ==, "/one /two ");
}

static void
test_goal_outlasts_a_retry (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = shop_new ();
  shop_write (shop, desk, "a.yml", THREE_STEPS "  beyond: {" GET ("/beyond") "}\n");
  open_at (desk, "a.yml:last");
  desk_activate (desk, "send-step");
  desk_await_pause (desk, "a.yml:pay");
  desk_replace (desk, "/refuse", "/pay");
  desk_activate (desk, "retry-step");
  desk_await_pause (desk, "a.yml:last");
  g_assert_cmpstr (shop_get_log (shop), ==, "/one /two /refuse /pay /last ");
}

static void
test_pausing_a_plain_run (Desk *desk, gconstpointer unused)
{
  desk_write (
      desk, "a.yml",
      "steps:\n  poll: {loop: {count: 100000, until: 'false', interval: 10ms}, test: true}\n");
  open_at (desk, "a.yml");
  desk_activate (desk, "run");
  WAIT_UNTIL (desk_find (desk, "a.yml:poll:Round 1") != NULL);
  desk_click ("Pause");
  WAIT_UNTIL (desk_shows ("Paused before Round"));
}

static void
test_send_step (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = shop_new ();
  shop_write (shop, desk, "a.yml", THREE_STEPS);
  open_at (desk, "a.yml:two");
  desk_activate (desk, "inspect::response");
  desk_activate (desk, "send-step");
  desk_await_pause (desk, "a.yml:two");
  g_assert_cmpstr (shop_get_log (shop), ==, "/one /two ");
  assert_status (desk, "a.yml:two", PASSED);
  WAIT_UNTIL (desk_shows ("\"/two\""));

  desk_replace (desk,
                "  pay:", "  new: {" GET ("'/new{{ steps.two.res.body.count }}'") "}\n  pay:");
  act_on (desk, "a.yml:new", "send-step");
  desk_await_pause (desk, "a.yml:two");
  WAIT_UNTIL (desk_shows ("\"/new1\""));

  /* The result that counts stays beside that of a step that is sent again. */
  desk_replace (desk, "/one: {get: {}}}", "/one: {get: {}}}, test: false");
  for (int i = 0; i < 2; i++)
    {
      act_on (desk, "a.yml:one", "send-step");
      desk_await_pause (desk, "a.yml:two");
    }
  g_assert_cmpstr (shop_get_log (shop), ==, "/one /two /new1 /one /one ");
  assert_status (desk, "a.yml:one", PASSED);
  assert_status (desk, "a.yml:one (sent)", FAILED);
  g_assert_true (desk_selected (desk) == desk_find (desk, "a.yml:one (sent)"));
  g_assert_cmpuint (runn_item_get_child_count (desk_find (desk, "a.yml")), ==, 7);
}

static void
test_sending_a_failed_step_retries_it (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = fail_at_pay (desk);
  desk_replace (desk, "== 200", "== 402");
  desk_activate (desk, "send-step");
  desk_await_pause (desk, "a.yml:last");
  g_assert_true (desk_selected (desk) == desk_find (desk, "a.yml:pay"));
  assert_status (desk, "a.yml:pay", PASSED);
  g_assert_cmpstr (shop_get_log (shop), ==, "/one /two /refuse /refuse ");
}

static void
test_failed_sending_is_not_green (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", "steps:\n  one: {test: true}\n");
  open_at (desk, "a.yml");
  desk_activate (desk, "debug");
  desk_await_pause (desk, "");
  desk_type (desk, "true}\n", "  two: {test: false}\n");
  act_on (desk, "a.yml:two", "send-step");
  desk_await_pause (desk, "");
  desk_click ("Clean Up");
  desk_await_end (desk);
  assert_status (desk, "a.yml", FAILED);
}

static void
test_hung_requests (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = shop_new ();
  shop_write (shop, desk, "a.yml",
              "steps:\n  tidy: {defer: true, " GET ("/tidy") "}\n  hang: {" GET ("/hang") "}\n");
  open_at (desk, "a.yml:hang");
  desk_activate (desk, "send-step");
  WAIT_UNTIL (g_str_equal (shop_get_log (shop), "/hang "));
  desk_click ("Cancel Step");
  desk_await_pause (desk, "a.yml:hang");
  assert_status (desk, "a.yml:hang", STOPPED);

  desk_click ("Continue");
  WAIT_UNTIL (g_str_equal (shop_get_log (shop), "/hang /hang "));
  desk_click ("Stop");
  desk_await_end (desk);
  assert_status (desk, "a.yml:hang", STOPPED);
  g_assert_cmpstr (shop_get_log (shop), ==, "/hang /hang /tidy ");
}

static void
test_leaving_the_folder_cleans_up (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = fail_at_pay (desk);
  g_autoptr (RunnRunModel) run = g_object_ref (runn_project_get_run (desk_project (desk)));
  desk_write (desk, "other/b.yml", "steps: []\n");
  g_autoptr (GFile) other = g_file_new_build_filename (desk->directory, "other", NULL);
  runn_window_open (desk->window, other);
  WAIT_UNTIL (runn_run_model_get_state (run) == RUNN_RUN_IDLE);
  g_assert_cmpstr (shop_get_log (shop), ==, "/one /two /refuse /tidy ");
}

static void
test_closing_cleans_up (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = fail_at_pay (desk);
  desk_activate (desk, "run"); /* which waits for the clean-up, and then must not start */
  gtk_window_close (GTK_WINDOW (desk->window));
  WAIT_UNTIL (desk->window == NULL);
  g_assert_cmpstr (shop_get_log (shop), ==, "/one /two /refuse /tidy ");
}

static void
test_prompts (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = shop_new ();
  shop_write (shop, desk, "a.yml",
              "steps:\n"
              "  who: {bind: {who: \"input('Who <b>are</b> you?', 'nobody')\"}}\n"
              "  size: {bind: {size: \"select('Which size?', ['s', 'm'], 'm')\"}}\n"
              "  key: {bind: {key: \"secret('Your key?')\"}}\n"
              "  use: {" GET ("'/{{ who }}/{{ size }}/{{ key }}'") ", dump: \"'key: ' + key\"}\n");
  open_at (desk, "a.yml");
  desk_activate (desk, "run");
  gtk_editable_set_text (desk_entry ("nobody"), "ann");
  g_assert_true (desk_shows ("Who <b>are</b> you?"));
  desk_click ("Answer");
  WAIT_UNTIL (desk_shows ("Which size?"));
  desk_click ("Answer");

  WAIT_UNTIL (desk_shows ("Your key?"));
  GtkEditable *entry = desk_entry ("");
  gtk_editable_set_text (entry, "opéen-ame");
  gtk_editable_delete_text (entry, 2, 3);
  gtk_editable_insert_text (entry, "ses", -1, &(int){ 5 });
  g_assert_cmpstr (gtk_editable_get_text (entry), ==, "•••••••••••");
  desk_click ("Answer");
  desk_await_end (desk);
  g_assert_cmpstr (shop_get_log (shop), ==, "/ann/m/open-sesame ");
  g_assert_true (desk_holds ("key: •"));
  g_assert_false (desk_holds ("sesame"));

  desk_activate (desk, "run");
  desk_click ("Cancel");
  desk_await_pause (desk, "a.yml:who");
  desk_activate (desk, "retry-step");
  WAIT_UNTIL (desk_shows ("are</b> you?"));
  desk_activate (desk, "stop");
  desk_await_end (desk);
  g_assert_false (desk_shows ("The Runbook Asks"));
}

static void
test_allowing_a_scope_retries (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = shop_new ();
  shop_write (shop, desk, "a.yml",
              "steps:\n  one: {" GET ("/one") "}\n  say: {exec: {command: 'true'}}\n");
  open_at (desk, "a.yml");
  desk_activate (desk, "run");
  desk_await_pause (desk, "a.yml:say");
  WAIT_UNTIL (desk_shows ("wants to run programs"));
  desk_click ("Allow and Retry");
  desk_await_pause (desk, "");
  assert_status (desk, "a.yml:say", PASSED);
  g_assert_cmpstr (shop_get_log (shop), ==, "/one ");
}

static gboolean
hang_up_cb (guint *calls, GIOStream *connection)
{
  ++*calls;
  return g_io_stream_close (connection, NULL, NULL);
}

static void
test_remote_scope (Desk *desk, gconstpointer unused)
{
  guint calls = 0;
  g_autoptr (GSocketService) server = g_socket_service_new ();
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) address = NULL;
  g_assert_true (g_socket_listener_add_address (G_SOCKET_LISTENER (server), any_port,
                                                G_SOCKET_TYPE_STREAM, 0, NULL, &address, NULL));
  g_signal_connect_swapped (server, "incoming", G_CALLBACK (hang_up_cb), &calls);
  g_autofree char *runbook =
      g_strdup_printf ("steps:\n  far: {include: 'https://127.0.0.1:%u/part.yml'}\n",
                       g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (address)));
  desk_write (desk, "a.yml", runbook);
  open_at (desk, "a.yml");
  desk_activate (desk, "run");
  WAIT_UNTIL (desk_shows ("wants to download"));
  g_assert_cmpuint (calls, ==, 0);

  desk_click ("Allow and Retry");
  desk_await_pause (desk, "a.yml:far");
  g_assert_cmpint (runn_project_get_scopes (desk_project (desk)), ==, RUNN_SCOPE_READ_REMOTE);
  g_assert_cmpuint (calls, >, 0);
  g_socket_service_stop (server);
}

static void
test_run_failed_again (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = shop_new ();
  shop_write (shop, desk, "a.yml", "steps:\n  - {" GET ("/a") "}\n");
  shop_write (shop, desk, "b.yml",
              "steps:\n  - {" GET ("/b") ", test: current.res.body.count == 2}\n");
  desk_open (desk);
  desk_run (desk, "run-all");
  desk_run (desk, "run-failed");
  g_assert_cmpstr (shop_get_log (shop), ==, "/a /b /b ");
  assert_status (desk, "a.yml", PASSED);
  assert_status (desk, "b.yml", PASSED);
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (desk->window), "run-failed"));
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  desk_add_test ("/debugging/edit-and-retry", test_edit_and_retry);
  desk_add_test ("/debugging/skip-and-stop", test_skip_and_stop);
  desk_add_test ("/debugging/results-follow-listed-steps", test_results_follow_listed_steps);
  desk_add_test ("/debugging/conditional-breakpoint", test_conditional_breakpoint);
  desk_add_test ("/debugging/scrolls-to-the-pause", test_scrolls_to_the_pause);
  desk_add_test ("/debugging/long-loop", test_long_loop);
  desk_add_test ("/debugging/pauses-take-no-time", test_pauses_take_no_time);
  desk_add_test ("/debugging/breakpoints-are-kept", test_breakpoints_are_kept);
  desk_add_test ("/debugging/breakpoint-in-inline-include", test_breakpoint_in_inline_include);
  desk_add_test ("/debugging/breakpoints-follow-a-move", test_breakpoints_follow_a_move);
  desk_add_test ("/debugging/saved-on-windows", test_file_saved_on_windows);
  desk_add_test ("/debugging/step-into-include", test_step_into_include);
  desk_add_test ("/debugging/run-from-here", test_run_from_here);
  desk_add_test ("/debugging/run-to-here", test_run_to_here);
  desk_add_test ("/debugging/goal-outlasts-a-retry", test_goal_outlasts_a_retry);
  desk_add_test ("/debugging/pausing", test_pausing_a_plain_run);
  desk_add_test ("/debugging/send-step", test_send_step);
  desk_add_test ("/debugging/send-failed-step", test_sending_a_failed_step_retries_it);
  desk_add_test ("/debugging/failed-sending", test_failed_sending_is_not_green);
  desk_add_test ("/debugging/hung-requests", test_hung_requests);
  desk_add_test ("/debugging/leaving-the-folder", test_leaving_the_folder_cleans_up);
  desk_add_test ("/debugging/closing", test_closing_cleans_up);
  desk_add_test ("/debugging/prompts", test_prompts);
  desk_add_test ("/debugging/allow-and-retry", test_allowing_a_scope_retries);
  desk_add_test ("/debugging/remote-scope", test_remote_scope);
  desk_add_test ("/debugging/run-failed-again", test_run_failed_again);
  return desk_run_tests ();
}

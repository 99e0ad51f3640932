#include "config.h"

#include "support.h"

#define DOTS "•••"

static void
inspect (Desk *desk, const char *page, const char *expected)
{
  g_autofree char *action = g_strconcat ("inspect::", page, NULL);
  desk_activate (desk, action);
  WAIT_UNTIL (desk_shows (expected));
}

static void
test_failing_example (Desk *desk, gconstpointer unused)
{
  static const char session[] = "session:ada@example.com";
  g_autofree char *token = g_base64_encode ((const guchar *) session, strlen (session));
  desk_click ("Try the Examples");
  desk_select (desk, "failing/checkout.yml");
  desk_run (desk, "run");

  RunnItem *pay = desk_find (desk, "failing/checkout.yml:Pay by card");
  g_assert_cmpint (runn_item_get_status (pay), ==, RUNN_STATUS_FAILED);
  g_assert_true (desk_selected (desk) == pay);
  WAIT_UNTIL (desk_shows ("current.res.status") && desk_shows ("402"));
  inspect (desk, "response", "card_expired");
  inspect (desk, "request", "Bearer " DOTS);
  g_assert_false (desk_holds (token));

  desk_select (desk, "failing/checkout.yml:Log in");
  inspect (desk, "response", "expires_in");
  g_assert_true (desk_shows (DOTS));
  g_assert_false (desk_holds (token));
}

static void
test_shop_examples (Desk *desk, gconstpointer unused)
{
  desk_click ("Try the Examples");
  RunnItem *shop = desk_select (desk, "shop");
  desk_run (desk, "run");
  g_assert_cmpint (runn_item_get_status (shop), ==, RUNN_STATUS_PASSED);
  g_assert_cmpint (runn_item_get_status (desk_find (desk, "failing")), ==, RUNN_STATUS_NONE);
}

static void
test_secrets_in_labels (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml",
              "secrets: [env.SHOP_KEY, later]\n"
              "steps:\n"
              "  first: {desc: 'uses ${SHOP_KEY}', dump: \"'early walnut-77'\"}\n"
              "  second: {desc: names walnut-77, bind: {later: \"'walnut-77'\"}}\n");
  desk_open (desk);
  desk_select (desk, "a.yml");
  WAIT_UNTIL (desk_shows ("uses " DOTS));
  g_assert_false (desk_holds ("hazelnut-42"));

  desk_run (desk, "run");
  desk_activate (desk, "bottom-page::output");
  WAIT_UNTIL (desk_shows ("early " DOTS) && desk_shows ("names " DOTS));
  g_assert_false (desk_holds ("walnut-77"));
}

static void
test_rows_are_text (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml",
              "runners: {db: 'sqlite://:memory:'}\n"
              "steps:\n"
              "  ask: {db: {query: \"SELECT '<b>' || 'a & b' AS phrase, 6 * 7 AS n\"}}\n");
  desk_open (desk);
  desk_select (desk, "a.yml:ask");
  desk_run (desk, "run");
  inspect (desk, "response", "\"<b>a & b\"");
  g_assert_true (desk_shows ("1 row"));
  g_assert_true (desk_shows ("42"));
}

static void
test_cursor_selects_step (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", "steps:\n  one:\n    test: true\n  two:\n    test: true\n");
  desk_open (desk);
  RunnItem *two = desk_select (desk, "a.yml:two");
  GtkTextBuffer *buffer = runn_document_get_buffer (desk_document (desk));
  GtkTextIter at;
  gtk_text_buffer_get_iter_at_mark (buffer, &at, gtk_text_buffer_get_insert (buffer));
  g_assert_cmpint (gtk_text_iter_get_line (&at), ==, 3);

  runn_project_show_place (desk_project (desk), runn_item_get_path (two), 0, 0);
  gtk_text_buffer_get_iter_at_line (buffer, &at, 2);
  gtk_text_buffer_place_cursor (buffer, &at);
  g_assert_true (desk_selected (desk) == desk_find (desk, "a.yml:one"));
}

static void
test_scrolls_to_step (Desk *desk, gconstpointer unused)
{
  g_autofree char *gap = g_strnfill (300, '\n');
  g_autofree char *runbook = g_strconcat ("steps:", gap, "  far: {test: true}\n", NULL);
  desk_write (desk, "a.yml", runbook);
  desk_open (desk);
  desk_select (desk, "a.yml:far");
  RunnEditorPane *editor = runn_workbench_get_editor (runn_window_get_workbench (desk->window));
  GtkSourceView *view = runn_editor_page_get_view (runn_editor_pane_get_page (editor));
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view));
  WAIT_UNTIL (gtk_adjustment_get_value (scroll) > gtk_adjustment_get_upper (scroll) / 2);
}

int
main (int argc, char **argv)
{
  g_setenv ("SHOP_KEY", "hazelnut-42", TRUE);
  desk_init (&argc, &argv);
  desk_add_test ("/inspecting/failing-example", test_failing_example);
  desk_add_test ("/inspecting/shop-examples", test_shop_examples);
  desk_add_test ("/inspecting/secrets-in-labels", test_secrets_in_labels);
  desk_add_test ("/inspecting/rows-are-text", test_rows_are_text);
  desk_add_test ("/inspecting/cursor-selects-step", test_cursor_selects_step);
  desk_add_test ("/inspecting/scrolls-to-step", test_scrolls_to_step);
  return desk_run_tests ();
}

#include "config.h"

#include "shop.h"

static void
test_unsaved_text (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", "steps:\n  one:\n    test: 1 == 2\n");
  desk_open (desk);
  desk_select (desk, "a.yml");
  desk_type (desk, "== 2", " - 1\n  two:\n    test: true");
  desk_run (desk, "run");
  assert_status (desk, "a.yml:one", PASSED);
  assert_status (desk, "a.yml:two", PASSED);
  g_assert_true (runn_document_is_modified (desk_document (desk)));
}

static void
test_stop_hung_request (Desk *desk, gconstpointer unused)
{
  g_autoptr (GSocket) server = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_assert_true (g_socket_bind (server, any_port, FALSE, NULL) && g_socket_listen (server, NULL));
  g_autoptr (GSocketAddress) address = g_socket_get_local_address (server, NULL);
  g_autofree char *runbook =
      g_strdup_printf ("runners: {req: {endpoint: 'http://127.0.0.1:%u', timeout: 0s}}\n"
                       "steps:\n"
                       "  tidy: {defer: true, test: true}\n"
                       "  hang: {req: {/: {get: {}}}}\n"
                       "  after: {test: true}\n",
                       g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (address)));
  desk_write (desk, "a.yml", runbook);
  desk_open (desk);
  RunnItem *hang = desk_select (desk, "a.yml:hang");
  desk_activate (desk, "run");
  WAIT_UNTIL (g_socket_condition_check (server, G_IO_IN) &&
              runn_item_get_status (hang) == RUNN_STATUS_RUNNING);

  desk_activate (desk, "stop");
  WAIT_UNTIL (!desk_is_running (desk));
  assert_status (desk, "a.yml:hang", STOPPED);
  assert_status (desk, "a.yml:after", SKIPPED);
  assert_status (desk, "a.yml:tidy", PASSED);
}

static void
test_load_error (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "bad.yml", "steps:\n  one: {test: true}\n  one: {test: true}\n");
  desk_write (desk, "good.yml", "steps:\n  - test: true\n");
  desk_write (desk, "openapi.yml", "openapi: 3.1.0\n");
  desk_open (desk);
  desk_run (desk, "run-all");
  assert_status (desk, "bad.yml", FAILED);
  assert_status (desk, "good.yml", PASSED);
  assert_status (desk, "openapi.yml", NONE);
  WAIT_UNTIL (desk_shows ("bad.yml:3:3") && desk_shows ("1 failed · 1 passed"));
  GListModel *notices = runn_project_get_notices (desk_project (desk));
  g_assert_cmpuint (g_list_model_get_n_items (notices), ==, 1);
}

static void
test_rounds_and_includes (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml",
              "steps:\n"
              "  many: {loop: 10000, test: true}\n"
              "  outer: {loop: 3, include: {path: part.yml, vars: {n: '{{ i }}'}}}\n");
  desk_write (desk, "part.yml", "steps:\n  inner: {test: vars.n != 1}\n");
  desk_open (desk);
  desk_select (desk, "a.yml");
  desk_run (desk, "run");
  g_assert_cmpuint (runn_item_get_child_count (desk_find (desk, "a.yml:many")), ==, 10000);
  assert_status (desk, "a.yml:outer:Round 0:inner", PASSED);
  assert_status (desk, "a.yml:outer:Round 1:inner", FAILED);
  g_assert_true (desk_selected (desk) == desk_find (desk, "a.yml:outer:Round 1:inner"));
  g_assert_true (g_str_has_suffix (runn_document_get_path (desk_document (desk)), "/part.yml"));

  desk_run (desk, "run");
  g_assert_cmpuint (runn_item_get_child_count (desk_find (desk, "a.yml:outer")), ==, 3);
}

static void
test_missing_scope (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", "steps:\n  say: {exec: {command: 'expr 40 + 2002'}}\n");
  desk_open (desk);
  desk_select (desk, "a.yml:say");
  desk_run (desk, "run");
  assert_status (desk, "a.yml", FAILED);

  desk_click ("Allow and Run Again");
  WAIT_UNTIL (!desk_is_running (desk));
  assert_status (desk, "a.yml", PASSED);
  desk_activate (desk, "inspect::response");
  WAIT_UNTIL (desk_shows ("2042"));

  desk_activate (desk, "allow-programs");
  desk_run (desk, "run");
  assert_status (desk, "a.yml", FAILED);
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  desk_add_test ("/running/unsaved-text", test_unsaved_text);
  desk_add_test ("/running/stop-hung-request", test_stop_hung_request);
  desk_add_test ("/running/load-error", test_load_error);
  desk_add_test ("/running/rounds-and-includes", test_rounds_and_includes);
  desk_add_test ("/running/missing-scope", test_missing_scope);
  return desk_run_tests ();
}

#include "config.h"

#include "support.h"

#include <libsoup/soup.h>

#include "runn-sections.h"

#define DOTS RUNN_MASK_DOTS
#define ENV_SECRET "hazel/nut+42=&"
#define REPLY_SECRET "wal\"nut 77/é"
#define DSN_SECRET "chestnut-2024"
#define HEADER_SECRET "pecan.pie.0099"
#define ORDER                                                                                      \
  "{\"id\": 7, \"code\": \"007\", \"paid\": false, \"note\": null, \"odd key\": 1.5,"              \
  " \"token\": \"wal\\\"nut 77/é\", \"pin\": 90417, \"tags\": [\"a\", \"b\"]}"

static guint request_count;
static char *server_url;

static void
answer_cb (SoupServer *server,
           SoupServerMessage *message,
           const char *path,
           GHashTable *query,
           gpointer user_data)
{
  g_autoptr (GString) body = g_string_new (NULL);
  request_count++;
  if (g_str_equal (path, "/moved"))
    {
      soup_server_message_set_redirect (message, SOUP_STATUS_FOUND, "/order");
      return;
    }
  if (g_str_equal (path, "/bytes"))
    g_string_append_len (body, "AB\0\xff", 4);
  else if (g_str_equal (path, "/image"))
    {
      g_autoptr (GBytes) pixels = g_bytes_new_static ("redblu", 6);
      g_autoptr (GdkTexture) image = gdk_memory_texture_new (2, 1, GDK_MEMORY_R8G8B8, pixels, 6);
      g_autoptr (GBytes) png = gdk_texture_save_to_png_bytes (image);
      g_string_append_len (body, g_bytes_get_data (png, NULL), (gssize) g_bytes_get_size (png));
    }
  else if (g_str_equal (path, "/long"))
    {
      for (int i = 0; i < 20000; i++)
        g_string_append_printf (body, "%c{\"n\": \"item %d\"}", i > 0 ? ',' : '[', i);
      g_string_append_c (body, ']');
    }
  else
    g_string_append (body, ORDER);

  SoupMessageHeaders *headers = soup_server_message_get_response_headers (message);
  g_autofree char *echo = g_base64_encode ((const guchar *) ENV_SECRET, strlen (ENV_SECRET));
  soup_message_headers_append (headers, "X-Order-Id", "A-7");
  soup_message_headers_append (headers, "X-Echo", echo);
  soup_message_headers_append (headers, "Set-Cookie", "sid=" HEADER_SECRET);
  soup_server_message_set_status (message, SOUP_STATUS_OK, NULL);
  soup_server_message_set_response (
      message, strchr ("[{", body->str[0]) ? "application/json" : "application/octet-stream",
      SOUP_MEMORY_COPY, body->str, body->len);
}

static void
run (Desk *desk, const char *runbook, const char *place)
{
  g_autofree char *whole = g_strdup_printf ("runners: {req: '%s'}\n%s", server_url, runbook);
  desk_write (desk, "a.yml", whole);
  desk_open (desk);
  desk_select (desk, "a.yml");
  desk_document (desk);
  request_count = 0;
  desk_run (desk, "run");
  desk_select (desk, place);
}

static void
inspect (Desk *desk, const char *page, const char *expected)
{
  g_autofree char *action = g_strconcat ("inspect::", page, NULL);
  desk_activate (desk, action);
  WAIT_UNTIL (desk_shows (expected));
}

static GtkWidget *
get_inspector (Desk *desk)
{
  return GTK_WIDGET (runn_workbench_get_inspector (runn_window_get_workbench (desk->window)));
}

/* The label that starts with @text, once it has been laid out. */
static GtkWidget *
find_label (GtkWidget *widget, const char *text)
{
  if (GTK_IS_LABEL (widget) && gtk_widget_get_mapped (widget) &&
      gtk_widget_get_width (widget) > 0 &&
      g_str_has_prefix (gtk_label_get_text (GTK_LABEL (widget)), text))
    return widget;
  GtkWidget *found = NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_label (child, text);
  return found;
}

static GtkWidget *
find_button (GtkWidget *widget, const char *tooltip)
{
  GtkWidget *found = gtk_widget_get_mapped (widget) &&
                             g_strcmp0 (gtk_widget_get_tooltip_text (widget), tooltip) == 0
                         ? widget
                         : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_button (child, tooltip);
  return found;
}

static void
click_button (Desk *desk, const char *tooltip)
{
  WAIT_UNTIL (find_button (get_inspector (desk), tooltip) != NULL);
  g_signal_emit_by_name (find_button (get_inspector (desk), tooltip), "clicked");
}

/* Sends @signal to the nearest gesture for @button that a click on the label reaches. */
static void
click_label (GtkWidget *within, const char *text, guint button, const char *signal)
{
  WAIT_UNTIL (find_label (within, text) != NULL);
  GtkWidget *label = find_label (within, text);
  for (GtkWidget *widget = gtk_widget_get_parent (label);; widget = gtk_widget_get_parent (widget))
    {
      g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);
      for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
        {
          g_autoptr (GObject) gesture = g_list_model_get_item (controllers, i);
          double x, y;
          if (!GTK_IS_GESTURE_CLICK (gesture) ||
              gtk_gesture_single_get_button (GTK_GESTURE_SINGLE (gesture)) != button)
            continue;
          gtk_widget_translate_coordinates (label, widget, 2, gtk_widget_get_height (label) / 2.0,
                                            &x, &y);
          g_signal_emit_by_name (gesture, signal, 1, x, y);
          return;
        }
    }
}

static void
choose (Desk *desk, const char *field, const char *command)
{
  GtkWidget *inspector = get_inspector (desk);
  click_label (inspector, field, GDK_BUTTON_SECONDARY, "pressed");
  WAIT_UNTIL (find_label (inspector, command) != NULL);
  GtkWidget *item = gtk_widget_get_ancestor (find_label (inspector, command), GTK_TYPE_ACTIONABLE);
  g_assert_true (gtk_widget_get_sensitive (item));
  g_signal_emit_by_name (item, "clicked");
}

static void
show_view (Desk *desk, const char *title)
{
  WAIT_UNTIL (find_label (get_inspector (desk), title) != NULL);
  g_signal_emit_by_name (
      gtk_widget_get_ancestor (find_label (get_inspector (desk), title), GTK_TYPE_BUTTON),
      "clicked");
}

static void
unfold (Desk *desk, const char *title)
{
  WAIT_UNTIL (find_label (get_inspector (desk), title) != NULL);
  GtkWidget *label = find_label (get_inspector (desk), title);
  gtk_expander_set_expanded (GTK_EXPANDER (gtk_widget_get_ancestor (label, GTK_TYPE_EXPANDER)),
                             TRUE);
}

static gboolean
is_written (Desk *desk, const char *text)
{
  return strstr (runn_text_get_data (runn_document_get_text (desk_document (desk))), text) != NULL;
}

static gboolean
is_copied (Desk *desk, const char *text)
{
  GdkContentProvider *content =
      gdk_clipboard_get_content (gtk_widget_get_clipboard (GTK_WIDGET (desk->window)));
  g_auto (GValue) value = G_VALUE_INIT;
  g_value_init (&value, G_TYPE_STRING);
  return content != NULL && gdk_content_provider_get_value (content, &value, NULL) &&
         strstr (g_value_get_string (&value), text) != NULL;
}

static void
assert_passes_again (Desk *desk)
{
  desk_run (desk, "run");
  g_assert_cmpint (runn_item_get_status (desk_find (desk, "a.yml")), ==, RUNN_STATUS_PASSED);
}

#define GET(path) "steps:\n  get:\n    req: {" path ": {get: {}}}\n"

static void
test_add_test (Desk *desk, gconstpointer unused)
{
  static const char *const cases[][2] = {
    { "200", "current.res.status == 200" },
    { "id", "current.res.body.id == 7" },
    { "code", "current.res.body.code == \"007\"" },
    { "paid", "current.res.body.paid == false" },
    { "note", "current.res.body.note == null" },
    { "odd key", "current.res.body[\"odd key\"] == 1.5" },
    { "tags", "len(current.res.body.tags) == 2" },
    { "token", "len(current.res.body.token) > 0" },
    { "pin", "current.res.body.pin != null" },
    { "A-7", "current.res.headers[\"X-Order-Id\"][0] == \"A-7\"" },
  };
  run (desk, "secrets: [steps.get.res.body.token, steps.get.res.body.pin]\n" GET ("/order"),
       "a.yml:get");
  inspect (desk, "response", "tags");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      if (i + 1 == G_N_ELEMENTS (cases))
        unfold (desk, "Headers");
      choose (desk, cases[i][0], "Add Test");
      WAIT_UNTIL (is_written (desk, cases[i][1]));
    }
  g_assert_false (is_written (desk, "nut") || is_written (desk, "90417") || is_written (desk, "•"));

  gtk_text_buffer_undo (runn_document_get_buffer (desk_document (desk)));
  g_assert_true (is_written (desk, "pin != null") && !is_written (desk, "A-7"));
  gtk_text_buffer_redo (runn_document_get_buffer (desk_document (desk)));
  assert_passes_again (desk);
}

static void
test_cell_in_inline_include (Desk *desk, gconstpointer unused)
{
  run (desk,
       "steps:\n"
       "  outer:\n"
       "    include:\n"
       "      runners: {db: 'sqlite://:memory:'}\n"
       "      steps:\n"
       "        ask:\n"
       "          db: {query: SELECT 6 * 7 AS n}\n",
       "a.yml:outer:ask");
  inspect (desk, "response", "1 row");
  choose (desk, "42", "Add Test");
  WAIT_UNTIL (is_written (desk, "AS n}\n          test: current.rows[0].n == 42\n"));
  assert_passes_again (desk);
}

static void
test_long_table (Desk *desk, gconstpointer unused)
{
  run (desk,
       "steps:\n  open: {runner: {db: 'sqlite://:memory:'}}\n  ask:\n    db:\n      query: >\n"
       "        WITH RECURSIVE n(a) AS (SELECT 1 UNION ALL SELECT a + 1 FROM n LIMIT 5000)\n"
       "        SELECT 'n' || a AS name FROM n\n",
       "a.yml:ask");
  inspect (desk, "response", "5000 rows");
  WAIT_UNTIL (find_label (get_inspector (desk), "\"n1\"") != NULL);
  g_assert_false (desk_holds ("\"n100\""));
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (desk_widget ("RunnValueTable"));
  gtk_adjustment_set_value (scroll, gtk_adjustment_get_upper (scroll));
  WAIT_UNTIL (desk_shows ("\"n5000\""));
  g_assert_nonnull (find_label (get_inspector (desk), "name"));
}

static void
test_bind (Desk *desk, gconstpointer unused)
{
  run (desk, GET ("/order"), "a.yml:get");
  inspect (desk, "response", "code");
  choose (desk, "code", "Copy Path");
  WAIT_UNTIL (is_copied (desk, "current.res.body.code"));
  choose (desk, "code", "Bind to Variable");
  desk_click ("Bind");
  WAIT_UNTIL (is_written (desk, "    bind:\n      code: current.res.body.code\n"));
  assert_passes_again (desk);
  inspect (desk, "variables", "changed");
  g_assert_true (desk_shows ("\"007\""));
}

static void
test_judges_again (Desk *desk, gconstpointer unused)
{
  run (desk, GET ("/order") "    test: current.res.status == 200\n", "a.yml:get");
  inspect (desk, "test", "Passed");
  desk_type (desk, "== 200", " && current.res.body.id > 1");
  WAIT_UNTIL (desk_shows ("Would Pass"));
  g_assert_true (desk_shows ("Preview"));
  desk_type (desk, "id > 1", "0");
  WAIT_UNTIL (desk_shows ("Would Fail") && find_label (get_inspector (desk), "7") != NULL);
  while (gtk_text_buffer_get_can_undo (runn_document_get_buffer (desk_document (desk))))
    gtk_text_buffer_undo (runn_document_get_buffer (desk_document (desk)));
  WAIT_UNTIL (!desk_shows ("Preview"));
  g_assert_cmpuint (request_count, ==, 1);
}

static void
test_diff (Desk *desk, gconstpointer unused)
{
  run (desk,
       "steps:\n  same:\n    test: |\n"
       "      compare({'a: b': 'old', gone: 11}, {'a: b': 'new', came: 22})\n",
       "a.yml:same");
  inspect (desk, "test", "Second Value");
  static const struct
  {
    const char *text;
    int column;
    int row;
  } cells[] = {
    { ".\"a: b\"", 0, 1 }, { "\"old\"", 0, 2 }, { "\"new\"", 1, 2 }, { "11", 0, 4 }, { "22", 1, 6 },
  };
  WAIT_UNTIL (find_label (get_inspector (desk), "Second Value") != NULL);
  GtkWidget *grid = gtk_widget_get_parent (find_label (get_inspector (desk), "Second Value"));
  for (gsize i = 0; i < G_N_ELEMENTS (cells); i++)
    g_assert_cmpstr (gtk_label_get_text (GTK_LABEL (
                         gtk_grid_get_child_at (GTK_GRID (grid), cells[i].column, cells[i].row))),
                     ==, cells[i].text);
}

static void
test_rounds_and_timeline (Desk *desk, gconstpointer unused)
{
  run (desk, "steps:\n  each:\n    loop: 3\n    req: {'/order?n={{ i }}': {get: {}}}\n",
       "a.yml:each");
  inspect (desk, "rounds", "Round 2");
  WAIT_UNTIL (find_label (get_inspector (desk), "200") != NULL);
  click_label (get_inspector (desk), "Round 1", GDK_BUTTON_PRIMARY, "released");
  g_assert_true (desk_selected (desk) == desk_find (desk, "a.yml:each:Round 1"));
  WAIT_UNTIL (desk_shows ("/order?n=1"));

  desk_activate (desk, "bottom-page::timeline");
  GtkWidget *bottom = GTK_WIDGET (gtk_widget_get_template_child (
      GTK_WIDGET (runn_window_get_workbench (desk->window)), RUNN_TYPE_WORKBENCH, "bottom"));
  click_label (bottom, "Round 0", GDK_BUTTON_PRIMARY, "released");
  WAIT_UNTIL (desk_shows ("/order?n=0"));
}

static void
test_pin (Desk *desk, gconstpointer unused)
{
  run (desk, GET ("/moved") "  other: {req: {/bytes: {get: {}}}}\n", "a.yml:get");
  inspect (desk, "response", "Redirects (1)");
  g_assert_false (desk_shows ("Rounds"));
  desk_activate (desk, "pin-inspector");
  desk_select (desk, "a.yml:other");
  inspect (desk, "request", "User-Agent");
  g_assert_null (find_label (get_inspector (desk), "other"));
  desk_activate (desk, "pin-inspector");
  inspect (desk, "response", "41 42 00 ff");
  g_autofree char *checksum = g_compute_checksum_for_string (G_CHECKSUM_SHA256, "AB\0\xff", 4);
  g_assert_true (desk_shows (checksum));
}

static void
test_image (Desk *desk, gconstpointer unused)
{
  run (desk, GET ("/image"), "a.yml:get");
  inspect (desk, "response", "SHA-256");
  GdkPaintable *picture = gtk_picture_get_paintable (desk_widget ("GtkPicture"));
  g_assert_cmpint (gdk_paintable_get_intrinsic_width (picture), ==, 2);
  show_view (desk, "Raw");
  WAIT_UNTIL (desk_shows ("89 50 4e 47"));
}

static void
test_search (Desk *desk, gconstpointer unused)
{
  run (desk, GET ("/long"), "a.yml:get");
  inspect (desk, "response", "Tree");
  desk_activate (desk, "search-inspector");
  gtk_editable_set_text (GTK_EDITABLE (gtk_root_get_focus (GTK_ROOT (desk->window))), "ITEM 1999");
  WAIT_UNTIL (desk_shows ("1 of 11") && desk_shows ("\"item 1999\""));
  click_button (desk, "Previous Match");
  WAIT_UNTIL (desk_shows ("11 of 11") && desk_shows ("\"item 19999\""));
  show_view (desk, "Text");
  WAIT_UNTIL (desk_shows ("1 of 11") && desk_shows ("\"n\": \"item 1999\""));
  click_button (desk, "Previous Match");
  WAIT_UNTIL (desk_shows ("\"n\": \"item 19999\""));
}

static void
start_waiting_command (Desk *desk, const char *head, const char *tail)
{
  g_autofree char *runbook =
      g_strconcat (head,
                   "steps:\n  wait:\n    exec:\n      command: |\n"
                   "        echo \"early $((6 * 7)) $SHOP_KEY\"; touch started\n"
                   "        until [ -e done ]; do sleep 0.02; done\n",
                   tail, NULL);
  desk_write (desk, "a.yml", runbook);
  desk_open (desk);
  runn_project_set_scopes (desk_project (desk), RUNN_SCOPE_RUN_EXEC);
  desk_select (desk, "a.yml:wait");
  desk_activate (desk, "run");
}

static void
test_live_output (Desk *desk, gconstpointer unused)
{
  start_waiting_command (desk, "secrets: [env.SHOP_KEY]\n", "");
  WAIT_UNTIL (desk_shows ("early 42 " DOTS));
  g_assert_true (desk_is_running (desk));
  desk_write (desk, "done", "");
  WAIT_UNTIL (desk_shows ("Exit code") && desk_shows ("early 42 " DOTS));
  WAIT_UNTIL (!desk_is_running (desk));
}

static void
assert_no_output (RunnItem *item)
{
  g_assert_null (runn_item_get_output (item));
}

static void
test_secret_output_waits (Desk *desk, gconstpointer unused)
{
  g_autofree char *started = g_build_filename (desk->directory, "started", NULL);
  start_waiting_command (desk, "secrets: [key]\n", "    bind: {key: trim(current.stdout)}\n");
  g_signal_connect_object (runn_project_get_run (desk_project (desk)), "progress",
                           G_CALLBACK (assert_no_output), desk_selected (desk), G_CONNECT_SWAPPED);
  WAIT_UNTIL (g_file_test (started, G_FILE_TEST_EXISTS) && desk_shows ("Running…"));
  desk_write (desk, "done", "");
  WAIT_UNTIL (desk_shows ("Exit code") && desk_shows (DOTS) && !desk_is_running (desk));
  g_assert_false (desk_holds ("early 42"));
}

static void
test_reveal (Desk *desk, gconstpointer unused)
{
  run (desk, "secrets: [steps.get.res.body.token, steps.get.res.body.pin]\n" GET ("/order"),
       "a.yml:get");
  inspect (desk, "response", DOTS);
  click_button (desk, "Reveal");
  WAIT_UNTIL (desk_shows (REPLY_SECRET));
  g_assert_false (desk_holds ("90417"));
  choose (desk, "token", "Copy Value");
  WAIT_UNTIL (is_copied (desk, DOTS));
  WAIT_UNTIL (!desk_holds (REPLY_SECRET));

  choose (desk, "pin", "Reveal");
  WAIT_UNTIL (desk_shows ("90417"));
  desk_activate (desk, "inspect::request");
  g_assert_false (desk_holds ("90417"));
}

static GStrv
list_secret_forms (void)
{
  static const char *const secrets[] = { ENV_SECRET, REPLY_SECRET, DSN_SECRET, HEADER_SECRET };
  g_autoptr (GStrvBuilder) forms = g_strv_builder_new ();
  for (gsize i = 0; i < G_N_ELEMENTS (secrets); i++)
    {
      g_autoptr (GString) json = g_string_new (secrets[i]);
      g_autofree char *url = g_uri_escape_string (secrets[i], NULL, FALSE);
      g_autofree char *base64 = g_base64_encode ((const guchar *) secrets[i], strlen (secrets[i]));
      g_string_replace (json, "\"", "\\\"", 0);
      g_strv_builder_add_many (forms, secrets[i], json->str, url, base64, NULL);
    }
  return g_strv_builder_end (forms);
}

static void
collect_spoken (GtkWidget *widget, GString *out)
{
  GtkAccessible *accessible = GTK_ACCESSIBLE (widget);
  if (gtk_test_accessible_has_property (accessible, GTK_ACCESSIBLE_PROPERTY_LABEL))
    {
      g_autofree char *label =
          gtk_test_accessible_check_property (accessible, GTK_ACCESSIBLE_PROPERTY_LABEL, "");
      g_string_append (out, label ? label : "");
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    collect_spoken (child, out);
}

static void
assert_no_secret (Desk *desk, const char *saved)
{
  g_auto (GStrv) forms = list_secret_forms ();
  g_autoptr (GString) spoken = g_string_new (NULL);
  collect_spoken (GTK_WIDGET (desk->window), spoken);
  g_assert_nonnull (strstr (spoken->str, DOTS));
  for (char **form = forms; *form != NULL; form++)
    if (desk_holds (*form) || strstr (spoken->str, *form) || is_copied (desk, *form) ||
        strstr (saved, *form))
      g_error ("“%s” is not masked", *form);
}

static void
test_secrets (Desk *desk, gconstpointer unused)
{
  static const char *const visits[][3] = {
    { "a.yml:connect", "request", "postgres://shop:" DOTS },
    { "a.yml:login", "request", "Bearer " DOTS },
    { "a.yml:login", "variables", "changed" },
    { "a.yml:login", "test", "Passed" },
    { "a.yml:again", "request", "/order?t=" DOTS },
    { "a.yml:again", "rounds", "Round 1" },
    { "a.yml:check", "test", "Second Value" },
    { "a.yml:login", "response", "odd key" },
  };
  run (desk,
       "secrets: [env.SHOP_KEY, token]\n"
       "vars: {dsn: 'postgres://shop:" DSN_SECRET "@127.0.0.1/shop'}\n"
       "steps:\n"
       "  connect: {runner: {db: '{{ vars.dsn }}'}}\n"
       "  login:\n"
       "    req:\n"
       "      /order:\n"
       "        post:\n"
       "          headers: {Authorization: Bearer " HEADER_SECRET "}\n"
       "          body: {application/json: {key: '{{ env.SHOP_KEY }}'}}\n"
       "    bind: {token: current.res.body.token}\n"
       "    test: token != env.SHOP_KEY\n"
       "  again: {loop: 2, req: {'/order?t={{ urlencode(env.SHOP_KEY) }}': {get: {}}}}\n"
       "  check: {dump: token, test: 'compare([token, vars.dsn], [toBase64(token)])'}\n",
       "a.yml");
  desk_activate (desk, "bottom-page::timeline");
  for (gsize i = 0; i < G_N_ELEMENTS (visits); i++)
    {
      desk_select (desk, visits[i][0]);
      inspect (desk, visits[i][1], visits[i][2]);
      assert_no_secret (desk, "");
    }
  desk_activate (desk, "bottom-page::output");
  g_assert_false (desk_holds (RUNN_MASK_STARS));
  choose (desk, "token", "Copy Value");
  WAIT_UNTIL (is_copied (desk, DOTS));
  show_view (desk, "Text");
  WAIT_UNTIL (desk_shows ("\"token\": \"" DOTS));
  show_view (desk, "Raw");
  choose (desk, "{\"id\"", "Copy Value");
  WAIT_UNTIL (is_copied (desk, "odd key"));
  unfold (desk, "Headers");
  unfold (desk, "Cookies");
  WAIT_UNTIL (desk_shows ("X-Echo"));

  g_autoptr (GFile) file = g_file_new_build_filename (desk->directory, "body.json", NULL);
  g_autofree char *saved = NULL;
  runn_body_save (GTK_WIDGET (desk->window),
                  runn_widget_get_field (find_button (get_inspector (desk), "Save Body…")), file);
  WAIT_UNTIL ((g_free (g_steal_pointer (&saved)),
               g_file_load_contents (file, NULL, &saved, NULL, NULL, NULL)) &&
              strstr (saved, "\"token\": \"" DOTS) != NULL);
  assert_no_secret (desk, saved);
}

int
main (int argc, char **argv)
{
  g_setenv ("SHOP_KEY", ENV_SECRET, TRUE);
  g_setenv ("GTK_A11Y", "test", TRUE);
  desk_init (&argc, &argv);
  g_autoptr (SoupServer) server = soup_server_new (NULL, NULL);
  soup_server_add_handler (server, NULL, answer_cb, NULL, NULL);
  g_assert_true (soup_server_listen_local (server, 0, SOUP_SERVER_LISTEN_IPV4_ONLY, NULL));
  GSList *uris = soup_server_get_uris (server);
  server_url = g_strdup_printf ("http://127.0.0.1:%d", g_uri_get_port (uris->data));
  g_slist_free_full (uris, (GDestroyNotify) g_uri_unref);

  desk_add_test ("/inspector/add-test", test_add_test);
  desk_add_test ("/inspector/cell-in-inline-include", test_cell_in_inline_include);
  desk_add_test ("/inspector/long-table", test_long_table);
  desk_add_test ("/inspector/bind", test_bind);
  desk_add_test ("/inspector/judges-again", test_judges_again);
  desk_add_test ("/inspector/diff", test_diff);
  desk_add_test ("/inspector/rounds-and-timeline", test_rounds_and_timeline);
  desk_add_test ("/inspector/pin", test_pin);
  desk_add_test ("/inspector/image", test_image);
  desk_add_test ("/inspector/search", test_search);
  desk_add_test ("/inspector/reveal", test_reveal);
  desk_add_test ("/inspector/secrets", test_secrets);
  desk_add_test ("/inspector/live-output", test_live_output);
  desk_add_test ("/inspector/secret-output-waits", test_secret_output_waits);
  return desk_run_tests ();
}

/* Forms, step commands, pasting and recording, against a shop on loopback. */

#include "config.h"

#include <libsoup/soup.h>

#include "runn-actions.h"
#include "runn-form-field.h"
#include "runn-state.h"
#include "support.h"

#define PASSWORD "open-sesame-42"
#define TOKEN "tok-9f8e7d6c5b4a"
#define REQUEST "step/call/*/*"

static char *shop_url;

static void
shop_cb (SoupServer *server,
         SoupServerMessage *message,
         const char *path,
         GHashTable *query,
         gpointer unused)
{
  g_autoptr (GBytes) flat =
      soup_message_body_flatten (soup_server_message_get_request_body (message));
  g_autofree char *body = g_strndup (g_bytes_get_data (flat, NULL), g_bytes_get_size (flat));
  const char *authorization = soup_message_headers_get_one (
      soup_server_message_get_request_headers (message), "Authorization");
  const char *reply = NULL;
  if (g_str_equal (path, "/login") && body != NULL && strstr (body, PASSWORD) != NULL)
    reply = "{\"token\": \"" TOKEN "\"}";
  else if (g_strcmp0 (authorization, "Bearer " TOKEN) != 0)
    reply = NULL;
  else if (g_str_equal (path, "/me"))
    reply = "{\"name\": \"kim\"}";
  else if (query != NULL && g_strcmp0 (g_hash_table_lookup (query, "q"), "red & blue") == 0)
    reply = "{\"count\": 2}";
  soup_server_message_set_status (message, reply != NULL ? 200 : 401, NULL);
  if (reply != NULL)
    soup_server_message_set_response (message, "application/json", SOUP_MEMORY_STATIC, reply,
                                      strlen (reply));
}

static const char *
get_text (Desk *desk)
{
  return runn_text_get_data (runn_document_get_text (desk_document (desk)));
}

static GtkWidget *
find_within (GtkWidget *widget, GType type, const char *id, guint *skip)
{
  if (!gtk_widget_get_visible (widget) || !gtk_widget_get_child_visible (widget))
    return NULL;
  if (G_TYPE_CHECK_INSTANCE_TYPE (widget, type) &&
      (id == NULL || g_str_equal (runn_form_field_get_id (RUNN_FORM_FIELD (widget)), id)) &&
      (*skip)-- == 0)
    return widget;
  GtkWidget *found = NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_within (child, type, id, skip);
  return found;
}

static GtkWidget *
find_field (Desk *desk, const char *id)
{
  return find_within (GTK_WIDGET (desk->window), RUNN_TYPE_FORM_FIELD, id, &(guint){ 0 });
}

static gpointer
find_part (Desk *desk, const char *id, GType type, guint index)
{
  WAIT_UNTIL (find_field (desk, id) != NULL);
  return find_within (find_field (desk, id), type, NULL, &index);
}

static gpointer
find_in_dialog (GType type, guint index)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();
  for (GList *link = windows; link != NULL; link = link->next)
    if (gtk_window_get_modal (link->data) && gtk_widget_get_visible (link->data))
      return find_within (link->data, type, NULL, &index);
  return NULL;
}

static void
idle_cb (gpointer is_idle)
{
  *(gboolean *) is_idle = TRUE;
}

static void
settle (void)
{
  gboolean is_idle = FALSE;
  g_idle_add_once (idle_cb, &is_idle);
  WAIT_UNTIL (is_idle);
}

/* A key at a time; the entry must keep the focus and its cursor throughout. */
static void
type_into (Desk *desk, const char *id, guint index, const char *text)
{
  GtkEditable *entry = find_part (desk, id, GTK_TYPE_ENTRY, index);
  gtk_widget_grab_focus (GTK_WIDGET (entry));
  settle ();
  gtk_editable_delete_text (entry, 0, -1);
  for (const char *at = text; *at != '\0'; at++)
    {
      g_signal_emit_by_name (gtk_editable_get_delegate (entry), "insert-at-cursor",
                             (char[]){ *at, 0 });
      settle ();
      g_assert_true (gtk_window_get_focus (GTK_WINDOW (desk->window)) ==
                     GTK_WIDGET (gtk_editable_get_delegate (entry)));
    }
  g_assert_cmpstr (gtk_editable_get_text (entry), ==, text);
}

static void
fill_row (Desk *desk, const char *id, const char *name, const char *value)
{
  type_into (desk, id, 0, name);
  type_into (desk, id, 1, value);
}

static void
write_into (Desk *desk, const char *id, const char *text)
{
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (find_part (desk, id, GTK_TYPE_TEXT_VIEW, 0)),
                            text, -1);
  settle ();
}

static void
choose (Desk *desk, const char *id, guint index)
{
  gtk_drop_down_set_selected (find_part (desk, id, GTK_TYPE_DROP_DOWN, 0), index);
  settle ();
}

static void
answer (const char *text, const char *button)
{
  WAIT_UNTIL (find_in_dialog (GTK_TYPE_ENTRY, 0) != NULL);
  gtk_editable_set_text (find_in_dialog (GTK_TYPE_ENTRY, 0), text);
  desk_click (button);
}

static void
open_runbook (Desk *desk, const char *contents, const char *place, const char *view)
{
  desk_write (desk, "a.yml", contents);
  desk_open (desk);
  desk_select (desk, place);
  desk_document (desk);
  desk_activate (desk, view);
  settle ();
}

static void
expect_pass (Desk *desk, guint steps)
{
  WAIT_UNTIL (desk_selected (desk) != NULL && desk_find (desk, "scenario.yml") != NULL &&
              runn_item_get_child_count (desk_find (desk, "scenario.yml")) == steps);
  desk_run (desk, "run");
  for (guint i = 0; i < steps; i++)
    g_assert_cmpint (
        runn_item_get_status (runn_item_get_child (desk_find (desk, "scenario.yml"), i)), ==,
        RUNN_STATUS_PASSED);
}

static void
add_request (Desk *desk)
{
  desk_activate (desk, "add-step");
  desk_click ("HTTP Request");
  settle ();
}

static void
test_newcomer_by_forms (Desk *desk, gconstpointer unused)
{
  desk_open (desk);
  add_request (desk);
  answer ("localhost", "Continue");
  WAIT_UNTIL (desk_shows ("The address must be one like http://"));
  answer (shop_url, "Continue");
  desk_document (desk);
  desk_activate (desk, "editor-view::form");

  g_assert_nonnull (strstr (get_text (desk), "steps:\n  request:\n"));
  choose (desk, REQUEST "#request", 1);
  type_into (desk, REQUEST "#request", 0, "/login");
  choose (desk, REQUEST "/body#type", 1);
  write_into (desk, REQUEST "/body/*#json", "{\"password\": \"" PASSWORD "\"}");
  fill_row (desk, "step/bind#0", "token", "current.res.body.token");

  add_request (desk);
  type_into (desk, REQUEST "#request", 0, "/me");
  fill_row (desk, REQUEST "/headers#0", "Authorization", "Bearer {{ token }}");
  write_into (desk, "step/test", "current.res.body.name == 'kim'");

  desk_activate (desk, "duplicate-step");
  settle ();
  type_into (desk, REQUEST "#request", 0, "/items");
  fill_row (desk, "step/call/*#query#0", "q", "red & blue");
  write_into (desk, "step/test", "current.res.body.count == 2");
  expect_pass (desk, 3);
}

G_GNUC_PRINTF (2, 3)
static void
copy (Desk *desk, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (desk->window)), text);
}

static void
paste_into_editor (Desk *desk)
{
  g_signal_emit_by_name (runn_editor_page_get_view (runn_actions_get_page (desk->window)),
                         "paste-clipboard");
}

static void
test_newcomer_by_pasting (Desk *desk, gconstpointer unused)
{
  desk_open (desk);
  desk_activate (desk, "editor-view::text");
  copy (desk, "curl %s/login --json '{\"password\": \"" PASSWORD "-pasted\"}' --ntlm", shop_url);
  desk_activate (desk, "paste-curl");
  WAIT_UNTIL (desk_shows ("${PASSWORD}"));
  g_assert_true (desk_shows ("--ntlm"));
  gtk_switch_set_active (find_in_dialog (GTK_TYPE_SWITCH, 0), FALSE);
  g_assert_false (desk_shows ("${PASSWORD}") || desk_holds (PASSWORD));
  gtk_switch_set_active (find_in_dialog (GTK_TYPE_SWITCH, 0), TRUE);
  desk_click ("Insert");
  expect_pass (desk, 1);

  copy (desk, "curl %s/me -H 'Authorization: Bearer " TOKEN "'", shop_url);
  paste_into_editor (desk);
  WAIT_UNTIL (desk_shows ("Use steps."));
  desk_click ("Insert");
  expect_pass (desk, 2);

  copy (desk, "curl -G %s/items --data-urlencode 'q=red & blue' --oauth2-bearer " TOKEN, shop_url);
  desk_activate (desk, "paste-if-curl");
  WAIT_UNTIL (desk_shows ("Use steps."));
  desk_click ("Insert");
  expect_pass (desk, 3);

  g_assert_null (strstr (get_text (desk), PASSWORD));
  g_assert_null (strstr (get_text (desk), TOKEN));
  g_assert_false (desk_holds (PASSWORD));
  runn_state_flush ();
  desk_sh (desk, "! grep -rq " PASSWORD "-pasted \"$HOME\"");
  g_assert_null (g_getenv ("PASSWORD"));
}

static void
test_paste_as_text (Desk *desk, gconstpointer unused)
{
  open_runbook (desk, "", "a.yml", "editor-view::text");
  copy (desk, "desc: ");
  paste_into_editor (desk);
  WAIT_UNTIL (g_str_equal (get_text (desk), "desc: "));
  copy (desk, "curl %s", shop_url);
  paste_into_editor (desk);
  desk_click ("Paste as Text");
  WAIT_UNTIL (g_str_has_prefix (get_text (desk), "desc: curl http://"));
}

#define NUMBERED                                                                                   \
  "steps:\n"                                                                                       \
  "  - {desc: one, bind: {a: '1'}}\n"                                                              \
  "  # about two\n"                                                                                \
  "  - {desc: two, test: 'true'}\n"                                                                \
  "  - {desc: three, test: 'true'}\n"                                                              \
  "  - {desc: four, test: 'steps[2] != nil'}\n"

static void
test_reorder (Desk *desk, gconstpointer unused)
{
  open_runbook (desk, NUMBERED, "a.yml:three", "editor-view::text");
  desk_activate (desk, "move-step-up");
  desk_activate (desk, "move-step-up");
  g_assert_cmpstr (get_text (desk), ==,
                   "steps:\n"
                   "  - {desc: three, test: 'true'}\n"
                   "  - {desc: one, bind: {a: '1'}}\n"
                   "  # about two\n"
                   "  - {desc: two, test: 'true'}\n"
                   "  - {desc: four, test: 'steps[0] != nil'}\n");
  WAIT_UNTIL (g_str_equal (runn_item_get_name (desk_selected (desk)), "three"));
  desk_activate (desk, "move-step-to(2)");
  g_assert_cmpstr (get_text (desk), ==, NUMBERED);
  desk_activate (desk, "undo-edit");
  g_assert_nonnull (strstr (get_text (desk), "steps[0]"));
}

static void
test_delete (Desk *desk, gconstpointer unused)
{
  open_runbook (desk, NUMBERED, "a.yml:three", "editor-view::text");
  desk_activate (desk, "delete-step");
  WAIT_UNTIL (desk_shows ("Line 6 still refers to this step"));
  desk_click ("Close");

  desk_select (desk, "a.yml:two");
  desk_activate (desk, "delete-step");
  g_assert_null (strstr (get_text (desk), "two"));
  g_assert_nonnull (strstr (get_text (desk), "steps[1]"));
  desk_click ("Undo");
  g_assert_cmpstr (get_text (desk), ==, NUMBERED);
}

static void
test_rename (Desk *desk, gconstpointer unused)
{
  open_runbook (desk, "steps: {a: {test: 'true'}, b: {test: steps.a != nil}}\n", "a.yml:a",
                "editor-view::text");
  desk_activate (desk, "rename-step");
  answer ("first", "Rename");
  g_assert_cmpstr (get_text (desk), ==,
                   "steps: {first: {test: 'true'}, b: {test: steps.first != nil}}\n");
}

#define SETTINGS                                                                                   \
  "desc: 'Old' # why\r\n"                                                                          \
  "vars:\r\n"                                                                                      \
  "  password: " PASSWORD "\r\n"                                                                   \
  "secrets: [vars.password]\r\n"                                                                   \
  "steps:\r\n"                                                                                     \
  "  - test: 'true'\r\n"

static void
test_form_follows_text (Desk *desk, gconstpointer unused)
{
  open_runbook (desk, SETTINGS, "a.yml", "editor-view::form");
  type_into (desk, "book/desc", 0, "New: one");
  g_assert_true (g_str_has_prefix (get_text (desk), "desc: 'New: one' # why\r\nvars:"));

  GtkEditable *entry = find_part (desk, "book/desc", GTK_TYPE_ENTRY, 0);
  desk_activate (desk, "undo-edit");
  g_assert_cmpstr (get_text (desk), ==, SETTINGS);
  WAIT_UNTIL (g_str_equal (gtk_editable_get_text (entry), "Old"));
  desk_write (desk, "a.yml", "desc: Outside\nsteps: []\n");
  WAIT_UNTIL (g_str_equal (gtk_editable_get_text (entry), "Outside"));
  desk_write (desk, "a.yml", "if: 1 +\nsteps: [{test: 'true'}]\n");
  WAIT_UNTIL (g_list_model_get_n_items (runn_project_get_notices (desk_project (desk))) > 0);
  g_autoptr (RunnNotice) notice =
      g_list_model_get_item (runn_project_get_notices (desk_project (desk)), 0);
  WAIT_UNTIL (desk_shows (notice->message));
  desk_write (desk, "a.yml", "desc: a\nsteps: [}\n");
  WAIT_UNTIL (desk_shows ("Line 2 has a mistake"));
  desk_activate (desk, "find");
  g_assert_false (desk_shows ("Line 2 has a mistake"));
}

static void
test_form_hides_secrets (Desk *desk, gconstpointer unused)
{
  open_runbook (desk, SETTINGS, "a.yml", "editor-view::form");
  type_into (desk, "book/vars#0", 0, "key");
  g_assert_false (desk_holds (PASSWORD));
  g_assert_nonnull (strstr (get_text (desk), "key: " PASSWORD "\r\nsecrets: [vars.key]"));

  g_signal_emit_by_name (find_part (desk, "book/vars#0", GTK_TYPE_BUTTON, 0), "clicked");
  g_assert_true (desk_shows (PASSWORD));
  gtk_widget_grab_focus (find_part (desk, "book/desc", GTK_TYPE_ENTRY, 0));
  WAIT_UNTIL (!desk_holds (PASSWORD));
}

static void
read_cb (GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **) text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
}

static char *
dup_clipboard (Desk *desk)
{
  char *text = NULL;
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (desk->window)), NULL,
                                 read_cb, &text);
  WAIT_UNTIL (text != NULL);
  return text;
}

static void
send_through (const char *proxy, const char *path, const char *json)
{
  g_autoptr (SoupSession) session = soup_session_new_with_options ("proxy-resolver", NULL, NULL);
  g_autofree char *url = g_strconcat (proxy, path, NULL);
  g_autoptr (SoupMessage) message = soup_message_new (json != NULL ? "POST" : "GET", url);
  g_autoptr (GBytes) body = json != NULL ? g_bytes_new_static (json, strlen (json)) : NULL;
  if (body != NULL)
    soup_message_set_request_body_from_bytes (message, "application/json", body);
  else
    soup_message_headers_append (soup_message_get_request_headers (message), "Authorization",
                                 "Bearer " TOKEN);
  soup_session_send_and_read_async (session, message, G_PRIORITY_DEFAULT, NULL, NULL, NULL);
  WAIT_UNTIL (soup_message_get_status (message) == 200);
}

static void
test_record (Desk *desk, gconstpointer unused)
{
  desk_open (desk);
  desk_activate (desk, "editor-view::text");
  desk_activate (desk, "record");
  answer (shop_url, "Start");
  desk_document (desk);
  GtkWidget *bar =
      GTK_WIDGET (runn_workbench_get_record_bar (runn_window_get_workbench (desk->window)));
  g_signal_emit_by_name (find_within (bar, GTK_TYPE_BUTTON, NULL, &(guint){ 0 }), "clicked");
  g_autofree char *proxy = dup_clipboard (desk);
  g_assert_true (desk_shows (proxy));

  send_through (proxy, "/login", "{\"password\": \"" PASSWORD "\"}");
  g_autofree char *first = g_strdup (get_text (desk));
  desk_type (desk, "steps:", " [}");
  send_through (proxy, "/me", NULL);
  g_assert_true (desk_shows ("1 request waits"));
  desk_click ("Stop Recording");
  desk_click ("Cancel");
  desk_activate (desk, "undo-edit");
  WAIT_UNTIL (desk_shows ("2 steps recorded"));
  g_assert_true (desk_shows ("PASSWORD is remembered only"));
  desk_click ("Stop Recording");
  g_assert_false (desk_shows (proxy));
  expect_pass (desk, 2);
  g_assert_null (strstr (get_text (desk), PASSWORD));
  desk_activate (desk, "undo-edit");
  g_assert_cmpstr (get_text (desk), ==, first);

  WAIT_UNTIL (runn_item_get_child_count (desk_find (desk, "scenario.yml")) == 1);
  desk_select (desk, "scenario.yml:post_login");
  gdk_clipboard_set_content (gtk_widget_get_clipboard (bar), NULL);
  desk_activate (desk, "copy-as-curl");
  WAIT_UNTIL (gdk_clipboard_get_content (gtk_widget_get_clipboard (bar)) != NULL);
  g_autofree char *command = dup_clipboard (desk);
  g_assert_true (g_str_has_prefix (command, "curl "));
  g_assert_nonnull (strstr (command, "PASSWORD"));
  g_assert_null (strstr (command, PASSWORD));
}

static void
test_record_tells_of_losses (Desk *desk, gconstpointer unused)
{
  desk_open (desk);
  desk_activate (desk, "record");
  answer (shop_url, "Start");
  desk_document (desk);
  GtkWidget *bar = desk_widget ("RunnRecordBar");
  g_signal_emit_by_name (find_within (bar, GTK_TYPE_BUTTON, NULL, &(guint){ 0 }), "clicked");
  g_autofree char *proxy = dup_clipboard (desk);
  g_autofree char *body = g_strdup_printf ("{\"password\": \"" PASSWORD "\"%*s}", 5 << 20, "");
  send_through (proxy, "/login", body);
  g_assert_true (desk_shows ("over 4 MiB was left out"));

  desk_type (desk, "steps:", " [}");
  send_through (proxy, "/me", NULL);
  desk_click ("Stop Recording");
  WAIT_UNTIL (desk_shows ("It is lost if you stop now"));
  desk_click ("Discard");
  WAIT_UNTIL (!desk_shows (proxy));
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  g_autoptr (SoupServer) shop = soup_server_new (NULL, NULL);
  soup_server_add_handler (shop, NULL, shop_cb, NULL, NULL);
  g_assert_true (soup_server_listen_local (shop, 0, SOUP_SERVER_LISTEN_IPV4_ONLY, NULL));
  GSList *uris = soup_server_get_uris (shop);
  g_autofree char *url = g_strdup_printf ("http://127.0.0.1:%d", g_uri_get_port (uris->data));
  g_slist_free_full (uris, (GDestroyNotify) g_uri_unref);
  shop_url = url;

  desk_add_test ("/authoring/newcomer/by-forms", test_newcomer_by_forms);
  desk_add_test ("/authoring/newcomer/by-pasting", test_newcomer_by_pasting);
  desk_add_test ("/authoring/paste-as-text", test_paste_as_text);
  desk_add_test ("/authoring/reorder", test_reorder);
  desk_add_test ("/authoring/delete", test_delete);
  desk_add_test ("/authoring/rename", test_rename);
  desk_add_test ("/authoring/form/follows-text", test_form_follows_text);
  desk_add_test ("/authoring/form/hides-secrets", test_form_hides_secrets);
  desk_add_test ("/authoring/record", test_record);
  desk_add_test ("/authoring/record-tells-of-losses", test_record_tells_of_losses);
  return desk_run_tests ();
}

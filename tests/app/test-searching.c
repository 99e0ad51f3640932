#include "config.h"

#include "support.h"

#include "runn-search.h"

#define RUNBOOK "steps:\n  one:\n    test: true\n"

static GtkWidget *
find_below (GtkWidget *widget, GType type, guint *skipped)
{
  if (G_TYPE_CHECK_INSTANCE_TYPE (widget, type) && (*skipped)-- == 0)
    return widget;
  GtkWidget *found = NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_below (child, type, skipped);
  return found;
}

static gpointer
get_part (const char *owner, GType type, guint index)
{
  return find_below (desk_widget (owner), type, &index);
}

static void
type_query (const char *owner, const char *text)
{
  gtk_editable_set_text (get_part (owner, GTK_TYPE_SEARCH_ENTRY, 0), text);
}

static void
press_enter (const char *owner)
{
  g_signal_emit_by_name (get_part (owner, GTK_TYPE_SEARCH_ENTRY, 0), "activate");
}

static void
set_option (const char *owner, guint index, gboolean is_active)
{
  gtk_toggle_button_set_active (get_part (owner, GTK_TYPE_TOGGLE_BUTTON, index), is_active);
}

static gboolean
has_cursor (Desk *desk, int line, int column)
{
  GtkTextBuffer *buffer = runn_document_get_buffer (desk_document (desk));
  GtkTextIter at;
  gtk_text_buffer_get_iter_at_mark (buffer, &at, gtk_text_buffer_get_insert (buffer));
  return gtk_text_iter_get_line (&at) + 1 == line &&
         gtk_text_iter_get_line_offset (&at) + 1 == column;
}

static void
test_opens_quickly (Desk *desk, gconstpointer unused)
{
  static const char *const cases[][2] = {
    { "chkout", "shop/checkout.yml" },
    { "login", "login.yml" },
    { "admin login", "admin/login-twice.yml" },
    { "ÜBER", "über.yml" },
    { "pay card", "shop/checkout.yml:Pay by card" },
    { "checkout one", "shop/checkout.yml:one" },
  };
  desk_write (desk, "shop/checkout.yml", RUNBOOK "  pay:\n    desc: Pay by card\n    test: true\n");
  desk_write (desk, "admin/login-twice.yml", RUNBOOK);
  desk_write (desk, "login.yml", RUNBOOK);
  desk_write (desk, "über.yml", RUNBOOK);
  desk_open (desk);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      desk_activate (desk, "quick-open");
      gpointer dialog = desk_widget ("RunnQuickOpen");
      g_object_add_weak_pointer (dialog, &dialog);
      type_query ("RunnQuickOpen", cases[i][0]);
      press_enter ("RunnQuickOpen");
      WAIT_UNTIL (dialog == NULL);
      g_assert_true (desk_selected (desk) == desk_find (desk, cases[i][1]));
    }
  g_assert_true (desk_has_tab (desk, "shop/checkout.yml") && has_cursor (desk, 2, 3));
  desk_activate (desk, "quick-open");
  type_query ("RunnQuickOpen", "zzz");
  WAIT_UNTIL (desk_shows ("No matches"));
}

static void
search (const char *text, const char *summary)
{
  type_query ("RunnSearchPage", text);
  WAIT_UNTIL (desk_shows (summary));
}

static void
test_searches_the_folder (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", RUNBOOK);
  desk_write (desk, "data/b.json", "\xef\xbb\xbf[\r\n\"é Needle\", \"needle\"\r\n]");
  desk_write (desk, "data/c.sql", "-- <b>needle</b>");
  desk_write (desk, "data/d.bin", "needle \xff");
  desk_write (desk, ".env", "needle");
  desk_open (desk);
  desk_select (desk, "a.yml");
  desk_activate (desk, "search-folder");
  search ("needle", "2 lines");
  WAIT_UNTIL (desk_shows ("-- <b>needle</b>"));
  desk_type (desk, "true", " # needle");
  WAIT_UNTIL (desk_shows ("3 lines") && desk_shows ("a.yml:3"));

  set_option ("RunnSearchPage", 0, TRUE);
  search ("Needle", "1 line");
  press_enter ("RunnSearchPage");
  g_assert_true (desk_has_tab (desk, "data/b.json") && has_cursor (desk, 2, 4));

  search ("dle\"$", "No matches");
  set_option ("RunnSearchPage", 1, TRUE);
  WAIT_UNTIL (desk_shows ("1 line"));
  search ("(", "missing");
}

static void
test_masks_hits (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml",
              "vars:\n  key: open-sesame # x1\n  url: https://me:hunter22@localhost/x1\n"
              "secrets: [vars.key]\n" RUNBOOK);
  desk_write (desk, "b.yml", "vars:\n  key: half-typed # x1\nsecrets: [vars.key\n");
  desk_open (desk);
  desk_activate (desk, "search-folder");
  search ("x1", "3 lines");
  WAIT_UNTIL (desk_shows ("key: •") && desk_shows ("b.yml:2"));
  g_assert_false (desk_holds ("sesame") || desk_holds ("hunter22") || desk_holds ("half-typed"));
}

static void
test_masks_secrets_from_afar (Desk *desk, gconstpointer unused)
{
  static const char *const files[][2] = {
    { "declares.yml", "vars:\n  key: sesame-own\n  login: json://data/login.json\n"
                      "secrets: [vars.key, vars.login.pin]\n" RUNBOOK },
    { "data/login.json", "{ \"pin\": \"sesame-file\" }" },
    { "notes.txt", "try sesame-own" },
    { "caller.yml", "vars:\n  word: sesame-passed\n  other: sesame-read\nsteps:\n  - include:\n"
                    "      path: lib/login.yml\n      vars:\n        a: sesame-given\n"
                    "        b: '{{ vars.word }}'\n" },
    { "lib/login.yml", "secrets: [vars.a, vars.b, parent.vars.other]\n" RUNBOOK },
    { "folded.yml", "vars:\r\n  a: >-\r\n    sesame first\r\n    sesame\r\n"
                    "  b: \"sesame\\x2descaped\"\r\nsecrets: [vars]\r\nsteps: []\r\n" },
    { "unloadable.yml", "vars:\n  key: sesame-unloaded\nsecrets: [vars.key]\nsteps: 1\n" },
    { "broken.yml", "runners:\n  req: https://me:sesame-url@localhost\nsteps: [\n" },
    { "plain.yml", "desc: sesame seeds\n" RUNBOOK },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    desk_write (desk, files[i][0], files[i][1]);
  desk_open (desk);
  desk_activate (desk, "search-folder");
  set_option ("RunnSearchPage", 1, TRUE);
  search ("ses.*", "12 lines");
  GtkListView *list = get_part ("RunnSearchPage", GTK_TYPE_LIST_VIEW, 0);
  g_autoptr (GString) bare = g_string_new (NULL);
  for (guint i = 0; i < 12; i++)
    {
      g_autoptr (RunnHit) hit =
          g_list_model_get_item (G_LIST_MODEL (gtk_list_view_get_model (list)), i);
      if (strstr (hit->text, "sesame") != NULL)
        g_string_append_printf (bare, "%s\n", hit->text);
    }
  g_assert_cmpstr (bare->str, ==, "desc: sesame seeds\n");
}

static void
test_stops_at_the_limit (Desk *desk, gconstpointer unused)
{
  desk_sh (desk, "yes needle | head -n 5000 > many.txt");
  desk_open (desk);
  desk_activate (desk, "search-folder");
  search ("needle", "The first 1000 lines");
  GtkListView *list = get_part ("RunnSearchPage", GTK_TYPE_LIST_VIEW, 0);
  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (gtk_list_view_get_model (list))), ==,
                    RUNN_SEARCH_MAX_HITS);
}

static void
test_finds_and_replaces (Desk *desk, gconstpointer unused)
{
  const char *text = "# cat Cat\r\n# cats cat\r\n";
  desk_write (desk, "a.yml", text);
  desk_write (desk, "b.yml", "# cat\n");
  desk_open (desk);
  desk_select (desk, "a.yml");
  RunnDocument *document = desk_document (desk);
  desk_activate (desk, "replace");
  type_query ("RunnFindBar", "cat");
  WAIT_UNTIL (desk_shows ("1 of 4"));
  desk_activate (desk, "find-previous");
  WAIT_UNTIL (desk_shows ("4 of 4"));
  set_option ("RunnFindBar", 0, TRUE);
  WAIT_UNTIL (desk_shows ("3 of 3"));
  set_option ("RunnFindBar", 1, TRUE);
  desk_activate (desk, "find-next");
  WAIT_UNTIL (desk_shows ("1 of 2"));

  GtkEditable *replacement = get_part ("RunnFindBar", GTK_TYPE_ENTRY, 0);
  gtk_editable_set_text (replacement, "dog");
  g_signal_emit_by_name (replacement, "activate");
  WAIT_UNTIL (desk_shows ("1 of 1"));
  g_assert_true (desk_has_text (document, "# dog Cat\r\n# cats cat\r\n"));
  gtk_text_buffer_undo (runn_document_get_buffer (document));

  set_option ("RunnFindBar", 1, FALSE);
  set_option ("RunnFindBar", 2, TRUE);
  type_query ("RunnFindBar", "(c");
  WAIT_UNTIL (desk_shows ("missing"));
  type_query ("RunnFindBar", "([cC])at");
  gtk_editable_set_text (replacement, "\\1öw");
  desk_click ("Replace All");
  g_assert_true (desk_has_text (document, "# cöw Cöw\r\n# cöws cöw\r\n"));
  gtk_text_buffer_undo (runn_document_get_buffer (document));
  g_assert_true (desk_has_text (document, text));

  desk_select (desk, "b.yml");
  WAIT_UNTIL (desk_shows ("1 match"));
  desk_activate (desk, "close-tab");
  WAIT_UNTIL (desk_shows ("4 matches") || desk_shows ("of 4"));
}

static void
test_selects_the_found_step (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", RUNBOOK "  two:\n    test: 1 < 2\n");
  desk_open (desk);
  desk_select (desk, "a.yml");
  desk_document (desk);
  desk_activate (desk, "find");
  type_query ("RunnFindBar", "<");
  WAIT_UNTIL (desk_shows ("1 of 1"));
  const guint close_button = 5;
  g_signal_emit_by_name (get_part ("RunnFindBar", GTK_TYPE_BUTTON, close_button), "clicked");
  g_assert_true (desk_selected (desk) == desk_find (desk, "a.yml:two"));
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  desk_add_test ("/searching/opens-quickly", test_opens_quickly);
  desk_add_test ("/searching/searches-the-folder", test_searches_the_folder);
  desk_add_test ("/searching/masks-hits", test_masks_hits);
  desk_add_test ("/searching/masks-secrets-from-afar", test_masks_secrets_from_afar);
  desk_add_test ("/searching/stops-at-the-limit", test_stops_at_the_limit);
  desk_add_test ("/searching/finds-and-replaces", test_finds_and_replaces);
  desk_add_test ("/searching/selects-the-found-step", test_selects_the_found_step);
  return desk_run_tests ();
}

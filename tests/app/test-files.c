#include "config.h"

#include "support.h"

#include "runn-folder-watch.h"

#define RUNBOOK "steps:\n  one:\n    test: true\n"
#define EDITED "steps:\n  one:\n    test: true # mine\n"

static int
count_tabs (void)
{
  return adw_tab_view_get_n_pages (desk_widget ("AdwTabView"));
}

static RunnDocument *
open_and_edit (Desk *desk)
{
  desk_write (desk, "sub/a.yml", RUNBOOK);
  desk_write (desk, "other/b.yml", RUNBOOK);
  desk_open (desk);
  desk_select (desk, "sub/a.yml");
  desk_type (desk, "true", " # mine");
  return desk_document (desk);
}

static void
assert_saves_to (Desk *desk, const char *name)
{
  desk_activate (desk, "save");
  WAIT_UNTIL (!runn_document_is_modified (desk_document (desk)));
  g_autofree char *contents = desk_read (desk, name);
  g_assert_cmpstr (contents, ==, EDITED);
}

static gboolean
type_name (const char *name)
{
  AdwMessageDialog *dialog = desk_widget ("AdwMessageDialog");
  gtk_editable_set_text (desk_focus (dialog), name);
  return adw_message_dialog_get_response_enabled (dialog, "accept");
}

static void
give_name (const char *name, const char *button)
{
  g_assert_true (type_name (name));
  g_signal_emit_by_name (desk_focus (desk_widget ("AdwMessageDialog")), "activate");
  WAIT_UNTIL (!desk_shows (button));
}

static void
test_follows_moves (Desk *desk, gconstpointer unused)
{
  static const char *const moves[][2] = {
    { "mv sub/a.yml sub/é.yaml", "sub/é.yaml" },
    { "mv sub/é.yaml other/", "other/é.yaml" },
    { "mv other sub/deep", "sub/deep/é.yaml" },
    { "mv sub top", "top/deep/é.yaml" },
  };
  RunnDocument *document = open_and_edit (desk);
  for (gsize i = 0; i < G_N_ELEMENTS (moves); i++)
    {
      desk_sh (desk, moves[i][0]);
      WAIT_UNTIL (desk_has_tab (desk, moves[i][1]) && desk_find (desk, moves[i][1]) != NULL);
    }
  g_assert_true (desk_document (desk) == document);
  assert_saves_to (desk, "top/deep/é.yaml");
  desk_sh (desk, "[ ! -e sub ]");
}

static void
test_stays_when_replaced (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", RUNBOOK);
  desk_open (desk);
  desk_select (desk, "a.yml");
  RunnDocument *document = desk_document (desk);
  desk_sh (desk, "mv a.yml a.yml~");
  WAIT_UNTIL (desk_shows ("no longer on disk"));
  desk_write (desk, "a.yml", "# second\n");
  WAIT_UNTIL (desk_has_text (document, "# second\n") && !desk_shows ("no longer on disk"));

  desk_sh (desk, "rm a.yml; echo '# others' > b.yml"); /* may get the same inode */
  WAIT_UNTIL (runn_document_is_missing (document));
  g_assert_true (desk_has_tab (desk, "a.yml"));
  g_assert_false (runn_document_is_modified (document));
}

static void
test_restores_tabs (Desk *desk, gconstpointer unused)
{
  static const char *const names[] = { "c.yml", "ü b.yml", "a.yml", "gone.yml" };
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    desk_write (desk, names[i], RUNBOOK);
  desk_open (desk);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    desk_select (desk, names[i]);
  runn_project_show_place (desk_project (desk), runn_item_get_path (desk_find (desk, names[1])), 3,
                           7);
  desk_document (desk);
  WAIT_UNTIL (gtk_widget_get_mapped (desk_widget ("AdwTabView")));
  desk_sh (desk, "rm gone.yml");

  desk_reopen (desk);
  WAIT_UNTIL (desk_has_tab (desk, names[1]));
  g_assert_cmpint (count_tabs (), ==, 3);
  AdwTabView *tabs = desk_widget ("AdwTabView");
  for (int i = 0; i < 3; i++)
    g_assert_cmpstr (adw_tab_page_get_title (adw_tab_view_get_nth_page (tabs, i)), ==, names[i]);
  int cursor;
  g_object_get (runn_document_get_buffer (desk_document (desk)), "cursor-position", &cursor, NULL);
  g_assert_cmpint (cursor, ==, strlen ("steps:\n  one:\n    te"));
}

static void
test_makes_a_runbook_that_runs (Desk *desk, gconstpointer unused)
{
  desk_open (desk);
  desk_activate (desk, "new-folder");
  give_name ("shop", "Create");
  WAIT_UNTIL (desk_selected (desk) != NULL && desk_selected (desk) == desk_find (desk, "shop"));
  desk_activate (desk, "new-runbook");
  give_name (" log in ", "Create");
  WAIT_UNTIL (desk_selected (desk) == desk_find (desk, "shop/log in.yml"));
  g_assert_true (desk_has_tab (desk, "shop/log in.yml"));
  desk_run (desk, "run");
  g_assert_cmpint (runn_item_get_status (desk_find (desk, "shop/log in.yml")), ==,
                   RUNN_STATUS_PASSED);
  g_assert_cmpuint (g_list_model_get_n_items (runn_project_get_notices (desk_project (desk))), ==,
                    0);

  desk_activate (desk, "new-runbook");
  g_assert_false (type_name ("../x"));
  g_assert_false (type_name (".x"));
  g_assert_false (type_name (""));
  g_assert_false (type_name ("log in"));
  WAIT_UNTIL (desk_shows ("This name is taken"));
  desk_click ("Cancel");
}

static void
test_renames (Desk *desk, gconstpointer unused)
{
  open_and_edit (desk);
  desk_activate (desk, "rename-file");
  give_name ("c", "Rename File");
  WAIT_UNTIL (desk_has_tab (desk, "sub/c.yml") && desk_find (desk, "sub/c.yml") != NULL);
  desk_select (desk, "sub");
  desk_activate (desk, "rename-file");
  g_assert_false (type_name ("other"));
  give_name ("top", "Rename Folder");
  WAIT_UNTIL (desk_has_tab (desk, "top/c.yml"));
  assert_saves_to (desk, "top/c.yml");
  g_assert_cmpint (count_tabs (), ==, 1);
  desk_sh (desk, "[ ! -e sub ] && [ ! -e top/a.yml ]");
}

static void
test_tells_who_refers (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "includes.yml", "# sub/a.yml\nsteps:\n  - include: sub/a.yml\n");
  desk_write (desk, "other/needs.yml", "needs:\n  a: ../sub/a.yml\n" RUNBOOK);
  desk_write (desk, "other/namesake.yml", "steps:\n  - include: a.yml\n");
  desk_write (desk, "sub/near.yml", "steps:\n  - include:\n      path: a.yml\n");
  open_and_edit (desk);
  desk_activate (desk, "rename-file");
  give_name ("c", "Rename File");
  WAIT_UNTIL (desk_shows ("3 Runbooks Still Refer"));
  g_assert_true (desk_shows ("includes.yml:3\nother/needs.yml:2\nsub/near.yml:3"));
  desk_click ("Close");
  WAIT_UNTIL (!desk_shows ("Still Refer"));

  desk_select (desk, "sub");
  desk_activate (desk, "rename-file");
  give_name ("top", "Rename Folder");
  WAIT_UNTIL (desk_shows ("2 Runbooks Still Refer"));
}

static void
test_trashes (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "sub/clean.yml", RUNBOOK);
  open_and_edit (desk);
  desk_select (desk, "sub/clean.yml");
  desk_select (desk, "sub");
  desk_activate (desk, "trash-file");
  desk_click ("Move to Trash");
  WAIT_UNTIL (desk_find (desk, "sub") == NULL && count_tabs () == 1);
  desk_sh (desk, "[ -f ~/.local/share/Trash/files/sub/clean.yml ]");
  WAIT_UNTIL (desk_shows ("no longer on disk"));
  assert_saves_to (desk, "sub/a.yml");
}

/* A listing may find a folder gone before its monitor has said so, and then it never will. */
static void
test_tells_of_a_dropped_folder (Desk *desk, gconstpointer unused)
{
  g_autoptr (RunnFolderWatch) watch = runn_folder_watch_new ();
  g_autoptr (GPtrArray) paths = g_ptr_array_new ();
  g_ptr_array_add (paths, desk->directory);
  g_assert_true (runn_folder_watch_set_directories (watch, paths));
  g_assert_false (runn_folder_watch_set_directories (watch, paths));
  g_ptr_array_set_size (paths, 0);
  g_assert_true (runn_folder_watch_set_directories (watch, paths));
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  desk_add_test ("/files/follows-moves", test_follows_moves);
  desk_add_test ("/files/stays-when-replaced", test_stays_when_replaced);
  desk_add_test ("/files/restores-tabs", test_restores_tabs);
  desk_add_test ("/files/makes-a-runbook-that-runs", test_makes_a_runbook_that_runs);
  desk_add_test ("/files/renames", test_renames);
  desk_add_test ("/files/tells-who-refers", test_tells_who_refers);
  desk_add_test ("/files/trashes", test_trashes);
  desk_add_test ("/files/tells-of-a-dropped-folder", test_tells_of_a_dropped_folder);
  return desk_run_tests ();
}

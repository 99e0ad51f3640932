#include "config.h"

#include "support.h"

#include <glib/gstdio.h>
#include <sys/resource.h>

#include "runn-state.h"

#define BOM "\xef\xbb\xbf"
#define RUNBOOK "steps:\n  one:\n    test: true\n"
#define EDITED "steps:\n  one:\n    test: true # mine\n"

static void
assert_file (Desk *desk, const char *name, const char *expected)
{
  g_autofree char *contents = desk_read (desk, name);
  g_assert_cmpstr (contents, ==, expected);
}

/* The path of a draft from this folder that holds @text, or NULL. */
static char *
find_draft (Desk *desk, const char *text)
{
  g_autofree char *folder = runn_state_build_path ("drafts", NULL);
  g_autoptr (GDir) directory = g_dir_open (folder, 0, NULL);
  for (const char *name; (name = g_dir_read_name (directory)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *contents = NULL;
      if (g_str_has_suffix (name, ".draft") && g_file_get_contents (path, &contents, NULL, NULL) &&
          strstr (contents, desk->directory) != NULL && strstr (contents, text) != NULL)
        return g_steal_pointer (&path);
    }
  return NULL;
}

static gboolean
has_draft (Desk *desk, const char *text)
{
  g_autofree char *path = find_draft (desk, text);
  return path != NULL;
}

static void
open_and_edit (Desk *desk)
{
  desk_write (desk, "sub/a.yml", RUNBOOK);
  desk_open (desk);
  desk_select (desk, "sub/a.yml");
  desk_type (desk, "true", " # mine");
  WAIT_UNTIL (has_draft (desk, EDITED));
}

static void
save (Desk *desk)
{
  desk_activate (desk, "save");
  WAIT_UNTIL (!runn_document_is_modified (desk_document (desk)));
}

/* Lets the document go too, as the end of the process would. */
static void
drop_window (Desk *desk)
{
  gpointer document = desk_document (desk);
  g_object_add_weak_pointer (document, &document);
  gtk_window_destroy (GTK_WINDOW (desk->window));
  WAIT_UNTIL (document == NULL);
}

static guint
count_unsaved (RunnWindow *window)
{
  RunnProject *project = runn_window_get_project (window);
  g_autoptr (GPtrArray) unsaved = project ? runn_project_dup_unsaved (project) : g_ptr_array_new ();
  return unsaved->len;
}

/* Always FALSE, for use in a condition that is tried until the keys have had their effect. */
static gboolean
press (Desk *desk, GSubprocess *app, const char *keys)
{
  g_autofree char *command = g_strdup_printf (
      "timeout 60 xdotool search --sync --all --onlyvisible --pid %s --name folder- windowfocus --sync key %s sleep 0.4",
      g_subprocess_get_identifier (app), keys);
  desk_sh (desk, command);
  return FALSE;
}

static GSubprocess *
start_app (Desk *desk, const char *name)
{
  g_autofree char *path = g_build_filename (desk->directory, name, NULL);
  GSubprocess *app = g_subprocess_new (0, NULL, desk_get_program (), path, NULL);
  g_assert_nonnull (app);
  return app;
}

static void
kill_app (GSubprocess *app)
{
  g_subprocess_force_exit (app);
  g_assert_true (g_subprocess_wait (app, NULL, NULL));
  g_assert_cmpint (g_subprocess_get_term_sig (app), ==, SIGKILL);
}

static gboolean
has_file (Desk *desk, const char *name, const char *expected)
{
  g_autofree char *contents = desk_read (desk, name);
  return g_str_equal (contents, expected);
}

static void
test_survives_a_kill (Desk *desk, gconstpointer unused)
{
  const char *before = BOM "desc: é\r\n", *after = BOM "desc: é\r\nxyz";
  desk_write (desk, "ü a.yml", before);
  g_autoptr (GSubprocess) first = start_app (desk, "ü a.yml");
  WAIT_UNTIL (has_draft (desk, "\r\nq") || press (desk, first, "ctrl+End q"));
  press (desk, first, "shift+Home x y z");
  WAIT_UNTIL (has_draft (desk, after));
  kill_app (first);
  assert_file (desk, "ü a.yml", before);

  g_autoptr (GSubprocess) second = start_app (desk, NULL);
  WAIT_UNTIL (has_file (desk, "ü a.yml", after) || press (desk, second, "ctrl+s"));
  WAIT_UNTIL (!has_draft (desk, ""));
  kill_app (second);
}

static void
test_is_private_and_goes_when_done (Desk *desk, gconstpointer unused)
{
  open_and_edit (desk);
  g_autofree char *path = find_draft (desk, EDITED);
  g_autofree char *folder = g_path_get_dirname (path);
  GStatBuf status;
  g_assert_no_errno (g_stat (path, &status));
  g_assert_cmpint (status.st_mode & 0777, ==, 0600);
  g_assert_no_errno (g_stat (folder, &status));
  g_assert_cmpint (status.st_mode & 0777, ==, 0700);

  gtk_text_buffer_undo (runn_document_get_buffer (desk_document (desk)));
  WAIT_UNTIL (!has_draft (desk, ""));
  desk_type (desk, "true", " # again");
  WAIT_UNTIL (has_draft (desk, "again"));
  gtk_window_close (GTK_WINDOW (desk->window));
  desk_click ("Discard");
  WAIT_UNTIL (desk->window == NULL && !has_draft (desk, ""));
  assert_file (desk, "sub/a.yml", RUNBOOK);
}

static void
test_undoing_past_a_save_is_an_edit (Desk *desk, gconstpointer unused)
{
  open_and_edit (desk);
  desk_type (desk, "steps:", " # more");
  save (desk);
  GtkTextBuffer *buffer = runn_document_get_buffer (desk_document (desk));
  while (gtk_text_buffer_get_can_undo (buffer))
    {
      gtk_text_buffer_undo (buffer);
      g_assert_true (runn_document_is_modified (desk_document (desk)));
    }
  WAIT_UNTIL (has_draft (desk, RUNBOOK));
}

static void
test_meets_a_changed_file (Desk *desk, gconstpointer unused)
{
  open_and_edit (desk);
  for (int start = 0; start < 2; start++)
    {
      drop_window (desk);
      desk_write (desk, "sub/a.yml", "# theirs\n");
      desk_reopen (desk);
      WAIT_UNTIL (desk_has_tab (desk, "sub/a.yml"));
      g_assert_cmpint (runn_document_get_state (desk_document (desk)), ==, RUNN_DOCUMENT_CONFLICT);
      g_assert_true (desk_has_text (desk_document (desk), EDITED));
    }
  desk_click ("Keep Mine");
  save (desk);
  assert_file (desk, "sub/a.yml", EDITED);
}

static void
test_outlives_its_file (Desk *desk, gconstpointer unused)
{
  open_and_edit (desk);
  drop_window (desk);
  desk_sh (desk, "rm -r sub");
  desk_reopen (desk);
  WAIT_UNTIL (desk_shows ("no longer on disk"));
  save (desk);
  assert_file (desk, "sub/a.yml", EDITED);
  WAIT_UNTIL (!desk_shows ("no longer on disk") && !has_draft (desk, ""));
}

static void
test_two_windows_keep_their_own (Desk *desk, gconstpointer unused)
{
  open_and_edit (desk);
  Desk other = { .directory = desk->directory };
  desk_reopen (&other);
  desk_select (&other, "sub/a.yml");
  desk_type (&other, "true", " # other");
  WAIT_UNTIL (has_draft (desk, "true # other\n"));
  g_assert_cmpuint (count_unsaved (other.window), ==, 1);

  drop_window (&other);
  WAIT_UNTIL (other.window == NULL);
  drop_window (desk);
  desk_reopen (desk);
  WAIT_UNTIL (count_unsaved (desk->window) == 2 && desk_shows ("were recovered"));
  g_autoptr (GPtrArray) unsaved = runn_project_dup_unsaved (desk_project (desk));
  g_assert_true (desk_has_text (unsaved->pdata[0], EDITED) !=
                 desk_has_text (unsaved->pdata[1], EDITED));
}

static void
test_leaves_other_versions_alone (Desk *desk, gconstpointer unused)
{
  open_and_edit (desk);
  g_autofree char *path = find_draft (desk, EDITED);
  drop_window (desk);
  runn_state_flush ();
  g_autofree char *command = g_strdup_printf ("sed -i '1s/1$/2/' '%s'", path);
  desk_sh (desk, command);
  desk_reopen (desk);
  WAIT_UNTIL (desk_has_tab (desk, "sub/a.yml"));
  g_assert_true (desk_has_text (desk_document (desk), RUNBOOK));
  g_assert_true (has_draft (desk, EDITED));
}

/* The window behind has buttons with the same words. */
static void
answer (const char *response)
{
  g_autoptr (AdwMessageDialog) dialog = g_object_ref (desk_widget ("AdwMessageDialog"));
  adw_message_dialog_response (dialog, response);
  gtk_window_destroy (GTK_WINDOW (dialog));
}

static void
save_as (const char *name)
{
  GtkFileChooser *chooser = desk_widget ("GtkFileChooserDialog");
  gtk_file_chooser_set_current_name (chooser, name);
  for (g_autoptr (GFile) folder = NULL; folder == NULL;)
    {
      g_main_context_iteration (NULL, TRUE);
      folder = gtk_file_chooser_get_current_folder (chooser);
    }
  gtk_dialog_response (GTK_DIALOG (chooser), GTK_RESPONSE_ACCEPT);
}

static void
test_outlasts_a_full_disk (Desk *desk, gconstpointer unused)
{
  open_and_edit (desk);
  g_autofree char *comment = g_strnfill (200000, '#');
  for (int i = 0; comment[i] != '\0'; i += 80)
    comment[i] = '\n';
  struct rlimit usual;
  g_assert_no_errno (getrlimit (RLIMIT_FSIZE, &usual));
  g_assert_true (signal (SIGXFSZ, SIG_IGN) != SIG_ERR);
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 100000, usual.rlim_max }));

  desk_type (desk, "# mine", comment);
  WAIT_UNTIL (desk_shows ("would not survive a crash"));
  desk_activate (desk, "save");
  WAIT_UNTIL (desk_shows ("Could Not Save"));
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &usual));
  assert_file (desk, "sub/a.yml", RUNBOOK);
  desk_sh (desk, "[ \"$(ls -A sub)\" = a.yml ]");
  g_assert_true (has_draft (desk, EDITED));
  g_assert_true (runn_document_is_modified (desk_document (desk)));

  answer ("save-as");
  save_as ("b.yml");
  WAIT_UNTIL (desk_has_tab (desk, "sub/b.yml") && !has_draft (desk, ""));
  g_autofree char *saved = desk_read (desk, "sub/b.yml");
  g_assert_cmpuint (strlen (saved), ==, strlen (EDITED) + strlen (comment));
  assert_file (desk, "sub/a.yml", RUNBOOK);
  WAIT_UNTIL (!desk_shows ("would not survive a crash"));
}

static void
test_spares_a_read_only_file (Desk *desk, gconstpointer unused)
{
  open_and_edit (desk);
  desk_sh (desk, "chmod 444 sub/a.yml");
  WAIT_UNTIL (desk_shows ("This file is read-only"));
  gtk_window_close (GTK_WINDOW (desk->window));
  WAIT_UNTIL (desk_shows ("Save Changes?"));
  answer ("save");
  WAIT_UNTIL (desk_shows ("Could Not Save"));
  assert_file (desk, "sub/a.yml", RUNBOOK);
  g_assert_nonnull (desk->window);
  g_assert_true (has_draft (desk, EDITED));
  desk_click ("Close");
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  desk_add_test ("/drafts/survives-a-kill", test_survives_a_kill);
  desk_add_test ("/drafts/is-private-and-goes-when-done", test_is_private_and_goes_when_done);
  desk_add_test ("/drafts/undoing-past-a-save-is-an-edit", test_undoing_past_a_save_is_an_edit);
  desk_add_test ("/drafts/meets-a-changed-file", test_meets_a_changed_file);
  desk_add_test ("/drafts/outlives-its-file", test_outlives_its_file);
  desk_add_test ("/drafts/two-windows-keep-their-own", test_two_windows_keep_their_own);
  desk_add_test ("/drafts/leaves-other-versions-alone", test_leaves_other_versions_alone);
  desk_add_test ("/drafts/outlasts-a-full-disk", test_outlasts_a_full_disk);
  desk_add_test ("/drafts/spares-a-read-only-file", test_spares_a_read_only_file);
  return desk_run_tests ();
}

#include "config.h"

#include "support.h"

#include <glib/gstdio.h>

#define BOM "\xef\xbb\xbf"
#define RUNBOOK "steps:\n  one:\n    test: true\n"

static void
assert_file (Desk *desk, const char *name, const char *expected)
{
  g_autofree char *contents = desk_read (desk, name);
  g_assert_cmpstr (contents, ==, expected);
}

static void
save (Desk *desk)
{
  desk_activate (desk, "save");
  WAIT_UNTIL (!runn_document_is_modified (desk_document (desk)));
}

static void
open_and_edit (Desk *desk)
{
  desk_write (desk, "a.yml", RUNBOOK);
  desk_open (desk);
  desk_select (desk, "a.yml");
  desk_type (desk, "true", " # mine");
}

static void
test_saves_the_same_bytes (Desk *desk, gconstpointer unused)
{
  static const char *const cases[][3] = {
    { "lf.yml", "a: é\nb: 2\n", "a: é\nc: 3\nb: 2\n" },
    { "crlf.yml", "a: é\r\nb: 2\r\n", "a: é\r\nc: 3\r\nb: 2\r\n" },
    { "bom ü.yml", BOM "a: é\r\nb: 2", BOM "a: é\r\nc: 3\r\nb: 2" },
    { "mixed.yml", "a: é\r\nb: 2\n\t \n\n", "a: é\nc: 3\r\nb: 2\n\t \n\n" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    desk_write (desk, cases[i][0], cases[i][1]);
  desk_open (desk);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      desk_select (desk, cases[i][0]);
      desk_type (desk, "é", "\nc: 3");
      save (desk);
      assert_file (desk, cases[i][0], cases[i][2]);

      gtk_text_buffer_undo (runn_document_get_buffer (desk_document (desk)));
      save (desk);
      assert_file (desk, cases[i][0], cases[i][1]);
    }
}

static void
saved_cb (GObject *document, GAsyncResult *result, gpointer is_saved)
{
  g_assert_true (runn_document_save_finish (RUNN_DOCUMENT (document), result, NULL));
  *(gboolean *) is_saved = TRUE;
}

static void
test_saves_any_text_as_it_was (Desk *desk, gconstpointer unused)
{
  static const char *const pieces[] = { "a",    " ", "\t",     "\n",     "\r",     "\r\n", "é",
                                        "🙂", BOM, "\u2028", "\u2029", "\ufffc", "\x1b" };
  g_autofree char *path = g_build_filename (desk->directory, "a.yml", NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  for (int round = 0; round < 100; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      for (int i = 0; i < round % 10; i++)
        g_string_append (text, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);
      desk_write (desk, "a.yml", text->str);
      g_autoptr (RunnDocument) document = runn_document_new (desk->directory, path);
      WAIT_UNTIL (runn_document_get_state (document) == RUNN_DOCUMENT_READY);
      g_assert_false (runn_document_is_modified (document));
      gboolean is_saved = FALSE;
      runn_document_save_async (document, saved_cb, &is_saved);
      WAIT_UNTIL (is_saved);
      assert_file (desk, "a.yml", text->str);
    }
}

static void
test_undoes_a_reload (Desk *desk, gconstpointer unused)
{
  open_and_edit (desk);
  desk_write (desk, "a.yml", "# theirs\r\n");
  WAIT_UNTIL (runn_document_get_state (desk_document (desk)) == RUNN_DOCUMENT_CONFLICT);
  desk_click ("Reload");
  g_assert_true (desk_has_text (desk_document (desk), "# theirs\r\n"));
  gtk_text_buffer_undo (runn_document_get_buffer (desk_document (desk)));
  desk_type (desk, "mine", "\n# more");
  save (desk);
  assert_file (desk, "a.yml", "steps:\n  one:\n    test: true # mine\n# more\n");
}

static void
test_keeps_links_and_modes (Desk *desk, gconstpointer unused)
{
  g_autofree char *target = g_build_filename (desk->directory, "target", NULL);
  g_autofree char *link = g_build_filename (desk->directory, "a.yml", NULL);
  desk_write (desk, "target", RUNBOOK);
  g_assert_no_errno (g_chmod (target, 0660));
  g_assert_no_errno (symlink ("target", link));
  desk_open (desk);
  RunnItem *step = desk_select (desk, "a.yml:one");
  desk_type (desk, "true", " # mine");
  save (desk);

  GStatBuf status;
  g_assert_no_errno (g_stat (target, &status));
  g_assert_cmpint (status.st_mode & 0777, ==, 0660);
  assert_file (desk, "target", "steps:\n  one:\n    test: true # mine\n");
  desk_run (desk, "run");
  g_assert_cmpint (runn_item_get_status (step), ==, RUNN_STATUS_PASSED);
}

static void
test_asks_before_closing (Desk *desk, gconstpointer unused)
{
  open_and_edit (desk);
  desk_activate (desk, "close-tab");
  desk_click ("Cancel");
  WAIT_UNTIL (!desk_shows ("Save Changes?"));
  g_assert_true (runn_document_is_modified (desk_document (desk)));

  gtk_window_close (GTK_WINDOW (desk->window));
  desk_click ("Save");
  WAIT_UNTIL (desk->window == NULL);
  assert_file (desk, "a.yml", "steps:\n  one:\n    test: true # mine\n");
}

static void
test_never_overwrites_unasked (Desk *desk, gconstpointer unused)
{
  open_and_edit (desk);
  desk_write (desk, "a.yml", "# theirs\n");
  desk_activate (desk, "save");
  WAIT_UNTIL (desk_shows ("Could Not Save"));
  desk_click ("Close");
  assert_file (desk, "a.yml", "# theirs\n");

  WAIT_UNTIL (runn_document_get_state (desk_document (desk)) == RUNN_DOCUMENT_CONFLICT);
  desk_click ("Keep Mine");
  save (desk);
  assert_file (desk, "a.yml", "steps:\n  one:\n    test: true # mine\n");
}

static void
test_follows_the_disk (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", RUNBOOK);
  desk_open (desk);
  desk_select (desk, "a.yml");
  GtkTextBuffer *buffer = runn_document_get_buffer (desk_document (desk));
  desk_write (desk, "a.yml", RUNBOOK "  two:\n    test: true\n");
  desk_write (desk, "new/deep/b.yml", RUNBOOK);
  WAIT_UNTIL (desk_find (desk, "a.yml:two") && desk_find (desk, "new/deep/b.yml:one"));
  WAIT_UNTIL (gtk_text_buffer_get_line_count (buffer) == 6);

  g_assert_no_errno (g_remove (runn_item_get_path (desk_find (desk, "new/deep/b.yml"))));
  WAIT_UNTIL (desk_find (desk, "new") == NULL);
}

static void
test_refuses_other_encodings (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", "desc: caf\xe9\n");
  desk_open (desk);
  desk_select (desk, "a.yml");
  WAIT_UNTIL (desk_shows ("The file is not UTF-8 text"));
  desk_activate (desk, "save");
  assert_file (desk, "a.yml", "desc: caf\xe9\n");
}

static void
count_cb (guint *count)
{
  (*count)++;
}

static void
wait_for_frames (Desk *desk)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (desk->window));
  guint frames = 0;
  gulong handler = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (count_cb), &frames);
  gdk_frame_clock_begin_updating (clock);
  WAIT_UNTIL (frames >= 3);
  gdk_frame_clock_end_updating (clock);
  g_signal_handler_disconnect (clock, handler);
}

static gboolean
delete_lines_cb (GtkWidget *view, GdkFrameClock *clock, gpointer user_data)
{
  g_signal_emit_by_name (view, "move-cursor", GTK_MOVEMENT_DISPLAY_LINES, -5, TRUE);
  g_signal_emit_by_name (view, "backspace");
  return G_SOURCE_REMOVE;
}

/* Keys arrive at the start of a frame. A scroll bar that is painted out of date is a warning. */
static void
test_scrolls_within_a_frame (Desk *desk, gconstpointer unused)
{
  desk_sh (desk, "seq -f '# %g' 300 > a.yml");
  desk_open (desk);
  desk_select (desk, "a.yml");
  GtkTextBuffer *buffer = runn_document_get_buffer (desk_document (desk));
  GtkWidget *view = desk_widget ("GtkSourceView");
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view));
  g_signal_emit_by_name (view, "move-cursor", GTK_MOVEMENT_BUFFER_ENDS, 1, FALSE);
  WAIT_UNTIL (gtk_adjustment_get_value (scroll) > 0);
  for (int i = 0; i < 3; i++)
    {
      wait_for_frames (desk);
      gtk_widget_add_tick_callback (view, delete_lines_cb, NULL, NULL);
    }
  wait_for_frames (desk);
  g_assert_cmpint (gtk_text_buffer_get_line_count (buffer), ==, 286);
}

static void
test_frees_a_closed_tab (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", RUNBOOK);
  desk_open (desk);
  desk_select (desk, "a.yml");
  gpointer document = desk_document (desk);
  g_object_add_weak_pointer (document, &document);
  wait_for_frames (desk);
  desk_activate (desk, "close-tab");
  WAIT_UNTIL (document == NULL);
}

/* The buffer takes U+2029 for a line end and a pasted byte order mark for a character. */
static void
test_edits_the_right_place (Desk *desk, gconstpointer unused)
{
  static const char *const starts[] = { "# a\u2029b\n", BOM "# a\n" };
  desk_write (desk, "a.yml", RUNBOOK);
  desk_open (desk);
  desk_select (desk, "a.yml");
  RunnDocument *document = desk_document (desk);
  GtkTextBuffer *buffer = runn_document_get_buffer (document);
  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    {
      g_autofree char *before = g_strconcat (starts[i], RUNBOOK, NULL);
      g_autofree char *after = g_strconcat (starts[i], "steps:\n  # one:\n    test: true\n", NULL);
      GtkTextIter at, found;
      gtk_text_buffer_set_text (buffer, before, -1);
      gtk_text_buffer_get_start_iter (buffer, &at);
      gtk_text_iter_forward_search (&at, "one", 0, &at, NULL, NULL);
      gtk_text_buffer_place_cursor (buffer, &at);
      runn_document_get_iter (document, &found, runn_document_get_offset (document, &at));
      g_assert_true (gtk_text_iter_equal (&at, &found));
      desk_activate (desk, "toggle-comment");
      g_autofree char *text = NULL;
      g_object_get (buffer, "text", &text, NULL);
      g_assert_cmpstr (text, ==, after);
    }
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  desk_add_test ("/editing/saves-the-same-bytes", test_saves_the_same_bytes);
  desk_add_test ("/editing/saves-any-text-as-it-was", test_saves_any_text_as_it_was);
  desk_add_test ("/editing/undoes-a-reload", test_undoes_a_reload);
  desk_add_test ("/editing/keeps-links-and-modes", test_keeps_links_and_modes);
  desk_add_test ("/editing/asks-before-closing", test_asks_before_closing);
  desk_add_test ("/editing/never-overwrites-unasked", test_never_overwrites_unasked);
  desk_add_test ("/editing/follows-the-disk", test_follows_the_disk);
  desk_add_test ("/editing/refuses-other-encodings", test_refuses_other_encodings);
  desk_add_test ("/editing/scrolls-within-a-frame", test_scrolls_within_a_frame);
  desk_add_test ("/editing/frees-a-closed-tab", test_frees_a_closed_tab);
  desk_add_test ("/editing/edits-the-right-place", test_edits_the_right_place);
  return desk_run_tests ();
}

#include "config.h"

#include "support.h"

#include "runn-actions.h"

#define RUNBOOK                                                                                    \
  "desc: Café\n"                                                                                  \
  "runners:\n"                                                                                     \
  "  db: 'sqlite://:memory:'\n"                                                                    \
  "vars:\n"                                                                                        \
  "  colour: green\n"                                                                              \
  "  token: hunter2-hunter2\n"                                                                     \
  "secrets: [vars.token]\n"                                                                        \
  "steps:\n"                                                                                       \
  "  first:\n"                                                                                     \
  "    db:\n"                                                                                      \
  "      query: SELECT 7 AS amount, '{{ vars.token }}' AS pin\n"                                   \
  "    test: len(current.rows) == 1\n"                                                             \
  "  second:\n"                                                                                    \
  "    test: steps.first.rows[0].amount == 7 && vars.colour != ''\n"

static GtkTextBuffer *
get_buffer (Desk *desk)
{
  return runn_document_get_buffer (desk_document (desk));
}

static GtkSourceView *
get_view (Desk *desk)
{
  return runn_editor_page_get_view (runn_actions_get_page (desk->window));
}

static const char *
get_text (Desk *desk)
{
  return runn_text_get_data (runn_document_get_text (desk_document (desk)));
}

static void
open_text (Desk *desk, const char *text)
{
  desk_write (desk, "a.yml", text);
  desk_open (desk);
  desk_select (desk, "a.yml");
  desk_document (desk);
  gtk_widget_grab_focus (GTK_WIDGET (get_view (desk)));
}

static GtkTextIter
find_end (Desk *desk, const char *text)
{
  GtkTextIter start, end;
  gtk_text_buffer_get_start_iter (get_buffer (desk), &start);
  g_assert_true (gtk_text_iter_forward_search (&start, text, 0, NULL, &end, NULL));
  return end;
}

static void
put_cursor (Desk *desk, const char *after)
{
  GtkTextIter at = find_end (desk, after);
  gtk_text_buffer_place_cursor (get_buffer (desk), &at);
}

static GtkTextIter
get_cursor (Desk *desk)
{
  GtkTextIter at;
  gtk_text_buffer_get_iter_at_mark (get_buffer (desk), &at,
                                    gtk_text_buffer_get_insert (get_buffer (desk)));
  return at;
}

static void
type_keys (Desk *desk, const char *keys)
{
  for (; *keys != '\0'; keys++)
    gtk_text_buffer_insert_interactive_at_cursor (get_buffer (desk), keys, 1, TRUE);
}

/* Whether the stretches that have the tag, each followed by `|`, read @expected. */
static gboolean
is_tagged (Desk *desk, const char *name, const char *expected)
{
  GtkTextTag *tag =
      gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (get_buffer (desk)), name);
  g_autoptr (GString) found = g_string_new (NULL);
  GtkTextIter at;
  gtk_text_buffer_get_start_iter (get_buffer (desk), &at);
  while (gtk_text_iter_starts_tag (&at, tag) || gtk_text_iter_forward_to_tag_toggle (&at, tag))
    {
      GtkTextIter start = at;
      gtk_text_iter_forward_to_tag_toggle (&at, tag);
      g_autofree char *text = gtk_text_iter_get_text (&start, &at);
      g_string_append_printf (found, "%s|", text);
    }
  return g_str_equal (found->str, expected);
}

static guint
count_notices (Desk *desk)
{
  return g_list_model_get_n_items (runn_project_get_notices (desk_project (desk)));
}

static GtkWidget *
find_shown (GtkWidget *widget, const char *type_name)
{
  gboolean is_it =
      g_str_equal (G_OBJECT_TYPE_NAME (widget), type_name) && gtk_widget_get_mapped (widget);
  GtkWidget *found = is_it ? widget : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_shown (child, type_name);
  return found;
}

static GtkWidget *
wait_for_widget (Desk *desk, const char *type_name)
{
  WAIT_UNTIL (find_shown (GTK_WIDGET (desk->window), type_name) != NULL);
  return find_shown (GTK_WIDGET (desk->window), type_name);
}

static void
emit_on_controllers (GtkWidget *widget,
                     GType type,
                     void (*emit) (gpointer controller, gpointer data),
                     gpointer data)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);
  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);
      if (G_OBJECT_TYPE (controller) == type)
        emit (controller, data);
    }
}

static void
emit_motion (gpointer controller, gpointer data)
{
  const GdkRectangle *place = data;
  g_signal_emit_by_name (controller, "motion", place->x + 2.0, place->y + 2.0);
}

/* Rests the pointer on the last character of @text. */
static void
hover (Desk *desk, const char *text)
{
  GtkTextView *view = GTK_TEXT_VIEW (get_view (desk));
  GtkTextIter at = find_end (desk, text);
  GdkRectangle place;
  gtk_text_iter_backward_char (&at);
  gtk_text_view_get_iter_location (view, &at, &place);
  gtk_text_view_buffer_to_window_coords (view, GTK_TEXT_WINDOW_WIDGET, place.x, place.y, &place.x,
                                         &place.y);
  emit_on_controllers (GTK_WIDGET (view), GTK_TYPE_EVENT_CONTROLLER_MOTION, emit_motion, &place);
}

static void
take_completion (Desk *desk, const char *keys)
{
  g_autoptr (GtkShortcutTrigger) wanted = gtk_shortcut_trigger_parse_string (keys);
  GtkWidget *list = wait_for_widget (desk, "GtkSourceCompletionListBox");
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (list);
  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) item = g_list_model_get_item (controllers, i);
      for (guint j = 0;
           G_IS_LIST_MODEL (item) && j < g_list_model_get_n_items (G_LIST_MODEL (item)); j++)
        {
          g_autoptr (GtkShortcut) shortcut = g_list_model_get_item (G_LIST_MODEL (item), j);
          if (gtk_shortcut_trigger_equal (gtk_shortcut_get_trigger (shortcut), wanted))
            gtk_shortcut_action_activate (gtk_shortcut_get_action (shortcut), 0, list,
                                          gtk_shortcut_get_arguments (shortcut));
        }
    }
}

static void
test_typo_is_underlined_and_fixed (Desk *desk, gconstpointer unused)
{
  open_text (desk, RUNBOOK);
  desk_type (desk, "vars.colo", "o");
  WAIT_UNTIL (count_notices (desk) > 0);
  g_assert_cmpuint (count_notices (desk), ==, 1);
  g_assert_true (is_tagged (desk, "warning", "coloour|"));

  put_cursor (desk, "== 7");
  desk_activate (desk, "quick-fix");
  GtkWidget *menu = wait_for_widget (desk, "GtkPopoverMenu");
  g_assert_true (desk_shows ("Change to colour"));
  gtk_widget_activate (find_shown (menu, "GtkModelButton"));
  WAIT_UNTIL (count_notices (desk) == 0);
  g_assert_cmpstr (get_text (desk), ==, RUNBOOK);
  g_assert_true (is_tagged (desk, "warning", ""));
}

static void
test_lists_a_fault_once (Desk *desk, gconstpointer unused)
{
  open_text (desk, "\xef\xbb\xbf"
                   "desc: é\r\nsteps:\r\n  - desc: ü\r\n    dump: {{ 1 }}");
  WAIT_UNTIL (is_tagged (desk, "error", "{{ 1 }}|"));
  desk_run (desk, "run");
  g_assert_cmpuint (count_notices (desk), ==, 1);

  desk_activate (desk, "show-problems");
  desk_click ("Fix");
  g_assert_cmpstr (get_text (desk), ==,
                   "desc: é\r\nsteps:\r\n  - desc: ü\r\n    dump: \"{{ 1 }}\"");
}

static void
test_leaves_other_yaml_be (Desk *desk, gconstpointer unused)
{
  open_text (desk, "openapi: [3.0.0\n");
  WAIT_UNTIL (count_notices (desk) == 1);
  desk_type (desk, "3.0.0", "]");
  WAIT_UNTIL (count_notices (desk) == 0);
}

static void
test_fixes_all_in_one_step (Desk *desk, gconstpointer unused)
{
  static const char faulty[] = "vars:\n  a: {{ 1 }}\n  b: {{ 2 }}\nsteps:\n  - test: true\n";
  open_text (desk, faulty);
  desk_activate (desk, "fix-all");
  WAIT_UNTIL (desk_shows ("Fixed 2 problems"));
  g_assert_cmpstr (get_text (desk), ==,
                   "vars:\n  a: \"{{ 1 }}\"\n  b: \"{{ 2 }}\"\nsteps:\n  - test: true\n");
  gtk_text_buffer_undo (get_buffer (desk));
  g_assert_cmpstr (get_text (desk), ==, faulty);
}

static void
complete (Desk *desk, const char *keys, const char *offered, const char *expected)
{
  WAIT_UNTIL (gtk_widget_has_focus (GTK_WIDGET (get_view (desk))));
  type_keys (desk, keys);
  GtkWidget *row = wait_for_widget (desk, "GtkSourceCompletionListBoxRow");
  WAIT_UNTIL (gtk_widget_get_state_flags (row) & GTK_STATE_FLAG_SELECTED);
  WAIT_UNTIL (desk_shows (offered));
  take_completion (desk, "Tab");
  g_assert_nonnull (strstr (get_text (desk), expected));
}

static void
test_completes_keys_and_vars (Desk *desk, gconstpointer unused)
{
  open_text (desk, RUNBOOK);
  put_cursor (desk, "  second:");
  complete (desk, "\n    des", "desc", "  second:\n    desc: \n");
  put_cursor (desk, "!= ''");
  complete (desk, " && vars.", "colour", "!= '' && vars.colour\n");
  g_assert_false (desk_holds ("hunter2"));
}

static void
test_closes_a_list_that_is_typed_out (Desk *desk, gconstpointer unused)
{
  open_text (desk, RUNBOOK);
  put_cursor (desk, "!= ''");
  WAIT_UNTIL (gtk_widget_has_focus (GTK_WIDGET (get_view (desk))));
  type_keys (desk, " && vars.col");
  GtkWidget *list = wait_for_widget (desk, "GtkSourceCompletionListBox");
  type_keys (desk, "our");
  WAIT_UNTIL (!gtk_widget_get_mapped (list));
  desk_activate (desk, "complete");
  WAIT_UNTIL (gtk_widget_get_mapped (list));
}

static void
test_completes_the_last_response (Desk *desk, gconstpointer unused)
{
  open_text (desk, RUNBOOK);
  desk_run (desk, "run");
  desk_type (desk, "!= ''\n", "  third:\n    test: true\n");
  WAIT_UNTIL (desk_find (desk, "a.yml:third") != NULL);
  put_cursor (desk, "test: true");
  complete (desk, " && steps.first.rows[0].pi", "pin", "true && steps.first.rows[0].pin\n");
  g_assert_false (desk_holds ("hunter2"));
}

static void
test_hover (Desk *desk, gconstpointer unused)
{
  open_text (desk, RUNBOOK "  third:\n    test: lenn(steps.first.rows) == 1\n");
  WAIT_UNTIL (is_tagged (desk, "error", "lenn|") && is_tagged (desk, "function", "len|lenn|"));
  hover (desk, "lenn");
  wait_for_widget (desk, "GtkSourceHoverDisplay");
  desk_click ("Change to len");
  g_assert_null (strstr (get_text (desk), "lenn"));

  desk_run (desk, "run");
  hover (desk, "len(steps.first.rows");
  wait_for_widget (desk, "GtkSourceHoverDisplay");
  g_assert_true (desk_shows ("\"amount\": 7"));
  g_assert_false (desk_holds ("hunter2"));
}

static void
test_goes_to_definitions (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "parts/b.yml", RUNBOOK);
  open_text (desk, RUNBOOK "  third:\n    include: parts/b.yml\n");
  put_cursor (desk, "vars.col");
  desk_activate (desk, "go-to-definition");
  GtkTextIter cursor, wanted = find_end (desk, "vars:\n  ");
  WAIT_UNTIL ((cursor = get_cursor (desk), gtk_text_iter_equal (&cursor, &wanted)));

  put_cursor (desk, "include: par");
  desk_activate (desk, "go-to-definition");
  WAIT_UNTIL (g_str_has_suffix (runn_document_get_path (desk_document (desk)), "parts/b.yml"));
}

static void
test_renames_and_undoes (Desk *desk, gconstpointer unused)
{
  open_text (desk, RUNBOOK);
  put_cursor (desk, "steps.fir");
  desk_activate (desk, "rename-symbol");
  GtkWidget *popover = wait_for_widget (desk, "RunnRenamePopover");
  GtkEditable *entry = GTK_EDITABLE (find_shown (popover, "GtkEntry"));
  g_assert_cmpstr (gtk_editable_get_text (entry), ==, "first");
  gtk_editable_set_text (entry, "second");
  g_signal_emit_by_name (entry, "activate");
  WAIT_UNTIL (desk_shows ("second") && desk_shows ("already"));
  g_assert_cmpstr (get_text (desk), ==, RUNBOOK);

  gtk_editable_set_text (entry, "load");
  g_signal_emit_by_name (entry, "activate");
  WAIT_UNTIL (runn_document_is_modified (desk_document (desk)));
  g_autoptr (GString) renamed = g_string_new (RUNBOOK);
  g_assert_cmpuint (g_string_replace (renamed, "first", "load", 0), ==, 2);
  g_assert_cmpstr (get_text (desk), ==, renamed->str);
  gtk_text_buffer_undo (get_buffer (desk));
  g_assert_cmpstr (get_text (desk), ==, RUNBOOK);
}

static void
test_highlights (Desk *desk, gconstpointer unused)
{
  open_text (desk,
             "desc: len(vars)\nvars:\n  é: ${HOME} {{ 12 }}\nsteps:\n  - test: len(vars) > 0\n");
  WAIT_UNTIL (is_tagged (desk, "delimiter", "${|}|{{|}}|"));
  g_assert_true (is_tagged (desk, "function", "len|"));
  desk_type (desk, "> 0", " && abs(1) > 0");
  WAIT_UNTIL (is_tagged (desk, "function", "len|abs|"));
}

static void
test_indents_and_comments (Desk *desk, gconstpointer unused)
{
  open_text (desk, "steps:\r\n  - bind:\r\n");
  put_cursor (desk, "bind:");
  type_keys (desk, "\n");
  GtkTextIter at = get_cursor (desk);
  gtk_source_indenter_indent (gtk_source_view_get_indenter (get_view (desk)), get_view (desk), &at);
  type_keys (desk, "a: 1");
  desk_activate (desk, "toggle-comment");
  g_assert_cmpstr (get_text (desk), ==, "steps:\r\n  - bind:\r\n      # a: 1\r\n");
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  desk_add_test ("/assisting/typo-is-underlined-and-fixed", test_typo_is_underlined_and_fixed);
  desk_add_test ("/assisting/lists-a-fault-once", test_lists_a_fault_once);
  desk_add_test ("/assisting/leaves-other-yaml-be", test_leaves_other_yaml_be);
  desk_add_test ("/assisting/fixes-all-in-one-step", test_fixes_all_in_one_step);
  desk_add_test ("/assisting/completes-keys-and-vars", test_completes_keys_and_vars);
  desk_add_test ("/assisting/completes-the-last-response", test_completes_the_last_response);
  desk_add_test ("/assisting/closes-a-list-that-is-typed-out",
                 test_closes_a_list_that_is_typed_out);
  desk_add_test ("/assisting/hover", test_hover);
  desk_add_test ("/assisting/goes-to-definitions", test_goes_to_definitions);
  desk_add_test ("/assisting/renames-and-undoes", test_renames_and_undoes);
  desk_add_test ("/assisting/highlights", test_highlights);
  desk_add_test ("/assisting/indents-and-comments", test_indents_and_comments);
  return desk_run_tests ();
}

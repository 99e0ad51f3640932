#include "config.h"

#include "runn-actions.h"

#include "runn-quick-open.h"
#include "runn-search-page.h"

/* What is selected in the editor, if that lies within a line; else NULL. */
static char *
dup_selected_text (RunnWindow *window)
{
  RunnEditorPage *page = runn_actions_get_page (window);
  GtkTextIter start, end;
  if (page == NULL || !gtk_widget_is_focus (GTK_WIDGET (runn_editor_page_get_view (page))) ||
      !gtk_text_buffer_get_selection_bounds (
          runn_document_get_buffer (runn_editor_page_get_document (page)), &start, &end) ||
      gtk_text_iter_get_line (&start) != gtk_text_iter_get_line (&end))
    return NULL;
  return gtk_text_iter_get_text (&start, &end);
}

static RunnFindBar *
get_find_bar (RunnWindow *window)
{
  runn_actions_show_text (window);
  return runn_editor_pane_get_find_bar (
      runn_workbench_get_editor (runn_window_get_workbench (window)));
}

static void
find_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autofree char *text = dup_selected_text (window);
  runn_find_bar_open (get_find_bar (window), text, action == runn_actions_get (window, "replace"));
}

static void
move_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  runn_find_bar_move (get_find_bar (window), action == runn_actions_get (window, "find-next"));
}

static void
quick_open_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  runn_quick_open_present (window, runn_window_get_project (window));
}

static void
search_folder_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autofree char *text = dup_selected_text (window);
  RunnWorkbench *workbench = runn_window_get_workbench (window);
  g_simple_action_set_state (runn_actions_get (window, "bottom-page"),
                             g_variant_new_string ("search"));
  runn_workbench_show_bottom_page (workbench, "search");
  runn_search_page_start (RUNN_SEARCH_PAGE (runn_workbench_get_bottom_page (workbench, "search")),
                          text);
}

static void
update (RunnWindow *window)
{
  static const char *const of_a_page[] = { "find", "replace", "find-next", "find-previous" };
  for (gsize i = 0; i < G_N_ELEMENTS (of_a_page); i++)
    runn_actions_enable (window, of_a_page[i], runn_actions_get_page (window) != NULL);
  runn_actions_enable (window, "quick-open", runn_window_get_project (window) != NULL);
  runn_actions_enable (window, "search-folder", runn_window_get_project (window) != NULL);
}

static const GActionEntry entries[] = {
  { .name = "find", .activate = find_cb },
  { .name = "replace", .activate = find_cb },
  { .name = "find-next", .activate = move_cb },
  { .name = "find-previous", .activate = move_cb },
  { .name = "quick-open", .activate = quick_open_cb },
  { .name = "search-folder", .activate = search_folder_cb },
};

static const char *const accelerators[][2] = {
  { "win.find", "<Control>f" },
  { "win.replace", "<Control>h" },
  { "win.find-next", "<Control>g" },
  { "win.find-previous", "<Control><Shift>g" },
  { "win.quick-open", "<Control>p" },
  { "win.search-folder", "<Control><Shift>f" },
  { NULL },
};

const RunnActionTopic runn_search_actions = { entries, G_N_ELEMENTS (entries), accelerators, NULL,
                                              update };

#include "config.h"

#include "runn-actions.h"

static const RunnActionTopic *const topics[] = {
  &runn_change_actions, &runn_code_actions,   &runn_curl_actions,    &runn_debug_actions,
  &runn_file_actions,   &runn_folder_actions, &runn_history_actions, &runn_inspect_actions,
  &runn_run_actions,    &runn_search_actions, &runn_step_actions,    &runn_tree_actions,
  &runn_view_actions,
};

void
runn_actions_install (RunnWindow *window)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (window));
  for (gsize i = 0; i < G_N_ELEMENTS (topics); i++)
    {
      const RunnActionTopic *topic = topics[i];
      g_action_map_add_action_entries (G_ACTION_MAP (window), topic->entries, topic->entry_count,
                                       window);
      for (gsize j = 0; topic->accelerators[j][0] != NULL; j++)
        gtk_application_set_accels_for_action (application, topic->accelerators[j][0],
                                               (const char *[]){ topic->accelerators[j][1], NULL });
      if (topic->install != NULL)
        topic->install (window);
    }
}

/* In a recorded run, a command is off unless it is known to run, edit and read nothing there. */
static gboolean
is_allowed (RunnWindow *window, const char *name)
{
  static const char *const only_looking[] = {
    "bottom-page",
    "close-tab",
    "compare-with-file",
    "filter",
    "find",
    "find-next",
    "find-previous",
    "inspect",
    "open-folder",
    "open-run",
    "pin-inspector",
    "save-run",
    "search-inspector",
    "show-help-overlay",
    "show-problems",
    "try-examples",
    NULL,
  };
  return !runn_window_shows_past_run (window) || g_strv_contains (only_looking, name);
}

void
runn_actions_update (RunnWindow *window)
{
  for (gsize i = 0; i < G_N_ELEMENTS (topics); i++)
    topics[i]->update (window);

  g_auto (GStrv) names = g_action_group_list_actions (G_ACTION_GROUP (window));
  for (char **name = names; *name != NULL; name++)
    if (!is_allowed (window, *name) &&
        G_IS_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (window), *name)))
      runn_actions_enable (window, *name, FALSE);
}

GSimpleAction *
runn_actions_get (RunnWindow *window, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (window), name));
}

void
runn_actions_enable (RunnWindow *window, const char *name, gboolean is_enabled)
{
  g_simple_action_set_enabled (runn_actions_get (window, name),
                               is_enabled && is_allowed (window, name));
}

RunnEditorPage *
runn_actions_get_page (RunnWindow *window)
{
  RunnWorkbench *workbench = runn_window_get_workbench (window);
  return workbench ? runn_editor_pane_get_page (runn_workbench_get_editor (workbench)) : NULL;
}

void
runn_actions_show_text (RunnWindow *window)
{
  g_settings_set_string (runn_window_get_settings (window), "editor-view", "text");
}

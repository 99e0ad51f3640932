#include "config.h"

#include "runn-actions.h"

static void
filter_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_settings_set_boolean (runn_window_get_settings (window), "show-tree", TRUE);
  runn_tree_pane_focus_filter (runn_workbench_get_tree (runn_window_get_workbench (window)));
}

static void
set_bottom_page (RunnWindow *window, const char *name)
{
  g_simple_action_set_state (runn_actions_get (window, "bottom-page"), g_variant_new_string (name));
  runn_workbench_show_bottom_page (runn_window_get_workbench (window), name);
}

static void
toggle_bottom_page_cb (GSimpleAction *action, GVariant *page, gpointer window)
{
  g_autoptr (GVariant) shown = g_action_get_state (G_ACTION (action));
  const char *name = g_variant_equal (shown, page) ? "" : g_variant_get_string (page, NULL);
  set_bottom_page (window, name);
  if (g_str_equal (name, "console"))
    gtk_widget_grab_focus (
        runn_workbench_get_bottom_page (runn_window_get_workbench (window), name));
}

static void
show_problems_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  set_bottom_page (window, "problems");
}

static void
install (RunnWindow *window)
{
  static const char *const keys[] = { "show-tree", "show-inspector" };
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autoptr (GAction) action =
          g_settings_create_action (runn_window_get_settings (window), keys[i]);
      g_action_map_add_action (G_ACTION_MAP (window), action);
    }
}

static const GActionEntry entries[] = {
  { .name = "filter", .activate = filter_cb },
  { .name = "bottom-page",
    .activate = toggle_bottom_page_cb,
    .parameter_type = "s",
    .state = "''" },
  { .name = "show-problems", .activate = show_problems_cb },
};

static void
update (RunnWindow *window)
{
  RunnWorkbench *workbench = runn_window_get_workbench (window);
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    runn_actions_enable (window, entries[i].name, workbench != NULL);
  g_autoptr (GVariant) page =
      g_action_get_state (G_ACTION (runn_actions_get (window, "bottom-page")));
  if (workbench != NULL)
    runn_workbench_show_bottom_page (workbench, g_variant_get_string (page, NULL));
}

static const char *const accelerators[][2] = {
  { "win.filter", "<Control><Alt>f" },
  { "win.show-tree", "F9" },
  { "win.show-inspector", "<Control>F9" },
  { "win.bottom-page::problems", "<Control><Shift>m" },
  { "win.bottom-page::output", "<Control><Shift>o" },
  { "win.bottom-page::console", "<Control>grave" },
  { NULL },
};

const RunnActionTopic runn_view_actions = { entries, G_N_ELEMENTS (entries), accelerators, install,
                                            update };

#include "config.h"

#include "runn-actions.h"

static RunnInspector *
show_inspector (RunnWindow *window)
{
  g_settings_set_boolean (runn_window_get_settings (window), "show-inspector", TRUE);
  return runn_workbench_get_inspector (runn_window_get_workbench (window));
}

static void
inspect_cb (GSimpleAction *action, GVariant *page, gpointer window)
{
  runn_inspector_show_page (show_inspector (window), g_variant_get_string (page, NULL));
}

static void
search_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  runn_inspector_start_search (show_inspector (window));
}

static void
pin_cb (GSimpleAction *action, GVariant *state, gpointer window)
{
  g_simple_action_set_state (action, state);
  runn_inspector_set_pinned (show_inspector (window), g_variant_get_boolean (state));
}

static const GActionEntry entries[] = {
  { .name = "inspect", .activate = inspect_cb, .parameter_type = "s" },
  { .name = "search-inspector", .activate = search_cb },
  { .name = "pin-inspector", .state = "false", .change_state = pin_cb },
};

static void
update (RunnWindow *window)
{
  RunnWorkbench *workbench = runn_window_get_workbench (window);
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    runn_actions_enable (window, entries[i].name, workbench != NULL);
  gboolean is_pinned =
      workbench != NULL && runn_inspector_is_pinned (runn_workbench_get_inspector (workbench));
  g_simple_action_set_state (runn_actions_get (window, "pin-inspector"),
                             g_variant_new_boolean (is_pinned));
}

static const char *const accelerators[][2] = {
  { "win.inspect::request", "<Control>1" },
  { "win.inspect::response", "<Control>2" },
  { "win.inspect::test", "<Control>3" },
  { "win.inspect::variables", "<Control>4" },
  { "win.inspect::rounds", "<Control>5" },
  { "win.search-inspector", "<Control><Alt>i" },
  { "win.pin-inspector", "<Control><Alt>p" },
  { "win.bottom-page::timeline", "<Control><Shift>l" },
  { NULL },
};

const RunnActionTopic runn_inspect_actions = { entries, G_N_ELEMENTS (entries), accelerators, NULL,
                                               update };

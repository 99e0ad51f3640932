#include "config.h"

#include "runn-actions.h"

#include <glib/gi18n.h>

#include "runn-condition-popover.h"

static RunnSession *
get_session (RunnWindow *window)
{
  return runn_project_get_session (runn_window_get_project (window));
}

static RunnBreakpoints *
get_breakpoints (RunnWindow *window)
{
  return runn_session_get_breakpoints (get_session (window));
}

static gboolean
is_paused (RunnWindow *window)
{
  return runn_run_model_takes_commands (runn_project_get_run (runn_window_get_project (window)));
}

/* Typing that has only just ended counts too. Tells the user if there is none. */
static RunnItem *
require_step (RunnWindow *window)
{
  RunnProject *project = runn_window_get_project (window);
  runn_project_catch_up (project);
  RunnItem *item = runn_item_selection_get (runn_project_get_selection (project));
  RunnItem *step = runn_item_get_ancestor (item, RUNN_ITEM_STEP);
  if (step != NULL && runn_item_get_line (step) > 0)
    return step;
  RunnDigest *digest = item ? runn_item_get_digest (item) : NULL;
  runn_window_show_toast (window,
                          digest && digest->is_broken ? _("Mend the runbook’s error first")
                                                      : _("Put the cursor in a step first"));
  return NULL;
}

/* A cursor in an inline include selects the step around it, since the inner ones have no rows. */
static RunnItem *
require_inner_step (RunnWindow *window)
{
  RunnItem *step = require_step (window);
  RunnEditorPage *page = runn_actions_get_page (window);
  RunnDocument *document = page ? runn_editor_page_get_document (page) : NULL;
  if (step == NULL || document == NULL ||
      !g_str_equal (runn_document_get_path (document), runn_item_get_path (step)))
    return step;
  GtkTextBuffer *buffer = runn_document_get_buffer (document);
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  RunnItem *inner = runn_item_find_written_step (step, gtk_text_iter_get_line (&cursor) + 1);
  return inner ? inner : step;
}

static RunnItem *
require_own_step (RunnWindow *window)
{
  RunnItem *step = require_inner_step (window);
  while (step != NULL && runn_item_get_origin (step) == NULL)
    step = runn_item_get_parent (step);
  return runn_item_get_origin (step);
}

static const struct
{
  const char *action;
  RunnDebugAction kind;
} movements[] = {
  { "continue", RUNN_DEBUG_CONTINUE },   { "step-over", RUNN_DEBUG_STEP_OVER },
  { "step-into", RUNN_DEBUG_STEP_INTO }, { "step-out", RUNN_DEBUG_STEP_OUT },
  { "retry-step", RUNN_DEBUG_RETRY },    { "skip-step", RUNN_DEBUG_SKIP },
  { "clean-up", RUNN_DEBUG_CLEAN_UP },
};

static void
move_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  for (gsize i = 0; i < G_N_ELEMENTS (movements); i++)
    if (action == runn_actions_get (window, movements[i].action))
      runn_session_move (get_session (window), movements[i].kind);
}

static void
step_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  if (is_paused (window))
    move_cb (action, parameter, window);
  else
    runn_actions_run_selected (window, RUNN_START_PAUSED);
}

static void
debug_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  runn_actions_run_selected (window, RUNN_START_DEBUGGED);
}

static void
run_or_continue_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_action_group_activate_action (window, is_paused (window) ? "continue" : "run", NULL);
}

static void
interrupt_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  runn_session_interrupt (get_session (window));
}

static void
run_to_here_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  RunnItem *step = require_inner_step (window);
  if (step != NULL)
    runn_session_run_to (get_session (window), step);
}

static void
run_from_here_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  RunnItem *step = require_step (window);
  if (step != NULL)
    runn_session_run_from (get_session (window), step);
}

static void
send_step_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  /* It stays enabled meanwhile, or its keys would break a line in the editor. */
  if (!g_action_group_get_action_enabled (window, "debug"))
    return;
  RunnItem *step = require_step (window);
  if (step != NULL)
    runn_session_send (get_session (window), step);
}

static void
toggle_breakpoint_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  RunnItem *step = require_own_step (window);
  if (step != NULL)
    runn_breakpoints_toggle (get_breakpoints (window), step);
}

static void
edit_condition_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  RunnProject *project = runn_window_get_project (window);
  RunnItem *step = require_own_step (window);
  if (step == NULL)
    return;
  runn_project_show_place (project, runn_item_get_path (step), 0, 0);
  runn_condition_popover_show (project, runn_editor_page_get_view (runn_actions_get_page (window)),
                               step);
}

static void
clear_breakpoints_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  runn_breakpoints_clear (get_breakpoints (window));
}

static void
install (RunnWindow *window)
{
  g_autoptr (GAction) action =
      g_settings_create_action (runn_window_get_settings (window), "pause-on-failure");
  g_action_map_add_action (G_ACTION_MAP (window), action);
}

static void
update (RunnWindow *window)
{
  RunnProject *project = runn_window_get_project (window);
  RunnRunModel *run =
      project && runn_project_is_listed (project) ? runn_project_get_run (project) : NULL;
  gboolean is_held = run != NULL && runn_run_model_takes_commands (run);
  gboolean is_free = is_held || (run != NULL && runn_run_model_get_state (run) == RUNN_RUN_IDLE);
  RunnPause reason =
      is_held ? runn_event_get_pause (runn_run_model_get_pause (run)) : RUNN_PAUSE_STEP;
  const struct
  {
    const char *action;
    gboolean is_enabled;
  } states[] = {
    { "debug", is_free },
    { "run-or-continue", is_free },
    { "step-over", is_free },
    { "step-into", is_free },
    { "run-to-here", is_free },
    { "send-step", run != NULL },
    { "continue", is_held },
    { "step-out", is_held },
    { "run-from-here", is_held },
    { "skip-step", is_held && reason != RUNN_PAUSE_END },
    { "retry-step", reason == RUNN_PAUSE_FAILURE },
    { "clean-up", reason == RUNN_PAUSE_END },
    { "pause", run != NULL && (runn_run_model_get_state (run) == RUNN_RUN_RUNNING ||
                               runn_session_is_sending (get_session (window))) },
    { "toggle-breakpoint", run != NULL },
    { "edit-condition", run != NULL },
    { "clear-breakpoints", run != NULL },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (states); i++)
    runn_actions_enable (window, states[i].action, states[i].is_enabled);
}

static const GActionEntry entries[] = {
  { .name = "debug", .activate = debug_cb },
  { .name = "run-or-continue", .activate = run_or_continue_cb },
  { .name = "continue", .activate = move_cb },
  { .name = "step-over", .activate = step_cb },
  { .name = "step-into", .activate = step_cb },
  { .name = "step-out", .activate = move_cb },
  { .name = "retry-step", .activate = move_cb },
  { .name = "skip-step", .activate = move_cb },
  { .name = "clean-up", .activate = move_cb },
  { .name = "pause", .activate = interrupt_cb },
  { .name = "run-to-here", .activate = run_to_here_cb },
  { .name = "run-from-here", .activate = run_from_here_cb },
  { .name = "send-step", .activate = send_step_cb },
  { .name = "toggle-breakpoint", .activate = toggle_breakpoint_cb },
  { .name = "edit-condition", .activate = edit_condition_cb },
  { .name = "clear-breakpoints", .activate = clear_breakpoints_cb },
};

static const char *const accelerators[][2] = {
  { "win.run-or-continue", "F5" },
  { "win.debug", "<Control>F7" },
  { "win.step-over", "F7" },
  { "win.step-into", "F8" },
  { "win.step-out", "<Shift>F5" },
  { "win.retry-step", "<Control>r" },
  { "win.skip-step", "<Shift>F8" },
  { "win.pause", "<Shift>F6" },
  { "win.run-to-here", "<Shift>F7" },
  { "win.run-from-here", "<Control>F8" },
  { "win.send-step", "<Control>Return" },
  { "win.toggle-breakpoint", "<Control>b" },
  { "win.edit-condition", "<Control><Shift>b" },
  { NULL },
};

const RunnActionTopic runn_debug_actions = { entries, G_N_ELEMENTS (entries), accelerators, install,
                                             update };

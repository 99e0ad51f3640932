#include "config.h"

#include "runn-actions.h"

#include <glib/gi18n.h>

static void
run (RunnWindow *window, RunnItem *item, RunnStart start)
{
  if (!runn_session_run (runn_project_get_session (runn_window_get_project (window)), item, start))
    runn_window_show_toast (window, _("There are no runbooks here"));
}

static RunnItem *
get_selected (RunnProject *project)
{
  return runn_item_selection_get (runn_project_get_selection (project));
}

/* An included step stands for the runbook that ran it, not for the file that it is written in. */
void
runn_actions_run_selected (RunnWindow *window, RunnStart start)
{
  RunnProject *project = runn_window_get_project (window);
  RunnItem *item = get_selected (project);
  RunnItem *file = runn_item_get_ancestor (item, RUNN_ITEM_FILE);
  if (file != NULL && !runn_item_get_digest (file)->is_runbook)
    runn_window_show_toast (window, _("This file is not a runbook"));
  else
    run (window, item ? item : runn_project_get_root (project), start);
}

static void
run_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  runn_actions_run_selected (window, RUNN_START_PLAIN);
}

static void
run_failed_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  runn_session_run_failed (runn_project_get_session (runn_window_get_project (window)));
}

static void
run_all_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  run (window, runn_project_get_root (runn_window_get_project (window)), RUNN_START_PLAIN);
}

static void
run_folder_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  run (window,
       runn_item_get_ancestor (get_selected (runn_window_get_project (window)), RUNN_ITEM_FOLDER),
       RUNN_START_PLAIN);
}

static void
stop_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  runn_session_stop (runn_project_get_session (runn_window_get_project (window)));
}

static void
update (RunnWindow *window)
{
  RunnProject *project = runn_window_get_project (window);
  RunnRunModel *run = project ? runn_project_get_run (project) : NULL;
  gboolean is_running = run != NULL && runn_run_model_get_state (run) != RUNN_RUN_IDLE;
  gboolean can_run = run != NULL && runn_project_is_listed (project) &&
                     (!is_running || runn_run_model_takes_commands (run));
  runn_actions_enable (window, "run-failed",
                       can_run && runn_run_model_get_summary (run)->failed_paths->len > 0);
  runn_actions_enable (window, "run", can_run);
  runn_actions_enable (window, "run-all", can_run);
  runn_actions_enable (window, "run-folder",
                       can_run &&
                           runn_item_get_ancestor (get_selected (project), RUNN_ITEM_FOLDER));
  runn_actions_enable (window, "stop", is_running);
}

static const GActionEntry entries[] = {
  { .name = "run", .activate = run_cb },
  { .name = "run-folder", .activate = run_folder_cb },
  { .name = "run-all", .activate = run_all_cb },
  { .name = "run-failed", .activate = run_failed_cb },
  { .name = "stop", .activate = stop_cb },
};

static const char *const accelerators[][2] = {
  { "win.run-folder", "<Control>F5" },
  { "win.run-all", "<Control><Shift>F5" },
  { "win.run-failed", "<Control>F6" },
  { "win.stop", "F6" },
  { NULL },
};

const RunnActionTopic runn_run_actions = { entries, G_N_ELEMENTS (entries), accelerators, NULL,
                                           update };

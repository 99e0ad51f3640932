#include "config.h"

#include "runn-actions.h"

#include <glib/gi18n.h>

#include "runn-compare-window.h"
#include "runn-history-page.h"
#include "runn-run-labels.h"
#include "runn-run-opener.h"

static RunnHistoryPage *
get_page (RunnWindow *window)
{
  RunnWorkbench *workbench = runn_window_get_workbench (window);
  return workbench ? RUNN_HISTORY_PAGE (runn_workbench_get_bottom_page (workbench, "history"))
                   : NULL;
}

typedef struct
{
  const RunnRunInfo *run;     /* the one that is selected, unless there are more; nullable */
  const RunnRunInfo *pair[2]; /* to compare; the second is NULL if there is no such pair */
} Choice;

/* The latest other run of the same runbooks, or else the latest other run. */
static guint
find_counterpart (RunnHistoryPage *page, guint position)
{
  const char *const *targets =
      (const char *const *) runn_history_page_get_run (page, position)->targets;
  const RunnRunInfo *other;
  for (guint i = 0; (other = runn_history_page_get_run (page, i)) != NULL; i++)
    if (i != position && g_strv_equal (targets, (const char *const *) other->targets))
      return i;
  return position == 0 ? 1 : 0;
}

static Choice
get_choice (RunnWindow *window)
{
  RunnHistoryPage *page = get_page (window);
  g_autoptr (GtkBitset) selected =
      page ? gtk_selection_model_get_selection (runn_history_page_get_selection (page)) : NULL;
  guint64 count = selected ? gtk_bitset_get_size (selected) : 0;
  if (count == 0 || count > 2)
    return (Choice){ 0 };

  guint first = gtk_bitset_get_minimum (selected);
  const RunnRunInfo *run = runn_history_page_get_run (page, first);
  guint second = count == 2 ? gtk_bitset_get_maximum (selected) : find_counterpart (page, first);
  return (Choice){ count == 1 ? run : NULL, { run, runn_history_page_get_run (page, second) } };
}

/* @source is the run file that was selected when the question was asked; nullable. */
typedef void (*ChosenFunc) (RunnWindow *window, const char *source, const char *path);

typedef struct
{
  ChosenFunc chosen;
  char *source;
} Question;

static void
response_cb (GtkFileChooser *chooser, int response, RunnWindow *window)
{
  const Question *question = g_object_get_data (G_OBJECT (chooser), "question");
  g_autoptr (GFile) file = gtk_file_chooser_get_file (chooser);
  if (response == GTK_RESPONSE_ACCEPT && file != NULL && g_file_peek_path (file) != NULL)
    question->chosen (window, question->source, g_file_peek_path (file));
  g_object_unref (chooser);
}

static void
question_free (gpointer data)
{
  g_free (((Question *) data)->source);
  g_free (data);
}

static void
add_filter (GtkFileChooser *chooser, const char *name, const char *pattern)
{
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();
  gtk_file_filter_set_name (filter, name);
  gtk_file_filter_add_pattern (filter, pattern);
  gtk_file_chooser_add_filter (chooser, filter);
}

static void
choose_file (RunnWindow *window, const char *title, GtkFileChooserAction action, ChosenFunc chosen)
{
  const RunnRunInfo *run = get_choice (window).run;
  Question question = { chosen, run ? g_strdup (run->path) : NULL };
  GtkFileChooser *chooser = GTK_FILE_CHOOSER (
      gtk_file_chooser_native_new (title, GTK_WINDOW (window), action, NULL, NULL));
  add_filter (chooser, _("Run Files"), "*" RUNN_RUN_FILE_SUFFIX);
  add_filter (chooser, _("All Files"), "*");
  if (action == GTK_FILE_CHOOSER_ACTION_SAVE)
    {
      g_autofree char *name = runn_run_info_dup_file_name (run);
      gtk_file_chooser_set_current_name (chooser, name);
    }
  g_object_set_data_full (G_OBJECT (chooser), "question", g_memdup2 (&question, sizeof question),
                          question_free);
  g_signal_connect_object (chooser, "response", G_CALLBACK (response_cb), window, 0);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
open_chosen (RunnWindow *window, const char *source, const char *path)
{
  runn_open_run_file (window, path);
}

static void
open_run_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  choose_file (window, _("Open Run File"), GTK_FILE_CHOOSER_ACTION_OPEN, open_chosen);
}

static void
save_run_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  choose_file (window, _("Save Run As"), GTK_FILE_CHOOSER_ACTION_SAVE, runn_save_run_file);
}

static void
show_run_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const RunnRunInfo *run = get_choice (window).run;
  g_return_if_fail (run != NULL);
  runn_open_run_file (window, run->path);
}

static void
compare (RunnWindow *window, const char *path, const char *other)
{
  runn_compare_runs (GTK_WINDOW (window), runn_window_get_settings (window), path, other);
}

static void
compare_runs_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  Choice choice = get_choice (window);
  g_return_if_fail (choice.pair[0] != NULL && choice.pair[1] != NULL);
  compare (window, choice.pair[0]->path, choice.pair[1]->path);
}

static void
compare_with_file_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  choose_file (window, _("Compare With Run File"), GTK_FILE_CHOOSER_ACTION_OPEN, compare);
}

static void
clear_history_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      window,
      _("Clear History?"),
         _("The recent runs of this folder will be deleted. Run files that you have saved will stay.")));
  adw_message_dialog_add_responses (dialog, "cancel",
                                    _("_Cancel"), "clear", _("_Delete Runs"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "clear", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_close_response (dialog, "cancel");
  g_signal_connect_object (dialog, "response::clear", G_CALLBACK (runn_history_page_clear),
                           get_page (window), G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

static gboolean
drop_cb (RunnWindow *window, const GValue *value)
{
  for (GSList *link = g_value_get_boxed (value); link != NULL; link = link->next)
    runn_window_open (window, link->data);
  return TRUE;
}

static void
install (RunnWindow *window)
{
  g_autoptr (GAction) keep =
      g_settings_create_action (runn_window_get_settings (window), "keep-history");
  g_action_map_add_action (G_ACTION_MAP (window), keep);

  /* Ahead of the editor, which would take a file's name for text. */
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (target), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (drop_cb), window);
  gtk_widget_add_controller (GTK_WIDGET (window), GTK_EVENT_CONTROLLER (target));
}

static void
update (RunnWindow *window)
{
  RunnHistoryPage *page = get_page (window);
  Choice choice = get_choice (window);
  runn_actions_enable (window, "show-run", choice.run != NULL);
  runn_actions_enable (window, "save-run", choice.run != NULL);
  runn_actions_enable (window, "compare-runs", choice.pair[1] != NULL);
  runn_actions_enable (window, "compare-with-file", choice.run != NULL);
  runn_actions_enable (window, "clear-history",
                       page != NULL && runn_history_page_get_run (page, 0));
}

static const GActionEntry entries[] = {
  { .name = "open-run", .activate = open_run_cb },
  { .name = "save-run", .activate = save_run_cb },
  { .name = "show-run", .activate = show_run_cb },
  { .name = "compare-runs", .activate = compare_runs_cb },
  { .name = "compare-with-file", .activate = compare_with_file_cb },
  { .name = "clear-history", .activate = clear_history_cb },
};

static const char *const accelerators[][2] = {
  { "win.open-run", "<Control><Alt>o" },
  { "win.compare-runs", "<Control><Alt>h" },
  { "win.bottom-page::history", "<Control><Shift>h" },
  { NULL },
};

const RunnActionTopic runn_history_actions = { entries, G_N_ELEMENTS (entries), accelerators,
                                               install, update };

#include "config.h"

#include "runn-actions.h"

#include <glib/gi18n.h>

#include "runn-name-dialog.h"
#include "runn-save-dialog.h"
#include "runn-search.h"

#define MAX_REFERRERS 10

/* The selected folder, or the file that the selection lies in; nullable. */
static RunnItem *
get_target (RunnWindow *window)
{
  RunnProject *project = runn_window_get_project (window);
  RunnItem *item = project ? runn_item_selection_get (runn_project_get_selection (project)) : NULL;
  RunnItem *file = item ? runn_item_get_ancestor (item, RUNN_ITEM_FILE) : NULL;
  item = file ? file : item;
  return item != NULL && runn_item_get_parent (item) != NULL ? item : NULL;
}

static const char *
get_target_folder (RunnWindow *window)
{
  RunnItem *item = get_target (window);
  return item ? runn_item_get_path (runn_item_get_ancestor (item, RUNN_ITEM_FOLDER))
              : runn_project_get_directory (runn_window_get_project (window));
}

static void
create_runbook (RunnWindow *window, GFile *file, GFileCopyFlags flags)
{
  g_autoptr (GFile) template = g_file_new_for_uri ("resource://" RESOURCE_PATH "/new-runbook.yml");
  g_autoptr (GError) error = NULL;
  if (g_file_copy (template, file, flags | G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL,
                   &error))
    runn_window_open (window, file);
  else
    runn_show_error (GTK_WIDGET (window), _("Could Not Create Runbook"), error->message);
}

/* The chooser has asked about replacing only the name that was typed. */
static void
runbook_chosen_cb (GtkFileChooser *chooser, int response, RunnWindow *window)
{
  g_autoptr (GFile) chosen = gtk_file_chooser_get_file (chooser);
  g_object_unref (chooser);
  if (response != GTK_RESPONSE_ACCEPT || chosen == NULL)
    return;
  g_autofree char *uri = g_file_get_uri (chosen);
  gboolean is_as_typed = runn_is_yaml_name (uri);
  g_autofree char *full_uri = g_strconcat (uri, is_as_typed ? "" : ".yml", NULL);
  g_autoptr (GFile) file = g_file_new_for_uri (full_uri);
  create_runbook (window, file, is_as_typed ? G_FILE_COPY_OVERWRITE : 0);
}

static void
choose_runbook (RunnWindow *window, const char *name)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      _("New Runbook"), GTK_WINDOW (window), GTK_FILE_CHOOSER_ACTION_SAVE, _("C_reate"), NULL);
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  g_signal_connect_object (chooser, "response", G_CALLBACK (runbook_chosen_cb), window, 0);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
runbook_named_cb (GObject *window, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GFile) file = runn_ask_for_name_finish (result);
  if (file != NULL)
    create_runbook (RUNN_WINDOW (window), file, 0);
}

static char *
suggest_name (const char *folder, const char *stem)
{
  for (guint number = 1;; number++)
    {
      g_autofree char *name = number == 1 ? g_strconcat (stem, ".yml", NULL)
                                          : g_strdup_printf ("%s-%u.yml", stem, number);
      g_autofree char *path = folder ? g_build_filename (folder, name, NULL) : NULL;
      if (path == NULL || !g_file_test (path, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&name);
    }
}

static void
new_runbook_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const char *folder = runn_window_get_project (window) ? get_target_folder (window) : NULL;
  /* Translators: the suggested name of a new runbook, before .yml */
  g_autofree char *name = suggest_name (folder, _("scenario"));
  RunnNameQuestion question = { .folder = folder, .suggestion = name, .is_yaml = TRUE };
  question.heading = _("New Runbook");
  question.verb = _("C_reate");
  if (folder != NULL)
    runn_ask_for_name_async (window, &question, runbook_named_cb, NULL);
  else
    choose_runbook (window, name);
}

static void
folder_named_cb (GObject *window, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (RunnProject) project = user_data;
  g_autoptr (GFile) folder = runn_ask_for_name_finish (result);
  g_autoptr (GError) error = NULL;
  if (folder == NULL)
    return;
  if (!g_file_make_directory (folder, NULL, &error))
    {
      runn_show_error (GTK_WIDGET (window), _("Could Not Create Folder"), error->message);
      return;
    }
  runn_project_keep_folder (project, g_file_peek_path (folder));
  runn_project_select_path (project, g_file_peek_path (folder));
}

static void
new_folder_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  RunnNameQuestion question = { .folder = get_target_folder (window), .suggestion = "" };
  question.heading = _("New Folder");
  question.verb = _("C_reate");
  runn_ask_for_name_async (window, &question, folder_named_cb,
                           g_object_ref (runn_window_get_project (window)));
}

static char *
list_places (GPtrArray *hits, const char *directory)
{
  GString *lines = g_string_new (NULL);
  for (guint i = 0; i < MIN (hits->len, MAX_REFERRERS); i++)
    {
      const RunnHit *hit = hits->pdata[i];
      g_autofree char *name =
          g_filename_display_name (runn_path_skip_directory (hit->path, directory));
      g_string_append_printf (lines, "%s%s:%u", i > 0 ? "\n" : "", name, hit->line);
    }
  return g_string_free (g_string_append (lines, hits->len > MAX_REFERRERS ? "\n…" : ""), FALSE);
}

static void
referrers_found_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (RunnWindow) window = user_data;
  g_autoptr (GPtrArray) hits = runn_search_finish (result);
  RunnProject *project = runn_window_get_project (window);
  if (hits->len == 0 || project == NULL || !gtk_widget_get_visible (GTK_WIDGET (window)))
    return;
  g_autofree char *heading = g_strdup_printf (
      ngettext ("%u Runbook Still Refers to It", "%u Runbooks Still Refer to It", hits->len),
      hits->len);
  g_autofree char *places = list_places (hits, runn_project_get_directory (project));
  g_autofree char *body =
      g_strdup_printf (_("The old path is written here, and leads nowhere now:\n\n%s"), places);
  runn_show_error (GTK_WIDGET (window), heading, body);
}

static void
tell_of_referrers (RunnWindow *window, GFile *gone)
{
  runn_search_referrers_async (runn_project_take_snapshot (runn_window_get_project (window)),
                               g_file_peek_path (gone), referrers_found_cb, g_object_ref (window));
}

static void
renamed_cb (GObject *window, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GFile) old = user_data;
  g_autoptr (GFile) file = runn_ask_for_name_finish (result);
  g_autoptr (GError) error = NULL;
  RunnProject *project = runn_window_get_project (RUNN_WINDOW (window));
  if (file == NULL || project == NULL)
    return;
  if (!g_file_move (old, file, G_FILE_COPY_NO_FALLBACK_FOR_MOVE, NULL, NULL, NULL, &error))
    {
      runn_show_error (GTK_WIDGET (window), _("Could Not Rename"), error->message);
      return;
    }
  runn_project_note_move (project, g_file_peek_path (old), g_file_peek_path (file));
  runn_project_select_path (project, g_file_peek_path (file));
  tell_of_referrers (RUNN_WINDOW (window), old);
}

static void
rename_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  RunnItem *item = get_target (window);
  g_autofree char *folder = g_path_get_dirname (runn_item_get_path (item));
  g_autofree char *name = g_path_get_basename (runn_item_get_path (item));
  RunnNameQuestion question = { .folder = folder,
                                .suggestion = name,
                                .is_yaml = runn_item_get_kind (item) == RUNN_ITEM_FILE };
  question.heading = question.is_yaml ? _("Rename File") : _("Rename Folder");
  question.verb = _("_Rename");
  runn_ask_for_name_async (window, &question, renamed_cb,
                           g_file_new_for_path (runn_item_get_path (item)));
}

static void
trashed_cb (GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (RunnWindow) window = user_data;
  g_autoptr (GError) error = NULL;
  RunnWorkbench *workbench = runn_window_get_workbench (window);
  if (!g_file_trash_finish (G_FILE (file), result, &error))
    runn_show_error (GTK_WIDGET (window), _("Could Not Move to Trash"), error->message);
  else if (workbench != NULL)
    {
      runn_editor_pane_close_unedited (runn_workbench_get_editor (workbench),
                                       g_file_peek_path (G_FILE (file)));
      tell_of_referrers (window, G_FILE (file));
    }
}

static void
trash_agreed_cb (GtkWindow *dialog, const char *response, GFile *file)
{
  g_file_trash_async (file, G_PRIORITY_DEFAULT, NULL, trashed_cb,
                      g_object_ref (gtk_window_get_transient_for (dialog)));
}

static void
trash_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  RunnItem *item = get_target (window);
  g_autofree char *name = g_filename_display_basename (runn_item_get_path (item));
  g_autofree char *heading = g_strdup_printf (_("Move “%s” to the Trash?"), name);
  const char *body = _("You can restore it from there.");
  if (runn_item_get_kind (item) == RUNN_ITEM_FOLDER)
    body = _("All that is in the folder goes too, also files that are not listed here.");
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (window, heading, body));
  adw_message_dialog_add_response (dialog, "cancel", _("_Cancel"));
  adw_message_dialog_add_response (dialog, "trash", _("Move to _Trash"));
  adw_message_dialog_set_response_appearance (dialog, "trash", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_close_response (dialog, "cancel");
  GFile *file = g_file_new_for_path (runn_item_get_path (item));
  g_object_set_data_full (G_OBJECT (dialog), "file", file, g_object_unref);
  g_signal_connect (dialog, "response::trash", G_CALLBACK (trash_agreed_cb), file);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
update (RunnWindow *window)
{
  runn_actions_enable (window, "new-folder", runn_window_get_project (window) != NULL);
  runn_actions_enable (window, "rename-file", get_target (window) != NULL);
  runn_actions_enable (window, "trash-file", get_target (window) != NULL);
}

static const GActionEntry entries[] = {
  { .name = "new-runbook", .activate = new_runbook_cb },
  { .name = "new-folder", .activate = new_folder_cb },
  { .name = "rename-file", .activate = rename_cb },
  { .name = "trash-file", .activate = trash_cb },
};

static const char *const accelerators[][2] = {
  { "win.new-runbook", "<Control>n" },
  { "win.new-folder", "<Control><Alt>n" },
  { "win.rename-file", "<Shift>F2" },
  { NULL },
};

const RunnActionTopic runn_tree_actions = { entries, G_N_ELEMENTS (entries), accelerators, NULL,
                                            update };

#include "config.h"

#include "runn-actions.h"

#include <glib/gi18n.h>

#include "runn-examples.h"
#include "runn-save-dialog.h"

static void
opened_cb (GtkFileChooser *chooser, int response, RunnWindow *window)
{
  g_autoptr (GFile) folder = gtk_file_chooser_get_file (chooser);
  if (response == GTK_RESPONSE_ACCEPT && folder != NULL)
    runn_window_open (window, folder);
  g_object_unref (chooser);
}

static void
open_folder_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      _("Open Folder"), window, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("_Open"), NULL);
  g_signal_connect_object (chooser, "response", G_CALLBACK (opened_cb), window, 0);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
open_recent_cb (GSimpleAction *action, GVariant *uri, gpointer window)
{
  g_autoptr (GFile) folder = g_file_new_for_uri (g_variant_get_string (uri, NULL));
  runn_window_open (window, folder);
}

static void
try_examples_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) folder = runn_examples_copy (&error);
  if (folder != NULL)
    runn_window_open (window, folder);
  else
    runn_show_error (window, _("Could Not Copy the Examples"), error->message);
}

static const struct
{
  const char *action;
  RunnScopes scope;
} permissions[] = {
  { "allow-programs", RUNN_SCOPE_RUN_EXEC },
  { "allow-outside-files", RUNN_SCOPE_READ_PARENT },
  { "allow-remote-files", RUNN_SCOPE_READ_REMOTE },
};

static void
toggle_permission_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  RunnProject *project = runn_window_get_project (window);
  for (gsize i = 0; i < G_N_ELEMENTS (permissions); i++)
    if (action == runn_actions_get (window, permissions[i].action))
      runn_project_set_scopes (project, runn_project_get_scopes (project) ^ permissions[i].scope);
}

static void
update (RunnWindow *window)
{
  RunnProject *project = runn_window_get_project (window);
  RunnScopes scopes = project ? runn_project_get_scopes (project) : 0;
  for (gsize i = 0; i < G_N_ELEMENTS (permissions); i++)
    {
      runn_actions_enable (window, permissions[i].action, project != NULL);
      g_simple_action_set_state (runn_actions_get (window, permissions[i].action),
                                 g_variant_new_boolean ((scopes & permissions[i].scope) != 0));
    }
}

static const GActionEntry entries[] = {
  { .name = "open-folder", .activate = open_folder_cb },
  { .name = "open-recent", .activate = open_recent_cb, .parameter_type = "s" },
  { .name = "try-examples", .activate = try_examples_cb },
  { .name = "allow-programs", .activate = toggle_permission_cb, .state = "false" },
  { .name = "allow-remote-files", .activate = toggle_permission_cb, .state = "false" },
  { .name = "allow-outside-files", .activate = toggle_permission_cb, .state = "false" },
};

static const char *const accelerators[][2] = {
  { "win.open-folder", "<Control>o" },
  { NULL },
};

const RunnActionTopic runn_folder_actions = { entries, G_N_ELEMENTS (entries), accelerators, NULL,
                                              update };

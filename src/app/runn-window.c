#include "config.h"

#include "runn-window.h"

#include <errno.h>
#include <glib/gi18n.h>

#include "runn-actions.h"
#include "runn-run-labels.h"
#include "runn-run-opener.h"
#include "runn-save-dialog.h"
#include "runn-welcome.h"

struct _RunnWindow
{
  AdwApplicationWindow parent_instance;
  GSettings *settings;
  RunnProject *project;
  gboolean is_leaving; /* the user has agreed to close, and the run is ending */

  AdwWindowTitle *title;
  AdwToastOverlay *content;
  GtkWidget *tree_button;
  GtkWidget *inspector_button;
  GtkStack *run_stack;
};

G_DEFINE_FINAL_TYPE (RunnWindow, runn_window, ADW_TYPE_APPLICATION_WINDOW)

static gboolean
is_running (RunnWindow *self)
{
  return self->project != NULL &&
         runn_run_model_get_state (runn_project_get_run (self->project)) != RUNN_RUN_IDLE;
}

gboolean
runn_window_shows_past_run (RunnWindow *self)
{
  return self->project != NULL && runn_project_get_past_run (self->project) != NULL;
}

static GPtrArray *
dup_unsaved (RunnWindow *self)
{
  return self->project ? runn_project_dup_unsaved (self->project) : g_ptr_array_new ();
}

static void
update (RunnWindow *self)
{
  gtk_widget_set_visible (self->tree_button, self->project != NULL);
  gtk_widget_set_visible (self->inspector_button, self->project != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->run_stack),
                          self->project != NULL && !runn_window_shows_past_run (self));
  gboolean is_busy =
      is_running (self) &&
      runn_run_model_get_state (runn_project_get_run (self->project)) != RUNN_RUN_PAUSED;
  gtk_stack_set_visible_child_name (self->run_stack, is_busy ? "stop" : "run");
  runn_actions_update (self);
}

static void
run_state_changed_cb (RunnWindow *self)
{
  update (self);
  if (self->is_leaving && !is_running (self))
    gtk_window_destroy (GTK_WINDOW (self));
}

static void
drop_project (RunnWindow *self)
{
  if (self->project == NULL)
    return;
  RunnRunModel *run = runn_project_get_run (self->project);
  g_signal_handlers_disconnect_by_data (self->project, self);
  g_signal_handlers_disconnect_by_data (runn_project_get_selection (self->project), self);
  g_signal_handlers_disconnect_by_data (runn_project_get_repository (self->project), self);
  g_signal_handlers_disconnect_by_data (run, self);
  runn_session_leave (runn_project_get_session (self->project));
  g_clear_object (&self->project);
}

static void
show_project (RunnWindow *self, RunnProject *project_take)
{
  drop_project (self);
  self->project = project_take;
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  if (width == 0)
    g_object_get (self, "default-width", &width, NULL);
  adw_toast_overlay_set_child (self->content,
                               runn_workbench_new (self->project, self->settings, width));
  g_signal_connect_object (self->project, "listed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_repository (self->project), "changed",
                           G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_workbench_get_editor (runn_window_get_workbench (self)),
                           "page-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->project, "documents-changed", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_selection (self->project), "changed",
                           G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_run (self->project), "state-changed",
                           G_CALLBACK (run_state_changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (
      runn_workbench_get_bottom_page (runn_window_get_workbench (self), "history"), "changed",
      G_CALLBACK (update), self, G_CONNECT_SWAPPED);
}

void
runn_window_show_past_run (RunnWindow *self, RunnPastRun *past_take)
{
  g_autofree char *targets = runn_run_info_dup_targets (past_take->file->summary);
  g_autofree char *title = g_strdup_printf (_("Run of %s"), targets);
  g_autofree char *place = runn_dup_display_path (past_take->root->path);
  show_project (self, runn_project_new_for_past_run (past_take, self->settings));
  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_window_title_set_subtitle (self->title, place);
  runn_run_model_replay (runn_project_get_run (self->project), past_take);
}

static void
show_folder (RunnWindow *self, const char *directory)
{
  show_project (self, runn_project_new (directory, self->settings));
  g_autofree char *name = g_filename_display_basename (directory);
  g_autofree char *place = runn_dup_display_path (directory);
  gtk_window_set_title (GTK_WINDOW (self), name);
  adw_window_title_set_subtitle (self->title, place);
  runn_remember_folder (self->settings, directory);
  update (self);
}

static void
show_file (RunnWindow *self, const char *path)
{
  runn_project_show_place (self->project, path, 0, 0);
  runn_project_select_path (self->project, path);
}

static void
may_open_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  RunnWindow *self = RUNN_WINDOW (object);
  g_autofree char *path = user_data;
  if (!runn_save_finish (result))
    return;
  gboolean is_folder = g_file_test (path, G_FILE_TEST_IS_DIR);
  g_autofree char *directory = is_folder ? g_strdup (path) : g_path_get_dirname (path);
  show_folder (self, directory);
  if (!is_folder)
    show_file (self, path);
}

void
runn_window_open (RunnWindow *self, GFile *file)
{
  const char *given = g_file_peek_path (file);
  g_autofree char *path = given ? realpath (given, NULL) : NULL;
  gboolean is_run = given != NULL && g_str_has_suffix (given, RUNN_RUN_FILE_SUFFIX);
  if (path == NULL)
    {
      const char *heading = is_run ? _("Could Not Open the Run") : _("Could Not Open Folder");
      const char *cause = given ? g_strerror (errno) : _("Only local folders can be opened.");
      g_autofree char *name = g_file_get_parse_name (file);
      g_autofree char *message = g_strdup_printf ("%s\n%s", name, cause);
      runn_show_error (GTK_WIDGET (self), heading, message);
      return;
    }

  const char *directory = self->project ? runn_project_get_directory (self->project) : NULL;
  if (is_run && !g_file_test (path, G_FILE_TEST_IS_DIR))
    runn_open_run_file (self, path);
  else if (runn_window_shows_past_run (self))
    {
      RunnWindow *other =
          runn_window_new (gtk_window_get_application (GTK_WINDOW (self)), self->settings);
      gtk_window_present (GTK_WINDOW (other));
      runn_window_open (other, file);
    }
  else if (directory != NULL && runn_path_skip_directory (path, directory) != path &&
           !g_file_test (path, G_FILE_TEST_IS_DIR))
    show_file (self, path);
  else if (g_strcmp0 (directory, path) != 0)
    {
      g_autoptr (GPtrArray) unsaved = dup_unsaved (self);
      runn_ask_to_save_async (GTK_WIDGET (self), unsaved, may_open_cb, g_steal_pointer (&path));
    }
}

/* A run's deferred steps get to clean up before the window goes. */
static void
may_close_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  RunnWindow *self = RUNN_WINDOW (object);
  if (!runn_save_finish (result))
    return;

  int width, height;
  gtk_window_get_default_size (GTK_WINDOW (self), &width, &height);
  g_settings_set (self->settings, "window-size", "(ii)", width, height);
  g_settings_set_boolean (self->settings, "window-maximized",
                          gtk_window_is_maximized (GTK_WINDOW (self)));
  gboolean insists = self->is_leaving;
  self->is_leaving = TRUE;
  gtk_widget_set_sensitive (GTK_WIDGET (self->content), FALSE);
  if (is_running (self))
    (insists ? runn_session_stop : runn_session_leave) (runn_project_get_session (self->project));
  else
    gtk_window_destroy (GTK_WINDOW (self));
}

static gboolean
close_request (GtkWindow *window)
{
  RunnWindow *self = RUNN_WINDOW (window);
  g_autoptr (GPtrArray) unsaved = self->is_leaving ? g_ptr_array_new () : dup_unsaved (self);
  runn_ask_to_save_async (GTK_WIDGET (self), unsaved, may_close_cb, NULL);
  return GDK_EVENT_STOP;
}

RunnProject *
runn_window_get_project (RunnWindow *self)
{
  return self->project;
}

RunnWorkbench *
runn_window_get_workbench (RunnWindow *self)
{
  return self->project ? RUNN_WORKBENCH (adw_toast_overlay_get_child (self->content)) : NULL;
}

GSettings *
runn_window_get_settings (RunnWindow *self)
{
  return self->settings;
}

void
runn_window_show_toast (RunnWindow *self, const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);
  adw_toast_overlay_add_toast (self->content, adw_toast_new (markup));
}

static void
runn_window_dispose (GObject *object)
{
  RunnWindow *self = RUNN_WINDOW (object);
  drop_project (self);
  /* GTK's group of them outlives the window, and would tell it of each change to a setting. */
  g_auto (GStrv) actions = g_action_group_list_actions (G_ACTION_GROUP (self));
  for (char **name = actions; *name != NULL; name++)
    g_action_map_remove_action (G_ACTION_MAP (self), *name);
  if (self->settings != NULL)
    g_signal_handlers_disconnect_by_data (self->settings, self);
  g_clear_object (&self->settings);
  G_OBJECT_CLASS (runn_window_parent_class)->dispose (object);
}

static void
runn_window_class_init (RunnWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = runn_window_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = close_request;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH "/ui/runn-window.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnWindow, title);
  gtk_widget_class_bind_template_child (widget_class, RunnWindow, content);
  gtk_widget_class_bind_template_child (widget_class, RunnWindow, tree_button);
  gtk_widget_class_bind_template_child (widget_class, RunnWindow, inspector_button);
  gtk_widget_class_bind_template_child (widget_class, RunnWindow, run_stack);
}

static void
runn_window_init (RunnWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

RunnWindow *
runn_window_new (GtkApplication *application, GSettings *settings)
{
  int width, height;
  g_settings_get (settings, "window-size", "(ii)", &width, &height);
  RunnWindow *self = g_object_new (RUNN_TYPE_WINDOW, "application", application, "default-width",
                                   width, "default-height", height, "maximized",
                                   g_settings_get_boolean (settings, "window-maximized"), NULL);
  self->settings = g_object_ref (settings);
  adw_toast_overlay_set_child (self->content, runn_welcome_new (settings));
  runn_actions_install (self);
  g_signal_connect_object (settings, "changed::folder-scopes", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  update (self);
  return self;
}

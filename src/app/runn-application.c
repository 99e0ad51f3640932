#include "config.h"

#include "runn-application.h"

#include <glib/gi18n.h>

#include "runn-installation.h"
#include "runn-state.h"
#include "runn-window.h"

struct _RunnApplication
{
  AdwApplication parent_instance;
  GSettings *settings;
};

G_DEFINE_FINAL_TYPE (RunnApplication, runn_application, ADW_TYPE_APPLICATION)

static void
about_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  adw_show_about_window (gtk_application_get_active_window (self), "application-name",
                         _("Runn Desk"), "application-icon", APP_ID, "version", PACKAGE_VERSION,
                            "developer-name",
                            _("The Runn Desk developers"), "comments",
                               _("Test APIs by scenario"), "license-type", GTK_LICENSE_MIT_X11,
                                  "translator-credits", _("translator-credits"), NULL);
}

static void
help_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *uri = runn_installation_dup_help_uri ();
  gtk_show_uri (gtk_application_get_active_window (self), uri, GDK_CURRENT_TIME);
}

static void
quit_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (self));
  for (GList *link = windows; link != NULL; link = link->next)
    gtk_window_close (link->data);
}

static void
update_color_scheme (GSettings *settings)
{
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      g_settings_get_enum (settings, "color-scheme"));
}

static void
add_actions (RunnApplication *self)
{
  static const GActionEntry entries[] = {
    { .name = "about", .activate = about_cb },
    { .name = "help", .activate = help_cb },
    { .name = "quit", .activate = quit_cb },
  };
  g_autoptr (GAction) style = g_settings_create_action (self->settings, "color-scheme");
  g_action_map_add_action (G_ACTION_MAP (self), style);
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  gtk_application_set_accels_for_action (GTK_APPLICATION (self), "app.help",
                                         (const char *[]){ "F1", NULL });
  gtk_application_set_accels_for_action (GTK_APPLICATION (self), "app.quit",
                                         (const char *[]){ "<Control>q", NULL });
}

static void
startup (GApplication *application)
{
  RunnApplication *self = RUNN_APPLICATION (application);
  G_APPLICATION_CLASS (runn_application_parent_class)->startup (application);
  gtk_source_init ();
  gtk_window_set_default_icon_name (APP_ID);
  self->settings = runn_installation_create_settings ();
  g_signal_connect (self->settings, "changed::color-scheme", G_CALLBACK (update_color_scheme),
                    NULL);
  update_color_scheme (self->settings);
  add_actions (self);
}

static void
shut_down (GApplication *application)
{
  runn_state_flush ();
  G_APPLICATION_CLASS (runn_application_parent_class)->shutdown (application);
}

static RunnWindow *
present_window (GApplication *application)
{
  RunnWindow *window =
      runn_window_new (GTK_APPLICATION (application), RUNN_APPLICATION (application)->settings);
  gtk_window_present (GTK_WINDOW (window));
  return window;
}

static void
activate (GApplication *application)
{
  present_window (application);
}

static void
open_files (GApplication *application, GFile **files, int count, const char *hint)
{
  for (int i = 0; i < count; i++)
    runn_window_open (present_window (application), files[i]);
}

static int
handle_local_options (GApplication *application, GVariantDict *options)
{
  if (!g_variant_dict_contains (options, "version"))
    return -1;
  g_print ("runn-desk %s\n", PACKAGE_VERSION);
  return 0;
}

static void
runn_application_finalize (GObject *object)
{
  g_clear_object (&RUNN_APPLICATION (object)->settings);
  G_OBJECT_CLASS (runn_application_parent_class)->finalize (object);
}

static void
runn_application_class_init (RunnApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_application_finalize;
  application_class->startup = startup;
  application_class->shutdown = shut_down;
  application_class->activate = activate;
  application_class->open = open_files;
  application_class->handle_local_options = handle_local_options;
}

static void
runn_application_init (RunnApplication *self)
{
  g_application_set_option_context_parameter_string (G_APPLICATION (self), _("[FOLDER or FILE…]"));
  g_application_add_main_option (G_APPLICATION (self), "version", 0, G_OPTION_FLAG_NONE,
                                 G_OPTION_ARG_NONE, _("Print the version"), NULL);
}

RunnApplication *
runn_application_new (void)
{
  return g_object_new (RUNN_TYPE_APPLICATION, "application-id", APP_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE, NULL);
}

GSettings *
runn_application_get_settings (RunnApplication *self)
{
  return self->settings;
}

#include "config.h"

#include "runn-welcome.h"

#include "runn-digest.h"

#define MAX_RECENT_FOLDERS 5

struct _RunnWelcome
{
  AdwBin parent_instance;
  AdwPreferencesGroup *recent;
};

G_DEFINE_FINAL_TYPE (RunnWelcome, runn_welcome, ADW_TYPE_BIN)

void
runn_remember_folder (GSettings *settings, const char *path)
{
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);
  g_auto (GStrv) old = g_settings_get_strv (settings, "recent-folders");
  const char *uris[MAX_RECENT_FOLDERS + 1] = { uri };
  gsize count = 1;
  for (char **other = old; *other != NULL && count < MAX_RECENT_FOLDERS; other++)
    if (!g_str_equal (*other, uri))
      uris[count++] = *other;
  g_settings_set_strv (settings, "recent-folders", uris);
}

char *
runn_dup_display_path (const char *path)
{
  if (g_str_equal (path, g_get_home_dir ()))
    return g_strdup ("~");
  const char *rest = runn_path_skip_directory (path, g_get_home_dir ());
  g_autofree char *name = g_filename_display_name (rest);
  return g_strconcat (rest == path ? "" : "~/", name, NULL);
}

static void
add_recent_folder (RunnWelcome *self, const char *uri)
{
  g_autofree char *path = g_filename_from_uri (uri, NULL, NULL);
  if (path == NULL)
    return;
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *place = runn_dup_display_path (path);
  g_autofree char *title = g_markup_escape_text (name, -1);
  g_autofree char *subtitle = g_markup_escape_text (place, -1);
  GtkWidget *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "subtitle-lines", 1,
                    "icon-name", "folder-symbolic", "activatable", TRUE, NULL);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "s", uri);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "win.open-recent");
  adw_preferences_group_add (self->recent, row);
  gtk_widget_show (GTK_WIDGET (self->recent));
}

static void
runn_welcome_class_init (RunnWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH "/ui/runn-welcome.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnWelcome, recent);
}

static void
runn_welcome_init (RunnWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
runn_welcome_new (GSettings *settings)
{
  RunnWelcome *self = g_object_new (RUNN_TYPE_WELCOME, NULL);
  g_auto (GStrv) uris = g_settings_get_strv (settings, "recent-folders");
  for (char **uri = uris; *uri != NULL; uri++)
    add_recent_folder (self, *uri);
  return GTK_WIDGET (self);
}

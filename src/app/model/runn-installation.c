#include "config.h"

#include "runn-installation.h"

static GKeyFile *uninstalled;

void
runn_installation_init (const char *program_directory)
{
  g_autofree char *path = g_build_filename (program_directory, "uninstalled.ini", NULL);
  uninstalled = g_key_file_new ();
  g_key_file_load_from_file (uninstalled, path, G_KEY_FILE_NONE, NULL);
}

static char *
dup_uninstalled_path (const char *key)
{
  return g_key_file_get_value (uninstalled, "Paths", key, NULL);
}

GSettings *
runn_installation_create_settings (void)
{
  g_autofree char *built = dup_uninstalled_path ("schemas");
  g_autoptr (GSettingsSchemaSource) source =
      g_settings_schema_source_new_from_directory (built ? built : SCHEMADIR, NULL, FALSE, NULL);
  g_autoptr (GSettingsSchema) schema =
      source ? g_settings_schema_source_lookup (source, APP_ID, FALSE) : NULL;
  return schema ? g_settings_new_full (schema, NULL, NULL) : g_settings_new (APP_ID);
}

char *
runn_installation_dup_examples_path (void)
{
  char *path = dup_uninstalled_path ("examples");
  return path ? path : g_strdup (PKGDATADIR "/examples");
}

char *
runn_installation_dup_help_uri (void)
{
  g_autofree char *path = dup_uninstalled_path ("help");
  return path ? g_strconcat ("ghelp:", path, NULL) : g_strdup ("help:" GETTEXT_PACKAGE);
}

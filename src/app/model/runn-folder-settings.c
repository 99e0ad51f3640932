#include "config.h"

#include "runn-folder-settings.h"

GVariant *
runn_folder_setting_dup (GSettings *settings, const char *key, const char *directory)
{
  g_autoptr (GVariant) folders = g_settings_get_value (settings, key);
  g_autofree char *uri = g_filename_to_uri (directory, NULL, NULL);
  GVariant *array = g_variant_lookup_value (folders, uri, NULL);
  if (array != NULL)
    return array;
  const GVariantType *type =
      g_variant_type_value (g_variant_type_element (g_variant_get_type (folders)));
  return g_variant_ref_sink (g_variant_new_array (g_variant_type_element (type), NULL, 0));
}

void
runn_folder_setting_set (GSettings *settings,
                         const char *key,
                         const char *directory,
                         GVariant *array)
{
  g_autoptr (GVariant) wanted = g_variant_ref_sink (array);
  g_autoptr (GVariant) present = runn_folder_setting_dup (settings, key, directory);
  if (g_variant_equal (present, wanted))
    return;

  g_autofree char *uri = g_filename_to_uri (directory, NULL, NULL);
  g_autoptr (GVariant) old = g_settings_get_value (settings, key);
  GVariantBuilder folders;
  g_variant_builder_init (&folders, g_variant_get_type (old));
  for (gsize i = 0; i < g_variant_n_children (old); i++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (old, i);
      const char *other;
      g_variant_get_child (entry, 0, "&s", &other);
      if (!g_str_equal (other, uri))
        g_variant_builder_add_value (&folders, entry);
    }
  if (g_variant_n_children (wanted) > 0)
    g_variant_builder_add (&folders, "{s@*}", uri, wanted);
  g_settings_set_value (settings, key, g_variant_builder_end (&folders));
}

#include "config.h"

#include "runn-examples.h"

#include "runn-installation.h"

static gboolean
copy_missing (const char *from, const char *to, GError **error)
{
  g_autoptr (GFile) target = g_file_new_for_path (to);
  gboolean exists = g_file_query_exists (target, NULL);
  if (!g_file_test (from, G_FILE_TEST_IS_DIR))
    {
      g_autoptr (GFile) source = g_file_new_for_path (from);
      return exists || g_file_copy (source, target, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL,
                                    NULL, error);
    }

  g_autoptr (GDir) directory = g_dir_open (from, 0, error);
  if (directory == NULL || (!exists && !g_file_make_directory_with_parents (target, NULL, error)))
    return FALSE;
  for (const char *name; (name = g_dir_read_name (directory)) != NULL;)
    {
      g_autofree char *inner_from = g_build_filename (from, name, NULL);
      g_autofree char *inner_to = g_build_filename (to, name, NULL);
      if (!g_str_equal (name, "meson.build") && !copy_missing (inner_from, inner_to, error))
        return FALSE;
    }
  return TRUE;
}

GFile *
runn_examples_copy (GError **error)
{
  g_autofree char *from = runn_installation_dup_examples_path ();
  g_autofree char *to =
      g_build_filename (g_get_user_data_dir (), GETTEXT_PACKAGE, "examples", NULL);
  return copy_missing (from, to, error) ? g_file_new_for_path (to) : NULL;
}

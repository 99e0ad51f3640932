#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>

#include "runn-application.h"
#include "runn-installation.h"

int
main (int argc, char **argv)
{
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  g_set_application_name (_("Runn Desk"));

  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *directory = g_path_get_dirname (program ? program : argv[0]);
  runn_installation_init (directory);

  g_autoptr (RunnApplication) application = runn_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}

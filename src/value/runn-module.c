#include "config.h"

#include "runn-module.h"

#include <dlfcn.h>
#include <gmodule.h>

#include "runn-error.h"

gpointer
runn_module_get_symbol (const char *name, const char *symbol, GError **error)
{
  static const char somewhere_in_the_library = 0;
  Dl_info library = { .dli_fname = "." };
  dladdr (&somewhere_in_the_library, &library);

  g_autofree char *directory = g_path_get_dirname (library.dli_fname);
  g_autofree char *path = g_strdup_printf ("%s/librunn-%s.so", directory, name);
  GModule *module = g_module_open (path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  gpointer address = NULL;
  if (module == NULL || !g_module_symbol (module, symbol, &address))
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "cannot load the %s module: %s", name,
                   g_module_error ());
      return NULL;
    }
  return address;
}

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Finds @symbol in the loadable module @name, which is loaded on first use and then stays. Modules
 * keep heavy libraries out of start-up; they lie beside the engine's library. */
gpointer runn_module_get_symbol (const char *name, const char *symbol, GError **error);

G_END_DECLS

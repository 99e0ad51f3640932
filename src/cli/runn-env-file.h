#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Puts the `NAME=value` lines of a file into the process's environment. */
gboolean runn_env_file_apply (const char *path, GError **error);
/* The variable's value, or NULL if it is unset or empty. */
const char *runn_env_get (const char *name);

G_END_DECLS

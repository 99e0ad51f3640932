#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Finds the app's data, also when it runs from the build directory, where uninstalled.ini lies
 * beside the program. Call it first. */
void runn_installation_init (const char *program_directory);
GSettings *runn_installation_create_settings (void);
char *runn_installation_dup_examples_path (void);
char *runn_installation_dup_help_uri (void);

G_END_DECLS

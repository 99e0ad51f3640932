#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* For GSettings keys that hold an array for each folder's URI. */

GVariant *runn_folder_setting_dup (GSettings *settings, const char *key, const char *directory);
/* Consumes a floating @array. An empty one leaves no trace of the folder. */
void runn_folder_setting_set (GSettings *settings,
                              const char *key,
                              const char *directory,
                              GVariant *array);

G_END_DECLS

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* What a window shows until a folder is open. */
#define RUNN_TYPE_WELCOME (runn_welcome_get_type ())
G_DECLARE_FINAL_TYPE (RunnWelcome, runn_welcome, RUNN, WELCOME, AdwBin)

GtkWidget *runn_welcome_new (GSettings *settings);
void runn_remember_folder (GSettings *settings, const char *path);
char *runn_dup_display_path (const char *path); /* with ~ for the home folder */

G_END_DECLS

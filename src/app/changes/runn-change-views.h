#pragma once

#include <adwaita.h>

#include "runn-repository.h"

G_BEGIN_DECLS

/* A letter for a file and a dot for a folder; hidden if unchanged. Gives the state in words, or
 * NULL. */
const char *runn_label_show_file_state (GtkLabel *label, RunnFileState state, gboolean is_folder);
/* @patch is a unified diff of the file called @name, already masked. */
void runn_show_patch (GtkWindow *parent, const char *name, const char *patch);

G_END_DECLS

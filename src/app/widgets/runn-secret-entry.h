#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* An entry whose text is only dots. GtkPasswordEntry hides its text from the eye, but gives it to
 * any program that asks through the accessibility bus. */
GtkWidget *runn_secret_entry_new (void);
const char *runn_secret_entry_get_secret (GtkEntry *entry);

G_END_DECLS

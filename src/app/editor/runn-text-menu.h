#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* Gives an editor's view a context menu of its extra menu and the clipboard's commands. GTK's own
 * puts so much before the extra menu that on a small screen this is out of sight. */
void runn_text_menu_attach (GtkTextView *view);

G_END_DECLS

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* Shows a new @popover below the character at @at. It is destroyed once it has closed. */
void runn_popover_show_in_text (GtkPopover *popover, GtkTextView *view, const GtkTextIter *at);

G_END_DECLS

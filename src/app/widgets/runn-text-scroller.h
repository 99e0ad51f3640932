#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* Scrolls a text view. Such a view measures lines while it is painted, which is too late to move
 * its scroll bars in the same frame; here they hear of it in the next. */
#define RUNN_TYPE_TEXT_SCROLLER (runn_text_scroller_get_type ())
G_DECLARE_FINAL_TYPE (RunnTextScroller, runn_text_scroller, RUNN, TEXT_SCROLLER, AdwBin)

/* In a layout file, give it a GtkScrolledWindow as its child instead. */
GtkWidget *runn_text_scroller_new (GtkWidget *view);

G_END_DECLS

#pragma once

#include <adwaita.h>
#include <gtksourceview/gtksource.h>

G_BEGIN_DECLS

/* Finds and replaces in one source view at a time. It is hidden until it is opened. */
#define RUNN_TYPE_FIND_BAR (runn_find_bar_get_type ())
G_DECLARE_FINAL_TYPE (RunnFindBar, runn_find_bar, RUNN, FIND_BAR, AdwBin)

GtkWidget *runn_find_bar_new (void);
void runn_find_bar_set_view (RunnFindBar *self, GtkSourceView *view); /* nullable */
void runn_find_bar_open (RunnFindBar *self,
                         const char *text,
                         gboolean replaces); /* NULL keeps the last */
void runn_find_bar_move (RunnFindBar *self, gboolean is_forward);

G_END_DECLS

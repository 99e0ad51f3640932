#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* Views of one value under a heading, with a switcher and a search. */
#define RUNN_TYPE_VIEWER (runn_viewer_get_type ())
G_DECLARE_FINAL_TYPE (RunnViewer, runn_viewer, RUNN, VIEWER, GtkBox)

RunnViewer *runn_viewer_new (const char *heading);
void runn_viewer_add (RunnViewer *self, const char *title, GtkWidget *view);
void runn_viewer_add_button (RunnViewer *self, GtkWidget *button);
void runn_viewer_start_search (RunnViewer *self);

G_END_DECLS

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* A stretch of time within a whole, in the widget's colour. */
#define RUNN_TYPE_BAR (runn_bar_get_type ())
G_DECLARE_FINAL_TYPE (RunnBar, runn_bar, RUNN, BAR, GtkWidget)

GtkWidget *runn_bar_new (void);
void runn_bar_set (RunnBar *self, gint64 start, gint64 length, gint64 whole, const char *style);

G_END_DECLS

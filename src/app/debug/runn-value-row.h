#pragma once

#include <gtk/gtk.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* A line of the console or a watch, and its value, which unfolds as a tree or as JSON. */
#define RUNN_TYPE_VALUE_ROW (runn_value_row_get_type ())
G_DECLARE_FINAL_TYPE (RunnValueRow, runn_value_row, RUNN, VALUE_ROW, GtkBox)

/* @project must outlive it. */
RunnValueRow *runn_value_row_new (RunnProject *project, const char *line);
const char *runn_value_row_get_line (RunnValueRow *self);
void runn_value_row_add_button (RunnValueRow *self, GtkWidget *button);
void runn_value_row_set_unfolded (RunnValueRow *self, gboolean is_unfolded);

/* On a worker. */
void runn_value_row_evaluate (RunnValueRow *self, RunnEvent *event, const char *expression);
/* In place of a value; @style is a class such as "error". */
void runn_value_row_show_note (RunnValueRow *self, const char *note, const char *style);

G_END_DECLS

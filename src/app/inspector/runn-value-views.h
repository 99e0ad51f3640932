#pragma once

#include <gtk/gtk.h>

#include "runn-value.h"

G_BEGIN_DECLS

/* Scrolling views of masked values. Each makes widgets only for what is in sight. */
GtkWidget *runn_value_tree_new (RunnValue *value);
GtkWidget *runn_value_table_new (RunnValue *rows); /* a list of maps of one shape */
GtkWidget *runn_value_text_new (RunnValue *text, const char *label); /* the start of a long one */

G_END_DECLS

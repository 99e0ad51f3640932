#pragma once

#include "runn-field.h"
#include "runn-rows.h"

G_BEGIN_DECLS

/* Scrollable views of masked values, of any size. Put each in runn_panel_new(). */

#define RUNN_TYPE_VALUE_TREE (runn_value_tree_get_type ())
G_DECLARE_FINAL_TYPE (RunnValueTree, runn_value_tree, RUNN, VALUE_TREE, RunnRows)

/* @changed names the members of @field to mark; it is nullable. */
GtkWidget *runn_value_tree_new (RunnField *field, GStrv changed);

#define RUNN_TYPE_VALUE_TEXT (runn_value_text_get_type ())
G_DECLARE_FINAL_TYPE (RunnValueText, runn_value_text, RUNN, VALUE_TEXT, RunnRows)

/* A string as it is; a list or map as indented JSON. */
GtkWidget *runn_value_text_new (RunnValue *value, const char *label);
GtkWidget *runn_value_text_new_hex (RunnValue *bytes, const char *label);
/* For text that grows: the view keeps to its end, unless the reader has scrolled away. */
void runn_value_text_follow (RunnValueText *self, RunnValue *text);

GtkWidget *runn_value_table_new (RunnField *rows); /* a list of maps of one shape */

G_END_DECLS

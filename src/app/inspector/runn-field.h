#pragma once

#include <gtk/gtk.h>

#include "runn-inspection.h"

G_BEGIN_DECLS

#define RUNN_MAX_LABEL_BYTES 4000

/* A masked value and where it lies in an event. It is also a GListModel of the fields in it, which
 * are made only when asked for. It never changes, so any thread may read it. */
#define RUNN_TYPE_FIELD (runn_field_get_type ())
G_DECLARE_FINAL_TYPE (RunnField, runn_field, RUNN, FIELD, GObject)

/* The whole of a part; NULL if @value is. */
RunnField *runn_field_new (RunnEvent *event, RunnEventPart part, RunnValue *value);
/* A value that lies in no part. @expression gives it, and is nullable. */
RunnField *runn_field_new_computed (const char *expression, RunnValue *value);
/* @value is what the JSON in @text reads as. */
RunnField *runn_field_new_parsed (RunnField *text, RunnValue *value);
RunnField *runn_field_dup_child (RunnField *self, guint index);
RunnField *runn_field_dup_member (RunnField *self,
                                  const char *key); /* NULL for NULL, or if absent */

const char *runn_field_get_name (RunnField *self); /* its key or index, fit for a label */
RunnValue *runn_field_get_value (RunnField *self); /* NULL for NULL */
char *runn_field_dup_expression (RunnField *self); /* NULL if no expression reaches it */
gboolean runn_field_can_reveal (RunnField *self);
RunnValue *runn_field_reveal (RunnField *self); /* blocks; nullable */

/* The field that the context menu of @widget, and of all within it, is about. */
void runn_widget_set_field (gpointer widget, RunnField *field);
RunnField *runn_widget_get_field (gpointer widget); /* its own; nullable */

guint runn_value_count_fields (RunnValue *value); /* 0 unless it is a list or map */
RunnValue *runn_value_get_field (RunnValue *value, guint index);
/* Shows a short form of @value, coloured by its kind: `"text"`, `12`, `3 items`. */
void runn_label_show_value (GtkLabel *label, RunnValue *value);

G_END_DECLS

#pragma once

#include <gtk/gtk.h>

#include "runn-value.h"

G_BEGIN_DECLS

/* A named value, and a GListModel of the fields in it, which are made only when asked for. */
#define RUNN_TYPE_FIELD (runn_field_get_type ())
G_DECLARE_FINAL_TYPE (RunnField, runn_field, RUNN, FIELD, GObject)

RunnField *runn_field_new (RunnValue *value);
const char *runn_field_get_name (RunnField *self); /* its key or index */
RunnValue *runn_field_get_value (RunnField *self);

/* Shows a short form of @value, coloured by its kind: `"text"`, `12`, `3 items`. */
void runn_label_show_value (GtkLabel *label, RunnValue *value);

G_END_DECLS

#pragma once

#include "runn-field.h"

G_BEGIN_DECLS

/* A field's value, with an eye beside it if it is masked. */
#define RUNN_TYPE_FIELD_VIEW (runn_field_view_get_type ())
G_DECLARE_FINAL_TYPE (RunnFieldView, runn_field_view, RUNN, FIELD_VIEW, GtkBox)

GtkWidget *runn_field_view_new (void); /* one line that tells the kind: `"text"`, `12` */
GtkWidget *runn_field_view_new_wrapped (RunnField *field); /* the bare text */
void runn_field_view_set (RunnFieldView *self, RunnField *field);
const char *runn_field_view_get_text (RunnFieldView *self);
void runn_field_view_reveal (RunnFieldView *self); /* for a few seconds */

G_END_DECLS

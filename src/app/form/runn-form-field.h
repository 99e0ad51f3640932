#pragma once

#include <adwaita.h>

#include "runn-form.h"

G_BEGIN_DECLS

/* Shows one row of a form. Its signals are
 *
 *   edited (RunnFormField *field), by the user; for a fold, when it is opened or closed
 *   removed (RunnFormField *field)
 *   finished (RunnFormField *field), when the focus leaves it or a choice is made
 */
#define RUNN_TYPE_FORM_FIELD (runn_form_field_get_type ())
G_DECLARE_FINAL_TYPE (RunnFormField, runn_form_field, RUNN, FORM_FIELD, GtkBox)

typedef char *(*RunnFormMasker) (const char *text, gpointer user_data);

RunnFormField *
runn_form_field_new (const RunnFormRow *row, RunnFormMasker mask, gpointer user_data);
const char *runn_form_field_get_id (RunnFormField *self);
gboolean runn_form_field_suits (RunnFormField *self, const RunnFormRow *row);
/* Leaves alone what is being typed, and what was refused until the row itself changes. */
void runn_form_field_update (RunnFormField *self, const RunnFormRow *row, gboolean is_being_typed);
void runn_form_field_show_error (RunnFormField *self, const char *message); /* NULL for none */

/* What the user means, also where dots are shown. */
char *runn_form_field_dup_name (RunnFormField *self);
char *runn_form_field_dup_text (RunnFormField *self);
gboolean runn_form_field_is_open (RunnFormField *self); /* of a fold */

G_END_DECLS

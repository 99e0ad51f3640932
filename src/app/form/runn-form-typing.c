#include "config.h"

#include "runn-form-typing.h"

gboolean
runn_form_typing_is_in (const RunnFormTyping *self, RunnDocument *document, const char *id)
{
  return g_strcmp0 (self->id, id) == 0 && runn_document_has_text (document, self->result);
}

void
runn_form_typing_begin (RunnFormTyping *self, RunnForm *form, const char *id)
{
  runn_form_typing_end (self);
  self->id = g_strdup (id);
  self->form = runn_form_ref (form);
  self->result = runn_text_ref (runn_yaml_get_text (runn_form_get_yaml (form)));
}

static void
replace_edit (RunnDocument *document, RunnText *before, const RunnEdit *edit)
{
  GtkTextBuffer *buffer = runn_document_get_buffer (document);
  if (!runn_document_has_text (document, before))
    gtk_text_buffer_undo (buffer);
  if (runn_document_apply (document, before, edit))
    return;

  /* The buffer had joined our edit to an earlier one. */
  gtk_text_buffer_redo (buffer);
  g_autoptr (RunnText) after = runn_edit_apply (edit, before);
  g_autoptr (RunnEdit) rest = runn_edit_new_between (runn_document_get_text (document), after);
  runn_document_apply (document, runn_document_get_text (document), rest);
}

gboolean
runn_form_typing_change (RunnFormTyping *self,
                         RunnDocument *document,
                         const char *name,
                         const char *text,
                         GError **error)
{
  const RunnFormRow *row = runn_form_find_row (self->form, self->id);
  g_autoptr (RunnEdit) edit = runn_form_change (self->form, row, name, text, error);
  if (edit == NULL)
    return FALSE;
  replace_edit (document, runn_yaml_get_text (runn_form_get_yaml (self->form)), edit);
  runn_text_unref (self->result);
  self->result = runn_text_ref (runn_document_get_text (document));
  return TRUE;
}

void
runn_form_typing_end (RunnFormTyping *self)
{
  g_clear_pointer (&self->id, g_free);
  g_clear_pointer (&self->form, runn_form_unref);
  g_clear_pointer (&self->result, runn_text_unref);
}

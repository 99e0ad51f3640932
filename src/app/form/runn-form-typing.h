#pragma once

#include "runn-document.h"
#include "runn-form.h"

G_BEGIN_DECLS

/* The typing in one row of a form. Each key takes back the edit for the key before it, so the
 * document gets one undoable edit, and nothing of the texts that the row held on the way. */
typedef struct
{
  char *id;         /* of the row; NULL while nothing is typed */
  RunnForm *form;   /* from before the first key */
  RunnText *result; /* the document after the last */
} RunnFormTyping;

gboolean
runn_form_typing_is_in (const RunnFormTyping *self, RunnDocument *document, const char *id);
void runn_form_typing_begin (RunnFormTyping *self, RunnForm *form, const char *id);
/* As runn_form_change(). A refusal leaves the document as it is. */
gboolean runn_form_typing_change (RunnFormTyping *self,
                                  RunnDocument *document,
                                  const char *name,
                                  const char *text,
                                  GError **error);
void runn_form_typing_end (RunnFormTyping *self);

G_END_DECLS

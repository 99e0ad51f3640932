#pragma once

#include "runn-mask.h"
#include "runn-text.h"

G_BEGIN_DECLS

/* A runbook's text with dots for its secrets, in a way that keeps it the same YAML. */
typedef struct
{
  GString *content;
  /* From a masked scalar with `${…}` to its masked value, for the keys that steer a run. */
  RunnValue *substitutes;
  GArray *edits[2]; /* private */
} RunnMaskedText;

/* Adds the credentials anywhere in @text, since a run only learns those of the steps it reaches. */
void runn_masked_text_learn (RunnMask *mask, RunnText *text, RunnValue *environment);

RunnMaskedText *runn_masked_text_new (RunnMask *mask, RunnText *text, RunnValue *environment);
/* Keeps only the places of @text. One that did not load never told what its secrets are. */
RunnMaskedText *runn_masked_text_new_blank (RunnText *text);
void runn_masked_text_free (RunnMaskedText *self);

/* Where an offset of the real text is in the content. */
guint runn_masked_text_map (RunnMaskedText *self, guint offset);

G_END_DECLS

#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* A part of an expression with the value that it had, and its operands. */
typedef struct _RunnExplanation RunnExplanation;
struct _RunnExplanation
{
  char *label;         /* its source, tidied */
  RunnValue *value;    /* NULL for a literal, and where there is a note */
  const char *note;    /* static, such as "not evaluated"; or NULL */
  gboolean is_diff;    /* the value is the text of a failed compare()'s differences */
  GPtrArray *children; /* never NULL */
};

RunnExplanation *runn_explanation_new (char *label_take, RunnValue *value); /* value is nullable */
void runn_explanation_free (RunnExplanation *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnExplanation, runn_explanation_free)

/* The tree as lines of text. A value longer than @value_limit bytes is cut. */
void runn_explanation_format (const RunnExplanation *self, GString *out, gsize value_limit);

G_END_DECLS

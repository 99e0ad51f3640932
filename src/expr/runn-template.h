#pragma once

#include "runn-expr.h"

G_BEGIN_DECLS

/* A tree of values whose strings and keys may hold {{ }}, scanned once. Immutable. */
typedef struct _RunnTemplate RunnTemplate;

typedef enum
{
  RUNN_TEMPLATE_TREE,
  /* A map of an include's `vars` or a custom runner's `params`: directly in it, toJSON() stays text
   * and joined digits are a number. */
  RUNN_TEMPLATE_PARAMETERS,
} RunnTemplateStyle;

/* Where an expansion failed: a string of the written tree, and a part of that string. */
typedef struct
{
  RunnValue *string;
  RunnSpan span;
} RunnTemplateFault;

RunnTemplate *runn_template_new (RunnValue *tree, RunnTemplateStyle style);
void runn_template_free (RunnTemplate *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnTemplate, runn_template_free)

gboolean runn_template_is_constant (const RunnTemplate *self);
RunnValue *runn_template_expand (const RunnTemplate *self,
                                 RunnEval *eval,
                                 RunnTemplateFault *fault, /* nullable */
                                 GError **error);

/* For a place that needs a structure: a lone template's JSON text, parsed; else @value itself. */
RunnValue *runn_template_result_as_structure (RunnValue *value);

G_END_DECLS

#pragma once

#include "runn-outline.h"

G_BEGIN_DECLS

typedef struct
{
  char *path;    /* another file, which need not exist; NULL for the same text */
  RunnSpan span; /* in the same text */
} RunnDefinition;

/* Where the var, step, bound name, runner, need, alias or local file at @offset comes from; NULL
 * if there is no such place. */
RunnDefinition *runn_definition_find (const RunnOutline *outline, guint offset);
void runn_definition_free (RunnDefinition *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnDefinition, runn_definition_free)

G_END_DECLS

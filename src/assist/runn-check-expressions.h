#pragma once

#include "runn-checker.h"
#include "runn-outline.h"
#include "runn-syntax.h"

G_BEGIN_DECLS

/* The least that the outline leaves of a `${A}`. */
#define RUNN_BLANKED_VARIABLE "____"

/* The check of one expression. */
typedef struct
{
  RunnChecker *checker;
  const RunnSite *site;
  RunnValue *bound;        /* a map whose keys are the names that its book binds; nullable */
  RunnValue *step_indexes; /* by their names */
  const RunnNode *probed;  /* the operand that was last compared with null */
} RunnSiteCheck;

static inline gboolean
runn_site_check_binds (const RunnSiteCheck *self, RunnValue *name)
{
  return runn_map_lookup (self->bound, name) != NULL;
}

/* @part is of the expression's source. */
RunnDiagnostic *runn_site_check_add (const RunnSiteCheck *self,
                                     RunnSeverity severity,
                                     const char *code,
                                     RunnSpan part,
                                     const char *format,
                                     ...) G_GNUC_PRINTF (5, 6);

/* Checks the names, vars and steps that @node reads. Returns whether its children remain to do. */
gboolean runn_check_references (RunnSiteCheck *self, const RunnNode *node);

G_END_DECLS

#pragma once

#include "runn-results.h"

G_BEGIN_DECLS

/* Something that went wrong, at the innermost place that knows why. Its texts are masked. */
typedef struct
{
  RunnResult *result;
  RunnProblem *problem; /* always has a text */
  char *place;          /* `path:line:column` */
  char *operands;       /* the tree of a false condition; nullable */
  GPtrArray *repeats;   /* results of the same step that failed alike in later rounds */
} RunnFailure;

void runn_failure_free (RunnFailure *self);

/* The RunnFailures of @result and all inside it. Rounds that `until` tried again are not among
 * them. */
GPtrArray *runn_failures_find (RunnResult *result);
/* Those of a whole run, as a list of lists: one for each cause. */
GPtrArray *runn_failures_group (RunnResults *results);

/* What follows the message: includes and rounds, source, operands and exchange, with each line
 * after @indent. */
void runn_failure_append_details (const RunnFailure *self,
                                  GString *out,
                                  const char *indent,
                                  gboolean has_colour);
void runn_failure_append_source (const RunnFailure *self,
                                 GString *out,
                                 const char *indent,
                                 gboolean has_colour);
/* The place, the message and the details, as harmless text. */
char *runn_failure_describe (const RunnFailure *self);

G_END_DECLS

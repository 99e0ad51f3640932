#pragma once

#include "runn-event.h"

G_BEGIN_DECLS

/* What a finished step or round left, masked. Any member may be NULL. */
typedef struct
{
  RunnOutcome outcome;
  RunnSkip skip;
  const char *runner_type;
  RunnValue *arguments;
  RunnValue *details;
  RunnValue *record;
  RunnValue *request_body; /* parsed, if it is JSON */
  RunnProblem *problem;
  RunnExplanation *explanation;
  RunnEvent *event;
} RunnResult;

void runn_result_free (RunnResult *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnResult, runn_result_free)

/* Masks on another thread, since a reply may be large. */
void runn_result_read_async (RunnEvent *event,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
RunnResult *runn_result_read_finish (GAsyncResult *result); /* NULL if cancelled */

G_END_DECLS

#pragma once

#include "runn-evaluator-private.h"

G_BEGIN_DECLS

/* What each node gave during one evaluation, from which the explanation is made. */
RunnTrace *runn_trace_new (void);
void runn_trace_free (RunnTrace *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnTrace, runn_trace_free)

/* Both give the trace to go on with. @value is NULL after an error. */
RunnTrace *runn_trace_enter (RunnTrace *self, const RunnNode *node);
RunnTrace *runn_trace_leave (RunnTrace *self, RunnValue *value);
/* The last operand of this call was its predicate, applied to the item at @index. */
void runn_trace_end_round (RunnTrace *self, gsize index);
void runn_trace_set_diff (RunnTrace *self, RunnValue *text_take);

RunnExplanation *runn_trace_explain (RunnTrace *self, const char *source, GArray *tokens);

G_END_DECLS

#pragma once

#include "runn-completion.h"
#include "runn-project.h"

G_BEGIN_DECLS

/* The last result of each step of a document. Unlike those in the tree, they outlast a run that
 * does not reach the step. */
#define RUNN_TYPE_STEP_RESULTS (runn_step_results_get_type ())
G_DECLARE_FINAL_TYPE (RunnStepResults, runn_step_results, RUNN, STEP_RESULTS, GObject)

RunnStepResults *runn_step_results_new (RunnProject *project, RunnDocument *document);
/* As they are now, for any thread to read through runn_step_results_as_last_run(). */
GPtrArray *runn_step_results_dup (RunnStepResults *self);
RunnLastRun runn_step_results_as_last_run (GPtrArray *results);

G_END_DECLS

#pragma once

#include "runn-options.h"
#include "runn-results.h"

G_BEGIN_DECLS

/* The reports that `--format json`, `--report` and `--profile` ask for. */
typedef struct _RunnOutputs RunnOutputs;

RunnOutputs *runn_outputs_new (RunnOptions *options, GError **error);
void runn_outputs_free (RunnOutputs *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnOutputs, runn_outputs_free)

RunnResultsFlags runn_outputs_get_needs (RunnOutputs *self);
void runn_outputs_ask_for_events (RunnOutputs *self, RunnSuiteOptions *options);
/* Before the run, so that a bad path shows at once and no stale report outlives a crash. */
gboolean
runn_outputs_open (RunnOutputs *self, RunnSuite *suite, const char *directory, GError **error);
/* For a run that cannot start: no earlier report may pass for this one's. */
void runn_outputs_abandon (RunnOutputs *self, const GError *cause, RunnConsole *console);
/* Writes all that can be written, and gives the first error. */
gboolean
runn_outputs_write (RunnOutputs *self, RunnResults *results, RunnConsole *console, GError **error);

G_END_DECLS

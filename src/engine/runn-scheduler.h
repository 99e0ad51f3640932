#pragma once

#include "runn-suite-private.h"

G_BEGIN_DECLS

/* Starts the runbooks of a plan as their needs, their `concurrency` keys and the limit allow. */
typedef struct _RunnScheduler RunnScheduler;

/* Prepares every runbook, so that what is wrong with one shows before any has sent a thing. */
RunnScheduler *runn_scheduler_new (RunnSuite *suite, GError **error);
void runn_scheduler_free (RunnScheduler *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnScheduler, runn_scheduler_free)

/* Returns on @task whether every runbook passed. */
void runn_scheduler_run (RunnScheduler *self, GTask *task);

G_END_DECLS

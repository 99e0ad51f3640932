#pragma once

#include "runn-plan.h"

G_BEGIN_DECLS

/* For each runbook of @plan, the masked map {id, desc?, labels?, if?, steps_count, path}. */
RunnValue *runn_listing_new (const RunnPlan *plan, RunnValue *environment);

G_END_DECLS

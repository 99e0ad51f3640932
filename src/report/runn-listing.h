#pragma once

#include "runn-mask.h"
#include "runn-plan.h"

G_BEGIN_DECLS

/* For each runbook of @plan, the masked map {id, desc?, labels?, if?, steps_count, path}. */
RunnValue *runn_listing_new (const RunnPlan *plan, RunnValue *environment);
/* Adds the secrets that can be told without a run: those in the runbook's text or in `${NAME}`. */
void runn_listing_add_secrets (RunnMask *mask, const RunnBook *book, RunnValue *environment);

G_END_DECLS

#pragma once

#include "runn-event.h"

G_BEGIN_DECLS

/* Whether the calls of this runner type can be captured. */
gboolean runn_capture_knows (const char *runner_type);
/* Adds the steps that repeat an EXCHANGE event through the runner @name, with a test of the answer.
 * Each secret is `${NAME}`, and its name joins the set @variables. */
void runn_capture_add_steps (RunnBuilder *steps,
                             RunnEvent *event,
                             const char *name,
                             GHashTable *variables);
/* The same for the runner's definition; NULL if it has none. */
RunnValue *runn_capture_dup_definition (RunnEvent *event, GHashTable *variables);

G_END_DECLS

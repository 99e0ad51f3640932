#pragma once

#include "runn-results.h"

G_BEGIN_DECLS

/* The lines of `--verbose`, indented by how deep the runbook is included. */
void runn_verbose_append_heading (GString *out, RunnResults *results, RunnTrail *book);
/* A finished runbook or step with all that it holds. */
void
runn_verbose_append (GString *out, RunnResults *results, RunnResult *result, gboolean has_colour);

G_END_DECLS

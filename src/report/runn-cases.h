#pragma once

#include "runn-failure.h"

G_BEGIN_DECLS

/* A step of a root runbook as a test case, for the formats that know only a flat list of them. A
 * runbook that failed outside its steps, or has none, is also a case itself. */
typedef struct
{
  RunnResult *result;
  char *title; /* masked */
  RunnOutcome outcome;
  GPtrArray *failures; /* of every round, and of deferred steps that it included */
} RunnCase;

GPtrArray *runn_cases_list (RunnResults *results, RunnResult *root);
/* All its failures, in full, as harmless text. */
char *runn_case_describe_failures (const RunnCase *self);

G_END_DECLS

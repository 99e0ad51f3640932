#pragma once

#include "runn-plan.h"

G_BEGIN_DECLS

/* How many steps of @plan, as they are written, call each operation of their runners' OpenAPI
 * documents: a list of {key: "title:version", coverages: {"GET /path": count}}, sorted by key, with
 * the operations by path and then method. @vars (nullable) is as in RunnSuiteOptions. It runs
 * nothing, but blocks to fetch a remote document. */
RunnValue *runn_http_coverage_measure (RunnLoader *loader,
                                       const RunnPlan *plan,
                                       RunnValue *vars,
                                       GError **error);

G_END_DECLS

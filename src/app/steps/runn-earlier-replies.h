#pragma once

#include "runn-project.h"

G_BEGIN_DECLS

/* What expressions saw as `steps` in the last run of the runbook at @path, for the steps before
 * @position. It is not masked: compare with it, and never show it. */
RunnValue *runn_project_dup_earlier_replies (RunnProject *project,
                                             const char *path,
                                             RunnYaml *yaml,
                                             guint position);

G_END_DECLS

#pragma once

#include "runn-edit.h"
#include "runn-inspection.h"

G_BEGIN_DECLS

/* From a step's result back to its runbook, as that is now written. @yaml was read with no
 * substitution. All of this may read the disk. */

/* Makes the step of @event require that @expression still gives @value. Where that is a secret or
 * too long to write, the test asks only that it is there. */
RunnEdit *runn_result_add_test (RunnEvent *event,
                                RunnYaml *yaml,
                                const char *expression,
                                RunnValue *value,
                                GError **error);
RunnEdit *runn_result_bind (RunnEvent *event,
                            RunnYaml *yaml,
                            const char *name,
                            const char *expression,
                            GError **error);
/* The step's `test` with its variables filled in; NULL if it has none, or the one that ran. */
char *runn_result_dup_edited_test (RunnEvent *event, RunnYaml *yaml, RunnValue *environment);

G_END_DECLS

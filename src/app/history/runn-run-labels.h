#pragma once

#include "runn-item.h"
#include "runn-run-file.h"

G_BEGIN_DECLS

/* How a recorded run reads, in valid UTF-8. */

char *runn_run_info_dup_time (const RunnRunInfo *run);      /* "2 Jan 2027, 14:05:09" */
char *runn_run_info_dup_targets (const RunnRunInfo *run);   /* "a.yml and 3 more" */
char *runn_run_info_dup_verdict (const RunnRunInfo *run);   /* "1 failed · 4 passed" */
char *runn_run_info_dup_file_name (const RunnRunInfo *run); /* to save it under */
RunnStatus runn_run_info_get_status (const RunnRunInfo *run);

G_END_DECLS

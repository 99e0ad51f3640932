#pragma once

#include "runn-event.h"
#include "runn-loader.h"

G_BEGIN_DECLS

/* An HTTP step as a curl command for bash, with $NAME in the place of each secret. Both fail for a
 * step of another kind. */

/* What a finished step sent, in a run with the option wants_details. */
char *runn_event_dup_curl (RunnEvent *event, GError **error);

/* What step @index of the runbook at @path would send. A variable that is not set stays $NAME, and
 * what only a run can tell stays as it is written, in its {{ }}. */
char *runn_step_dup_curl (const RunnLoaderOptions *options,
                          const char *path,
                          guint index,
                          GError **error);

G_END_DECLS

#pragma once

#include "runn-error.h"
#include "runn-runner.h"

G_BEGIN_DECLS

/* Sets a RUNN_ERROR_INVALID, and always returns FALSE. */
gboolean runn_refuse (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Each reads @key of a definition or a step's arguments, and leaves *@out as it is if the key is
 * absent or null, or @map is no map. */
gboolean runn_option_read_bool (RunnValue *map, const char *key, gboolean *out, GError **error);
gboolean runn_option_read_duration (RunnValue *map, const char *key, gint64 *out, GError **error);
/* An empty string counts as absent. */
gboolean
runn_option_read_string (RunnValue *map, const char *key, const char **out, GError **error);

/* Whether @key is there, and neither null nor an empty string. */
gboolean runn_option_is_set (RunnValue *map, const char *key);
/* Whether @definition is a string that starts with @prefix. */
gboolean runn_definition_has_prefix (RunnValue *definition, const char *prefix);

/* A setting that a runner or step may leave to the level above it. */
#define RUNN_OPTION_UNSET (-1)

/* Whether to trace a call: the `trace` of @step decides, else @runner_trace, else the runbook. */
gboolean runn_option_decide_trace (RunnCall *call,
                                   RunnValue *step,
                                   gboolean runner_trace,
                                   gboolean *traces,
                                   GError **error);

/* The first line of @key that is not blank, for a summary; NULL if there is none. */
char *runn_option_dup_first_line (RunnValue *map, const char *key);

G_END_DECLS

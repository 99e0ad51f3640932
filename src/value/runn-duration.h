#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

#define RUNN_SECOND G_GINT64_CONSTANT (1000000000)

typedef enum
{
  RUNN_DURATION_NEEDS_UNIT,
  RUNN_DURATION_BARE_SECONDS,
} RunnDurationSyntax;

/* Reads a duration as options write it: `1m30s`, `1.5 sec`, `2 days`. */
gboolean runn_duration_parse (const char *text,
                              RunnDurationSyntax syntax,
                              gint64 *nanoseconds,
                              GError **error);
/* The same for an option's value, which may also be a number or a duration. */
gboolean runn_duration_from_value (RunnValue *value,
                                   RunnDurationSyntax syntax,
                                   gint64 *nanoseconds,
                                   GError **error);

G_END_DECLS

#pragma once

#include "runn-text.h"

G_BEGIN_DECLS

#define RUNN_ERROR (runn_error_quark ())

typedef enum
{
  RUNN_ERROR_SYNTAX,  /* text that cannot be parsed */
  RUNN_ERROR_INVALID, /* a runbook, option or argument that makes no sense; retrying is useless */
  RUNN_ERROR_EVAL,    /* an expression that cannot be evaluated */
  RUNN_ERROR_SCOPE,   /* needs a scope that was not granted */
  RUNN_ERROR_LIMIT,   /* past a stated limit */
  RUNN_ERROR_FAILED,  /* the work itself failed, and may go better next time */
  RUNN_ERROR_PENDING, /* evaluation needs an answer first; see RunnEval */
} RunnErrorCode;

GQuark runn_error_quark (void);

/* An error of this domain can know its place. The place survives g_error_copy() and
 * g_prefix_error(), and is not part of the message. */
GError *
runn_error_new_at (RunnErrorCode code, RunnText *text, RunnSpan span, const char *format, ...)
    G_GNUC_PRINTF (4, 5);
/* Always returns FALSE. */
gboolean runn_set_error_at (GError **error,
                            RunnErrorCode code,
                            RunnText *text,
                            RunnSpan span,
                            const char *format,
                            ...) G_GNUC_PRINTF (5, 6);
/* Gives *@error a place unless it has one. An error of another domain becomes RUNN_ERROR_FAILED. */
void runn_error_place (GError **error, RunnText *text, RunnSpan span);
/* The text that the error is in, or NULL. Takes any domain. */
RunnText *runn_error_get_place (const GError *error, RunnSpan *span);
/* `path:line:column: message`, or the message alone. */
char *runn_error_describe (const GError *error);

G_END_DECLS

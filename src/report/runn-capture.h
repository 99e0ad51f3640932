#pragma once

#include "runn-suite.h"

G_BEGIN_DECLS

/* Turns the calls that runbooks really made into runbooks that expect the same answers. */
typedef struct _RunnCapture RunnCapture;

/* Listens to @suite, which needs the option wants_details, until it is freed. */
RunnCapture *runn_capture_new (RunnSuite *suite);
void runn_capture_free (RunnCapture *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnCapture, runn_capture_free)

/* After the run: a file for each root runbook that was not skipped. */
gboolean runn_capture_save (RunnCapture *self, const char *directory, GError **error);

G_END_DECLS

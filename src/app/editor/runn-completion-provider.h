#pragma once

#include "runn-step-results.h"

G_BEGIN_DECLS

/* Offers what runn_complete() finds, asking it on a worker after each key. */
#define RUNN_TYPE_COMPLETION_PROVIDER (runn_completion_provider_get_type ())
G_DECLARE_FINAL_TYPE (RunnCompletionProvider,
                      runn_completion_provider,
                      RUNN,
                      COMPLETION_PROVIDER,
                      GObject)

GtkSourceCompletionProvider *runn_completion_provider_new (RunnProject *project,
                                                           RunnDocument *document,
                                                           RunnStepResults *results);

G_END_DECLS

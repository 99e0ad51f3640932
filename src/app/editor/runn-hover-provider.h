#pragma once

#include "runn-notice-marks.h"
#include "runn-step-results.h"

G_BEGIN_DECLS

/* Shows the problems under the pointer with their fixes, and what runn_hover_find() has to say. */
#define RUNN_TYPE_HOVER_PROVIDER (runn_hover_provider_get_type ())
G_DECLARE_FINAL_TYPE (RunnHoverProvider, runn_hover_provider, RUNN, HOVER_PROVIDER, GObject)

GtkSourceHoverProvider *runn_hover_provider_new (RunnProject *project,
                                                 RunnDocument *document,
                                                 RunnStepResults *results,
                                                 RunnNoticeMarks *marks);

G_END_DECLS

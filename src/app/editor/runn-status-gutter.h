#pragma once

#include "runn-project.h"

G_BEGIN_DECLS

/* Draws each step's result beside its first line, and a bar along the selected step. */
#define RUNN_TYPE_STATUS_GUTTER (runn_status_gutter_get_type ())
G_DECLARE_FINAL_TYPE (RunnStatusGutter,
                      runn_status_gutter,
                      RUNN,
                      STATUS_GUTTER,
                      GtkSourceGutterRenderer)

GtkSourceGutterRenderer *runn_status_gutter_new (RunnProject *project, RunnDocument *document);

G_END_DECLS

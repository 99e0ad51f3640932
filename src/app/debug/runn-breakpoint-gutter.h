#pragma once

#include <gtksourceview/gtksource.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* A file's breakpoints, which a click sets, and an arrow at the step where the run is paused. */
#define RUNN_TYPE_BREAKPOINT_GUTTER (runn_breakpoint_gutter_get_type ())
G_DECLARE_FINAL_TYPE (RunnBreakpointGutter,
                      runn_breakpoint_gutter,
                      RUNN,
                      BREAKPOINT_GUTTER,
                      GtkSourceGutterRenderer)

GtkSourceGutterRenderer *runn_breakpoint_gutter_new (RunnProject *project, RunnDocument *document);

G_END_DECLS

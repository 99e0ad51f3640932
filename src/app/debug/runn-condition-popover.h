#pragma once

#include <gtksourceview/gtksource.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* Asks for the condition of a breakpoint, beside @step in the @view of its file. */
void runn_condition_popover_show (RunnProject *project, GtkSourceView *view, RunnItem *step);

G_END_DECLS

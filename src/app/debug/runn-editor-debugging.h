#pragma once

#include <gtksourceview/gtksource.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* Gives the @view of @document its breakpoints, and the debugger's part of the context menu. */
void runn_editor_add_debugging (GtkSourceView *view, RunnProject *project, RunnDocument *document);

G_END_DECLS

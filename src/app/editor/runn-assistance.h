#pragma once

#include "runn-project.h"

G_BEGIN_DECLS

/* Gives the view of @document its problem marks, colours, completion, hover, indenting, and the
 * keys of the window's code commands. */
void runn_assistance_attach (GtkSourceView *view, RunnProject *project, RunnDocument *document);

G_END_DECLS

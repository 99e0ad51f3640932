#pragma once

#include "runn-project.h"

G_BEGIN_DECLS

/* Lets the steps in the tree be dragged to another place in their runbook, and renamed and
 * deleted by key. */
void runn_step_drag_attach (GtkListView *list, RunnProject *project);

G_END_DECLS

#pragma once

#include "runn-project.h"

G_BEGIN_DECLS

/* The pages of the bottom pane. @project must outlive them. */
GtkWidget *runn_problems_page_new (RunnProject *project);
GtkWidget *runn_output_page_new (RunnProject *project);
GtkWidget *runn_timeline_page_new (RunnProject *project);

G_END_DECLS

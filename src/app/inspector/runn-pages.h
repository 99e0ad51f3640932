#pragma once

#include "runn-result.h"

G_BEGIN_DECLS

/* The inspector's pages, each made anew for a result. */
GtkWidget *runn_request_page_new (const RunnResult *result);
GtkWidget *runn_response_page_new (const RunnResult *result);
GtkWidget *runn_test_page_new (const RunnResult *result);
GtkWidget *runn_variables_page_new (const RunnResult *result);
/* Stands in for the test page while the test is not the one that ran. */
GtkWidget *runn_preview_page_new (const RunnEvaluation *preview);

/* Values side by side. A side that is NULL is absent. */
GtkGrid *runn_diff_grid_new (const char *left_title, const char *right_title);
void runn_diff_grid_add (GtkGrid *grid,
                         int index,
                         const char *path,
                         const char *left,
                         const char *right);
GtkWidget *runn_diff_view_new (const char *differences); /* as runn_diff_format() writes them */

G_END_DECLS

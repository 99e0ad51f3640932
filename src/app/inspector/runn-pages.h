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

GtkWidget *runn_diff_view_new (const char *differences); /* as runn_diff_format() writes them */

G_END_DECLS

#pragma once

#include <gtk/gtk.h>

#include "runn-result.h"

G_BEGIN_DECLS

/* The inspector's pages, each made anew for a result. */
GtkWidget *runn_request_page_new (const RunnResult *result);
GtkWidget *runn_response_page_new (const RunnResult *result);
GtkWidget *runn_test_page_new (const RunnResult *result);

G_END_DECLS

#pragma once

#include <adwaita.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* The bottom page that searches all the text in the folder. It keeps up while it is shown. */
#define RUNN_TYPE_SEARCH_PAGE (runn_search_page_get_type ())
G_DECLARE_FINAL_TYPE (RunnSearchPage, runn_search_page, RUNN, SEARCH_PAGE, AdwBin)

GtkWidget *runn_search_page_new (RunnProject *project);
void runn_search_page_start (RunnSearchPage *self, const char *text); /* NULL keeps the last */

G_END_DECLS

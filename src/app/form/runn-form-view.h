#pragma once

#include "runn-editor-page.h"

G_BEGIN_DECLS

/* The form of the step at a page's cursor, or of its runbook. */
#define RUNN_TYPE_FORM_VIEW (runn_form_view_get_type ())
G_DECLARE_FINAL_TYPE (RunnFormView, runn_form_view, RUNN, FORM_VIEW, AdwBin)

/* Puts one after @text, a child of a box in @page. The window's "editor-view" says which shows. */
void runn_form_view_attach (RunnEditorPage *page, RunnProject *project, GtkWidget *text);

G_END_DECLS

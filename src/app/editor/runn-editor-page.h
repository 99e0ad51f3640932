#pragma once

#include <adwaita.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* One document in a source view. Moving its cursor selects the step there. */
#define RUNN_TYPE_EDITOR_PAGE (runn_editor_page_get_type ())
G_DECLARE_FINAL_TYPE (RunnEditorPage, runn_editor_page, RUNN, EDITOR_PAGE, AdwBin)

GtkWidget *runn_editor_page_new (RunnProject *project, RunnDocument *document);
RunnDocument *runn_editor_page_get_document (RunnEditorPage *self);
GtkSourceView *runn_editor_page_get_view (RunnEditorPage *self);
/* Leaves the selection be. Both count from 1; column 0 is the line's first word. */
void runn_editor_page_go_to (RunnEditorPage *self, guint line, guint column);
void runn_editor_page_select_at_cursor (RunnEditorPage *self);

G_END_DECLS

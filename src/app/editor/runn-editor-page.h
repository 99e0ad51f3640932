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
/* After an edit, so that the scroll bars are right in the next frame. The view may lose its place.
 */
void runn_editor_page_measure_lines (RunnEditorPage *self);
void runn_editor_page_select_at_cursor (RunnEditorPage *self);

G_END_DECLS

#pragma once

#include <adwaita.h>

#include "runn-editor-page.h"
#include "runn-find-bar.h"

G_BEGIN_DECLS

/* A tab for each open document. It starts with the folder's drafts and its last tabs.
 * Its one signal is "page-changed", when another tab or none is in front. */
#define RUNN_TYPE_EDITOR_PANE (runn_editor_pane_get_type ())
G_DECLARE_FINAL_TYPE (RunnEditorPane, runn_editor_pane, RUNN, EDITOR_PANE, AdwBin)

GtkWidget *runn_editor_pane_new (RunnProject *project);
RunnEditorPage *runn_editor_pane_get_page (RunnEditorPane *self); /* the one in front; nullable */
RunnFindBar *runn_editor_pane_get_find_bar (RunnEditorPane *self);
void runn_editor_pane_close_page (RunnEditorPane *self);
/* Closes the tabs of a file, or of all in a folder, except those with unsaved edits. */
void runn_editor_pane_close_unedited (RunnEditorPane *self, const char *path);

G_END_DECLS

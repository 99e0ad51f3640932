#pragma once

#include <adwaita.h>

#include "runn-editor-pane.h"
#include "runn-inspector.h"
#include "runn-record-bar.h"
#include "runn-tree-pane.h"

G_BEGIN_DECLS

/* Lays out the panes of one project. */
#define RUNN_TYPE_WORKBENCH (runn_workbench_get_type ())
G_DECLARE_FINAL_TYPE (RunnWorkbench, runn_workbench, RUNN, WORKBENCH, AdwBin)

GtkWidget *runn_workbench_new (RunnProject *project, GSettings *settings, int width);
RunnEditorPane *runn_workbench_get_editor (RunnWorkbench *self);
RunnInspector *runn_workbench_get_inspector (RunnWorkbench *self);
RunnRecordBar *runn_workbench_get_record_bar (RunnWorkbench *self);
RunnTreePane *runn_workbench_get_tree (RunnWorkbench *self);
void runn_workbench_show_bottom_page (RunnWorkbench *self, const char *name); /* "" hides it */
GtkWidget *runn_workbench_get_bottom_page (RunnWorkbench *self, const char *name);

G_END_DECLS

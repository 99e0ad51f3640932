#pragma once

#include "runn-project.h"

G_BEGIN_DECLS

/* The context menu of every widget with a RunnField in a pane. Its one signal is "edited", after it
 * has changed a runbook. */
#define RUNN_TYPE_FIELD_MENU (runn_field_menu_get_type ())
G_DECLARE_FINAL_TYPE (RunnFieldMenu, runn_field_menu, RUNN, FIELD_MENU, GObject)

/* @pane owns it. */
RunnFieldMenu *runn_field_menu_attach (GtkWidget *pane, RunnProject *project);
/* The step that tests and bindings go to; nullable. */
void runn_field_menu_set_event (RunnFieldMenu *self, RunnEvent *event);

G_END_DECLS

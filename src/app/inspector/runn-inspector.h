#pragma once

#include <adwaita.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* The selected step as it really ran. */
#define RUNN_TYPE_INSPECTOR (runn_inspector_get_type ())
G_DECLARE_FINAL_TYPE (RunnInspector, runn_inspector, RUNN, INSPECTOR, AdwBin)

GtkWidget *runn_inspector_new (RunnProject *project);
void runn_inspector_show_page (RunnInspector *self, const char *name); /* "request", "test"… */
/* While it is pinned, it stays with its step whatever is selected. */
void runn_inspector_set_pinned (RunnInspector *self, gboolean is_pinned);
gboolean runn_inspector_is_pinned (RunnInspector *self);
void runn_inspector_start_search (RunnInspector *self);

G_END_DECLS

#pragma once

#include <adwaita.h>

#include "runn-workbench.h"

G_BEGIN_DECLS

/* The header bar over the welcome page or one project's workbench. Its commands are in actions/. */
#define RUNN_TYPE_WINDOW (runn_window_get_type ())
G_DECLARE_FINAL_TYPE (RunnWindow, runn_window, RUNN, WINDOW, AdwApplicationWindow)

RunnWindow *runn_window_new (GtkApplication *application, GSettings *settings);
/* Opens a folder, a file and its folder, or a run file. Leaving a folder asks about unsaved work.
 */
void runn_window_open (RunnWindow *self, GFile *file);
/* Only for a window that has no real folder open. It never has one afterwards. */
void runn_window_show_past_run (RunnWindow *self, RunnPastRun *past_take);
gboolean runn_window_shows_past_run (RunnWindow *self);
RunnProject *runn_window_get_project (RunnWindow *self);     /* nullable */
RunnWorkbench *runn_window_get_workbench (RunnWindow *self); /* nullable */
GSettings *runn_window_get_settings (RunnWindow *self);
void runn_window_show_toast (RunnWindow *self, const char *text);

G_END_DECLS

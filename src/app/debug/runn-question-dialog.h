#pragma once

#include <gtk/gtk.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* Asks what input(), secret() and select() want to know, in dialogs over the window of @owner. */
void runn_question_dialog_serve (GtkWidget *owner, RunnProject *project);

G_END_DECLS

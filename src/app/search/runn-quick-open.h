#pragma once

#include <adwaita.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* Goes to a file or step by a few letters of its name. */
#define RUNN_TYPE_QUICK_OPEN (runn_quick_open_get_type ())
G_DECLARE_FINAL_TYPE (RunnQuickOpen, runn_quick_open, RUNN, QUICK_OPEN, AdwWindow)

void runn_quick_open_present (GtkWindow *parent, RunnProject *project);

G_END_DECLS

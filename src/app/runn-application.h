#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* Each start is a process of its own, so that runbooks see the environment it was started in. */
#define RUNN_TYPE_APPLICATION (runn_application_get_type ())
G_DECLARE_FINAL_TYPE (RunnApplication, runn_application, RUNN, APPLICATION, AdwApplication)

RunnApplication *runn_application_new (void);
GSettings *runn_application_get_settings (RunnApplication *self); /* once it has started */

G_END_DECLS

#pragma once

#include "runn-text.h"
#include "runn-value.h"

G_BEGIN_DECLS

/* Renders a `.template` file, which is in the syntax of Go's text/template, over @data. Errors
 * have their place in @text. */
GBytes *runn_go_template_render (RunnText *text, RunnValue *data, GError **error);

G_END_DECLS

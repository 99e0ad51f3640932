#pragma once

#include "runn-document.h"

G_BEGIN_DECLS

/* Colours the expressions in and near the visible lines, over the colours of YAML. */
#define RUNN_TYPE_HIGHLIGHTER (runn_highlighter_get_type ())
G_DECLARE_FINAL_TYPE (RunnHighlighter, runn_highlighter, RUNN, HIGHLIGHTER, GObject)

void runn_highlighter_attach (GtkTextView *view, RunnDocument *document); /* the view owns it */

G_END_DECLS

#pragma once

#include <gtksourceview/gtksource.h>

G_BEGIN_DECLS

/* Indents a new line as YAML wants it. */
#define RUNN_TYPE_INDENTER (runn_indenter_get_type ())
G_DECLARE_FINAL_TYPE (RunnIndenter, runn_indenter, RUNN, INDENTER, GObject)

GtkSourceIndenter *runn_indenter_new (void);

G_END_DECLS

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Gives the user's own copy of the examples. Files that are already there stay as they are. */
GFile *runn_examples_copy (GError **error);

G_END_DECLS

#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

typedef RunnValue *(*RunnStringFunc) (RunnValue *string, gboolean is_key, gpointer user_data);
/* @tree with what @func gives for each of its strings and keys. */
RunnValue *runn_tree_rewrite_strings (RunnValue *tree, RunnStringFunc func, gpointer user_data);

G_END_DECLS

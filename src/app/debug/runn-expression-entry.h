#pragma once

#include <adwaita.h>

#include "runn-project.h"

G_BEGIN_DECLS

/* An entry that completes names as they are at the selected step, and recalls earlier lines with Up
 * and Down. Its one signal is
 *
 *   entered (RunnExpressionEntry *entry, const char *line)
 */
#define RUNN_TYPE_EXPRESSION_ENTRY (runn_expression_entry_get_type ())
G_DECLARE_FINAL_TYPE (RunnExpressionEntry, runn_expression_entry, RUNN, EXPRESSION_ENTRY, AdwBin)

/* @project must outlive it. */
GtkWidget *runn_expression_entry_new (RunnProject *project, const char *placeholder);

G_END_DECLS

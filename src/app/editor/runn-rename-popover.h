#pragma once

#include "runn-editor-page.h"

G_BEGIN_DECLS

/* Asks for a new name, and gives it to a step, var, bound name or runner and all that refers to it.
 */
#define RUNN_TYPE_RENAME_POPOVER (runn_rename_popover_get_type ())
G_DECLARE_FINAL_TYPE (RunnRenamePopover, runn_rename_popover, RUNN, RENAME_POPOVER, GtkPopover)

/* @name is the present one, written at @offset. */
void runn_rename_popover_show (RunnEditorPage *page, const char *name, guint offset);

G_END_DECLS

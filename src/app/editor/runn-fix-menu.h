#pragma once

#include "runn-editor-page.h"

G_BEGIN_DECLS

/* Pops up the fixes of the RunnNotices on the cursor's line, and Fix All. FALSE, and nothing is
 * shown, if none of them has a fix. */
gboolean runn_fix_menu_show (RunnEditorPage *page, RunnProject *project, GPtrArray *notices);

G_END_DECLS

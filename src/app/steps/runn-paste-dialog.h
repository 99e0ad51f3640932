#pragma once

#include "runn-step-target.h"

G_BEGIN_DECLS

/* Shows the steps that a curl command gives, before they go into the runbook. */
#define RUNN_TYPE_PASTE_DIALOG (runn_paste_dialog_get_type ())
G_DECLARE_FINAL_TYPE (RunnPasteDialog, runn_paste_dialog, RUNN, PASTE_DIALOG, AdwWindow)

/* Shows the dialog for the clipboard's command. With none there, it says so if @explains. */
void runn_paste_curl (RunnWindow *window, gboolean explains);
/* Makes pasting into @view do that too, when the clipboard holds a command. */
void runn_paste_curl_attach (GtkSourceView *view);

G_END_DECLS

#pragma once

#include "runn-editor-page.h"
#include "runn-recorder.h"

G_BEGIN_DECLS

/* Adds what a recorder sees to one runbook, and says so. It is visible while it records. */
#define RUNN_TYPE_RECORD_BAR (runn_record_bar_get_type ())
G_DECLARE_FINAL_TYPE (RunnRecordBar, runn_record_bar, RUNN, RECORD_BAR, AdwBin)

GtkWidget *runn_record_bar_new (RunnProject *project);
/* Goes on until it is stopped or @page closes. */
void runn_record_bar_start (RunnRecordBar *self, RunnRecorder *recorder, RunnEditorPage *page);
guint runn_record_bar_count_waiting (RunnRecordBar *self); /* requests that stopping would drop */
void runn_record_bar_stop (RunnRecordBar *self);

G_END_DECLS

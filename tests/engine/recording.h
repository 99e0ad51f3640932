#pragma once

#include "runn-run-file.h"
#include "workbench.h"

G_BEGIN_DECLS

/* Prepares @bench with the options that a run file wants, and gives a writer for it. */
RunnRunWriter *recording_start (Workbench *bench, const char *path);
RunnRunFile *recording_finish (RunnRunWriter *writer_take, const char *path);
/* Both, around a run. */
RunnRunFile *recording_make (Workbench *bench, const char *path);

G_END_DECLS

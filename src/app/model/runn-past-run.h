#pragma once

#include "runn-run-file.h"
#include "runn-scan.h"

G_BEGIN_DECLS

/* A run file, and the folder as that run knew it. Immutable. */
typedef struct
{
  RunnRunFile *file;
  RunnDigest *root;  /* the nearest folder that holds the run's directory and its root runbooks */
  GHashTable *texts; /* absolute path to GBytes */
} RunnPastRun;

/* Blocks, and reads only @path. */
RunnPastRun *runn_past_run_open (const char *path, GError **error);
void runn_past_run_free (RunnPastRun *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnPastRun, runn_past_run_free)

/* It has the stored texts, and no other file, environment or scope. */
RunnSnapshot *runn_past_run_take_snapshot (const RunnPastRun *self);

/* The absolute paths of the root runbooks that failed without ever starting. */
GStrv runn_run_file_list_unloadable (RunnRunFile *file);

G_END_DECLS

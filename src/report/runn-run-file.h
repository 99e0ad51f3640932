#pragma once

#include "runn-suite.h"

G_BEGIN_DECLS

/* A run file is one masked SQLite file with a run's runbooks and events; see help/run-files.md. */
#define RUNN_RUN_FILE_SUFFIX ".runn"

/* Masked throughout. */
typedef struct
{
  char *path;        /* of the run file */
  char *directory;   /* where the run took place */
  GStrv targets;     /* the root runbooks, as they were named */
  GStrv failed;      /* those of them that failed */
  gint64 started_at; /* nanoseconds since 1970 */
  gint64 elapsed;
  guint counts[RUNN_OUTCOME_SKIPPED + 1];      /* of root runbooks, by outcome */
  guint step_counts[RUNN_OUTCOME_SKIPPED + 1]; /* of their own steps */
} RunnRunInfo;

/* Quick whatever the size of the run. */
RunnRunInfo *runn_run_info_read (const char *path, GError **error);
void runn_run_info_free (RunnRunInfo *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnRunInfo, runn_run_info_free)

/* Writes the run of a suite, which should have the options wants_details, explains_passes and
 * keeps_stores. All calls belong on the suite's thread, or come after the run. */
typedef struct _RunnRunWriter RunnRunWriter;

/* Listens to @suite, which works in @directory. Nothing is at @path until it has finished. */
RunnRunWriter *runn_run_writer_new (RunnSuite *suite, const char *directory, const char *path);
/* Counts a root runbook that could not be loaded, and so has no events, as failed. */
void runn_run_writer_add_unloadable (RunnRunWriter *self, const char *path);
/* Once the run has ended or is given up. It blocks, and reports any failure since the start. */
gboolean runn_run_writer_finish (RunnRunWriter *self, GError **error);
void runn_run_writer_free (RunnRunWriter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnRunWriter, runn_run_writer_free)

/* A recorded run, immutable and safe to share between threads. */
typedef struct
{
  RunnRunInfo *summary;
  /* RunnEvents in their order, as RunnSuite::event gave them: STARTED, FINISHED, OUTPUT and
   * WARNING, without what was rewound or sent out of turn. Their trails' books hold the stored,
   * masked texts, and their paths need not exist here. */
  GPtrArray *events;
} RunnRunFile;

/* Blocks. It reads only @path, and runs and sends nothing. @kinds is as in RunnLoaderOptions. A
 * newer format, a damaged file and any other file get an error that says so. */
RunnRunFile *
runn_run_file_open (const char *path, const RunnRunnerKind *const *kinds, GError **error);
RunnRunFile *runn_run_file_ref (RunnRunFile *self);
void runn_run_file_unref (RunnRunFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnRunFile, runn_run_file_unref)

G_END_DECLS

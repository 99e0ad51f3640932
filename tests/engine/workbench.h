#pragma once

#include "runn-suite.h"

G_BEGIN_DECLS

/* A folder of runbooks that exist only in memory, and a run of its `book.yml`. */
typedef struct
{
  GHashTable *files;
  RunnScopes scopes;
  RunnSuiteOptions options;
  RunnSuite *suite;
  GCancellable *cancellable;
  GPtrArray *events;
  gboolean has_finished;
  gboolean has_passed;
} Workbench;

Workbench *workbench_new (const char *book);
void workbench_free (Workbench *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Workbench, workbench_free)

void workbench_write (Workbench *self, const char *name, const char *text);
char *workbench_dup_file (const char *name); /* its absolute path */
/* Sees the files as they are now, and an environment of only TOKEN=t0k3n-from-env. */
RunnLoader *workbench_new_loader (Workbench *self);

gboolean workbench_prepare (Workbench *self, GError **error);
void workbench_start (Workbench *self);    /* prepares, unless that has been done */
gboolean workbench_wait (Workbench *self); /* TRUE if the run passed */
gboolean workbench_run (Workbench *self);

/* "book.yml", a step's key, or "#1" for a round. */
char *workbench_name_trail (const RunnTrail *trail);
/* All that was dumped. */
char *workbench_dup_output (Workbench *self);
/* The last event of a kind, of the step with that key if @key is set. */
RunnEvent *workbench_find (Workbench *self, RunnEventKind kind, const char *key);

G_END_DECLS

#pragma once

#include "runn-debugger.h"
#include "runn-plan.h"

G_BEGIN_DECLS

/* All zeros is a plain run. Values are borrowed and nullable. */
typedef struct
{
  /* A list of [name, value]; a name with dots sets a nested key, and `json://…` is read. */
  RunnValue *vars;
  RunnValue *runners;    /* name to definition; adds to or replaces a root's */
  RunnValue *host_rules; /* a list of [pattern, target], ahead of the runbooks' own */
  guint concurrency;     /* runbooks at once; 0 is 1 */
  gint64 cleanup_limit;  /* nanoseconds to wait for runners to close; 0 is 10 s */
  gboolean debug;
  gboolean skip_test;
  gboolean fail_fast;
  gboolean strict;          /* a warning fails its step or runbook */
  gboolean wants_details;   /* see runn_call_wants_details() */
  gboolean explains_passes; /* see runn_event_dup_explanation() */
  gboolean has_seed;        /* for `faker`; each runbook derives its own from it and its ID */
  guint64 seed;
  gboolean streams_commands; /* see RUNN_EVENT_QUIET_OUTPUT */
  gboolean keeps_stores;     /* see runn-inspection.h */
  gsize memory_budget;      /* bytes of bodies that kept events may hold in memory; 0 is no limit */
  RunnMaskStyle mask_style; /* of output, and of the errors that it gives */
  RunnDebugger *debugger;   /* nullable; it makes runbooks run one at a time */

  /* Asks the user, one question at a time, and returns the answer on @task as a string to be freed
   * with g_free(). NULL if nobody can answer. */
  void (*ask) (const RunnQuestion *question, GTask *task_take, gpointer user_data);
  /* The value of `runn.stdin`. Called at most once, and only if a runbook mentions it. Nullable. */
  RunnValue *(*read_stdin) (gpointer user_data);
  gpointer user_data;
} RunnSuiteOptions;

/* Runs a plan once, on the thread-default main context of the thread that made it. It prints
 * nothing. Its one signal is
 *
 *   event::KIND (RunnSuite *suite, RunnEvent *event)
 *
 * and an event of a kind that nobody is connected to is never made. */
#define RUNN_TYPE_SUITE (runn_suite_get_type ())
G_DECLARE_FINAL_TYPE (RunnSuite, runn_suite, RUNN, SUITE, GObject)

/* Reads the roots' external vars and checks their runners. Nothing is sent or started. */
RunnSuite *runn_suite_new (RunnLoader *loader,
                           RunnPlan *plan,
                           const RunnSuiteOptions *options,
                           GError **error);
RunnPlan *runn_suite_get_plan (RunnSuite *self);
RunnMask *runn_suite_get_mask (RunnSuite *self);

/* Cancelling, from any thread, fails the running steps and skips the rest; deferred steps still run
 * and runners close. */
void runn_suite_run_async (RunnSuite *self,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
/* TRUE if no runbook failed and the run was not cancelled. */
gboolean runn_suite_run_finish (RunnSuite *self, GAsyncResult *result);
/* After cancelling: gives up on deferred steps too. From any thread. */
void runn_suite_abandon (RunnSuite *self);

gint64 runn_suite_get_time_paused (RunnSuite *self); /* nanoseconds, under a debugger */

G_END_DECLS

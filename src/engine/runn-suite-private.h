#pragma once

#include "runn-cancellable.h"
#include "runn-event-private.h"
#include "runn-suite.h"

G_BEGIN_DECLS

/* What an included runbook inherits, and cannot switch off. */
typedef struct
{
  gboolean debug;
  gboolean skip_test;
  gboolean force;
  gboolean trace;
} RunnSwitches;

/* What the runs of one suite share. */
struct _RunnSuite
{
  GObject parent_instance;
  RunnLoader *loader;
  RunnPlan *plan;
  RunnSuiteOptions options; /* owns its values, none of which is NULL */
  GMainContext *context;
  RunnMask *mask;
  RunnVault *vault; /* nullable */
  gboolean is_quitting;
  gint64 time_paused; /* nanoseconds that the debugger has waited for commands */
  GHashTable *pool;
  GCancellable *stop;    /* for ordinary steps */
  GCancellable *abandon; /* for deferred ones */
  GHashTable *finished;  /* a root's file to its bound names, or to null if it failed */
  GHashTable *warnings;  /* those already given */
  GQueue questions;      /* GTasks; the first is being asked */
  RunnValue *functions;  /* the built-ins that `parent` offers */
  RunnValue *runn;
  RunnValue *outcome_records[3]; /* {outcome: …} for each RunnOutcome */

  struct _RunnScheduler *scheduler;
};

void runn_suite_emit (RunnSuite *self, RunnEvent *draft);
/* Gives the warning unless it has been given; @trail may be NULL. */
void runn_suite_warn (RunnSuite *self, RunnTrail *trail, RunnFinding *warning);

GError *runn_suite_mask_error (RunnSuite *self, GError *error_take);
RunnSwitches runn_suite_get_switches (RunnSuite *self); /* for a root */
/* A root's vars: its own, their files and the options. */
RunnValue *runn_suite_read_vars (RunnSuite *self, RunnBook *book, GError **error);
/* `runn`, for a step of @book. */
RunnValue *runn_suite_get_runn (RunnSuite *self, const RunnBook *book);
RunnValue *runn_suite_get_functions (RunnSuite *self);

void runn_suite_ask_async (RunnSuite *self,
                           const RunnQuestion *question,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
char *runn_suite_ask_finish (RunnSuite *self, GAsyncResult *result, GError **error);

G_END_DECLS

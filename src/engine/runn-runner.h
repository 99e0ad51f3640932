#pragma once

#include "runn-loader.h"

G_BEGIN_DECLS

/* What a runner is made with. It is valid only during create(); ref what is to be kept. */
typedef struct _RunnRunnerSetup
{
  const char *name;
  RunnLoader *loader;
  RunnBook *book;  /* files in the definition are relative to it */
  RunnValue *vars; /* of that runbook */
  /* Shared by all runners of a run, for connection pools: strings to GObjects, both owned by it. */
  GHashTable *pool;
} RunnRunnerSetup;

/* One use of a runner by a step. It is valid until run_async()'s callback has been called. */
typedef struct _RunnCall RunnCall;

typedef enum
{
  RUNN_STREAM_STDOUT,
  RUNN_STREAM_STDERR,
} RunnStream;

RunnValue *runn_call_get_arguments (RunnCall *self); /* expanded */
RunnLoader *runn_call_get_loader (RunnCall *self);   /* scopes, files, directory, environment */
RunnBook *runn_call_get_book (RunnCall *self);
RunnValue *runn_call_get_host_rules (RunnCall *self); /* [pattern, target]s; the first match wins */
RunnValue *runn_call_get_cookies (RunnCall *self);    /* a jar, see runn-cookie-jar.h */
void runn_call_set_cookies (RunnCall *self, RunnValue *jar);
gboolean runn_call_get_trace (RunnCall *self); /* the runbook's setting */
char *runn_call_dup_trace_token (RunnCall *self);
/* FALSE if nobody will read the details of a step that passes, so that costly ones can be left. */
gboolean runn_call_wants_details (RunnCall *self);
/* What really went out, for reports and the inspector; set it before it can fail. The shapes are
 * in runn-event.h. */
void runn_call_set_details (RunnCall *self, RunnValue *details_take);
/* For a call that is about to fail although it has an answer: the step keeps that as its record. */
void runn_call_keep_record (RunnCall *self, RunnValue *record_take);
/* Masks @secret where it follows @before (`Bearer `), and anywhere if it is long enough. */
void runn_call_add_credential (RunnCall *self, const char *before, const char *secret);
void runn_call_write (RunnCall *self, RunnStream stream, const char *data, gsize length);
/* For output that the runbook did not ask to see: it reaches only a window that watches the step.
 */
void runn_call_write_quietly (RunnCall *self, RunnStream stream, const char *data, gsize length);
void runn_call_warn (RunnCall *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Runs @cleanup when the calling runbook, or its loop round, ends; it must return @task. */
typedef void (*RunnCleanup) (gpointer user_data, GTask *task_take);
void runn_call_add_cleanup (RunnCall *self, RunnCleanup cleanup, gpointer user_data);

/* Speaks one protocol. It lives on the thread that made it, never blocks that thread's main
 * context, and gets one call at a time. Stop and timeouts arrive through the cancellable. */
#define RUNN_TYPE_RUNNER (runn_runner_get_type ())
G_DECLARE_INTERFACE (RunnRunner, runn_runner, RUNN, RUNNER, GObject)

/* Each function returns its task exactly once. */
struct _RunnRunnerInterface
{
  GTypeInterface parent_iface;

  /* Optional: before the runbook's first step. Returns a RunnValue that describes the runner, such
   * as {url}. A runner that connects does so on first use instead. */
  void (*open) (RunnRunner *self, GTask *task_take);
  /* Returns the step's record, a RUNN_ROLE_RECORD map. RUNN_ERROR_INVALID and RUNN_ERROR_SCOPE end
   * a retry loop at once; any other error may be tried again. */
  void (*run) (RunnRunner *self, RunnCall *call, GTask *task_take);
  /* Optional: when the declaring runbook, or its loop round, ends. Returns TRUE. */
  void (*close) (RunnRunner *self, GTask *task_take);
};

/* g_task_return_pointer() for a value. */
void runn_task_return_value (GTask *task, RunnValue *value_take);

gboolean runn_runner_opens (RunnRunner *self); /* whether it has an open() of its own */
void runn_runner_open_async (RunnRunner *self,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
RunnValue *runn_runner_open_finish (RunnRunner *self, GAsyncResult *result, GError **error);
void runn_runner_run_async (RunnRunner *self,
                            RunnCall *call,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data);
RunnValue *runn_runner_run_finish (RunnRunner *self, GAsyncResult *result, GError **error);
void runn_runner_close_async (RunnRunner *self, GAsyncReadyCallback callback, gpointer user_data);
gboolean runn_runner_close_finish (RunnRunner *self, GAsyncResult *result, GError **error);

G_END_DECLS

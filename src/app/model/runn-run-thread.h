#pragma once

#include "runn-debugger.h"
#include "runn-eval.h"
#include "runn-past-run.h"

G_BEGIN_DECLS

/* The engine at work on a thread and main context of its own. It only queues messages, and the
 * window takes them at its own pace. */
typedef struct _RunnRunThread RunnRunThread;

typedef enum
{
  RUNN_MESSAGE_EVENT,
  RUNN_MESSAGE_LOAD_ERROR, /* the other runbooks still run, unless @path is NULL */
  RUNN_MESSAGE_WARNING,    /* @error, which fails nothing */
  RUNN_MESSAGE_QUESTION,
  RUNN_MESSAGE_ANSWER, /* to a command, after the events that it caused; @error if refused */
  RUNN_MESSAGE_END,
} RunnMessageKind;

typedef struct
{
  RunnMessageKind kind;
  RunnEvent *event;
  RunnDigest *digest; /* with the first event of each text of a runbook */
  GError *error;
  char *path;
  const RunnQuestion *question; /* valid until @task returns */
  GTask *task;                  /* as for RunnSuiteOptions; it fails if it is left here */
  gint64 elapsed;               /* with the end: the run's nanoseconds */
} RunnMessage;

void runn_message_free (RunnMessage *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnMessage, runn_message_free)

/* The run goes into the folder's history, of @history_size bytes, unless that is 0. */
RunnRunThread *runn_run_thread_new (const RunnSnapshot *snapshot,
                                    const char *const *paths,
                                    RunnDebugger *debugger,
                                    gsize memory_budget,
                                    guint64 history_size);
/* Runs nothing, and tells of a recorded run. */
RunnRunThread *runn_run_thread_new_for_file (const RunnSnapshot *snapshot, RunnRunFile *file);
RunnMessage *runn_run_thread_pop (RunnRunThread *self); /* NULL if none is waiting */
/* Gives @command to the debugger, with a loader of @snapshot. */
void runn_run_thread_command (RunnRunThread *self,
                              const RunnSnapshot *snapshot,
                              RunnDebugCommand command);
/* The first call lets deferred steps clean up; another gives up on those too. */
void runn_run_thread_stop (RunnRunThread *self);
/* Waits for the thread, so call it after RUNN_MESSAGE_END. */
void runn_run_thread_free (RunnRunThread *self);

G_END_DECLS

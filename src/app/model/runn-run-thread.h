#pragma once

#include "runn-event.h"
#include "runn-scan.h"

G_BEGIN_DECLS

/* The engine at work on a thread and main context of its own. It only queues messages, and the
 * window takes them at its own pace. */
typedef struct _RunnRunThread RunnRunThread;

typedef enum
{
  RUNN_MESSAGE_EVENT,
  RUNN_MESSAGE_LOAD_ERROR, /* the other runbooks still run, unless @path is NULL */
  RUNN_MESSAGE_END,
} RunnMessageKind;

typedef struct
{
  RunnMessageKind kind;
  RunnEvent *event;
  RunnDigest *digest; /* with a root's start: the runbook as it is being run */
  GError *error;
  char *path;
} RunnMessage;

void runn_message_free (RunnMessage *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnMessage, runn_message_free)

RunnRunThread *
runn_run_thread_new (RunnSnapshot *snapshot_take, GStrv paths_take, gsize memory_budget);
RunnMessage *runn_run_thread_pop (RunnRunThread *self); /* NULL if none is waiting */
/* The first call lets deferred steps clean up; another gives up on those too. */
void runn_run_thread_stop (RunnRunThread *self);
/* Waits for the thread, so call it after RUNN_MESSAGE_END. */
void runn_run_thread_free (RunnRunThread *self);

G_END_DECLS

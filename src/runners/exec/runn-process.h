#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* A program in a process group of its own, watched from the thread-default main context. */
typedef struct _RunnProcess RunnProcess;

typedef struct
{
  const char *const *argv;
  const char *const *environment;
  const char *directory;
  GBytes *input; /* nullable */
  /* Both are nullable, and without them the output is thrown away. @descriptor is 1 or 2. */
  void (*output) (int descriptor, const char *data, gsize length, gpointer user_data);
  /* It has exited and its output has ended; @exit_code is -1 after a signal. */
  void (*finished) (int exit_code, gpointer user_data);
  gpointer user_data;
} RunnProcessOptions;

RunnProcess *runn_process_start (const RunnProcessOptions *options, GError **error);
/* For one that has finished. What it left running goes on. */
void runn_process_free (RunnProcess *self);
/* Sends the group SIGTERM, and SIGKILL after a while. Once it has gone, frees the process and
 * returns @task_take with TRUE. No other callback follows. It is a RunnCleanup. */
void runn_process_end (gpointer process_take, GTask *task_take);

G_END_DECLS

#include "config.h"

#include "runn-process.h"

#include <errno.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define GRACE (3 * G_TIME_SPAN_SECOND)
/* A process that is stuck in the kernel outlasts even SIGKILL. */
#define PATIENCE (GRACE + G_TIME_SPAN_SECOND)
#define POLL_MILLISECONDS 10

typedef struct
{
  int fd;
  GSource *source; /* NULL once closed */
} Pipe;

struct _RunnProcess
{
  RunnProcessOptions options;
  GPid group;     /* 0 once it is known to be empty, since the number may be given out again */
  GSource *watch; /* NULL once the program has exited */
  int exit_code;
  Pipe pipes[3];
  GBytes *input;
  gsize written;
  gint64 ended_at;
};

static GSource *
attach (GSource *source, GSourceFunc func, gpointer user_data)
{
  g_source_set_callback (source, func, user_data, NULL);
  g_source_attach (source, g_main_context_get_thread_default ());
  return source;
}

static void
drop_source (GSource **source)
{
  if (*source != NULL)
    g_source_destroy (*source);
  g_clear_pointer (source, g_source_unref);
}

static void
close_pipe (Pipe *pipe)
{
  if (pipe->source == NULL)
    return;
  drop_source (&pipe->source);
  close (pipe->fd);
}

static void
tell_if_finished (RunnProcess *self)
{
  if (self->watch == NULL && self->pipes[STDOUT_FILENO].source == NULL &&
      self->pipes[STDERR_FILENO].source == NULL && self->options.finished != NULL)
    self->options.finished (self->exit_code, self->options.user_data);
}

static gboolean
write_cb (int fd, GIOCondition condition, gpointer user_data)
{
  RunnProcess *self = user_data;
  gsize length;
  const char *data = g_bytes_get_data (self->input, &length);
  gssize size = write (fd, data + self->written, length - self->written);
  self->written += MAX (size, 0);
  if (self->written == length || (size < 0 && errno != EAGAIN && errno != EINTR))
    close_pipe (&self->pipes[STDIN_FILENO]);
  return G_SOURCE_CONTINUE;
}

static gboolean
read_cb (int fd, GIOCondition condition, gpointer user_data)
{
  RunnProcess *self = user_data;
  Pipe *out = &self->pipes[STDOUT_FILENO];
  int descriptor = out->source != NULL && out->fd == fd ? STDOUT_FILENO : STDERR_FILENO;
  char buffer[64 << 10];
  gssize size = read (fd, buffer, sizeof buffer);
  if (size > 0 && self->options.output != NULL)
    self->options.output (descriptor, buffer, size, self->options.user_data);
  else if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR))
    {
      close_pipe (&self->pipes[descriptor]);
      tell_if_finished (self);
    }
  return G_SOURCE_CONTINUE;
}

static void
exited_cb (GPid pid, int status, gpointer user_data)
{
  RunnProcess *self = user_data;
  self->exit_code = WIFEXITED (status) ? WEXITSTATUS (status) : -1;
  drop_source (&self->watch);
  if (kill (-self->group, 0) != 0)
    self->group = 0;
  tell_if_finished (self);
}

static void
set_up_child (gpointer user_data)
{
  setpgid (0, 0);
  prctl (PR_SET_PDEATHSIG, SIGKILL);
}

static void
watch_pipe (RunnProcess *self, int descriptor, int fd)
{
  if (fd < 0)
    return;
  gboolean is_input = descriptor == STDIN_FILENO;
  g_unix_set_fd_nonblocking (fd, TRUE, NULL);
  self->pipes[descriptor] = (Pipe){
    .fd = fd,
    .source = attach (g_unix_fd_source_new (fd, is_input ? G_IO_OUT : G_IO_IN),
                      G_SOURCE_FUNC (is_input ? write_cb : read_cb), self),
  };
}

RunnProcess *
runn_process_start (const RunnProcessOptions *options, GError **error)
{
  GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP;
  gboolean captures = options->output != NULL;
  if (!captures)
    flags |= G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
  GPid pid;
  int fds[3] = { -1, -1, -1 };
  if (!g_spawn_async_with_pipes (options->directory, (char **) options->argv,
                                 (char **) options->environment, flags, set_up_child, NULL, &pid,
                                 options->input != NULL ? &fds[0] : NULL, captures ? &fds[1] : NULL,
                                 captures ? &fds[2] : NULL, error))
    return NULL;

  RunnProcess *self = g_new0 (RunnProcess, 1);
  self->options = *options;
  self->group = pid;
  self->watch = attach (g_child_watch_source_new (pid), G_SOURCE_FUNC (exited_cb), self);
  if (options->input != NULL)
    {
      /* As GIO does for sockets: a program need not read all of its input. */
      (void) signal (SIGPIPE, SIG_IGN);
      self->input = g_bytes_ref (options->input);
    }
  for (int i = 0; i < 3; i++)
    watch_pipe (self, i, fds[i]);
  return self;
}

void
runn_process_free (RunnProcess *self)
{
  for (int i = 0; i < 3; i++)
    close_pipe (&self->pipes[i]);
  drop_source (&self->watch);
  g_clear_pointer (&self->input, g_bytes_unref);
  g_free (self);
}

static gboolean
lives_in_group (const char *pid, GPid group)
{
  gint64 number;
  if (!g_ascii_string_to_signed (pid, 10, 1, G_MAXINT, &number, NULL) ||
      getpgid ((pid_t) number) != group)
    return FALSE;
  g_autofree char *path = g_build_filename ("/proc", pid, "status", NULL);
  g_autofree char *status = NULL;
  return g_file_get_contents (path, &status, NULL, NULL) && strstr (status, "\nState:\tZ") == NULL;
}

/* kill() alone would count zombies, which stay for good in a container with no init. */
static gboolean
has_members (GPid group)
{
  if (group == 0 || kill (-group, 0) != 0)
    return FALSE;
  g_autoptr (GDir) processes = g_dir_open ("/proc", 0, NULL);
  for (const char *name; processes != NULL && (name = g_dir_read_name (processes)) != NULL;)
    if (lives_in_group (name, group))
      return TRUE;
  return processes == NULL;
}

static void
signal_group (RunnProcess *self, int number)
{
  if (self->group != 0)
    kill (-self->group, number);
}

static gboolean
check_end (gpointer user_data)
{
  GTask *task = user_data;
  RunnProcess *self = g_task_get_task_data (task);
  gint64 waited = g_get_monotonic_time () - self->ended_at;
  if (waited < PATIENCE && (self->watch != NULL || has_members (self->group)))
    {
      if (waited >= GRACE)
        signal_group (self, SIGKILL);
      return G_SOURCE_CONTINUE;
    }
  runn_process_free (self);
  g_task_return_boolean (task, TRUE);
  g_object_unref (task);
  return G_SOURCE_REMOVE;
}

void
runn_process_end (gpointer process_take, GTask *task_take)
{
  RunnProcess *self = process_take;
  self->options.output = NULL;
  self->options.finished = NULL;
  self->ended_at = g_get_monotonic_time ();
  signal_group (self, SIGTERM);
  signal_group (self, SIGCONT);
  g_task_set_task_data (task_take, self, NULL);
  g_source_unref (attach (g_timeout_source_new (POLL_MILLISECONDS), check_end, task_take));
}

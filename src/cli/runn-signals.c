#include "config.h"

#include "runn-signals.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/eventfd.h>
#include <sys/time.h>
#include <unistd.h>

#define STATUS_OF_SIGNALS 128
/* After a second signal, the time that the run has to tell its child processes to end. */
#define LAST_WORDS_MICROSECONDS 300000

typedef struct
{
  RunnSuite *suite;
  RunnConsole *console;
  GCancellable *cancellable;
  gboolean is_finished;
  gboolean has_passed;
} Run;

/* Real handlers, unlike GLib's sources, work even while the main loop is stuck. */
static volatile sig_atomic_t first_signal;
static volatile sig_atomic_t is_impatient;
static int wakeup_fd = -1;

static void
exit_now (int number)
{
  _exit (STATUS_OF_SIGNALS + first_signal);
}

static void
note_signal (int number)
{
  int saved_errno = errno;

  if (first_signal == 0)
    first_signal = number;
  else if (!is_impatient)
    {
      is_impatient = TRUE;
      signal (SIGALRM, exit_now);
      setitimer (ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = LAST_WORDS_MICROSECONDS },
                 NULL);
    }
  eventfd_write (wakeup_fd, 1);
  errno = saved_errno;
}

static void
catch_signals (void)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
  struct sigaction action = { .sa_handler = note_signal, .sa_flags = SA_RESTART };

  sigfillset (&action.sa_mask);
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      struct sigaction inherited;
      /* `nohup` and a script's `&` ignore a signal on purpose. */
      if (sigaction (numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
        sigaction (numbers[i], &action, NULL);
    }
}

static gboolean
wakeup_cb (int fd, GIOCondition condition, gpointer user_data)
{
  Run *run = user_data;
  eventfd_t count = 0;

  eventfd_read (fd, &count);
  if (!is_impatient && run->console->can_show_status)
    runn_console_note (run->console, NULL, " Stopping", "press Ctrl+C again to skip the clean-up");
  g_cancellable_cancel (run->cancellable);
  if (is_impatient)
    runn_suite_abandon (run->suite);
  return G_SOURCE_CONTINUE;
}

static void
finished_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Run *run = user_data;

  run->has_passed = runn_suite_run_finish (run->suite, result);
  run->is_finished = TRUE;
}

int
runn_run_until_signalled (RunnSuite *suite, RunnConsole *console)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Run run = { .suite = suite, .console = console, .cancellable = cancellable };

  /* It stays open, since the handlers stay while the reports are written. */
  wakeup_fd = eventfd (0, EFD_CLOEXEC | EFD_NONBLOCK);
  guint source = g_unix_fd_add_full (G_PRIORITY_HIGH, wakeup_fd, G_IO_IN, wakeup_cb, &run, NULL);
  catch_signals ();

  runn_suite_run_async (suite, cancellable, finished_cb, &run);
  while (!run.is_finished)
    g_main_context_iteration (NULL, TRUE);
  g_source_remove (source);

  if (first_signal != 0)
    return STATUS_OF_SIGNALS + first_signal;
  return run.has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

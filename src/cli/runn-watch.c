#include "config.h"

#include "runn-watch.h"

#include "runn-error.h"
#include "runn-loader.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/wait.h>

#define STATUS_OF_SIGNALS 128
#define SHORTEST_PAUSE_MICROSECONDS 100000
#define PAUSE_PER_LOOK 20 /* so a large tree costs a twentieth of a processor at most */

/* Reads files, and tells the watching process of each: its path, its stamp, and a NUL after both.
 */
#define RUNN_TYPE_WATCHED_SOURCE (runn_watched_source_get_type ())
G_DECLARE_FINAL_TYPE (RunnWatchedSource, runn_watched_source, RUNN, WATCHED_SOURCE, GObject)

struct _RunnWatchedSource
{
  GObject parent_instance;
  RunnSource *files;
  int log;
};

/* Differs after any save, also one that renames a new file into place. */
static char *
dup_stamp (const char *path)
{
  GStatBuf status;
  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return g_strdup ("");
  return g_strdup_printf ("%ju %jd %jd.%ld", (uintmax_t) status.st_ino, (intmax_t) status.st_size,
                          (intmax_t) status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

static void
log_file (int log, const char *path)
{
  g_autofree char *stamp = dup_stamp (path);
  dprintf (log, "%s%c%s%c", path, '\0', stamp, '\0');
}

static GBytes *
read_file (RunnSource *source, const char *path, GError **error)
{
  log_file (RUNN_WATCHED_SOURCE (source)->log, path);
  return runn_source_read (RUNN_WATCHED_SOURCE (source)->files, path, error);
}

static void
source_iface_init (RunnSourceInterface *iface)
{
  iface->read = read_file;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnWatchedSource,
                               runn_watched_source,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (RUNN_TYPE_SOURCE, source_iface_init))

static void
runn_watched_source_finalize (GObject *object)
{
  g_object_unref (RUNN_WATCHED_SOURCE (object)->files);
  G_OBJECT_CLASS (runn_watched_source_parent_class)->finalize (object);
}

static void
runn_watched_source_class_init (RunnWatchedSourceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_watched_source_finalize;
}

static void
runn_watched_source_init (RunnWatchedSource *self)
{
  self->files = runn_file_source_new ();
}

/* From path to stamp. A runbook counts from when it was read, so that a save during the run is
 * seen. A data file counts from now, as the run itself may have written it. */
static GHashTable *
read_log (int log)
{
  GHashTable *stamps = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GMappedFile) mapped = g_mapped_file_new_from_fd (log, FALSE, NULL);
  const char *at = mapped != NULL ? g_mapped_file_get_contents (mapped) : NULL;
  const char *end = at != NULL ? at + g_mapped_file_get_length (mapped) : NULL;

  while (at != end)
    {
      const char *stamp = memchr (at, '\0', end - at);
      const char *last = stamp != NULL ? memchr (stamp + 1, '\0', end - stamp - 1) : NULL;
      if (last == NULL)
        break;
      gboolean is_runbook = runn_is_yaml_name (at);
      g_hash_table_insert (stamps, g_strdup (at),
                           is_runbook ? g_strdup (stamp + 1) : dup_stamp (at));
      at = last + 1;
    }
  return stamps;
}

/* The local files that the patterns match, as one text. */
static char *
dup_matches (RunnOptions *options)
{
  g_autoptr (RunnSource) files = runn_file_source_new ();
  g_autoptr (RunnLoader) loader = runn_loader_new (&(RunnLoaderOptions){ .source = files });
  GString *matches = g_string_new (NULL);

  for (guint i = 0; i < options->arguments->len; i++)
    {
      g_autoptr (GPtrArray) paths =
          runn_loader_find (loader, (const char *[]){ options->arguments->pdata[i], NULL }, NULL);
      for (guint j = 0; paths != NULL && j < paths->len; j++)
        g_string_append_printf (matches, "%s\n", (char *) paths->pdata[j]);
    }
  return g_string_free (matches, FALSE);
}

static gboolean
renew_stamps (GHashTable *stamps)
{
  GHashTableIter iter;
  gpointer path, old;
  gboolean has_changed = FALSE;

  for (g_hash_table_iter_init (&iter, stamps); g_hash_table_iter_next (&iter, &path, &old);)
    {
      char *stamp = dup_stamp (path);
      has_changed |= !g_str_equal (stamp, old);
      g_hash_table_iter_replace (&iter, stamp);
    }
  return has_changed;
}

/* Gives a signal's number, or 0 once something has changed and then stayed as it is. It looks
 * rather than listens, which also works on shared folders and for folders that are yet to be. */
static int
wait_for_change (RunnOptions *options, GHashTable *stamps, char **matches, const sigset_t *signals)
{
  for (gboolean has_changed = FALSE;;)
    {
      gint64 started_at = g_get_monotonic_time ();
      g_autofree char *old_matches = *matches;
      *matches = dup_matches (options);
      if (renew_stamps (stamps) || !g_str_equal (old_matches, *matches))
        has_changed = TRUE;
      else if (has_changed)
        return 0;

      gint64 pause =
          SHORTEST_PAUSE_MICROSECONDS + (g_get_monotonic_time () - started_at) * PAUSE_PER_LOOK;
      int number = sigtimedwait (
          signals, NULL,
          &(struct timespec){ pause / G_USEC_PER_SEC, pause % G_USEC_PER_SEC * 1000 });
      if (number > 0 && number != SIGCHLD)
        return number;
    }
}

/* Gives the first signal that came meanwhile, or 0. */
static int
wait_for_run (pid_t child, const sigset_t *signals)
{
  int first = 0;
  while (waitpid (child, NULL, WNOHANG) == 0)
    {
      siginfo_t info;
      int number = sigwaitinfo (signals, &info);
      if (number <= 0 || number == SIGCHLD)
        continue;
      first = first != 0 ? first : number;
      /* The terminal sends Ctrl+C to both processes. */
      if (number != SIGINT || info.si_code != SI_KERNEL)
        kill (child, number);
    }
  return first;
}

RunnSource *
runn_watch (RunnOptions *options, RunnConsole *console, int *status, GError **error)
{
  sigset_t signals, outer;
  int number = 0;

  sigemptyset (&signals);
  sigaddset (&signals, SIGINT);
  sigaddset (&signals, SIGTERM);
  sigaddset (&signals, SIGHUP);
  sigaddset (&signals, SIGCHLD);
  signal (SIGCHLD, SIG_DFL);
  sigprocmask (SIG_BLOCK, &signals, &outer);

  while (number == 0)
    {
      g_autofree char *matches = dup_matches (options);
      int log = memfd_create ("files", MFD_CLOEXEC);
      pid_t child = log >= 0 && fcntl (log, F_SETFL, O_APPEND) == 0 ? fork () : -1;
      if (child < 0)
        {
          g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "cannot start a run: %s",
                       g_strerror (errno));
          return NULL;
        }
      if (child == 0)
        {
          RunnWatchedSource *source = g_object_new (RUNN_TYPE_WATCHED_SOURCE, NULL);
          source->log = log;
          sigprocmask (SIG_SETMASK, &outer, NULL);
          if (options->env_file != NULL)
            log_file (log, options->env_file);
          return RUNN_SOURCE (source);
        }

      number = wait_for_run (child, &signals);
      g_autoptr (GHashTable) stamps = read_log (log);
      g_close (log, NULL);
      if (number != 0)
        break;
      runn_console_note (console, NULL, "Watching", "a save runs it again; press Ctrl+C to stop");
      number = wait_for_change (options, stamps, &matches, &signals);
    }
  *status = STATUS_OF_SIGNALS + number;
  return NULL;
}

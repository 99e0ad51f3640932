#include "config.h"

#include "runn-outputs.h"

#include "runn-error.h"
#include "runn-reports.h"
#include "runn-run-file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct
{
  const char *name;
  RunnReportWriter write;
  RunnResultsFlags needs;
  gboolean needs_file;
} ReportKind;

static const ReportKind kinds[] = {
  { "junit", runn_report_write_junit, RUNN_RESULTS_PLAIN, TRUE },
  { "html", runn_report_write_html, RUNN_RESULTS_PAYLOADS, TRUE },
  { "markdown", runn_report_write_markdown, RUNN_RESULTS_PLAIN, TRUE },
  { "tap", runn_report_write_tap, RUNN_RESULTS_PLAIN, TRUE },
  { "json", runn_report_write_json, RUNN_RESULTS_PLAIN, TRUE },
  { "run", NULL, RUNN_RESULTS_PLAIN, TRUE },
  { "github", runn_report_write_github, RUNN_RESULTS_PLAIN, FALSE },
};

typedef struct
{
  RunnReportWriter write; /* NULL for a run file */
  const char *path;       /* NULL for the stream */
  FILE *file;
  RunnStream stream;
  RunnRunWriter *run_writer;
} Output;

struct _RunnOutputs
{
  GArray *outputs;
  RunnResultsFlags needs;
};

static const ReportKind *
find_kind (const char *name, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      if (g_str_equal (kinds[i].name, name))
        return &kinds[i];
      g_string_append_printf (known, "%s%s", i > 0 ? ", " : "", kinds[i].name);
    }
  runn_options_refuse (error, "report", "\"%s\" is not one of %s", name, known->str);
  return NULL;
}

/* No report is YAML, so such a file is a runbook that was meant as an argument. */
static gboolean
is_runbook (const char *path)
{
  return runn_is_yaml_name (path) && g_file_test (path, G_FILE_TEST_EXISTS);
}

/* Opening these would empty a log that the shell sends them to. */
static void
prefer_stream (Output *output)
{
  if (g_strcmp0 (output->path, "/dev/stderr") == 0)
    output->stream = RUNN_STREAM_STDERR;
  else if (g_strcmp0 (output->path, "/dev/stdout") != 0)
    return;
  output->path = NULL;
}

/* Other commands of the same workflow step write there too. */
static gboolean
is_shared (const Output *output)
{
  return g_strcmp0 (output->path, g_getenv ("GITHUB_STEP_SUMMARY")) == 0;
}

static gboolean
add_output (RunnOutputs *self, Output output, GError **error)
{
  if (output.write != NULL)
    prefer_stream (&output);
  if (output.path != NULL && is_runbook (output.path))
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                   "a report would replace %s, which may be a runbook; give it another name",
                   output.path);
      return FALSE;
    }
  for (guint i = 0; i < self->outputs->len && output.path != NULL; i++)
    if (g_strcmp0 (g_array_index (self->outputs, Output, i).path, output.path) == 0)
      return runn_options_refuse (error, "report", "two reports would be written to %s",
                                  output.path);
  g_array_append_val (self->outputs, output);
  return TRUE;
}

static gboolean
add_report (RunnOutputs *self, const char *request, RunnStream stream, GError **error)
{
  const char *colon = strchrnul (request, ':');
  const char *path = *colon != '\0' ? colon + 1 : "";
  g_autofree char *name = g_strndup (request, colon - request);
  const ReportKind *kind = find_kind (name, error);

  if (kind == NULL)
    return FALSE;
  if (kind->write == NULL && (*path == '\0' || g_str_equal (path, "-")))
    return runn_options_refuse (error, "report", "name a file, as in run:ci" RUNN_RUN_FILE_SUFFIX);
  if (kind->needs_file && *path == '\0')
    return runn_options_refuse (
        error, "report", "name a file, as in %s:FILE, or %s:- for standard output", name, name);

  gboolean is_printed = *path == '\0' || g_str_equal (path, "-");
  self->needs |= kind->needs;
  return add_output (self, (Output){ kind->write, is_printed ? NULL : path, NULL, stream, NULL },
                     error);
}

RunnOutputs *
runn_outputs_new (RunnOptions *options, GError **error)
{
  g_autoptr (RunnOutputs) self = g_new0 (RunnOutputs, 1);
  gboolean prints_json = g_strcmp0 (options->format, "json") == 0;

  self->outputs = g_array_new (FALSE, FALSE, sizeof (Output));
  if (prints_json)
    add_output (self, (Output){ .write = runn_report_write_json }, NULL);
  if (options->profile)
    {
      self->needs |= RUNN_RESULTS_PROFILE;
      if (!add_output (self,
                       (Output){ .write = runn_report_write_profile, .path = options->profile_out },
                       error))
        return NULL;
    }
  for (guint i = 0; i < options->reports->len; i++)
    if (!add_report (self, options->reports->pdata[i],
                     prints_json ? RUNN_STREAM_STDERR : RUNN_STREAM_STDOUT, error))
      return NULL;
  return g_steal_pointer (&self);
}

void
runn_outputs_free (RunnOutputs *self)
{
  for (guint i = 0; i < self->outputs->len; i++)
    {
      Output *output = &g_array_index (self->outputs, Output, i);
      g_clear_pointer (&output->file, fclose);
      g_clear_pointer (&output->run_writer, runn_run_writer_free);
    }
  g_array_unref (self->outputs);
  g_free (self);
}

RunnResultsFlags
runn_outputs_get_needs (RunnOutputs *self)
{
  return self->needs;
}

void
runn_outputs_ask_for_events (RunnOutputs *self, RunnSuiteOptions *options)
{
  options->wants_details |= (self->needs & RUNN_RESULTS_PAYLOADS) != 0;
  for (guint i = 0; i < self->outputs->len; i++)
    if (g_array_index (self->outputs, Output, i).write == NULL)
      options->wants_details = options->explains_passes = options->keeps_stores = TRUE;
}

static gboolean
fail_to_write (const Output *output, GError **error)
{
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "cannot write %s: %s", output->path,
               g_strerror (errno));
  return FALSE;
}

/* A run file is renamed into place, which must never happen to a device, a pipe or a link. */
static gboolean
start_run_file (Output *output, RunnSuite *suite, const char *directory, GError **error)
{
  struct stat status;
  if (lstat (output->path, &status) == 0 && !S_ISREG (status.st_mode))
    return runn_options_refuse (error, "report", "%s is not an ordinary file", output->path);

  g_autofree char *folder = g_path_get_dirname (output->path);
  if (g_mkdir_with_parents (folder, 0777) != 0 || access (folder, W_OK) != 0 ||
      (unlink (output->path) != 0 && errno != ENOENT))
    return fail_to_write (output, error);
  output->run_writer = runn_run_writer_new (suite, directory, output->path);
  return TRUE;
}

gboolean
runn_outputs_open (RunnOutputs *self, RunnSuite *suite, const char *directory, GError **error)
{
  for (guint i = 0; i < self->outputs->len; i++)
    {
      Output *output = &g_array_index (self->outputs, Output, i);
      if (output->write == NULL && !start_run_file (output, suite, directory, error))
        return FALSE;
      if (output->write == NULL || output->path == NULL)
        continue;

      g_autofree char *folder = g_path_get_dirname (output->path);
      if (g_mkdir_with_parents (folder, 0777) == 0)
        output->file = fopen (output->path, is_shared (output) ? "ae" : "we");
      if (output->file == NULL)
        return fail_to_write (output, error);
    }
  return TRUE;
}

void
runn_outputs_abandon (RunnOutputs *self, const GError *cause, RunnConsole *console)
{
  for (guint i = 0; i < self->outputs->len; i++)
    {
      const Output *output = &g_array_index (self->outputs, Output, i);
      if (output->path != NULL && !is_shared (output) && truncate (output->path, 0) != 0)
        g_debug ("no report to empty at %s", output->path);
      if (output->path == NULL && output->write == runn_report_write_github)
        {
          g_autoptr (GString) text = g_string_new (NULL);
          runn_report_write_github_error (cause, text);
          runn_console_print (console, output->stream, text);
        }
    }
}

static gboolean
write_file (Output *output, const GString *text, GError **error)
{
  gboolean is_written = fwrite (text->str, 1, text->len, output->file) == text->len;
  gboolean is_closed = fclose (g_steal_pointer (&output->file)) == 0;

  return (is_written && is_closed) || fail_to_write (output, error);
}

gboolean
runn_outputs_write (RunnOutputs *self, RunnResults *results, RunnConsole *console, GError **error)
{
  gboolean is_all_written = TRUE;

  for (guint i = 0; i < self->outputs->len; i++)
    {
      Output *output = &g_array_index (self->outputs, Output, i);
      g_autoptr (GString) text = g_string_new (NULL);

      if (output->write == NULL)
        {
          is_all_written &=
              runn_run_writer_finish (output->run_writer, is_all_written ? error : NULL);
          continue;
        }
      output->write (results, text);
      if (output->path == NULL)
        runn_console_print (console, output->stream, text);
      else if (!write_file (output, text, is_all_written ? error : NULL))
        is_all_written = FALSE;
    }
  return is_all_written;
}

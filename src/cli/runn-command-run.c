#include "config.h"

#include "runn-commands.h"

#include "runn-attach.h"
#include "runn-capture.h"
#include "runn-debug-log.h"
#include "runn-env-file.h"
#include "runn-input.h"
#include "runn-last-failed.h"
#include "runn-outputs.h"
#include "runn-plain.h"
#include "runn-setup.h"
#include "runn-signals.h"
#include "runn-terminal-report.h"
#include "runn-watch.h"

static RunnTerminalStyle
choose_style (const RunnOptions *options, RunnConsole *console)
{
  if (options->format == NULL || *options->format == '\0')
    return options->verbose  ? RUNN_TERMINAL_VERBOSE
           : options->attach ? RUNN_TERMINAL_SUMMARY
                             : RUNN_TERMINAL_MARKS;
  if (g_str_equal (options->format, "json"))
    return RUNN_TERMINAL_ASIDE;
  if (g_str_equal (options->format, "none"))
    return RUNN_TERMINAL_NONE;
  if (!g_str_equal (options->format, "text"))
    runn_console_note (console, NULL, "warning",
                       "--format takes json or none; for other reports, see --report");
  return RUNN_TERMINAL_SUMMARY;
}

static gboolean
check_capture (RunnOptions *options, GError **error)
{
  if (options->capture != NULL && *options->capture == '\0')
    options->capture = NULL;
  return options->capture == NULL || g_file_test (options->capture, G_FILE_TEST_IS_DIR) ||
         runn_options_refuse (error, "capture", "%s is not an existing folder", options->capture);
}

static void
print_left_out (const RunnPlan *plan, RunnConsole *console)
{
  g_autoptr (GString) out = g_string_new (NULL);

  for (guint i = 0; i < plan->left_out->len; i++)
    runn_plain_append_indented (out, "", plan->left_out->pdata[i]);
  runn_console_print (console, RUNN_STREAM_STDERR, out);
}

static int
run_suite (RunnSuite *suite,
           RunnSetup *setup,
           RunnOutputs *outputs,
           RunnAttach *attach,
           RunnOptions *options,
           RunnConsole *console,
           GError **error)
{
  RunnResultsFlags flags = runn_outputs_get_needs (outputs);

  g_autoptr (RunnCapture) capture = options->capture != NULL ? runn_capture_new (suite) : NULL;
  g_autoptr (RunnResults) results =
      runn_results_new (suite, runn_loader_get_directory (setup->loader), flags);
  g_autoptr (RunnTerminalReport) terminal = runn_terminal_report_new (
      suite, results, console, choose_style (options, console), setup->suite.concurrency > 1);

  runn_debug_log_listen (suite, console);
  if (attach != NULL)
    runn_attach_listen (attach, suite, results);
  int status = runn_run_until_signalled (suite, console);
  if (attach != NULL)
    runn_attach_finish (attach);

  runn_terminal_report_finish (terminal);
  runn_last_failed_update (results, runn_loader_get_directory (setup->loader));
  gboolean is_written = runn_outputs_write (outputs, results, console, error);
  if (options->coverage)
    is_written &= runn_coverage_save (setup, options->coverage_out, is_written ? error : NULL);
  if (capture != NULL)
    runn_capture_save (capture, options->capture, is_written ? error : NULL);
  return status;
}

static gboolean
load (RunnSetup *setup,
      RunnOptions *options,
      RunnSource *files,
      RunnConsole *console,
      GError **error)
{
  if (!check_capture (options, error) ||
      !runn_setup_init_with_files (setup, options, files, console, error))
    return FALSE;
  if (options->debug)
    print_left_out (setup->plan, console);
  runn_input_connect (&setup->suite, console);
  setup->suite.wants_details = options->capture != NULL;
  return runn_setup_require_runbooks (setup, options, error);
}

static int
run_once (RunnOptions *options,
          RunnOutputs *outputs,
          RunnSource *files,
          RunnConsole *console,
          GError **error)
{
  g_auto (RunnSetup) setup = { 0 };
  g_autoptr (RunnAttach) attach = NULL;
  g_autoptr (RunnSuite) suite = NULL;

  if (load (&setup, options, files, console, error) &&
      (!options->attach || (attach = runn_attach_new (&setup, options, console, error)) != NULL))
    {
      runn_outputs_ask_for_events (outputs, &setup.suite);
      suite = runn_suite_new (setup.loader, setup.plan, &setup.suite, error);
    }
  if (suite == NULL)
    runn_outputs_abandon (outputs, *error, console);
  if (suite == NULL ||
      !runn_outputs_open (outputs, suite, runn_loader_get_directory (setup.loader), error))
    return EXIT_FAILURE;
  return run_suite (suite, &setup, outputs, attach, options, console, error);
}

int
runn_command_run (RunnOptions *options, RunnConsole *console, GError **error)
{
  g_autoptr (RunnOutputs) outputs = runn_outputs_new (options, error);
  int status = EXIT_FAILURE;

  if (outputs == NULL)
    return status;
  g_autoptr (RunnSource) files =
      options->watch ? runn_watch (options, console, &status, error) : runn_file_source_new ();
  return files == NULL ? status : run_once (options, outputs, files, console, error);
}

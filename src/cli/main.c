#include "config.h"

#include "runn-commands.h"
#include "runn-error.h"
#include "runn-excerpt.h"
#include "runn-plain.h"

#include <signal.h>

static void
print_error (RunnConsole *console, const GError *error)
{
  g_autofree char *message = runn_error_describe (error);
  g_autoptr (GString) out = g_string_new (NULL);
  gboolean has_colour = console->has_colour[RUNN_STREAM_STDERR];

  runn_paint (out, has_colour, RUNN_COLOUR_RED, "Error: ");
  runn_plain_append_indented (out, "", message);
  runn_excerpt_append_for_error (out, error, has_colour);
  runn_console_print (console, RUNN_STREAM_STDERR, out);
}

static int
dispatch (const RunnCommand *command, RunnOptions *options, RunnConsole *console, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);

  if (options->version)
    g_string_append (out, "runn-cli version " PACKAGE_VERSION "\n");
  else if (command == NULL || options->help)
    runn_help_append (out, command);
  else
    return command->main (options, console, error);
  runn_console_print (console, RUNN_STREAM_STDOUT, out);
  return EXIT_SUCCESS;
}

int
main (int argc, char **argv)
{
  g_auto (RunnOptions) options = { 0 };
  g_autoptr (GError) error = NULL;
  const RunnCommand *command = NULL;
  RunnConsole console;
  int status = EXIT_SUCCESS;

  /* A reader that goes away must not keep deferred steps from running. */
  signal (SIGPIPE, SIG_IGN);

  gboolean is_parsed =
      runn_options_parse (&options, (const char *const *) argv + MIN (argc, 1), &command, &error);
  runn_console_init (&console, options.force_color);
  if (is_parsed)
    status = dispatch (command, &options, &console, &error);

  if (error == NULL && console.output_error != 0)
    g_set_error (&error, RUNN_ERROR, RUNN_ERROR_FAILED, "cannot write to standard output: %s",
                 g_strerror (console.output_error));
  if (error == NULL)
    return status;
  print_error (&console, error);
  return MAX (status, EXIT_FAILURE);
}

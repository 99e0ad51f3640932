#include "config.h"

#include "runn-commands.h"

#define PURPOSE "run API test scenarios, called runbooks"
#define TERM_WIDTH 30
#define LINE_WIDTH 100

/* How one format lays out the reference. */
typedef struct
{
  void (*command) (GString *out, const RunnCommand *command, const char *usage);
  void (*item) (GString *out, const char *term, const char *meaning);
} Layout;

static char *
dup_usage (const RunnCommand *command)
{
  return g_strdup_printf ("runn-cli %s [OPTION...] %s", command->name, command->arguments);
}

static void
append_option (GString *out, const Layout *layout, const RunnOption *option)
{
  g_autoptr (GString) term = g_string_new (NULL);
  g_autoptr (GString) meaning = g_string_new (option->summary);

  if (option->letter != '\0')
    g_string_append_printf (term, "-%c, ", option->letter);
  g_string_append_printf (term, "--%s", option->name);
  if (option->argument != NULL)
    g_string_append_printf (term, " %s", option->argument);
  if (option->type == RUNN_OPTION_LIST)
    g_string_append (term, ",...");
  if (option->fallback != NULL)
    g_string_append_printf (meaning, " (default: %s)", option->fallback);
  layout->item (out, term->str, meaning->str);
}

static void
append_command (GString *out, const Layout *layout, const RunnCommand *command)
{
  g_autofree char *usage = dup_usage (command);

  layout->command (out, command, usage);
  for (const RunnOption *option = runn_option_table; option->name != NULL; option++)
    if (runn_command_offers (command, option))
      append_option (out, layout, option);
}

static void
append_commands (GString *out, const Layout *layout)
{
  for (const RunnCommand *command = runn_commands; command->name != NULL; command++)
    append_command (out, layout, command);
}

static void
append_variables (GString *out, const Layout *layout)
{
  for (const RunnVariable *variable = runn_variables; variable->name != NULL; variable++)
    layout->item (out, variable->name, variable->summary);
}

static void
append_summary (GString *out, const RunnCommand *command)
{
  g_string_append_printf (out, "%s.", command->summary);
  if (command->aliases != NULL)
    {
      g_autoptr (GString) aliases = g_string_new (command->aliases);
      g_string_replace (aliases, " ", ", ", 0);
      g_string_append_printf (out, " Also called %s.", aliases->str);
    }
  g_string_append_c (out, '\n');
}

static void
text_command (GString *out, const RunnCommand *command, const char *usage)
{
  append_summary (out, command);
  g_string_append_printf (out, "\nUsage: %s\n\nOptions:\n", usage);
}

static void
text_item (GString *out, const char *term, const char *meaning)
{
  g_auto (GStrv) words = g_strsplit (meaning, " ", -1);
  gsize line_start = out->len;

  g_string_append_printf (out, "  %-*s ", TERM_WIDTH, term);
  for (char **word = words; *word != NULL; word++)
    {
      if (out->len - line_start + strlen (*word) >= LINE_WIDTH)
        {
          line_start = out->len + 1;
          g_string_append_printf (out, "\n  %*s ", TERM_WIDTH, "");
        }
      g_string_append_printf (out, " %s", *word);
    }
  g_string_append_c (out, '\n');
}

void
runn_help_append (GString *out, const RunnCommand *command)
{
  if (command != NULL)
    {
      append_command (out, &(Layout){ text_command, text_item }, command);
      return;
    }

  g_string_append (out, "runn-cli: " PURPOSE
                        ".\n\nUsage: runn-cli COMMAND [OPTION...] [ARGUMENT...]\n\nCommands:\n");
  for (command = runn_commands; command->name != NULL; command++)
    g_string_append_printf (out, "  %-12s %s\n", command->name, command->summary);
  g_string_append (
      out,
      "\n`runn-cli COMMAND --help` shows a command's options, and `runn-cli --version` the version.\n");
}

static void
markdown_command (GString *out, const RunnCommand *command, const char *usage)
{
  g_string_append_printf (out, "### %s\n\n    %s\n\n", command->name, usage);
  append_summary (out, command);
  g_string_append (out, "\n| Option | Meaning |\n|---|---|\n");
}

static void
markdown_item (GString *out, const char *term, const char *meaning)
{
  g_autoptr (GString) cell = g_string_new (term);

  g_string_replace (cell, "|", "\\|", 0);
  g_string_append_printf (out, "| `%s` | %s |\n", cell->str, meaning);
}

static void
append_markdown (GString *out)
{
  const Layout layout = { markdown_command, markdown_item };

  g_string_append (out, "## Reference\n");
  for (const RunnCommand *command = runn_commands; command->name != NULL; command++)
    append_command (g_string_append_c (out, '\n'), &layout, command);
  g_string_append (out, "\n### Environment\n\n| Variable | Meaning |\n|---|---|\n");
  append_variables (out, &layout);
}

static void
append_roff (GString *out, const char *request, const char *text)
{
  g_autoptr (GString) line = g_string_new (text);

  g_string_replace (line, "-", "\\-", 0);
  g_string_replace (line, "'", "\\(aq", 0);
  g_string_append_printf (out, "%s%s\n", request, line->str);
}

static void
man_command (GString *out, const RunnCommand *command, const char *usage)
{
  append_roff (out, ".SS ", usage);
  append_summary (out, command);
}

static void
man_item (GString *out, const char *term, const char *meaning)
{
  append_roff (out, ".TP\n.B ", term);
  append_roff (out, "", meaning);
}

static void
append_man_page (GString *out)
{
  const Layout layout = { man_command, man_item };

  g_string_append (out,
                   ".TH RUNN\\-CLI 1 \"\" \"Runn Desk " PACKAGE_VERSION "\" \"User Commands\"\n"
                   ".SH NAME\nrunn\\-cli \\- " PURPOSE "\n"
                   ".SH SYNOPSIS\n.B runn\\-cli\nCOMMAND [OPTION...] [ARGUMENT...]\n");
  append_roff (
      out, ".SH DESCRIPTION\n",
      "A runbook is a YAML file of steps that send requests and test the answers.\n"
      "A PATTERN is a file, a quoted glob such as 'books/**/*.yml', or several joined by colons.\n"
      "Options may come before or after the arguments.\n"
      "One whose value ends in ,... can be repeated, and its value is split as a line of CSV.");
  g_string_append (out, ".SH COMMANDS\n");
  append_commands (out, &layout);
  g_string_append (out, ".SH ENVIRONMENT\n");
  append_variables (out, &layout);
  g_string_append (out, ".SH EXIT STATUS\n");
  man_item (out, "0", "No runbook failed");
  man_item (
      out, "1",
      "A runbook failed or did not load, none was selected, an option was wrong, or a report could not be written");
  man_item (out, "129, 130, 143",
            "Stopped by SIGHUP, SIGINT or SIGTERM, after the deferred steps and the reports");
}

int
runn_command_help (RunnOptions *options, RunnConsole *console, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  const char *topic = options->arguments->pdata[0];
  const RunnCommand *command = topic != NULL ? runn_command_find (topic, error) : NULL;

  if (topic != NULL && command == NULL)
    return EXIT_FAILURE;
  if (options->format == NULL)
    runn_help_append (out, command);
  else if (g_str_equal (options->format, "man"))
    append_man_page (out);
  else if (g_str_equal (options->format, "markdown"))
    append_markdown (out);
  else
    {
      runn_options_refuse (error, "format", "\"%s\" is neither man nor markdown", options->format);
      return EXIT_FAILURE;
    }
  runn_console_print (console, RUNN_STREAM_STDOUT, out);
  return EXIT_SUCCESS;
}

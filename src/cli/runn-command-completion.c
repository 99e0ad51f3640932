#include "config.h"

#include "runn-commands.h"

#include "runn-error.h"

static char *
dup_names (const RunnCommand *command, char separator)
{
  return g_strdelimit (g_strjoin (" ", command->name, command->aliases, NULL), " ", separator);
}

static char *
dup_command_list (void)
{
  GString *names = g_string_new (NULL);

  for (const RunnCommand *command = runn_commands; command->name != NULL; command++)
    g_string_append_printf (names, "%s%s", names->len > 0 ? " " : "", command->name);
  return g_string_free (names, FALSE);
}

/* NULL for files. Empty choices stand for the commands. */
static char *
dup_argument_choices (const RunnCommand *command)
{
  return g_strcmp0 (command->choices, "") == 0 ? dup_command_list () : g_strdup (command->choices);
}

static gboolean
takes (const RunnOption *option, const char *argument)
{
  return g_strcmp0 (option->argument, argument) == 0;
}

static void
append_bash_command (GString *out, const RunnCommand *command)
{
  g_autofree char *names = dup_names (command, '|');
  g_autofree char *choices = dup_argument_choices (command);
  g_autoptr (GString) flags = g_string_new (NULL);

  g_string_append_printf (out, "    %s)\n      arguments='%s'\n      case $previous in\n", names,
                          choices != NULL ? choices : "");
  for (const RunnOption *option = runn_option_table; option->name != NULL; option++)
    {
      if (!runn_command_offers (command, option))
        continue;
      g_string_append_printf (flags, " --%s", option->name);
      if (option->choices != NULL)
        g_string_append_printf (out, "        --%s) arguments='%s' ;;\n", option->name,
                                option->choices);
    }
  g_string_append_printf (out, "      esac\n      flags='%s' ;;\n", flags->str + 1);
}

static void
append_bash (GString *out)
{
  g_autofree char *commands = dup_command_list ();

  g_string_append_printf (out,
                          "_runn_cli() {\n"
                          "  local current=$2 previous=$3 arguments='%s' flags='--help --version'\n"
                          "  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                          "  ((COMP_CWORD > 1)) && case ${COMP_WORDS[1]} in\n",
                          commands);
  for (const RunnCommand *command = runn_commands; command->name != NULL; command++)
    append_bash_command (out, command);
  g_string_append (out, "  esac\n"
                        "  [[ $current == -* ]] && arguments=$flags\n"
                        "  mapfile -t COMPREPLY < <(compgen -W \"$arguments\" -- \"$current\")\n"
                        "  [[ ${COMPREPLY[0]-} != *: ]] || compopt -o nospace\n"
                        "}\n"
                        "complete -o default -F _runn_cli runn-cli\n");
}

static void
append_zsh_word (GString *out, const char *indent, const char *word)
{
  g_autofree char *quoted = g_shell_quote (word);
  g_string_append_printf (out, " \\\n%s%s", indent, quoted);
}

static void
append_zsh_option (GString *out, const RunnOption *option)
{
  gboolean repeats = option->type == RUNN_OPTION_LIST || option->type == RUNN_OPTION_REPEATED;
  g_autoptr (GString) word = g_string_new (NULL);

  g_string_printf (word, "%s--%s%s[%s]", repeats ? "*" : "", option->name,
                   option->argument != NULL ? "=" : "", option->summary);
  if (option->choices != NULL)
    {
      g_autoptr (GString) choices = g_string_new (option->choices);
      g_string_replace (choices, ":", "\\:", 0);
      g_string_append_printf (word, ":value:(%s)", choices->str);
    }
  else if (option->argument != NULL)
    g_string_append_printf (word, ":value:%s",
                            takes (option, "FILE")  ? "_files"
                            : takes (option, "DIR") ? "_files -/"
                                                    : " ");
  append_zsh_word (out, "      ", word->str);
}

static void
append_zsh (GString *out)
{
  g_string_append (
      out,
      "#compdef runn-cli\n\n_runn_cli() {\n  if ((CURRENT == 2)); then\n    local -a entries\n    set -A entries");
  for (const RunnCommand *command = runn_commands; command->name != NULL; command++)
    {
      g_autofree char *entry = g_strconcat (command->name, ":", command->summary, NULL);
      append_zsh_word (out, "      ", entry);
    }
  g_string_append (
      out,
      "\n    _describe command entries\n    return\n  fi\n  shift words\n  ((CURRENT--))\n  case $words[1] in\n");
  for (const RunnCommand *command = runn_commands; command->name != NULL; command++)
    {
      g_autofree char *names = dup_names (command, '|');
      g_autofree char *choices = dup_argument_choices (command);
      g_autofree char *arguments = choices != NULL ? g_strdup_printf (":argument:(%s)", choices)
                                                   : g_strdup ("*:file:_files");

      g_string_append_printf (out, "    %s) _arguments", names);
      for (const RunnOption *option = runn_option_table; option->name != NULL; option++)
        if (runn_command_offers (command, option))
          append_zsh_option (out, option);
      append_zsh_word (out, "      ", arguments);
      g_string_append (out, " ;;\n");
    }
  g_string_append (
      out,
      "  esac\n}\n\nif [[ $zsh_eval_context[-1] == loadautofunc ]]; then\n  _runn_cli \"$@\"\nelse\n  compdef _runn_cli runn-cli\nfi\n");
}

static void
append_fish_option (GString *out, const char *start, const RunnOption *option)
{
  g_autofree char *summary = g_shell_quote (option->summary);

  g_string_append_printf (out, "%s -l %s -d %s", start, option->name, summary);
  if (option->letter != '\0')
    g_string_append_printf (out, " -s %c", option->letter);
  if (option->argument != NULL)
    g_string_append (out, takes (option, "FILE") || takes (option, "DIR") ? " -r" : " -x");
  if (option->choices != NULL)
    g_string_append_printf (out, " -a '%s'", option->choices);
  g_string_append_c (out, '\n');
}

static void
append_fish (GString *out)
{
  for (const RunnCommand *command = runn_commands; command->name != NULL; command++)
    {
      g_autofree char *names = dup_names (command, ' ');
      g_autofree char *choices = dup_argument_choices (command);
      g_autofree char *summary = g_shell_quote (command->summary);
      g_autofree char *start =
          g_strdup_printf ("complete -c runn-cli -n '__fish_seen_subcommand_from %s'", names);

      g_string_append_printf (out, "complete -c runn-cli -n __fish_use_subcommand -f -a %s -d %s\n",
                              command->name, summary);
      if (choices != NULL)
        g_string_append_printf (out, "%s -f -a '%s'\n", start, choices);
      for (const RunnOption *option = runn_option_table; option->name != NULL; option++)
        if (runn_command_offers (command, option))
          append_fish_option (out, start, option);
    }
}

int
runn_command_completion (RunnOptions *options, RunnConsole *console, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  const char *shell = options->arguments->pdata[0];

  if (g_str_equal (shell, "bash"))
    append_bash (out);
  else if (g_str_equal (shell, "zsh"))
    append_zsh (out);
  else if (g_str_equal (shell, "fish"))
    append_fish (out);
  else
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                   "there is completion for bash, zsh and fish, not for %s", shell);
      return EXIT_FAILURE;
    }
  runn_console_print (console, RUNN_STREAM_STDOUT, out);
  return EXIT_SUCCESS;
}

#include "config.h"

#include "runn-options.h"

#include "runn-error.h"
#include "runn-spelling.h"

gboolean
runn_options_refuse (GError **error, const char *name, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "--%s: %s", name, message);
  return FALSE;
}

gboolean
runn_options_parse_integer (const char *text, gint64 *number)
{
  return g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, number, NULL);
}

static gboolean
has_word (const char *words, const char *word)
{
  g_auto (GStrv) list = g_strsplit (words, " ", -1);
  return g_strv_contains ((const char *const *) list, word);
}

static void
refuse_unknown (GError **error,
                const char *what,
                const char *dashes,
                const char *name,
                GPtrArray *known)
{
  const char *near = runn_spelling_suggest (name, (const char *const *) known->pdata);

  if (near != NULL)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "unknown %s %s%s; did you mean %s%s?", what,
                 dashes, name, dashes, near);
  else
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "unknown %s %s%s; see --help", what, dashes,
                 name);
}

const RunnCommand *
runn_command_find (const char *name, GError **error)
{
  g_autoptr (GPtrArray) known = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (const RunnCommand *command = runn_commands; command->name != NULL; command++)
    {
      if (g_str_equal (command->name, name) ||
          (command->aliases != NULL && has_word (command->aliases, name)))
        return command;
      g_ptr_array_add (known, (gpointer) command->name);
    }
  refuse_unknown (error, "command", "", name, known);
  return NULL;
}

gboolean
runn_command_offers (const RunnCommand *command, const RunnOption *option)
{
  return (option->commands & command->flag) != 0 && option->support == RUNN_OPTION_WORKS;
}

static gboolean
is_option (const char *word)
{
  return word[0] == '-' && word[1] != '\0';
}

/* @word is like `--name`, `--name=value` or `-l`. */
static const RunnOption *
find_option (const char *word, RunnCommandSet commands, GError **error)
{
  gboolean is_long = word[1] == '-';
  const char *start = word + (is_long ? 2 : 1);
  g_autofree char *name = g_strndup (start, strcspn (start, "="));
  g_autoptr (GPtrArray) known = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (const RunnOption *option = runn_option_table; option->name != NULL; option++)
    {
      if ((option->commands & commands) == 0)
        continue;
      if (is_long ? g_str_equal (option->name, name)
                  : strlen (name) == 1 && option->letter == *name)
        return option;
      if (is_long)
        g_ptr_array_add (known, (gpointer) option->name);
    }
  refuse_unknown (error, "option", is_long ? "--" : "-", name, known);
  return NULL;
}

/* The first word that is neither an option nor an option's value, or NULL. */
static const char *const *
find_command_word (const char *const *words)
{
  for (const char *const *word = words; *word != NULL && !g_str_equal (*word, "--"); word++)
    {
      if (!is_option (*word))
        return word;

      const RunnOption *option = find_option (*word, RUNN_IN_ALL, NULL);
      if (option != NULL && option->type != RUNN_OPTION_SWITCH && strchr (*word, '=') == NULL &&
          word[1] != NULL)
        word++;
    }
  return NULL;
}

/* Reads a field in quotes, in which two stand for one. NULL if it does not end. */
static const char *
read_quoted_field (const char *at, GString *field)
{
  for (at++; *at != '\0'; at++)
    {
      if (*at == '"' && *++at != '"')
        return at;
      g_string_append_c (field, *at);
    }
  return NULL;
}

static gboolean
split_csv (const char *line, GPtrArray *fields)
{
  for (const char *at = line; *line != '\0'; at++)
    {
      g_autoptr (GString) field = g_string_new (NULL);

      if (*at == '"')
        at = read_quoted_field (at, field);
      else
        at += g_string_append_len (field, at, (gssize) strcspn (at, ",\""))->len;
      if (at == NULL || (*at != ',' && *at != '\0'))
        return FALSE;
      g_ptr_array_add (fields, g_strdup (field->str));
      if (*at == '\0')
        break;
    }
  return TRUE;
}

static gboolean
parse_switch (const RunnOption *option, const char *value, gboolean *is_on, GError **error)
{
  *is_on = has_word ("true True TRUE t T 1", value);
  return *is_on || has_word ("false False FALSE f F 0", value) ||
         runn_options_refuse (error, option->name, "\"%s\" is neither true nor false", value);
}

static gboolean
store (RunnOptions *self, const RunnOption *option, const char *value, GError **error)
{
  gpointer field = G_STRUCT_MEMBER_P (self, option->field);

  switch (option->type)
    {
    case RUNN_OPTION_SWITCH:
      return parse_switch (option, value, field, error);
    case RUNN_OPTION_INTEGER:
      return runn_options_parse_integer (value, field) ||
             runn_options_refuse (error, option->name, "\"%s\" is not a whole number", value);
    case RUNN_OPTION_LIST:
      /* The value may be a secret, so the message does not repeat it. */
      return split_csv (value, *(GPtrArray **) field) ||
             runn_options_refuse (
                 error, option->name,
                 "a quote is out of place. Values are split as CSV, so put one with a "
                 "comma or a quote in quotes, and double its own: '\"a:say \"\"x,y\"\"\"'");
    case RUNN_OPTION_REPEATED:
      g_ptr_array_add (*(GPtrArray **) field, g_strdup (value));
      return TRUE;
    default:
      *(const char **) field = value;
      return TRUE;
    }
}

static gboolean
apply (RunnOptions *self, const RunnOption *option, const char *value, GError **error)
{
  gboolean is_on = TRUE;

  if (option->support == RUNN_OPTION_WORKS)
    return store (self, option, value, error);
  return option->type != RUNN_OPTION_SWITCH || parse_switch (option, value, &is_on, error);
}

/* Moves *@word on to the option's value if that is a word of its own. */
static gboolean
read_option (RunnOptions *self, const char *const **word, RunnCommandSet commands, GError **error)
{
  const RunnOption *option = find_option (**word, commands, error);
  const char *equals = strchr (**word, '=');

  if (option == NULL)
    return FALSE;
  if (equals != NULL)
    return apply (self, option, equals + 1, error);
  if (option->type == RUNN_OPTION_SWITCH)
    return apply (self, option, "true", error);
  if ((*word)[1] == NULL)
    return runn_options_refuse (error, option->name, "a value must follow");
  return apply (self, option, *++*word, error);
}

/* NULL unless @option is stored as a list. */
static GPtrArray **
get_list (RunnOptions *self, const RunnOption *option)
{
  gboolean is_list = option->type == RUNN_OPTION_LIST || option->type == RUNN_OPTION_REPEATED;
  return is_list && option->support == RUNN_OPTION_WORKS ? G_STRUCT_MEMBER_P (self, option->field)
                                                         : NULL;
}

static void
set_defaults (RunnOptions *self, RunnCommandSet commands)
{
  for (const RunnOption *option = runn_option_table; option->name != NULL; option++)
    {
      GPtrArray **list = get_list (self, option);

      if (list != NULL && *list == NULL)
        *list = g_ptr_array_new_null_terminated (1, g_free, TRUE);
      if (option->fallback != NULL && (option->commands & commands) != 0)
        store (self, option, option->fallback, NULL);
    }
}

static gboolean
check_argument_count (const RunnCommand *command, const RunnOptions *options, GError **error)
{
  guint count = options->arguments->len;
  if ((count >= command->fewest_arguments || options->last_failed) &&
      count <= command->most_arguments)
    return TRUE;
  g_set_error (
      error, RUNN_ERROR, RUNN_ERROR_INVALID, "too %s arguments; the form is: runn-cli %s %s",
      count < command->fewest_arguments ? "few" : "many", command->name, command->arguments);
  return FALSE;
}

gboolean
runn_options_parse (RunnOptions *self,
                    const char *const *words,
                    const RunnCommand **command,
                    GError **error)
{
  const char *const *command_word = find_command_word (words);
  gboolean takes_options = TRUE;

  *self = (RunnOptions){ .arguments = g_ptr_array_new_null_terminated (1, NULL, TRUE) };
  *command = command_word != NULL ? runn_command_find (*command_word, error) : NULL;
  if (command_word != NULL && *command == NULL)
    return FALSE;

  RunnCommandSet commands = *command != NULL ? (*command)->flag : RUNN_IN_HELP;
  set_defaults (self, commands);
  for (const char *const *word = words; *word != NULL; word++)
    {
      if (word == command_word)
        continue;
      if (!takes_options || !is_option (*word))
        g_ptr_array_add (self->arguments, (gpointer) *word);
      else if (g_str_equal (*word, "--"))
        takes_options = FALSE;
      else if (!read_option (self, &word, commands, error))
        return FALSE;
    }
  return *command == NULL || self->help || check_argument_count (*command, self, error);
}

void
runn_options_clear (RunnOptions *self)
{
  g_clear_pointer (&self->arguments, g_ptr_array_unref);
  for (const RunnOption *option = runn_option_table; option->name != NULL; option++)
    {
      GPtrArray **list = get_list (self, option);
      if (list != NULL)
        g_clear_pointer (list, g_ptr_array_unref);
    }
}

#include "config.h"

#include "runn-shell.h"

#include "runn-error.h"
#include "runn-hole.h"

/* cmd takes the carets out, and then the program splits words by its own quotes. Both happen here
 * in one pass, which can tell what a browser meant where the two would get it wrong. */
typedef struct
{
  const char *at;
  GString *word;
  gboolean is_quoted; /* for the program */
  gboolean is_hidden; /* from cmd too, as the opening quote had no caret */
} Reader;

static gboolean
starts_with (const char *text, const char *prefix)
{
  return strncmp (text, prefix, strlen (prefix)) == 0;
}

gboolean
runn_shell_is_at_cmd (const RunnShell *self)
{
  char quote = '\0';
  for (const char *at = self->at; *at != '\0' && *at != '\n'; at++)
    {
      gboolean ends_line = *at == '^' && strchr ("\n", at[1 + strspn (at + 1, " ")]) != NULL;
      if (quote == '\0' && (starts_with (at, " ^\"") || ends_line))
        return TRUE;
      if (quote == '"' && starts_with (at, "^\\^\""))
        return TRUE;
      if (*at == '\\' && quote != '\'' && at[1] != '\0' && at[1] != '\n')
        at++;
      else if (*at == quote)
        quote = '\0';
      else if (quote == '\0' && (*at == '"' || *at == '\''))
        quote = *at;
    }
  return FALSE;
}

static void
read_caret (Reader *self)
{
  const char *next = self->at + 1;
  if (starts_with (next, "\\^\\") || starts_with (next, "\\^\""))
    {
      g_string_append_c (self->word, next[2]);
      self->at += 4;
    }
  else if (*next == '"' && !self->is_hidden)
    {
      self->is_quoted = !self->is_quoted;
      self->at += 2;
    }
  else if (*next == '\n')
    {
      gboolean is_line_break = next[1] == '\n';
      g_string_append (self->word, is_line_break ? "\n" : "");
      self->at += 2 + is_line_break;
    }
  else if (*next == '\0' ||
           (self->is_hidden && self->at[-1] != '%' && (g_ascii_isalnum (*next) || *next == '"')))
    g_string_append_c (self->word, *self->at++);
  else
    {
      g_string_append_c (self->word, *next);
      self->at += 2;
    }
}

/* Backslashes are escapes only before a quote. */
static void
read_backslashes (Reader *self)
{
  gsize count = strspn (self->at, "\\");
  gboolean is_before_quote = self->at[count] == '"';
  g_string_append_len (self->word, self->at, is_before_quote ? count / 2 : count);
  self->at += count;
  if (is_before_quote && count % 2 == 1)
    g_string_append_c (self->word, *self->at++);
}

/* %NAME%, unless it reads better as two percent-escapes. */
static gboolean
read_variable (Reader *self)
{
  g_autofree char *name = g_strndup (self->at + 1, runn_shell_measure_name (self->at + 1));
  gsize length = strlen (name);
  if (length < 2 || self->at[length + 1] != '%' ||
      (g_ascii_isxdigit (name[0]) && g_ascii_isxdigit (name[1]) &&
       (length < 5 || strpbrk (name, G_CSET_a_2_z G_CSET_DIGITS) != NULL)))
    return FALSE;
  runn_hole_append (self->word, RUNN_HOLE_VARIABLE, name);
  self->at += length + 2;
  return TRUE;
}

static void
read_quote (Reader *self)
{
  self->at++;
  if (self->is_quoted && *self->at == '"')
    g_string_append_c (self->word, *self->at++);
  else
    self->is_hidden = self->is_quoted = !self->is_quoted;
}

static char *
read_word (Reader *self, GError **error)
{
  g_autoptr (GString) word = self->word = g_string_new (NULL);
  while (strchr (self->is_quoted ? "\n" : " \t\n&|>", *self->at) == NULL)
    if (*self->at == '^')
      read_caret (self);
    else if (*self->at == '\\')
      read_backslashes (self);
    else if (*self->at == '"')
      read_quote (self);
    else if (*self->at != '%' || !read_variable (self))
      g_string_append_c (word, *self->at++);

  if (!self->is_quoted)
    return g_string_free (g_steal_pointer (&word), FALSE);
  g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_SYNTAX, "a double quote is not closed");
  return NULL;
}

static void
skip_blanks (Reader *self)
{
  for (;;)
    {
      self->at += strspn (self->at, " \t");
      const char *end = *self->at == '^' ? self->at + 1 + strspn (self->at + 1, " ") : NULL;
      if (end == NULL || (*end != '\n' && *end != '\0'))
        return;
      self->at = end + (*end == '\n');
    }
}

static gboolean
read_command (Reader *self, RunnCommand *command, GError **error)
{
  for (skip_blanks (self); strchr ("\n&|", *self->at) == NULL; skip_blanks (self))
    {
      gboolean is_output = *self->at == '>' || starts_with (self->at, "2>");
      self->at += is_output ? 1 + strspn (self->at + 1, ">& ") : 0;
      g_autofree char *word = read_word (self, error);
      if (word == NULL)
        return FALSE;
      if (!is_output)
        g_ptr_array_add (command->words, g_steal_pointer (&word));
      command->end = self->at;
    }
  return TRUE;
}

GPtrArray *
runn_shell_read_cmd_line (RunnShell *self, GError **error)
{
  g_autoptr (GPtrArray) commands =
      g_ptr_array_new_with_free_func ((GDestroyNotify) runn_command_free);
  Reader reader = { .at = self->at };
  while (*reader.at != '\0' && *reader.at != '\n')
    {
      gsize length = strspn (reader.at, "&|");
      g_autoptr (RunnCommand) command = runn_command_new (reader.at + length);
      command->is_piped = length == 1 && *reader.at == '|';
      reader.at += length;
      if (!read_command (&reader, command, error))
        return NULL;
      if (command->words->len > 0)
        g_ptr_array_add (commands, g_steal_pointer (&command));
    }
  self->at = reader.at + (*reader.at == '\n');
  return g_steal_pointer (&commands);
}

#include "config.h"

#include "runn-shell.h"

#include "runn-error.h"
#include "runn-hole.h"

#define NO_BREAK_SPACE "\u00a0"

typedef struct
{
  RunnCommand *command;
  char *end_word;
  gboolean is_literal;
  gboolean strips_tabs;
} HereDocument;

RunnCommand *
runn_command_new (const char *start)
{
  RunnCommand *self = g_new0 (RunnCommand, 1);
  self->words = g_ptr_array_new_null_terminated (8, g_free, TRUE);
  self->unread = g_ptr_array_new_with_free_func (g_free);
  self->start = self->end = start;
  return self;
}

void
runn_command_free (RunnCommand *self)
{
  g_ptr_array_unref (self->words);
  g_ptr_array_unref (self->unread);
  g_free (self->input);
  g_free (self->input_file);
  g_free (self);
}

static gboolean
refuse_unclosed (const char *what, GError **error)
{
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_SYNTAX, "%s is not closed", what);
  return FALSE;
}

static gboolean
skip (RunnShell *self, const char *prefix)
{
  gsize length = strlen (prefix);
  if (strncmp (self->at, prefix, length) != 0)
    return FALSE;
  self->at += length;
  return TRUE;
}

static char
take (RunnShell *self)
{
  char c = *self->at++;
  if (c == '\n' && self->has_prompt)
    skip (self, "> ");
  return c;
}

/* Web pages leave spaces after the backslash, and PowerShell has a backtick in its place. */
static gboolean
skip_continuation (RunnShell *self)
{
  if (*self->at != '\\' && *self->at != '`')
    return FALSE;
  const char *end = self->at + 1 + strspn (self->at + 1, " \t");
  if (*end != '\n' && (*end != '\0' || *self->at == '`'))
    return FALSE;
  self->at = end;
  if (*end == '\n')
    take (self);
  return TRUE;
}

static void
skip_blanks (RunnShell *self)
{
  while (skip (self, " ") || skip (self, "\t") || skip (self, NO_BREAK_SPACE) ||
         skip_continuation (self))
    continue;
}

gsize
runn_shell_measure_name (const char *text)
{
  return g_ascii_isalpha (*text) ? strspn (text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_") : 0;
}

static void
append_variable (RunnShell *self, GString *word, const char *source, gsize length)
{
  g_autofree char *name = g_strndup (source, runn_shell_measure_name (source));
  g_autofree char *whole = g_strndup (source, length);
  const char *value = g_hash_table_lookup (self->variables, name);
  if (value != NULL)
    g_string_append (word, value);
  else
    runn_hole_append (word, RUNN_HOLE_VARIABLE, whole);
}

static gboolean
keep_unread (RunnShell *self, RunnCommand *command, GString *word, GError **error)
{
  const char *start = self->at;
  const char *at = start + (*start != '`');
  char open = *at++;
  char close = open == '(' ? ')' : open == '{' ? '}' : '`';
  for (guint depth = 1; depth > 0; at++)
    {
      if (*at == '\0')
        return refuse_unclosed (open == '(' ? "a $(" : open == '{' ? "a ${" : "a backtick", error);
      depth += *at == close ? -1 : *at == open;
    }
  g_string_append_len (word, start, at - start);
  g_ptr_array_add (command->unread, g_strndup (start, at - start));
  self->at = at;
  return TRUE;
}

/* At a `$` or a backtick. */
static gboolean
read_expansion (RunnShell *self, RunnCommand *command, GString *word, GError **error)
{
  const char *next = self->at + 1;
  gboolean is_braced = *next == '{';
  gsize length = *self->at == '$' ? runn_shell_measure_name (next + is_braced) : 0;
  if (length > 0 && is_braced && strncmp (next + 1 + length, ":-", 2) == 0)
    length += strcspn (next + 1 + length, "}$`\"'\\\n");

  if (length > 0 && (!is_braced || next[1 + length] == '}'))
    {
      append_variable (self, word, next + is_braced, length);
      self->at = next + length + (is_braced ? 2 : 0);
    }
  else if (*self->at == '`' || is_braced || *next == '(')
    return keep_unread (self, command, word, error);
  else
    g_string_append_c (word, take (self));
  return TRUE;
}

/* Up to a double quote or, with a @close of NUL, through a here-document. */
static gboolean
read_expanding (RunnShell *self, RunnCommand *command, char close, GString *word, GError **error)
{
  while (*self->at != close)
    {
      char next = *self->at == '\0' ? '\0' : self->at[1];
      if (*self->at == '\0')
        return refuse_unclosed ("a double quote", error);
      if (*self->at == '\\' && next != '\0' && (next == close || strchr ("$`\\\n", next) != NULL))
        {
          self->at++;
          if (take (self) != '\n')
            g_string_append_c (word, next);
        }
      else if (*self->at != '$' && *self->at != '`')
        g_string_append_c (word, take (self));
      else if (!read_expansion (self, command, word, error))
        return FALSE;
    }
  return TRUE;
}

static gunichar
read_digits (RunnShell *self, int base, int most)
{
  gunichar number = 0;
  for (; most > 0 && g_ascii_isxdigit (*self->at) && g_ascii_xdigit_value (*self->at) < base;
       most--)
    number = number * base + g_ascii_xdigit_value (*self->at++);
  return number;
}

static gunichar
read_code_point (RunnShell *self, int digits)
{
  gunichar high = read_digits (self, 16, digits);
  if (high < 0xd800 || high > 0xdbff || !skip (self, "\\u"))
    return high;
  return 0x10000 + ((high - 0xd800) << 10) + (read_digits (self, 16, 4) & 0x3ff);
}

/* After a backslash in $'…'. */
static void
read_escape (RunnShell *self, GString *word)
{
  static const char letters[] = "abeEfnrtv\\'\"?";
  static const char meanings[] = "\a\b\033\033\f\n\r\t\v\\'\"?";
  char c = *self->at;
  const char *letter = c == '\0' ? NULL : strchr (letters, c);
  gboolean has_digits = c != '\0' && g_ascii_isxdigit (self->at[1]);
  if (c >= '0' && c <= '7')
    g_string_append_c (word, read_digits (self, 8, 3));
  else if (has_digits && skip (self, "x"))
    g_string_append_c (word, read_digits (self, 16, 2));
  else if (has_digits && (skip (self, "u") || skip (self, "U")))
    g_string_append_unichar (word, read_code_point (self, c == 'u' ? 4 : 8) & 0x1fffff);
  else if (c == 'c' && g_ascii_isalpha (self->at[1]) && skip (self, "c"))
    g_string_append_c (word, take (self) & 0x1f);
  else if (letter != NULL && take (self) != '\0')
    g_string_append_c (word, meanings[letter - letters]);
  else
    g_string_append_c (word, '\\');
}

static gboolean
read_single_quoted (RunnShell *self, gboolean has_escapes, GString *word, GError **error)
{
  while (!skip (self, "'"))
    {
      if (*self->at == '\0')
        return refuse_unclosed ("a single quote", error);
      if (has_escapes && skip (self, "\\"))
        read_escape (self, word);
      else
        g_string_append_c (word, take (self));
    }
  return TRUE;
}

static gboolean
read_piece (RunnShell *self, RunnCommand *command, GString *word, GError **error)
{
  if (skip_continuation (self))
    return TRUE;
  if (skip (self, "'"))
    return read_single_quoted (self, FALSE, word, error);
  if (skip (self, "$'"))
    return read_single_quoted (self, TRUE, word, error);
  if (skip (self, "\"") || skip (self, "$\""))
    return read_expanding (self, command, '"', word, error) && skip (self, "\"");
  if (*self->at == '$' || *self->at == '`')
    return read_expansion (self, command, word, error);
  skip (self, "\\");
  g_string_append_c (word, take (self));
  return TRUE;
}

static char *
read_word (RunnShell *self, RunnCommand *command, GError **error)
{
  g_autoptr (GString) word = g_string_new (NULL);
  while (strchr (" \t\n;&|<>", *self->at) == NULL && strncmp (self->at, NO_BREAK_SPACE, 2) != 0)
    if (!read_piece (self, command, word, error))
      return NULL;
  if (strlen (word->str) == word->len)
    return g_string_free (g_steal_pointer (&word), FALSE);
  g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                       "an argument holds a NUL byte, which no shell can pass on; put the data in "
                       "a file and name it with --data-binary @FILE");
  return NULL;
}

static gboolean
is_at_redirection (const RunnShell *self)
{
  const char *at = self->at + (g_ascii_isdigit (*self->at) || *self->at == '&');
  return *at == '>' || (*at == '<' && *self->at != '&');
}

static gboolean
read_redirection (RunnShell *self, RunnCommand *command, GArray *documents, GError **error)
{
  self->at += strcspn (self->at, "<>");
  g_autofree char *sign = g_strndup (self->at, strspn (self->at, "<>&"));
  self->at += strlen (sign);
  gboolean is_document = g_str_equal (sign, "<<");
  gboolean strips_tabs = is_document && skip (self, "-");
  skip_blanks (self);
  const char *start = self->at;
  g_autofree char *word = read_word (self, command, error);
  if (word == NULL)
    return FALSE;

  gboolean is_quoted = (gsize) (self->at - start) != strlen (word);
  if (is_document)
    g_array_append_vals (
        documents, &(HereDocument){ command, g_steal_pointer (&word), is_quoted, strips_tabs }, 1);
  else if (g_str_equal (sign, "<<<") && command->input == NULL)
    command->input = g_strconcat (word, "\n", NULL);
  else if (g_str_equal (sign, "<") && command->input_file == NULL)
    command->input_file = g_steal_pointer (&word);
  return TRUE;
}

static gboolean
read_command (RunnShell *self, RunnCommand *command, GArray *documents, GError **error)
{
  for (;; skip_blanks (self))
    {
      if (*self->at == '#')
        self->at += strcspn (self->at, "\n");
      if (is_at_redirection (self))
        {
          if (!read_redirection (self, command, documents, error))
            return FALSE;
        }
      else if (strchr ("\n;&|", *self->at) != NULL)
        return TRUE;
      else
        {
          char *word = read_word (self, command, error);
          if (word == NULL)
            return FALSE;
          g_ptr_array_add (command->words, word);
        }
      command->end = self->at;
    }
}

static gboolean
read_here_document (RunnShell *self, const HereDocument *document, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (;;)
    {
      if (*self->at == '\0')
        return refuse_unclosed ("a here-document", error);
      self->at += document->strips_tabs ? strspn (self->at, "\t") : 0;
      g_autofree char *line = g_strndup (self->at, strcspn (self->at, "\n"));
      self->at += strlen (line);
      if (*self->at == '\n')
        take (self);
      if (g_str_equal (line, document->end_word))
        break;
      g_string_append_c (g_string_append (text, line), '\n');
    }

  RunnCommand *command = document->command;
  RunnShell inner = { .at = text->str, .variables = self->variables };
  g_autoptr (GString) expanded = g_string_new (NULL);
  if (!document->is_literal && !read_expanding (&inner, command, '\0', expanded, error))
    return FALSE;
  g_free (command->input);
  command->input = g_strdup (document->is_literal ? text->str : expanded->str);
  return TRUE;
}

static void
here_document_clear (gpointer data)
{
  g_free (((HereDocument *) data)->end_word);
}

GPtrArray *
runn_shell_read_line (RunnShell *self, GError **error)
{
  g_autoptr (GPtrArray) commands =
      g_ptr_array_new_with_free_func ((GDestroyNotify) runn_command_free);
  g_autoptr (GArray) documents = g_array_new (FALSE, FALSE, sizeof (HereDocument));
  g_array_set_clear_func (documents, here_document_clear);
  gboolean is_piped = FALSE;
  gboolean goes_on = FALSE;
  for (;;)
    {
      skip_blanks (self);
      RunnCommand *command = runn_command_new (self->at);
      command->is_piped = is_piped;
      g_ptr_array_add (commands, command);
      if (!read_command (self, command, documents, error))
        return NULL;
      gboolean is_empty = command->end == command->start;
      if (is_empty)
        g_ptr_array_remove_index (commands, commands->len - 1);

      if (*self->at != '\n' && *self->at != '\0')
        {
          goes_on = skip (self, "&&") || skip (self, "||");
          is_piped = !goes_on && take (self) == '|';
          goes_on |= is_piped;
          continue;
        }
      gboolean is_last = *self->at == '\0' || !(goes_on && is_empty);
      if (*self->at == '\n')
        take (self);
      for (guint i = 0; i < documents->len; i++)
        if (!read_here_document (self, &g_array_index (documents, HereDocument, i), error))
          return NULL;
      g_array_set_size (documents, 0);
      if (is_last)
        return g_steal_pointer (&commands);
    }
}

static void
quote_literal (GString *out, const GString *text)
{
  const char *start = text->str;
  const char *end = start + text->len;
  if (start == end)
    return;
  gboolean needs_escapes = !g_utf8_validate_len (start, end - start, NULL);
  for (const char *at = start; at < end; at++)
    needs_escapes |= g_ascii_iscntrl (*at) && *at != '\n';

  g_string_append (out, needs_escapes ? "$'" : "'");
  for (const char *at = start; at < end; at++)
    if (!needs_escapes && *at == '\'')
      g_string_append (out, "'\\''");
    else if (needs_escapes && (!g_ascii_isprint (*at) || *at == '\\' || *at == '\''))
      g_string_append_printf (out, "\\x%02x", (guchar) *at);
    else
      g_string_append_c (out, *at);
  g_string_append_c (out, '\'');
}

/* An expression's hole is shown as it is written, for the user to fill in. */
static void
quote_pieces (GString *out, const char *text)
{
  g_autoptr (GString) literal = g_string_new (NULL);
  g_auto (RunnHole) hole = { 0 };
  for (; runn_hole_find (text, &hole); text = hole.end)
    {
      g_string_append_len (literal, text, hole.start - text);
      if (hole.kind == RUNN_HOLE_EXPRESSION)
        {
          g_string_append_printf (literal, "{{ %s }}", hole.source);
          continue;
        }
      quote_literal (out, literal);
      g_string_truncate (literal, 0);
      g_string_append_printf (out, "\"$%s\"", hole.source);
    }
  quote_literal (out, g_string_append (literal, text));
}

void
runn_shell_quote (GString *out, const char *text)
{
  if (runn_holes_exist (text) ||
      text[strspn (text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_./:=@%+,")] != '\0')
    quote_pieces (out, text);
  else
    g_string_append (out, *text != '\0' ? text : "''");
}

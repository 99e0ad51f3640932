#include "config.h"

#include "runn-reading.h"

#include "runn-hole.h"
#include "runn-shell.h"

typedef gboolean (*ReadFunc) (RunnReading *self, const char *const *words, GError **error);

static ReadFunc
find_reader (const char *program)
{
  g_autofree char *name = g_path_get_basename (program);
  if (g_str_has_suffix (name, ".exe"))
    *strrchr (name, '.') = '\0';
  return g_str_equal (name, "curl")      ? runn_read_curl
         : g_str_equal (name, "grpcurl") ? runn_read_grpcurl
                                         : NULL;
}

static gsize
measure_prompt (const char *line)
{
  return *line != '\0' && strchr ("$%>", *line) != NULL && line[1] == ' ' ? 2 : 0;
}

static gboolean
starts_request (const char *line)
{
  g_autofree char *program = g_strndup (line, strcspn (line, " \t\r\n"));
  return strchr (program, ':') == NULL && find_reader (program) != NULL;
}

gboolean
runn_import_looks_like_curl (const char *text)
{
  text += g_str_has_prefix (text, "\ufeff") ? 3 : 0;
  text += strspn (text, " \t\r\n");
  text += measure_prompt (text);
  const char *rest = text + strcspn (text, " \t\r\n");
  rest += strspn (rest, " \t");
  gsize length = strcspn (rest, " \t\r\n");
  gboolean is_argument = strchr ("-'\"^$\\", *rest) != NULL || strcspn (rest, ":./") + 1 < length ||
                         strncmp (rest, "localhost", length) == 0;
  return length > 0 && is_argument && starts_request (text);
}

static void
add_exec (RunnReading *self, const char *program, const char *command, gsize length)
{
  g_autofree char *name = g_path_get_basename (program);
  RunnSketch *sketch = runn_sketch_new (RUNN_SKETCH_EXEC, name);
  sketch->target = g_strndup (command, length);
  g_ptr_array_add (self->sketches, sketch);
}

static gboolean
is_assignment (const char *word)
{
  gsize length = runn_shell_measure_name (word);
  return length > 0 && word[length] == '=';
}

/* A command's words from its program on. */
static const char *const *
get_words (const RunnCommand *command)
{
  static const char *const none[] = { NULL };
  static const char *const wrappers[] = { "command", "env", "export", "sudo", "time", NULL };
  const char *const *words =
      command->words->len > 0 ? (const char *const *) command->words->pdata : none;
  while (*words != NULL && (is_assignment (*words) || g_strv_contains (wrappers, *words)))
    words++;
  return words;
}

static ReadFunc
get_reader (const RunnCommand *command)
{
  const char *program = *get_words (command);
  return program == NULL ? NULL : find_reader (program);
}

static gboolean
only_assigns (const RunnCommand *command)
{
  return *get_words (command) == NULL && command->words->len > 0 &&
         is_assignment (command->words->pdata[command->words->len - 1]);
}

static void
assign (RunnReading *self, const RunnCommand *command, GHashTable *variables)
{
  for (guint i = 0; i < command->words->len; i++)
    {
      const char *word = command->words->pdata[i];
      if (!is_assignment (word))
        continue;
      g_autofree char *name = g_strndup (word, runn_shell_measure_name (word));
      g_hash_table_remove (variables, name);
      if (command->unread->len == 0)
        g_hash_table_insert (variables, g_strdup (name), g_strdup (word + strlen (name) + 1));
      else
        runn_note (self->notes, "the command that sets %s was left out: set it before a run", name);
    }
}

/* What `echo`, `printf` or `cat` sends down a pipe, where that is plain to see. */
static gboolean
read_piped_input (RunnReading *self, const RunnCommand *source, char **text)
{
  const char *const *words = get_words (source);
  guint count = g_strv_length ((GStrv) words);
  if (words[0] == NULL || source->is_piped || source->unread->len > 0)
    return FALSE;
  if (g_str_equal (words[0], "cat") && count <= 2)
    {
      self->input_file = count == 2 ? words[1] : source->input_file;
      *text = g_strdup (source->input);
    }
  else if (g_str_equal (words[0], "echo") && g_strcmp0 (words[1], "-e") != 0)
    {
      gboolean is_bare = g_strcmp0 (words[1], "-n") == 0;
      g_autofree char *line = g_strjoinv (" ", (GStrv) words + 1 + is_bare);
      *text = g_strconcat (line, is_bare ? "" : "\n", NULL);
    }
  else if (g_str_equal (words[0], "printf") && count == 3 && g_str_equal (words[1], "%s"))
    *text = g_strdup (words[2]);
  else if (g_str_equal (words[0], "printf") && count == 2 && strchr (words[1], '%') == NULL &&
           strstr (words[1], "\\0") == NULL && strstr (words[1], "\\x") == NULL)
    *text = g_strcompress (words[1]);
  return *text != NULL || self->input_file != NULL;
}

static gboolean
read_request (RunnReading *self, RunnCommand *const *commands, guint index, GError **error)
{
  const RunnCommand *command = commands[index];
  g_autofree char *piped = NULL;
  self->input_file = command->input_file;
  if (index > 0 && command->is_piped && !read_piped_input (self, commands[index - 1], &piped))
    runn_note (self->notes, "the command before a | was left out");
  self->input = command->input != NULL ? command->input : piped;
  for (guint i = 0; i < command->unread->len; i++)
    runn_note (self->notes, "%s stays as text: only a shell can fill it in",
               (const char *) command->unread->pdata[i]);

  gboolean is_read = get_reader (command) (self, get_words (command) + 1, error);
  self->input = self->input_file = NULL;
  return is_read;
}

static gboolean
has_request (RunnCommand *const *commands, guint count)
{
  for (guint i = 0; i < count; i++)
    if (get_reader (commands[i]) != NULL)
      return TRUE;
  return FALSE;
}

static void
add_commands (RunnReading *self, const RunnCommand *first, const char *end)
{
  const char *program = *get_words (first);
  while (end > first->start && g_ascii_isspace (end[-1]))
    end--;
  add_exec (self, program != NULL ? program : "exec", first->start, end - first->start);
}

static gboolean
read_pipeline (RunnReading *self, RunnCommand *const *commands, guint count, GError **error)
{
  if (!has_request (commands, count))
    {
      add_commands (self, commands[0], commands[count - 1]->end);
      return TRUE;
    }
  for (guint i = 0; i < count; i++)
    if (get_reader (commands[i]) != NULL && !read_request (self, commands, i, error))
      return FALSE;
  if (get_reader (commands[count - 1]) == NULL)
    runn_note (self->notes, "the command after a | was left out");
  return TRUE;
}

/* A line without a request stays one command, operators and all. */
static gboolean
read_commands (RunnReading *self, RunnShell *shell, GPtrArray *line, GError **error)
{
  RunnCommand *const *commands = (RunnCommand *const *) line->pdata;
  if (line->len > 0 && !has_request (commands, line->len) && !only_assigns (commands[0]))
    {
      add_commands (self, commands[0], shell->at);
      return TRUE;
    }
  for (guint first = 0, end = 1; first < line->len; first = end++)
    {
      while (end < line->len && commands[end]->is_piped)
        end++;
      if (only_assigns (commands[first]))
        assign (self, commands[first], shell->variables);
      else if (!read_pipeline (self, commands + first, end - first, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_line (RunnReading *self, RunnShell *shell, GError **error)
{
  g_autofree char *line = g_strndup (shell->at, strcspn (shell->at, "\n"));
  gsize prompt = measure_prompt (line);
  gboolean is_output = shell->has_prompt && prompt == 0 && !starts_request (line) && *line != '#';
  gboolean is_fence = g_str_has_prefix (line, "```");
  if (is_output && !is_fence)
    runn_note (self->notes, "lines without a prompt were taken for output, and left out");
  if (is_output || is_fence || runn_read_access_log (self, line))
    {
      shell->at += strlen (line);
      return TRUE;
    }

  shell->at += prompt;
  shell->has_prompt |= prompt > 0;
  g_autoptr (GPtrArray) commands = starts_request (shell->at) && runn_shell_is_at_cmd (shell)
                                       ? runn_shell_read_cmd_line (shell, error)
                                       : runn_shell_read_line (shell, error);
  return commands != NULL && read_commands (self, shell, commands, error);
}

static guint
count_lines (const char *start, const char *end)
{
  guint lines = 1;
  for (; start < end; start++)
    lines += *start == '\n';
  return lines;
}

gboolean
runn_read_text (RunnReading *self, const char *text, gsize length, GError **error)
{
  text = runn_skip_byte_order_mark (text, &length);
  if (memchr (text, '\0', length) != NULL)
    return runn_refuse (error, "the text holds NUL bytes; if it is UTF-16, save it as UTF-8");
  g_autoptr (GString) lines = g_string_sized_new (length);
  for (gsize i = 0; i < length; i++)
    if (text[i] != '\r' || i + 1 == length || text[i + 1] != '\n')
      g_string_append_c (lines, text[i] == '\r' ? '\n' : text[i]);
  const char *invalid;
  if (!g_utf8_validate (lines->str, -1, &invalid))
    return runn_refuse (error, "line %u: the text is not UTF-8", count_lines (lines->str, invalid));

  g_autoptr (GHashTable) variables =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  RunnShell shell = { .at = lines->str, .variables = variables };
  while (*(shell.at += strspn (shell.at, " \t\n")) != '\0')
    {
      const char *start = shell.at;
      if (!read_line (self, &shell, error))
        {
          g_prefix_error (error, "line %u: ", count_lines (lines->str, start));
          return FALSE;
        }
    }
  return TRUE;
}

/* An operator that was quoted to get it here is meant for the step's shell, and so is a pattern or
 * a variable in a word of its own. */
static void
append_word (GString *command, const char *word)
{
  g_string_append (command, command->len > 0 ? " " : "");
  if (*word != '\0' && strpbrk (word, " \t\n'\"\\#(){}`") == NULL &&
      (strpbrk (word, "&;|<>") == NULL || word[strspn (word, "&;|<>12")] == '\0'))
    g_string_append (command, word);
  else
    runn_shell_quote (command, word);
}

gboolean
runn_read_words (RunnReading *self, const char *const *words, GError **error)
{
  if (words[0] == NULL)
    return TRUE;
  if (words[1] == NULL && strpbrk (words[0], " \t") != NULL)
    return runn_read_text (self, words[0], strlen (words[0]), error);
  ReadFunc read = find_reader (words[0]);
  if (read != NULL)
    return read (self, words + 1, error);

  g_autoptr (GString) command = g_string_new (NULL);
  for (const char *const *word = words; *word != NULL; word++)
    append_word (command, *word);
  add_exec (self, words[0], command->str, command->len);
  return TRUE;
}

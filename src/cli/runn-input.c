#include "config.h"

#include "runn-input.h"

#include "runn-env-file.h"
#include "runn-error.h"
#include "runn-json.h"
#include "runn-plain.h"

#include <errno.h>
#include <glib-unix.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

typedef struct
{
  RunnConsole *console;
  GTask *task;
  GSource *source;
  GString *text; /* the question as it is printed */
  GString *line;
  char *fallback;
  GStrv choices; /* NULL if any answer will do */
  gboolean hides_typing;
  struct termios settings; /* as they were before hiding it */
} Prompt;

static void
prompt_free (gpointer data)
{
  Prompt *self = data;

  g_object_unref (self->task);
  g_source_unref (self->source);
  g_string_free (self->text, TRUE);
  g_string_free (self->line, TRUE);
  g_free (self->fallback);
  g_strfreev (self->choices);
  g_free (self);
}

static void
hide_typing (Prompt *self)
{
  if (tcgetattr (STDIN_FILENO, &self->settings) != 0)
    return;

  struct termios hidden = self->settings;
  hidden.c_lflag = (hidden.c_lflag & ~ECHO) | ECHONL;
  self->hides_typing = tcsetattr (STDIN_FILENO, TCSANOW, &hidden) == 0;
}

/* A NULL @answer means that there will be none. */
static gboolean
end_prompt (Prompt *self, const char *answer)
{
  if (self->hides_typing)
    tcsetattr (STDIN_FILENO, TCSANOW, &self->settings);
  self->console->is_asking = FALSE;

  if (answer != NULL)
    g_task_return_pointer (self->task, g_strdup (answer), g_free);
  else if (!g_task_return_error_if_cancelled (self->task))
    g_task_return_new_error (self->task, RUNN_ERROR, RUNN_ERROR_INVALID,
                             "the input ended before a choice was made");
  return G_SOURCE_REMOVE;
}

/* The choice that @typed is, or that only it starts; else NULL. */
static const char *
find_choice (GStrv choices, const char *typed)
{
  const char *found = NULL;
  guint count = 0;

  for (char **choice = choices; *choice != NULL; choice++)
    {
      if (g_str_equal (*choice, typed))
        return *choice;
      if (g_str_has_prefix (*choice, typed) && count++ == 0)
        found = *choice;
    }
  return count == 1 && *typed != '\0' ? found : NULL;
}

static gboolean
take_line (Prompt *self, gboolean is_last)
{
  if (g_str_has_suffix (self->line->str, "\r"))
    g_string_truncate (self->line, self->line->len - 1);

  const char *answer = self->line->len > 0 ? self->line->str : self->fallback;
  if (self->choices != NULL && (self->line->len > 0 || *answer == '\0'))
    answer = find_choice (self->choices, answer);
  if (answer != NULL || is_last)
    return end_prompt (self, answer);

  g_string_truncate (self->line, 0);
  runn_console_print (self->console, RUNN_STREAM_STDERR, self->text);
  return G_SOURCE_CONTINUE;
}

/* One byte at a time, so that later lines stay for later questions. */
static gboolean
readable_cb (int fd, GIOCondition condition, gpointer user_data)
{
  Prompt *self = user_data;
  char byte = '\0';

  if (g_cancellable_is_cancelled (g_task_get_cancellable (self->task)))
    return end_prompt (self, NULL);

  gssize count = read (fd, &byte, 1);
  if (count < 0 && (errno == EINTR || errno == EAGAIN))
    return G_SOURCE_CONTINUE;
  if (count <= 0 || byte == '\n')
    return take_line (self, count <= 0);
  g_string_append_c (self->line, byte);
  return G_SOURCE_CONTINUE;
}

static GString *
word_question (const RunnQuestion *question)
{
  g_autoptr (GString) text = g_string_new (question->message);
  GString *plain = g_string_new (NULL);

  if (question->kind == RUNN_QUESTION_SELECT)
    {
      g_autofree char *choices = g_strjoinv (", ", question->choices);
      g_string_append_printf (text, " (%s)", choices);
    }
  if (*question->fallback != '\0' && question->kind != RUNN_QUESTION_SECRET)
    g_string_append_printf (text, " [%s]", question->fallback);
  g_string_append (text, ": ");
  runn_plain_append (plain, text->str, -1, RUNN_PLAIN_LINES);
  return plain;
}

static void
ask (const RunnQuestion *question, GTask *task_take, gpointer user_data)
{
  Prompt *self = g_new (Prompt, 1);
  g_autoptr (GSource) cancelled = g_cancellable_source_new (g_task_get_cancellable (task_take));

  *self = (Prompt){
    .console = user_data,
    .task = task_take,
    .source = g_unix_fd_source_new (STDIN_FILENO, G_IO_IN | G_IO_HUP | G_IO_ERR | G_IO_NVAL),
    .text = word_question (question),
    .line = g_string_new (NULL),
    .fallback = g_strdup (question->fallback),
    .choices = question->kind == RUNN_QUESTION_SELECT ? g_strdupv (question->choices) : NULL,
  };
  if (question->kind == RUNN_QUESTION_SECRET)
    hide_typing (self);
  self->console->is_asking = TRUE;
  runn_console_print (self->console, RUNN_STREAM_STDERR, self->text);

  g_source_set_dummy_callback (cancelled);
  g_source_add_child_source (self->source, cancelled);
  g_source_set_callback (self->source, G_SOURCE_FUNC (readable_cb), self, prompt_free);
  g_source_attach (self->source, g_task_get_context (task_take));
}

GString *
runn_input_read_all (void)
{
  GString *text = g_string_new (NULL);
  char block[16384];

  for (gsize count; (count = fread (block, 1, sizeof block, stdin)) > 0;)
    g_string_append_len (text, block, (gssize) count);
  return text;
}

static RunnValue *
read_stdin (gpointer user_data)
{
  if (isatty (STDIN_FILENO))
    return runn_value_null ();

  g_autoptr (GString) text = runn_input_read_all ();
  gsize length = text->len;
  const char *data = runn_skip_byte_order_mark (text->str, &length);
  RunnValue *parsed = runn_json_read (data, length, NULL);
  return parsed != NULL ? parsed : runn_value_new_from_gstring (g_steal_pointer (&text));
}

void
runn_input_connect (RunnSuiteOptions *options, RunnConsole *console)
{
  gboolean has_user = isatty (STDIN_FILENO) && isatty (STDOUT_FILENO);

  if (runn_env_get ("GO_PROMPTER_USE_DEFAULT") == NULL &&
      (has_user || runn_env_get ("GO_PROMPTER_USE_PIPE") != NULL))
    options->ask = ask;
  options->read_stdin = read_stdin;
  options->user_data = console;
}

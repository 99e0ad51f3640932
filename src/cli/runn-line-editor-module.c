#include "config.h"

#include "runn-line-editor.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <unistd.h>
#include <wchar.h>

#define HISTORY_SIZE 500

typedef struct
{
  EditLine *line;
  History *history;
  locale_t locale; /* libedit decodes by it, and the process's must stay as it is */
  FILE *input;
  FILE *output;

  const char *prompt;
  GStrv completions;
  GCancellable *cancellable;
} Editor;

static Editor *
get_editor (EditLine *line)
{
  Editor *self = NULL;
  el_get (line, EL_CLIENTDATA, &self);
  return self;
}

static const char *
prompt_cb (EditLine *line)
{
  return get_editor (line)->prompt;
}

static gboolean
read_byte (Editor *self, char *byte)
{
  GPollFD polled[2] = { { .fd = fileno (self->input), .events = G_IO_IN } };
  gboolean is_cancellable = g_cancellable_make_pollfd (self->cancellable, &polled[1]);
  while (g_poll (polled, is_cancellable ? 2 : 1, -1) < 0 && errno == EINTR)
    ;
  if (is_cancellable)
    g_cancellable_release_fd (self->cancellable);
  return !g_cancellable_is_cancelled (self->cancellable) && read (polled[0].fd, byte, 1) == 1;
}

static int
read_character_cb (EditLine *line, wchar_t *character)
{
  mbstate_t state = { 0 };
  for (char byte; read_byte (get_editor (line), &byte);)
    {
      gssize status = (gssize) mbrtowc (character, &byte, 1, &state);
      if (status >= 0)
        return 1;
      if (status == -1)
        state = (mbstate_t){ 0 };
    }
  *character = L'\0';
  return 0;
}

static unsigned char
complete_cb (EditLine *line, int key)
{
  Editor *self = get_editor (line);
  const LineInfo *info = el_line (line);
  g_autofree char *typed = g_strndup (info->buffer, info->cursor - info->buffer);
  gsize word = strrchr (typed, ' ') != NULL ? strrchr (typed, ' ') + 1 - typed : 0;
  g_autoptr (GString) choices = g_string_new (NULL);
  g_autofree char *common = NULL;

  for (char **completion = self->completions; *completion != NULL; completion++)
    {
      const char *space =
          g_str_has_prefix (*completion, typed) ? strchrnul (*completion + word, ' ') : NULL;
      if (space == NULL || (*space != '\0' && space[1] != '\0'))
        continue;
      g_string_append_printf (choices, "%s  ", *completion + word);
      if (common == NULL)
        common = g_strdup (*completion);
      while (!g_str_has_prefix (*completion, common))
        *g_utf8_prev_char (common + strlen (common)) = '\0';
    }
  if (common == NULL)
    return CC_ERROR;
  if (strlen (common) > strlen (typed))
    return el_insertstr (line, common + strlen (typed)) == 0 ? CC_REFRESH : CC_ERROR;
  fprintf (self->output, "\n%s\n", choices->str);
  return CC_REDISPLAY;
}

static gpointer
open_editor (FILE *input, FILE *output)
{
  Editor *self = g_new0 (Editor, 1);
  HistEvent event;

  self->locale = newlocale (LC_CTYPE_MASK, "C.UTF-8", NULL);
  self->input = input;
  self->output = output;
  locale_t outer = uselocale (self->locale);
  self->history = history_init ();
  history (self->history, &event, H_SETSIZE, HISTORY_SIZE);
  history (self->history, &event, H_SETUNIQUE, 1);

  self->line = el_init ("runn-cli", input, output, stderr);
  el_set (self->line, EL_CLIENTDATA, self);
  el_set (self->line, EL_EDITOR, "emacs");
  el_set (self->line, EL_PROMPT, prompt_cb);
  el_set (self->line, EL_GETCFN, read_character_cb);
  el_set (self->line, EL_HIST, history, self->history);
  el_set (self->line, EL_ADDFN, "complete", "Complete the command", complete_cb);
  el_set (self->line, EL_BIND, "^I", "complete", NULL);
  uselocale (outer);
  return self;
}

static char *
read_line (gpointer editor, const char *prompt, GStrv lines, GCancellable *cancellable)
{
  Editor *self = editor;
  locale_t outer = uselocale (self->locale);
  HistEvent event;
  int length = 0;

  self->prompt = prompt;
  self->completions = lines;
  self->cancellable = cancellable;
  el_resize (self->line);
  el_set (self->line, EL_PREP_TERM, 1);
  char *line = g_strdup (el_gets (self->line, &length));
  el_set (self->line, EL_PREP_TERM, 0);

  if (line == NULL)
    fputc ('\n', self->output);
  else if (*g_strstrip (line) != '\0')
    history (self->history, &event, H_ENTER, line);
  fflush (self->output);
  uselocale (outer);
  return line;
}

static void
close_editor (gpointer editor)
{
  Editor *self = editor;
  el_end (self->line);
  history_end (self->history);
  g_clear_pointer (&self->locale, freelocale);
  g_free (self);
}

const RunnLineEditor runn_line_editor = { open_editor, read_line, close_editor };

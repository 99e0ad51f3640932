#include "config.h"

#include "runn-console.h"

#include "runn-plain.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#define ERASE_REST_OF_LINE "\033[K"
/* Saves the cursor and stops wrapping, so that the status leaves no trace; and the reverse. */
#define STATUS_START "\0337\033[?7l  "
#define STATUS_END ERASE_REST_OF_LINE "\033[?7h\0338"

RunnColour
runn_colour_for_outcome (RunnOutcome outcome)
{
  static const RunnColour colours[] = { RUNN_COLOUR_GREEN, RUNN_COLOUR_RED, RUNN_COLOUR_YELLOW };
  return colours[outcome];
}

void
runn_paint (GString *out, gboolean has_colour, RunnColour colour, const char *text)
{
  gboolean is_painted = has_colour && colour != RUNN_COLOUR_NONE;

  if (is_painted)
    g_string_append_printf (out, "\033[%dm", colour);
  runn_plain_append (out, text, -1, RUNN_PLAIN_LINE);
  if (is_painted)
    g_string_append (out, "\033[0m");
}

void
runn_console_init (RunnConsole *self, gboolean forces_colour)
{
  const char *no_colour = g_getenv ("NO_COLOR");
  gboolean allows_colour = no_colour == NULL || *no_colour == '\0';
  gboolean is_capable = g_strcmp0 (g_getenv ("TERM"), "dumb") != 0;
  gboolean is_output_terminal = is_capable && isatty (STDOUT_FILENO);
  gboolean is_error_terminal = is_capable && isatty (STDERR_FILENO);

  *self = (RunnConsole){
    .has_colour = { forces_colour || (allows_colour && is_output_terminal),
                    forces_colour || (allows_colour && is_error_terminal) },
    .can_show_status = is_output_terminal && is_error_terminal,
  };
}

/* Gives 0 or an errno. A parent may have left the descriptor non-blocking. */
static int
write_all (int fd, const char *data, gsize length)
{
  while (length > 0)
    {
      gssize written = write (fd, data, length);
      if (written >= 0)
        {
          data += written;
          length -= written;
        }
      else if (errno == EAGAIN)
        poll (&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
      else if (errno != EINTR)
        return errno;
    }
  return 0;
}

void
runn_console_write (RunnConsole *self, RunnStream stream, const char *data, gsize length)
{
  runn_console_set_status (self, NULL);
  if (stream == RUNN_STREAM_STDERR)
    write_all (STDERR_FILENO, data, length);
  else if (self->output_error == 0)
    self->output_error = write_all (STDOUT_FILENO, data, length);
}

void
runn_console_print (RunnConsole *self, RunnStream stream, const GString *text)
{
  runn_console_write (self, stream, text->str, text->len);
}

void
runn_console_note (RunnConsole *self, const char *place, const char *label, const char *message)
{
  g_autoptr (GString) line = g_string_new (NULL);
  gboolean has_colour = self->has_colour[RUNN_STREAM_STDERR];

  if (place != NULL)
    {
      runn_paint (line, has_colour, RUNN_COLOUR_BOLD, place);
      g_string_append (line, ": ");
    }
  runn_paint (line, has_colour, RUNN_COLOUR_YELLOW, label);
  g_string_append (line, ": ");
  runn_plain_append (line, message, -1, RUNN_PLAIN_LINE);
  g_string_append_c (line, '\n');
  runn_console_print (self, RUNN_STREAM_STDERR, line);
}

void
runn_console_set_status (RunnConsole *self, const char *text)
{
  gboolean was_shown = self->shows_status;

  self->shows_status = text != NULL && self->can_show_status && !self->is_asking;
  if (self->shows_status)
    {
      g_autoptr (GString) codes = g_string_new (STATUS_START);
      runn_paint (codes, self->has_colour[RUNN_STREAM_STDERR], RUNN_COLOUR_DIM, text);
      g_string_append (codes, STATUS_END);
      write_all (STDERR_FILENO, codes->str, codes->len);
    }
  else if (was_shown)
    write_all (STDERR_FILENO, ERASE_REST_OF_LINE, strlen (ERASE_REST_OF_LINE));
}

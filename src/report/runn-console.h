#pragma once

#include "runn-event.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_COLOUR_NONE = 0,
  RUNN_COLOUR_BOLD = 1,
  RUNN_COLOUR_DIM = 2,
  RUNN_COLOUR_RED = 31,
  RUNN_COLOUR_GREEN = 32,
  RUNN_COLOUR_YELLOW = 33,
  RUNN_COLOUR_CYAN = 36,
} RunnColour;

RunnColour runn_colour_for_outcome (RunnOutcome outcome);
/* Appends @text as one harmless line, in @colour if @has_colour. */
void runn_paint (GString *out, gboolean has_colour, RunnColour colour, const char *text);

/* The process's standard output and error, and a status that floats after the cursor. */
typedef struct
{
  gboolean has_colour[2]; /* by RunnStream */
  gboolean can_show_status;
  gboolean is_asking; /* the user is typing, so no status is shown */
  gboolean shows_status;
  int output_error; /* the errno of the first failed write to standard output, or 0 */
} RunnConsole;

void runn_console_init (RunnConsole *self, gboolean forces_colour);
void runn_console_write (RunnConsole *self, RunnStream stream, const char *data, gsize length);
void runn_console_print (RunnConsole *self, RunnStream stream, const GString *text);
/* `place: label: message` on standard error; @place may be NULL. */
void
runn_console_note (RunnConsole *self, const char *place, const char *label, const char *message);
/* It stays until the next write, or until @text is NULL. */
void runn_console_set_status (RunnConsole *self, const char *text);

G_END_DECLS

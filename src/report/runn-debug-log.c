#include "config.h"

#include "runn-debug-log.h"

#include "runn-exchange.h"
#include "runn-json.h"
#include "runn-plain.h"

static void
print_line (RunnConsole *console, RunnEvent *event, RunnColour colour, const char *line)
{
  g_autofree char *masked = runn_mask_text (runn_event_get_mask (event), line, RUNN_MASK_AS_STARS);
  g_autoptr (GString) out = g_string_new (NULL);

  runn_paint (out, console->has_colour[RUNN_STREAM_STDERR], colour, masked);
  g_string_append_c (out, '\n');
  runn_console_print (console, RUNN_STREAM_STDERR, out);
}

/* `Run "what" on <name>`; @what may be NULL. */
static void
print_action (RunnConsole *console,
              RunnEvent *event,
              RunnTrail *trail,
              gboolean is_skip,
              const char *what)
{
  g_autoptr (GString) line = g_string_new (is_skip ? "Skip " : "Run ");
  g_autofree char *name = runn_trail_dup_name (trail);

  if (what != NULL)
    {
      runn_json_write_string (line, what, strlen (what), RUNN_JSON_COMPACT);
      g_string_append_c (line, ' ');
    }
  g_string_append_printf (line, "on %s", name);
  print_line (console, event, is_skip ? RUNN_COLOUR_YELLOW : RUNN_COLOUR_CYAN, line->str);
}

static void
print_opening (RunnConsole *console, RunnEvent *event, RunnTrail *trail, gboolean is_skip)
{
  const RunnStep *step = trail->step;
  const char *what = step->desc != NULL && *step->desc != '\0' ? step->desc : step->runner_key;

  if (step->index > 0)
    runn_console_write (console, RUNN_STREAM_STDERR, "\n", 1);
  if (what != NULL || is_skip)
    print_action (console, event, trail, is_skip, what);
}

static gboolean
is_first_phase (const RunnStep *step, RunnPhase phase)
{
  if (step->kind != RUNN_STEP_PLAIN)
    return phase == RUNN_PHASE_RUNNER;
  if (step->dump != NULL)
    return phase == RUNN_PHASE_DUMP;
  return step->bind == NULL || phase == RUNN_PHASE_BIND;
}

static void
phase_cb (RunnSuite *suite, RunnEvent *event, RunnConsole *console)
{
  static const char *const names[] = { NULL, "dump", "bind", "test", "test" };
  RunnTrail *trail = runn_event_get_trail (event);
  RunnPhase phase = runn_event_get_phase (event);
  gboolean is_round = trail->kind == RUNN_TRAIL_ROUND;

  if (!runn_event_is_debug (event))
    return;
  if (is_first_phase (trail->step, phase) && (!is_round || trail->round == 0))
    print_opening (console, event, is_round ? trail->parent : trail, FALSE);
  if (names[phase] != NULL)
    print_action (console, event, trail, phase == RUNN_PHASE_TEST_SKIPPED, names[phase]);
}

static void
exchange_cb (RunnSuite *suite, RunnEvent *event, RunnConsole *console)
{
  if (!runn_event_is_debug (event))
    return;

  g_autoptr (GPtrArray) parts = runn_exchange_dup_parts (event);
  g_autoptr (GString) out = g_string_new (NULL);
  for (guint i = 0; i < parts->len; i++)
    {
      const RunnExchangePart *part = parts->pdata[i];

      g_string_append_printf (out, "-----START %s-----\n", part->title);
      runn_plain_append (out, part->text->str, (gssize) part->text->len, RUNN_PLAIN_WIRE);
      g_string_append_printf (out, "\n-----END %s-----\n", part->title);
    }
  runn_console_print (console, RUNN_STREAM_STDERR, out);
}

static void
finished_cb (RunnSuite *suite, RunnEvent *event, RunnConsole *console)
{
  RunnTrail *trail = runn_event_get_trail (event);

  if (!runn_event_is_debug (event) || runn_event_get_skip (event) != RUNN_SKIP_CONDITION)
    return;
  if (trail->step == NULL)
    {
      g_autofree char *line = g_strconcat ("Skip ", trail->book->desc, NULL);
      print_line (console, event, RUNN_COLOUR_YELLOW, line);
    }
  else if (trail->step->condition.expr != NULL)
    print_opening (console, event, trail, TRUE);
}

/* Unheard events cost nothing, so the rest are heard only from the first runbook that wants them.
 */
static void
book_started_cb (RunnSuite *suite, RunnEvent *event, RunnConsole *console)
{
  if (!runn_event_is_debug (event))
    return;

  g_signal_handlers_disconnect_by_func (suite, book_started_cb, console);
  g_signal_connect (suite, "event::phase", G_CALLBACK (phase_cb), console);
  g_signal_connect (suite, "event::exchange", G_CALLBACK (exchange_cb), console);
  g_signal_connect (suite, "event::step-finished", G_CALLBACK (finished_cb), console);
  g_signal_connect (suite, "event::book-finished", G_CALLBACK (finished_cb), console);
}

void
runn_debug_log_listen (RunnSuite *suite, RunnConsole *console)
{
  g_signal_connect (suite, "event::book-started", G_CALLBACK (book_started_cb), console);
}

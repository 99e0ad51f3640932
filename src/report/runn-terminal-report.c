#include "config.h"

#include "runn-terminal-report.h"

#include "runn-duration.h"
#include "runn-excerpt.h"
#include "runn-exchange.h"
#include "runn-failure.h"
#include "runn-plain.h"
#include "runn-verbose.h"

#define INDENT "   "
#define MAX_OTHER_PLACES 20
#define PROGRESS_INTERVAL_MS 250

struct _RunnTerminalReport
{
  RunnSuite *suite;
  RunnResults *results;
  RunnConsole *console;
  RunnTerminalStyle style;
  gboolean is_concurrent;
  gboolean has_colour;
  gboolean has_open_marks; /* warnings wait, so as not to start in mid-line */
  guint warnings_printed;
  guint progress_source;
  RunnTrail *running; /* the step that started last */
};

static void
output_cb (RunnSuite *suite, RunnEvent *event, RunnTerminalReport *self)
{
  RunnStream stream = RUNN_STREAM_STDOUT;
  gsize length = 0;
  const char *data = g_bytes_get_data (runn_event_get_output (event, &stream), &length);

  if (self->style == RUNN_TERMINAL_ASIDE)
    stream = RUNN_STREAM_STDERR;
  runn_console_write (self->console, stream, data, length);
}

static void
print_warnings (RunnTerminalReport *self)
{
  GPtrArray *warnings = self->results->warnings;

  while (!self->has_open_marks && self->warnings_printed < warnings->len)
    {
      g_autoptr (RunnProblem) problem =
          runn_event_dup_problem (warnings->pdata[self->warnings_printed++], RUNN_MASK_AS_STARS);
      g_autofree char *place =
          problem->text != NULL
              ? runn_excerpt_dup_place (problem->text, problem->span, self->results->mask)
              : NULL;
      runn_console_note (self->console, place, "warning", problem->message);
    }
}

static void
warning_cb (RunnSuite *suite, RunnEvent *event, RunnTerminalReport *self)
{
  print_warnings (self);
}

static void
book_started_cb (RunnSuite *suite, RunnEvent *event, RunnTerminalReport *self)
{
  RunnTrail *trail = runn_event_get_trail (event);
  if (trail->parent != NULL)
    return;

  g_autoptr (GString) out = g_string_new (NULL);
  runn_verbose_append_heading (out, self->results, trail);
  runn_console_print (self->console, RUNN_STREAM_STDOUT, out);
}

static void
mark_cb (RunnResult *result, gpointer user_data)
{
  static const char *const marks[] = { ".", "F", "S" };
  RunnTerminalReport *self = user_data;

  if (result->parent != NULL)
    return;

  g_autoptr (GString) out = g_string_new (NULL);
  runn_paint (out, self->has_colour, runn_colour_for_outcome (result->outcome),
              marks[result->outcome]);
  runn_console_print (self->console, RUNN_STREAM_STDOUT, out);
  self->has_open_marks = TRUE;
}

static void
verbose_cb (RunnResult *result, gpointer user_data)
{
  RunnTerminalReport *self = user_data;
  g_autoptr (GString) out = g_string_new (NULL);

  if (self->is_concurrent ? result->parent != NULL : result->trail->kind != RUNN_TRAIL_STEP)
    return;
  if (!self->is_concurrent)
    {
      RunnResult *book = result->parent;
      if (book->trail->kind == RUNN_TRAIL_ROUND)
        book = book->parent;
      /* An included runbook's steps follow their include step, unless they were deferred. */
      if (book->is_finished)
        runn_verbose_append_heading (out, self->results, book->trail);
      else if (book->parent != NULL)
        return;
    }
  runn_verbose_append (out, self->results, result, self->has_colour);
  runn_console_print (self->console, RUNN_STREAM_STDOUT, out);
}

static void
step_started_cb (RunnSuite *suite, RunnEvent *event, RunnTerminalReport *self)
{
  g_clear_pointer (&self->running, runn_trail_unref);
  self->running = runn_trail_ref (runn_event_get_trail (event));
}

static gboolean
progress_cb (gpointer user_data)
{
  RunnTerminalReport *self = user_data;
  RunnResults *results = self->results;
  gint64 seconds = (g_get_real_time () * 1000 - results->started_at) / RUNN_SECOND;

  if (seconds < 1 || self->running == NULL)
    return G_SOURCE_CONTINUE;

  g_autofree char *name = runn_trail_dup_name (self->running);
  g_autofree char *masked = runn_results_mask (results, name);
  g_autofree char *status =
      g_strdup_printf ("%u of %u done, %u failed · %" G_GINT64_FORMAT " s · %s",
                       results->roots->len, runn_suite_get_plan (self->suite)->entries->len,
                       results->counts[RUNN_OUTCOME_FAILURE], seconds, masked);
  runn_console_set_status (self->console, status);
  return G_SOURCE_CONTINUE;
}

RunnTerminalReport *
runn_terminal_report_new (RunnSuite *suite,
                          RunnResults *results,
                          RunnConsole *console,
                          RunnTerminalStyle style,
                          gboolean is_concurrent)
{
  RunnTerminalReport *self = g_new (RunnTerminalReport, 1);

  *self = (RunnTerminalReport){
    .suite = suite,
    .results = results,
    .console = console,
    .style = style,
    .is_concurrent = is_concurrent,
    .has_colour = console->has_colour[RUNN_STREAM_STDOUT],
  };
  results->user_data = self;
  if (style == RUNN_TERMINAL_MARKS)
    results->watch = mark_cb;
  else if (style == RUNN_TERMINAL_VERBOSE)
    results->watch = verbose_cb;

  g_signal_connect (suite, "event::output", G_CALLBACK (output_cb), self);
  g_signal_connect (suite, "event::warning", G_CALLBACK (warning_cb), self);
  if (style == RUNN_TERMINAL_VERBOSE && !is_concurrent)
    g_signal_connect (suite, "event::book-started", G_CALLBACK (book_started_cb), self);
  if (console->can_show_status && style != RUNN_TERMINAL_NONE)
    {
      g_signal_connect (suite, "event::step-started", G_CALLBACK (step_started_cb), self);
      g_signal_connect (suite, "event::round-started", G_CALLBACK (step_started_cb), self);
      self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, progress_cb, self);
    }
  return self;
}

static void
append_other_place (RunnTerminalReport *self, GString *out, const RunnFailure *failure)
{
  RunnTrail *root = runn_result_get_root (failure->result)->trail;
  g_autoptr (GString) line = g_string_new (failure->place);
  g_autofree char *sent = NULL;
  g_autofree char *got = NULL;

  if (root->book->text != failure->problem->text)
    {
      g_autofree char *path = runn_results_mask (self->results, root->book->path);
      g_string_append_printf (line, ", from %s", path);
    }
  runn_exchange_summarize (failure->result->event, &sent, &got);
  if (sent != NULL)
    g_string_append_printf (line, "  → %s", sent);
  runn_plain_append_indented (out, INDENT "  ", line->str);
}

static void
append_group (RunnTerminalReport *self, GString *out, guint number, GPtrArray *group)
{
  const RunnFailure *first = group->pdata[0];
  RunnTrail *root = runn_result_get_root (first->result)->trail;
  guint others = group->len - 1;

  g_string_append_printf (out, "\n%u) ", number);
  runn_paint (out, self->has_colour, RUNN_COLOUR_BOLD, first->place);
  g_string_append_c (out, ' ');
  runn_paint (out, self->has_colour, RUNN_COLOUR_CYAN, root->root_id);
  g_string_append_c (out, '\n');

  g_auto (GStrv) lines = g_strsplit (first->problem->message, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    {
      g_string_append (out, INDENT);
      runn_paint (out, self->has_colour, RUNN_COLOUR_RED, *line);
      g_string_append_c (out, '\n');
    }
  runn_failure_append_details (first, out, INDENT, self->has_colour);

  if (others > 0)
    g_string_append_printf (out, "\n" INDENT "The same in %u more place%s:\n", others,
                            others == 1 ? "" : "s");
  for (guint i = 1; i <= MIN (others, MAX_OTHER_PLACES); i++)
    append_other_place (self, out, group->pdata[i]);
  if (others > MAX_OTHER_PLACES)
    g_string_append_printf (out, INDENT "  … and %u more\n", others - MAX_OTHER_PLACES);
}

static void
print_skips (RunnTerminalReport *self)
{
  for (guint i = 0; i < self->results->roots->len; i++)
    {
      RunnResult *root = self->results->roots->pdata[i];
      g_autoptr (RunnProblem) problem =
          root->outcome == RUNN_OUTCOME_SKIPPED ? runn_result_dup_problem (root) : NULL;

      if (problem != NULL)
        {
          g_autofree char *path = runn_results_mask (self->results, root->trail->book->path);
          runn_console_note (self->console, path, "skipped", problem->cause);
        }
    }
}

static void
print_summary (RunnTerminalReport *self)
{
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GPtrArray) groups = runn_failures_group (self->results);
  g_autofree char *summary = runn_results_dup_summary (self->results);
  gboolean has_failed = self->results->counts[RUNN_OUTCOME_FAILURE] > 0;

  for (guint i = 0; i < groups->len; i++)
    append_group (self, out, i + 1, groups->pdata[i]);
  g_string_append_c (out, '\n');
  runn_paint (out, self->has_colour, has_failed ? RUNN_COLOUR_RED : RUNN_COLOUR_GREEN, summary);
  g_string_append_c (out, '\n');
  runn_console_print (self->console, RUNN_STREAM_STDOUT, out);
}

void
runn_terminal_report_finish (RunnTerminalReport *self)
{
  gboolean has_summary = self->style != RUNN_TERMINAL_NONE && self->style != RUNN_TERMINAL_ASIDE;

  g_clear_handle_id (&self->progress_source, g_source_remove);
  runn_console_set_status (self->console, NULL);
  if (has_summary)
    runn_console_write (self->console, RUNN_STREAM_STDOUT, "\n", 1);
  self->has_open_marks = FALSE;
  print_warnings (self);
  print_skips (self);
  if (has_summary)
    print_summary (self);
}

void
runn_terminal_report_free (RunnTerminalReport *self)
{
  g_signal_handlers_disconnect_by_data (self->suite, self);
  self->results->watch = NULL;
  g_clear_handle_id (&self->progress_source, g_source_remove);
  g_clear_pointer (&self->running, runn_trail_unref);
  g_free (self);
}

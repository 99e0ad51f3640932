#include "config.h"

#include "runn-verbose.h"

#include "runn-console.h"
#include "runn-failure.h"
#include "runn-plain.h"

#define INDENT_PER_INCLUDE 8

static int
get_indent (const RunnTrail *trail)
{
  int books = 0;

  for (; trail != NULL; trail = trail->parent)
    books += trail->kind == RUNN_TRAIL_BOOK;
  return (books - 1) * INDENT_PER_INCLUDE;
}

static void
append_title (GString *out, RunnResults *results, RunnTrail *trail, const char *lead)
{
  g_autofree char *title = runn_results_dup_heading (results, trail);

  g_string_append_printf (out, "%*s%s", get_indent (trail), "", lead);
  runn_plain_append (out, title, -1, RUNN_PLAIN_LINE);
}

void
runn_verbose_append_heading (GString *out, RunnResults *results, RunnTrail *book)
{
  append_title (out, results, book, "=== ");
  g_string_append_c (out, '\n');
}

static void
append_failure (GString *out, RunnResults *results, RunnResult *step, gboolean has_colour)
{
  g_autofree char *indent = g_strnfill (get_indent (step->trail) + INDENT_PER_INCLUDE, ' ');
  g_autoptr (RunnProblem) problem = runn_result_dup_problem (step);
  g_autoptr (GPtrArray) failures = runn_failures_find (step);

  if (problem == NULL)
    return;

  g_autofree char *message = g_strconcat ("Failure/Error: ", problem->message, NULL);
  runn_plain_append_indented (out, indent, message);

  const RunnFailure *first = failures->pdata[0];
  if (first->result->trail->step != step->trail->step)
    return;

  g_autofree char *path =
      runn_results_dup_path (results, runn_text_get_path (first->problem->text));
  g_autofree char *caption = g_strdup_printf ("Failure step (%s):", path);
  if (first->operands != NULL)
    runn_plain_append_indented (out, indent, first->operands);
  runn_plain_append_indented (out, indent, caption);
  runn_failure_append_source (first, out, indent, has_colour);
  g_string_append_c (out, '\n');
}

static void
append_step (GString *out, RunnResults *results, RunnResult *step, gboolean has_colour)
{
  static const char *const words[] = { "ok", "fail", "skip" };

  append_title (out, results, step->trail, "    --- ");
  g_string_append (out, " ... ");
  runn_paint (out, has_colour, runn_colour_for_outcome (step->outcome), words[step->outcome]);
  g_string_append_c (out, '\n');
  if (step->outcome == RUNN_OUTCOME_FAILURE)
    append_failure (out, results, step, has_colour);
}

void
runn_verbose_append (GString *out, RunnResults *results, RunnResult *result, gboolean has_colour)
{
  RunnResult *holder = runn_result_get_last_round (result);

  if (result->trail->kind == RUNN_TRAIL_BOOK)
    runn_verbose_append_heading (out, results, result->trail);
  else
    append_step (out, results, result, has_colour);
  for (guint i = 0; i < runn_result_count_children (holder); i++)
    runn_verbose_append (out, results, holder->children->pdata[i], has_colour);
}

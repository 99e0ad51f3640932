#include "config.h"

#include "runn-reports.h"

#include "runn-duration.h"
#include "runn-exchange.h"
#include "runn-failure.h"
#include "runn-plain.h"
#include "runn-report-resources.h"

#define PART_BYTES 65536

typedef struct
{
  RunnResults *results;
  GString *out;
  GHashTable *failures; /* from a result to its RunnFailure, lent */
  const RunnResult *root;
} Page;

static void
append_element (GString *out, const char *open, const char *text, const char *close)
{
  g_string_append (out, open);
  runn_plain_append_markup (out, text);
  g_string_append (out, close);
}

/* A runbook's bar is its place in the run; any other is its place in its root runbook. */
static void
append_track (const Page *page, const RunnResult *result)
{
  const RunnResults *results = page->results;
  gboolean is_root = result == page->root;
  gint64 start = is_root ? results->started_at : page->root->started_at;
  double length = (double) MAX (is_root ? results->stopped_at - start : page->root->elapsed, 1);
  int left = (int) CLAMP (1000 * (double) (result->started_at - start) / length, 0, 985);
  int width = (int) CLAMP (1000 * (double) result->elapsed / length, 0, 1000);
  g_autofree char *elapsed = runn_plain_dup_elapsed (result->elapsed);

  if (result->outcome == RUNN_OUTCOME_SKIPPED)
    g_string_append (page->out, "<span></span><span class=\"time\">skipped</span>");
  else
    g_string_append_printf (
        page->out,
        "<span class=\"track\"><i style=\"margin-left:%d.%d%%;width:%d.%d%%\"></i></span><span class=\"time\">%s</span>",
        left / 10, left % 10, width / 10, width % 10, elapsed);
}

static void
append_masked (const Page *page, const char *open, const char *text, const char *close)
{
  g_autofree char *masked = runn_results_mask (page->results, text);
  append_element (page->out, open, masked, close);
}

static void
append_step_title (const Page *page, const RunnResult *result)
{
  const RunnStep *step = result->trail->step;
  gboolean is_named = result->trail->book->has_named_steps;
  g_autofree char *badge = NULL;
  g_autofree char *line = NULL;
  g_autofree char *sent = NULL;
  g_autofree char *got = NULL;

  runn_step_summarize (step, &badge, &line);
  if (result->event != NULL)
    runn_exchange_summarize (result->event, &sent, &got);
  append_masked (page, "<span class=\"badge\">", badge, "</span>");
  if (step->desc != NULL)
    append_masked (page, "", step->desc, "");
  else
    append_masked (page, is_named ? "" : "Step ", runn_value_get_string (step->key), "");
  if (sent != NULL)
    append_element (page->out, "<span class=\"note\">", sent, "</span>");
  if (step->defer)
    g_string_append (page->out, "<span class=\"note\">deferred</span>");
}

static void
append_title (const Page *page, const RunnResult *result)
{
  const RunnTrail *trail = result->trail;
  g_autoptr (RunnProblem) reason =
      result->outcome == RUNN_OUTCOME_SKIPPED ? runn_result_dup_problem (result) : NULL;

  if (trail->kind == RUNN_TRAIL_ROUND)
    g_string_append_printf (page->out, "Round i = %" G_GUINT64_FORMAT, trail->round);
  else if (trail->kind == RUNN_TRAIL_STEP)
    append_step_title (page, result);
  else if (!trail->book->has_desc)
    append_masked (page, "", trail->book->path, "");
  else
    {
      append_masked (page, "", trail->book->desc, "");
      append_masked (page, "<span class=\"note\">", trail->book->path, "</span>");
    }
  if (reason != NULL)
    append_element (page->out, "<span class=\"note\">", reason->message, "</span>");
}

static void
append_part (GString *out, const char *class, const char *title, const char *text, gsize length)
{
  g_autofree char *start = runn_plain_dup_start (text, length, PART_BYTES, G_MAXUINT);

  g_string_append_printf (out, "<div%s><h3>%s</h3>", class, title);
  append_element (out, "<pre>\n", g_strchomp (start), "</pre></div>");
}

/* Why it failed, and what it sent and got. A looped step leaves the latter to its rounds. */
static void
append_parts (const Page *page, RunnResult *result, GString *out)
{
  const RunnFailure *failure = g_hash_table_lookup (page->failures, result);
  g_autoptr (RunnProblem) problem =
      result->outcome == RUNN_OUTCOME_FAILURE ? runn_result_dup_problem (result) : NULL;

  if (problem != NULL && (!problem->is_summary || runn_result_get_loop (result) != NULL))
    {
      g_autofree char *why =
          g_strjoin ("\n\n", problem->message, failure != NULL ? failure->operands : NULL, NULL);
      append_part (out, " class=\"wide\"", "FAILURE", why, strlen (why));
    }
  if (result->event == NULL || runn_result_get_loop (result) != NULL)
    return;

  g_autoptr (GPtrArray) parts = runn_exchange_dup_parts (result->event);
  for (guint i = 0; i < parts->len; i++)
    {
      const RunnExchangePart *part = parts->pdata[i];
      if (part->text->len > 0)
        append_part (out, "", part->title, part->text->str, part->text->len);
    }
}

static gboolean
is_shown (const RunnResult *result)
{
  return !result->is_spare || result->awaits_deferred;
}

static void
append_result (const Page *page, RunnResult *result)
{
  GString *out = page->out;
  g_autoptr (GString) parts = g_string_new (NULL);
  const char *outcome = runn_outcome_get_name (result->outcome);
  const char *class = result == page->root ? "card" : "item";

  append_parts (page, result, parts);
  gboolean expands = parts->len > 0 || result->children != NULL;
  gboolean is_open = result->outcome == RUNN_OUTCOME_FAILURE ||
                     (result == page->root && page->results->roots->len == 1);

  g_string_append_printf (out, "<%s class=\"%s %s\"%s>", expands ? "details" : "div", class,
                          outcome, expands && is_open ? " open" : "");
  g_string_append_printf (
      out,
      "<%s class=\"row\"><span class=\"sign\" role=\"img\" aria-label=\"%s\"></span><span class=\"title\">",
      expands ? "summary" : "div", outcome);
  append_title (page, result);
  g_string_append (out, "</span>");
  append_track (page, result);
  g_string_append (out, expands ? "</summary>\n" : "</div>\n");

  if (parts->len > 0)
    g_string_append_printf (out, "<div class=\"parts\">%s</div>\n", parts->str);
  for (guint i = 0; result->children != NULL && i < result->children->len; i++)
    if (is_shown (result->children->pdata[i]))
      append_result (page, result->children->pdata[i]);
  g_string_append (out, expands ? "</details>\n" : "</div>\n");
}

static void
append_group (const Page *page, GPtrArray *group)
{
  const RunnFailure *first = group->pdata[0];
  g_autoptr (GString) details = g_string_new (NULL);
  GString *out = page->out;

  g_string_append_printf (out, "<div class=\"card problem failure\"><p><a href=\"#book-%s\">",
                          runn_result_get_root (first->result)->trail->root_id);
  append_element (out, "<code>", first->place, "</code></a>");
  append_element (out, "<strong>", first->problem->message, "</strong></p>");
  runn_failure_append_details (first, details, "", FALSE);
  if (details->len > 0)
    append_element (out, "<pre>\n", g_strchomp (details->str + (details->str[0] == '\n')),
                    "</pre>");

  for (guint i = 0; i < group->len; i++)
    {
      RunnFailure *failure = group->pdata[i];
      g_hash_table_insert (page->failures, failure->result, failure);
      if (i > 0)
        append_element (out, i == 1 ? "<p>The same in <code>" : ", <code>", failure->place,
                        "</code>");
    }
  g_string_append (out, group->len > 1 ? "</p></div>\n" : "</div>\n");
}

static void
append_warnings (const Page *page)
{
  if (page->results->warnings->len == 0)
    return;

  g_string_append (page->out, "<h2>Warnings</h2>\n<div class=\"card problem skipped\"><pre>");
  for (guint i = 0; i < page->results->warnings->len; i++)
    {
      g_autofree char *warning = runn_results_describe_warning (page->results, i);
      append_element (page->out, "\n", warning, "");
    }
  g_string_append (page->out, "</pre></div>\n");
}

static void
append_head (GString *out, const char *summary)
{
  g_autoptr (GBytes) style =
      g_resource_lookup_data (runn_report_get_resource (), "/runn/report/runn-report.css", 0, NULL);

  g_string_append_printf (
      out,
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
      "<title>%s</title>\n<style>\n%s</style>\n</head>\n",
      summary, (const char *) g_bytes_get_data (style, NULL));
}

static void
append_header (GString *out, RunnResults *results, const char *summary)
{
  g_autoptr (GDateTime) start = g_date_time_new_from_unix_utc (results->started_at / RUNN_SECOND);
  g_autofree char *date = g_date_time_format (start, "%F %T UTC");
  g_autofree char *elapsed = runn_plain_dup_elapsed (results->stopped_at - results->started_at);

  g_string_append_printf (out,
                          "<header>\n<h1>%s</h1>\n<p>%s · %s · Runn Desk " PACKAGE_VERSION
                          "</p>\n<div class=\"meter\">",
                          summary, date, elapsed);
  for (guint outcome = 0; outcome < G_N_ELEMENTS (results->counts); outcome++)
    if (results->counts[outcome] > 0)
      g_string_append_printf (out, "<i class=\"%s\" style=\"flex:%u\"></i>",
                              runn_outcome_get_name (outcome), results->counts[outcome]);
  g_string_append (out, "</div>\n</header>\n");
}

void
runn_report_write_html (RunnResults *results, GString *out)
{
  g_autofree char *summary = runn_results_dup_summary (results);
  g_autoptr (GPtrArray) groups = runn_failures_group (results);
  g_autoptr (GHashTable) failures = g_hash_table_new (NULL, NULL);
  Page page = { .results = results, .out = out, .failures = failures };

  append_head (out, summary);
  append_header (g_string_append (out, "<body>\n"), results, summary);
  if (groups->len > 0)
    g_string_append (out, "<h2>Failures</h2>\n");
  for (guint i = 0; i < groups->len; i++)
    append_group (&page, groups->pdata[i]);
  append_warnings (&page);

  g_string_append (out, "<h2>Runbooks</h2>\n");
  for (guint i = 0; i < results->roots->len; i++)
    {
      RunnResult *root = results->roots->pdata[i];

      page.root = root;
      g_string_append_printf (out, "<section id=\"book-%s\">\n", root->trail->root_id);
      append_result (&page, root);
      g_string_append (out, "</section>\n");
    }
  g_string_append (out, "</body>\n</html>\n");
}

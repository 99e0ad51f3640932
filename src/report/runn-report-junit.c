#include "config.h"

#include "runn-reports.h"

#include "runn-cases.h"
#include "runn-duration.h"
#include "runn-format.h"
#include "runn-plain.h"

typedef struct
{
  guint tests;
  guint failures;
  guint skipped;
} Tally;

static void
append_seconds (GString *out, gint64 nanoseconds)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (digits, sizeof digits, "%.3f", (double) nanoseconds / RUNN_SECOND);
  runn_plain_append_attribute (out, "time", digits);
}

static void
append_tally (GString *out, const Tally *tally, gint64 elapsed)
{
  g_string_append_printf (out, " tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\"",
                          tally->tests, tally->failures, tally->skipped);
  append_seconds (out, elapsed);
}

static void
append_failure (GString *out, const RunnCase *test)
{
  g_autofree char *description = runn_case_describe_failures (test);
  const RunnFailure *first = test->failures->pdata[0];

  g_string_append (out, "      <failure");
  runn_plain_append_attribute (out, "message", first->problem->message);
  runn_plain_append_attribute (out, "type",
                               first->problem->condition != NULL ? "condition" : "error");
  g_string_append_c (out, '>');
  runn_plain_append_markup (out, description);
  g_string_append (out, "</failure>\n");
}

static void
append_skipped (GString *out, const RunnCase *test)
{
  RunnResult *root = runn_result_get_root (test->result);
  g_autoptr (RunnProblem) reason =
      root->outcome == RUNN_OUTCOME_SKIPPED ? runn_result_dup_problem (root) : NULL;

  g_string_append (out, "      <skipped");
  if (reason != NULL)
    runn_plain_append_attribute (out, "message", reason->message);
  g_string_append (out, "/>\n");
}

static void
append_case (GString *out, const RunnCase *test, const char *path)
{
  const RunnStep *step = test->result->trail->step;
  guint line = 1;

  if (step != NULL && step->text == test->result->trail->book->text)
    runn_text_locate (step->text, step->span.start, &line, NULL);
  g_string_append (out, "    <testcase");
  runn_plain_append_attribute (out, "name", test->title);
  runn_plain_append_attribute (out, "classname", path);
  runn_plain_append_attribute (out, "file", path);
  g_string_append_printf (out, " line=\"%u\"", line);
  append_seconds (out, test->result->elapsed);
  if (test->outcome == RUNN_OUTCOME_SUCCESS)
    {
      g_string_append (out, "/>\n");
      return;
    }

  g_string_append (out, ">\n");
  if (test->failures->len > 0)
    append_failure (out, test);
  else
    append_skipped (out, test);
  g_string_append (out, "    </testcase>\n");
}

static void
append_suite (GString *out, RunnResults *results, RunnResult *root, Tally *total)
{
  g_autoptr (GPtrArray) cases = runn_cases_list (results, root);
  g_autofree char *title = runn_results_dup_title (results, root->trail);
  g_autofree char *path = runn_results_dup_path (results, root->trail->book->path);
  Tally tally = { .tests = cases->len };

  for (guint i = 0; i < cases->len; i++)
    {
      const RunnCase *test = cases->pdata[i];
      tally.failures += test->outcome == RUNN_OUTCOME_FAILURE;
      tally.skipped += test->outcome == RUNN_OUTCOME_SKIPPED;
    }
  *total = (Tally){ total->tests + tally.tests, total->failures + tally.failures,
                    total->skipped + tally.skipped };

  g_string_append (out, "  <testsuite");
  runn_plain_append_attribute (out, "name", title);
  runn_plain_append_attribute (out, "file", path);
  append_tally (out, &tally, root->elapsed);
  g_string_append (out, " timestamp=\"");
  runn_format_time (out, (RunnTime){ .seconds = root->started_at / RUNN_SECOND });
  g_string_append (out, "\">\n");
  for (guint i = 0; i < cases->len; i++)
    append_case (out, cases->pdata[i], path);
  g_string_append (out, "  </testsuite>\n");
}

void
runn_report_write_junit (RunnResults *results, GString *out)
{
  g_autoptr (GString) suites = g_string_new (NULL);
  Tally total = { 0 };

  for (guint i = 0; i < results->roots->len; i++)
    append_suite (suites, results, results->roots->pdata[i], &total);
  g_string_append (out,
                   "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"runn-cli\"");
  append_tally (out, &total, results->stopped_at - results->started_at);
  g_string_append_printf (out, ">\n%s</testsuites>\n", suites->str);
}

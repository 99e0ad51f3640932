#include "config.h"

#include "runn-reports.h"

#include "runn-failure.h"
#include "runn-plain.h"
#include "runn-yaml-writer.h"

/* Unescaped, a directive such as `# SKIP` in a description would excuse a failure. */
static void
append_description (GString *out, const char *text)
{
  g_autoptr (GString) line = g_string_new (NULL);

  runn_plain_append (line, text, -1, RUNN_PLAIN_LINE);
  g_string_replace (line, "\\", "\\\\", 0);
  g_string_replace (line, "#", "\\#", 0);
  g_string_append (out, line->str);
}

/* TAP's readers know only a little YAML, so each value stays on its line. */
static void
append_field (GString *out, const char *lead, const char *text)
{
  g_autoptr (RunnValue) value =
      runn_value_new_string_take (runn_plain_dup (text, RUNN_PLAIN_LINES));

  g_string_append (out, lead);
  runn_yaml_write_scalar (out, value);
  g_string_append_c (out, '\n');
}

static void
append_failures (GString *out, RunnResult *root)
{
  g_autoptr (GPtrArray) failures = runn_failures_find (root);

  if (failures->len == 0)
    return;

  const RunnFailure *first = failures->pdata[0];
  g_string_append (out, "  ---\n");
  append_field (out, "  message: ", first->problem->message);
  append_field (out, "  at: ", first->place);
  g_string_append (out, "  ...\n");
  for (guint i = 0; i < failures->len; i++)
    {
      g_autofree char *description = runn_failure_describe (failures->pdata[i]);
      runn_plain_append_indented (out, "# ", description);
    }
}

static void
append_skip (GString *out, RunnResult *root)
{
  g_autoptr (RunnProblem) reason = runn_result_dup_problem (root);

  g_string_append (out, " # SKIP");
  if (reason != NULL)
    append_description (g_string_append_c (out, ' '), reason->message);
}

void
runn_report_write_tap (RunnResults *results, GString *out)
{
  g_string_append_printf (out, "TAP version 13\n1..%u\n", results->roots->len);
  for (guint i = 0; i < results->roots->len; i++)
    {
      RunnResult *root = results->roots->pdata[i];
      g_autofree char *title = runn_results_dup_title (results, root->trail);
      gboolean has_failed = root->outcome == RUNN_OUTCOME_FAILURE;

      g_string_append_printf (out, "%sok %u - ", has_failed ? "not " : "", i + 1);
      append_description (out, title);
      if (root->outcome == RUNN_OUTCOME_SKIPPED)
        append_skip (out, root);
      g_string_append_c (out, '\n');
      if (has_failed)
        append_failures (out, root);
    }
}

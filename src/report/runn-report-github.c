#include "config.h"

#include "runn-reports.h"

#include "runn-error.h"
#include "runn-failure.h"
#include "runn-plain.h"

static void
append_escaped (GString *out, const char *text, const char *special)
{
  g_autofree char *plain = runn_plain_dup (text, RUNN_PLAIN_LINES);

  for (const char *at = g_strchomp (plain); *at != '\0'; at++)
    if (*at == '%' || *at == '\n' || strchr (special, *at) != NULL)
      g_string_append_printf (out, "%%%02X", *at);
    else
      g_string_append_c (out, *at);
}

static void
append_annotation (GString *out,
                   RunnResults *results,
                   const char *level,
                   const RunnProblem *problem,
                   const char *title,
                   const char *body)
{
  g_string_append_printf (out, "::%s ", level);
  if (problem->text != NULL)
    {
      const char *file = runn_text_get_path (problem->text);
      g_autofree char *path =
          results != NULL ? runn_results_dup_path (results, file) : runn_dup_repository_path (file);
      guint line = 0;
      guint column = 0;

      runn_text_locate (problem->text, problem->span.start, &line, &column);
      append_escaped (g_string_append (out, "file="), path, ":,");
      g_string_append_printf (out, ",line=%u,col=%u,", line, column);
    }
  append_escaped (g_string_append (out, "title="), title, ":,");
  append_escaped (g_string_append (out, "::"), body, "");
  g_string_append_c (out, '\n');
}

static void
append_failures (GString *out, RunnResults *results, RunnResult *root)
{
  g_autoptr (GPtrArray) failures = runn_failures_find (root);
  g_autofree char *title = runn_results_dup_title (results, root->trail);

  for (guint i = 0; i < failures->len; i++)
    {
      const RunnFailure *failure = failures->pdata[i];
      g_autoptr (GString) body = g_string_new (failure->problem->message);

      runn_failure_append_details (failure, g_string_append_c (body, '\n'), "", FALSE);
      append_annotation (out, results, "error", failure->problem, title, body->str);
    }
}

void
runn_report_write_github (RunnResults *results, GString *out)
{
  for (guint i = 0; i < results->roots->len; i++)
    append_failures (out, results, results->roots->pdata[i]);
  for (guint i = 0; i < results->warnings->len; i++)
    {
      g_autoptr (RunnProblem) problem =
          runn_event_dup_problem (results->warnings->pdata[i], RUNN_MASK_AS_STARS);
      append_annotation (out, results, "warning", problem, "runn-cli", problem->message);
    }
}

void
runn_report_write_github_error (const GError *error, GString *out)
{
  RunnProblem problem = { 0 };

  problem.text = runn_error_get_place (error, &problem.span);
  append_annotation (out, NULL, "error", &problem, "runn-cli", error->message);
}

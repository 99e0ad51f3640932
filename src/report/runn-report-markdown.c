#include "config.h"

#include "runn-reports.h"

#include "runn-failure.h"
#include "runn-plain.h"

static guint
count_longest_backticks (const char *text)
{
  guint longest = 0;

  for (const char *at = text; (at = strchr (at, '`')) != NULL;)
    {
      guint run = strspn (at, "`");
      longest = MAX (longest, run);
      at += run;
    }
  return longest;
}

/* On one line. Escapes do not stop a forge from linking a URL or an @name, so users' text that has
 * anything but words goes in a code span. */
static void
append_text (GString *out, const char *text, gboolean is_cell)
{
  g_autoptr (GString) line = g_string_new (NULL);

  runn_plain_append (line, text, -1, RUNN_PLAIN_LINE);
  if (strpbrk (line->str, "\\`*_[]<>&|~@#:$!") == NULL && strstr (line->str, "www.") == NULL)
    {
      g_string_append (out, line->str);
      return;
    }

  g_autofree char *fence = g_strnfill (count_longest_backticks (line->str) + 1, '`');
  const char *padding = fence[1] != '\0' ? " " : "";
  if (is_cell)
    {
      /* After a backslash, an escaped bar would still end the cell for some readers. */
      g_string_replace (line, "\\|", "\\ |", 0);
      g_string_replace (line, "|", "\\|", 0);
    }
  g_string_append_printf (out, "%s%s%s%s%s", fence, padding, line->str, padding, fence);
}

static void
append_block (GString *out, const char *plain)
{
  g_autofree char *fence = g_strnfill (MAX (count_longest_backticks (plain) + 1, 3), '`');
  g_string_append_printf (out, "\n%stext\n%s%s\n", fence, plain, fence);
}

static void
append_row (GString *out, RunnResults *results, const RunnResult *root)
{
  static const char *const words[] = { "✅ passed", "❌ failed", "➖ skipped" };
  const RunnBook *book = root->trail->book;
  g_autofree char *desc = runn_results_mask (results, book->has_desc ? book->desc : "");
  g_autofree char *path = runn_results_dup_path (results, book->path);
  g_autofree char *elapsed = runn_plain_dup_elapsed (root->elapsed);

  g_string_append_printf (out, "| %s | ", words[root->outcome]);
  append_text (out, path, TRUE);
  append_text (g_string_append (out, " | "), desc, TRUE);
  g_string_append_printf (out, " | %u | %s |\n", book->steps->len, elapsed);
}

static void
append_group (GString *out, guint number, GPtrArray *group)
{
  const RunnFailure *first = group->pdata[0];
  g_autofree char *description = runn_failure_describe (first);

  g_string_append_printf (out, "\n### %u. ", number);
  append_text (out, first->place, FALSE);
  append_block (g_string_append_c (out, '\n'), description);
  if (group->len > 1)
    g_string_append (out, "\nThe same in:\n\n");
  for (guint i = 1; i < group->len; i++)
    {
      append_text (g_string_append (out, "- "), ((const RunnFailure *) group->pdata[i])->place,
                   FALSE);
      g_string_append_c (out, '\n');
    }
}

static void
append_warnings (GString *out, RunnResults *results)
{
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint i = 0; i < results->warnings->len; i++)
    {
      g_autofree char *warning = runn_results_describe_warning (results, i);
      runn_plain_append_indented (lines, "", warning);
    }
  if (lines->len > 0)
    append_block (g_string_append (out, "\n## Warnings\n"), lines->str);
}

void
runn_report_write_markdown (RunnResults *results, GString *out)
{
  g_autofree char *summary = runn_results_dup_summary (results);
  g_autoptr (GPtrArray) groups = runn_failures_group (results);

  g_string_append_printf (out, "# %s\n", summary);
  if (groups->len > 0)
    g_string_append (out, "\n## Failures\n");
  for (guint i = 0; i < groups->len; i++)
    append_group (out, i + 1, groups->pdata[i]);
  append_warnings (out, results);

  g_string_append (
      out,
      "\n## Runbooks\n\n| Result | File | Description | Steps | Time |\n|---|---|---|--:|--:|\n");
  for (guint i = 0; i < results->roots->len; i++)
    append_row (out, results, results->roots->pdata[i]);
}

#include "config.h"

#include "runn-console-line.h"

RunnLineKind
runn_console_line_read (const char *line, char **name, char **expression)
{
  if (g_regex_match_simple ("^\\s*[\\w-]+:\\s", line, 0, 0))
    return RUNN_LINE_STEP;

  g_autoptr (GRegex) assignment =
      g_regex_new ("^\\s*([\\w.-]+)\\s*=(?!=)(.*)$", G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  if (!g_regex_match (assignment, line, 0, &match))
    return RUNN_LINE_EXPRESSION;
  *name = g_match_info_fetch (match, 1);
  *expression = g_match_info_fetch (match, 2);
  return RUNN_LINE_ASSIGNMENT;
}

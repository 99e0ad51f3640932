#include "config.h"

#include "runn-typing.h"

#define INDENT_WIDTH 2
#define KEY "^(\"[^\"]*\"|'[^']*'|[^\\s\"'#[{]((?! #).)*?):"
/* An anchor, the head of a block scalar and a comment all leave the value to the next line. */
#define NO_VALUE "( +&\\S+)?( +[|>][-+0-9]*)?( +#.*)?\\s*$"

guint
runn_typing_get_next_indent (const char *line)
{
  guint outer = strspn (line, " ");
  guint content = outer;
  while (line[content] == '-' && (line[content + 1] == '\0' || g_ascii_isspace (line[content + 1])))
    {
      outer = content;
      content += 1 + strspn (line + content + 1, " ");
    }
  if (content > outer && g_regex_match_simple ("^-" NO_VALUE, line + outer, 0, 0))
    return outer + INDENT_WIDTH;
  if (g_regex_match_simple (KEY NO_VALUE, line + content, 0, 0))
    return content + INDENT_WIDTH;
  return g_regex_match_simple (KEY " ", line + content, 0, 0) ? content : outer;
}

/* The spans of the lines' indents, but for blank lines. */
static GArray *
find_indents (RunnText *text, RunnSpan span)
{
  GArray *indents = g_array_new (FALSE, FALSE, sizeof (RunnSpan));
  guint first, last, last_column;
  runn_text_locate (text, span.start, &first, NULL);
  runn_text_locate (text, span.end, &last, &last_column);
  last -= last > first && last_column == 1;
  for (guint number = first; number <= MIN (last, runn_text_get_line_count (text)); number++)
    {
      RunnSpan line = runn_text_get_line (text, number);
      RunnSpan indent = { line.start,
                          line.start + strspn (runn_text_get_data (text) + line.start, " \t") };
      if (indent.end < line.end || first == last)
        g_array_append_val (indents, indent);
    }
  return indents;
}

RunnEdit *
runn_typing_toggle_comment (RunnText *text, RunnSpan span)
{
  const char *data = runn_text_get_data (text);
  g_autoptr (GArray) indents = find_indents (text, span);
  gboolean are_comments = TRUE;
  guint least = G_MAXUINT;
  for (guint i = 0; i < indents->len; i++)
    {
      RunnSpan indent = g_array_index (indents, RunnSpan, i);
      are_comments &= data[indent.end] == '#';
      least = MIN (least, indent.end - indent.start);
    }

  RunnEdit *edit = runn_edit_new ();
  for (guint i = 0; i < indents->len; i++)
    {
      RunnSpan indent = g_array_index (indents, RunnSpan, i);
      if (are_comments)
        runn_edit_replace (
            edit, (RunnSpan){ indent.end, indent.end + 1 + (data[indent.end + 1] == ' ') }, "");
      else
        runn_edit_replace (edit, (RunnSpan){ indent.start + least, indent.start + least }, "# ");
    }
  return edit;
}

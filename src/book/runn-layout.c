#include "config.h"

#include "runn-layout.h"

gboolean
runn_layout_is_break (char c)
{
  return c == '\n' || c == '\r';
}

guint
runn_layout_line_start (const char *data, guint at)
{
  while (at > 0 && !runn_layout_is_break (data[at - 1]))
    at--;
  return at;
}

guint
runn_layout_line_end (const char *data, guint at)
{
  return at + strcspn (data + at, "\r\n");
}

guint
runn_layout_next_line (const char *data, guint at)
{
  at = runn_layout_line_end (data, at);
  at += data[at] == '\r';
  return at + (data[at] == '\n');
}

guint
runn_layout_previous_line (const char *data, guint at)
{
  at = runn_layout_line_start (data, at) - 1;
  return runn_layout_line_start (data, at - (at > 0 && data[at] == '\n' && data[at - 1] == '\r'));
}

guint
runn_layout_column (const char *data, guint at)
{
  return at - runn_layout_line_start (data, at);
}

guint
runn_layout_skip_spaces (const char *data, guint at)
{
  return at + strspn (data + at, " \t");
}

guint
runn_layout_skip_spaces_back (const char *data, guint at)
{
  while (at > 0 && (data[at - 1] == ' ' || data[at - 1] == '\t'))
    at--;
  return at;
}

gboolean
runn_layout_starts_line (const char *data, guint at)
{
  at = runn_layout_skip_spaces_back (data, at);
  return at == 0 || runn_layout_is_break (data[at - 1]);
}

gboolean
runn_layout_is_blank_line (const char *data, guint line_start)
{
  return runn_layout_is_break (data[runn_layout_skip_spaces (data, line_start)]);
}

guint
runn_layout_skip_filler (const char *data, guint at)
{
  for (;;)
    {
      at += strspn (data + at, " \t\r\n");
      if (data[at] != '#')
        return at;
      at = runn_layout_line_end (data, at);
    }
}

const char *
runn_layout_get_line_break (const char *data)
{
  const char *first = data + runn_layout_line_end (data, 0);
  return *first != '\r' ? "\n" : first[1] == '\n' ? "\r\n" : "\r";
}

RunnProperties
runn_layout_get_properties (const char *data, const RunnYamlNode *node)
{
  RunnProperties none = { .content = node->span.start };
  RunnProperties found = none;
  RunnProperties on_earlier_lines = none;
  while (found.content < node->span.end &&
         (data[found.content] == '&' || data[found.content] == '!'))
    {
      guint at = found.content;
      guint end = at + strcspn (data + at, " \t\r\n,]}");
      *(data[at] == '&' ? &found.anchor : &found.tag) = (RunnSpan){ at, end };
      found.content = MIN (runn_layout_skip_filler (data, end), node->span.end);
      if (found.content > runn_layout_line_end (data, end))
        on_earlier_lines = found;
    }
  /* What stands on the line of a block's first key belongs to that key. */
  return node->style == RUNN_YAML_BLOCK ? on_earlier_lines : found;
}

gboolean
runn_layout_is_block_scalar (const RunnYamlNode *node)
{
  return !node->is_alias && (node->style == RUNN_YAML_LITERAL || node->style == RUNN_YAML_FOLDED);
}

const RunnYamlNode *
runn_layout_get_last_leaf (const RunnYamlNode *node)
{
  while (node->style == RUNN_YAML_BLOCK && !node->is_alias && node->length > 0 &&
         node->children[node->length - 1]->span.end == node->span.end)
    node = node->children[node->length - 1];
  return node;
}

gboolean
runn_layout_is_written (const char *data, const RunnYamlNode *parent, guint index)
{
  if (parent->kind == RUNN_YAML_LIST)
    return TRUE;
  guint key = parent->keys[index]->span.start;
  if (key < parent->span.start)
    return FALSE;
  if (parent->style == RUNN_YAML_FLOW)
    return TRUE;
  guint first = runn_layout_get_properties (data, parent).content;
  return runn_layout_column (data, key) == runn_layout_column (data, first);
}

static guint
find_head (const char *data, guint start)
{
  guint column = runn_layout_column (data, start);
  guint head = start;
  while (runn_layout_starts_line (data, head) && runn_layout_line_start (data, head) > 0)
    {
      guint line = runn_layout_previous_line (data, head);
      if (runn_layout_skip_spaces (data, line) != line + column || data[line + column] != '#')
        break;
      head = line + column;
    }
  return head;
}

/* As with `|+`, whose value goes on through the blank lines after it. */
static gboolean
owns_blank_lines (const RunnYamlNode *leaf)
{
  if (!runn_layout_is_block_scalar (leaf) || !runn_value_is (leaf->value, RUNN_VALUE_STRING))
    return FALSE;
  const char *text = runn_value_get_string (leaf->value);
  gsize length = runn_value_get_length (leaf->value);
  gsize kept = length;
  while (kept > 0 && g_ascii_isspace (text[kept - 1]))
    kept--;
  const char *line_break = strchr (text + kept, '\n');
  return line_break != NULL && (kept == 0 || line_break[1] != '\0');
}

static guint
find_tail (const char *data, const RunnEntry *entry)
{
  guint column = runn_layout_column (data, entry->start);
  guint tail = runn_layout_next_line (data, entry->end);
  if (owns_blank_lines (runn_layout_get_last_leaf (entry->value)))
    while (runn_layout_is_blank_line (data, tail))
      tail = runn_layout_next_line (data, tail);
  for (guint line = tail;; line = runn_layout_next_line (data, line))
    {
      guint first = runn_layout_skip_spaces (data, line);
      if (data[first] == '#' && first - line > column)
        tail = runn_layout_next_line (data, line);
      else if (!runn_layout_is_break (data[first]))
        return tail;
    }
}

RunnEntry
runn_layout_get_entry (const char *data, const RunnYamlNode *parent, guint index)
{
  const RunnYamlNode *value = parent->children[index];
  RunnEntry entry = { .value = value, .end = value->span.end };
  if (parent->kind == RUNN_YAML_MAP)
    {
      RunnSpan key = parent->keys[index]->span;
      guint colon = runn_layout_skip_filler (data, key.end);
      entry.start = key.start;
      entry.indicator = data[colon] == ':' ? colon + 1 : key.end;
      if (value->span.start == value->span.end)
        entry.end = entry.indicator;
    }
  else if (parent->style == RUNN_YAML_BLOCK)
    {
      entry.start = index == 0
                        ? runn_layout_get_properties (data, parent).content
                        : runn_layout_skip_filler (data, parent->children[index - 1]->span.end);
      entry.indicator = entry.start + 1;
    }
  else
    entry.start = entry.indicator = value->span.start;

  /* The comments that open a file are about all of it. */
  entry.head = find_head (data, entry.start);
  if (entry.head == 0 && parent->kind == RUNN_YAML_MAP)
    entry.head = entry.start;
  entry.tail = parent->style == RUNN_YAML_BLOCK ? find_tail (data, &entry) : entry.end;
  return entry;
}

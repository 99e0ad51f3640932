#include "config.h"

#include "runn-edit-private.h"

static RunnEntry
get_entry (RunnEditor *self, const RunnYamlNode *parent, guint index)
{
  return runn_layout_get_entry (self->data, parent, index);
}

static guint
get_first_start (RunnEditor *self, const RunnYamlNode *parent)
{
  return runn_layout_get_properties (self->data, parent).content;
}

/* The start of the blank lines right above an entry, but for those of the entry before it. */
static guint
find_gap_above (RunnEditor *self, const RunnYamlNode *parent, guint index)
{
  guint at = runn_layout_line_start (self->data, get_entry (self, parent, index).head);
  guint limit = index > 0 && runn_layout_is_written (self->data, parent, index - 1)
                    ? get_entry (self, parent, index - 1).tail
                    : 0;
  while (at > limit &&
         runn_layout_is_blank_line (self->data, runn_layout_previous_line (self->data, at)))
    at = runn_layout_previous_line (self->data, at);
  return at;
}

/* Whether blank lines part the entries near @index. */
static gboolean
is_spaced (RunnEditor *self, const RunnYamlNode *parent, guint index)
{
  index = MIN (MAX (index, 1), parent->length - 1);
  return index > 0 && runn_layout_is_written (self->data, parent, index) &&
         find_gap_above (self, parent, index) <
             runn_layout_line_start (self->data, get_entry (self, parent, index).head);
}

static guint
find_end (RunnEditor *self, const RunnYamlNode *parent)
{
  guint end = runn_layout_next_line (self->data, parent->span.end);
  guint last = parent->length - 1;
  return parent->length > 0 && runn_layout_is_written (self->data, parent, last)
             ? MAX (end, get_entry (self, parent, last).tail)
             : end;
}

/* @text lacks the indentation of its first line, and ends in a line break. */
static void
insert_text (RunnEditor *self, const RunnYamlNode *parent, guint index, const char *text)
{
  int column = (int) runn_layout_column (self->data, get_first_start (self, parent));
  const char *gap = parent->length > 0 && is_spaced (self, parent, index) ? "\n" : "";
  if (index == parent->length)
    {
      runn_editor_insert (self, find_end (self, parent), "%s%*s%s", gap, column, "", text);
      return;
    }
  guint head = get_entry (self, parent, index).head;
  if (runn_layout_starts_line (self->data, head))
    runn_editor_insert (self, head - column, "%*s%s%s", column, "", text, gap);
  else
    runn_editor_insert (self, head, "%s%s%*s", text, gap, column, "");
}

static void
insert (RunnEditor *self,
        const RunnYamlNode *parent,
        guint index,
        const char *key,
        RunnValue *value)
{
  g_autofree char *name = key != NULL ? runn_editor_write_key (key, NULL, FALSE) : NULL;
  g_autofree char *rest = runn_editor_write_block_value (self, parent, value, NULL);
  g_autofree char *text =
      g_strconcat (key != NULL ? name : "-", key != NULL ? ":" : "", rest, NULL);
  insert_text (self, parent, index, text);
}

static void
remove_entry (RunnEditor *self, const RunnYamlNode *parent, guint index)
{
  const char *data = self->data;
  RunnEntry entry = get_entry (self, parent, index);
  if (!runn_layout_starts_line (data, entry.start))
    {
      runn_editor_replace (self, entry.start, entry.tail + strspn (data + entry.tail, " \t\r\n"),
                           "");
      return;
    }

  /* One of the gaps around the entry goes with it. */
  RunnSpan lines = { runn_layout_line_start (data, entry.head), entry.tail };
  guint gap = find_gap_above (self, parent, index);
  if (entry.end >= parent->span.end)
    lines.start = gap;
  else if (gap < lines.start || entry.start == get_first_start (self, parent))
    while (runn_layout_is_blank_line (data, lines.end))
      lines.end = runn_layout_next_line (data, lines.end);
  runn_editor_replace (self, lines.start, lines.end, "");
}

static void
move (RunnEditor *self, const RunnYamlNode *parent, guint from, guint to)
{
  RunnEntry entry = get_entry (self, parent, from);
  g_autofree char *text = runn_editor_copy (self, entry.head, entry.tail);
  remove_entry (self, parent, from);
  insert_text (self, parent, to + (to > from), text);
}

static void
duplicate (RunnEditor *self, const RunnYamlNode *parent, guint index, const char *key)
{
  RunnEntry entry = get_entry (self, parent, index);
  g_autofree char *text = runn_editor_copy_as_duplicate (self, parent, index,
                                                         (RunnSpan){ entry.head, entry.tail }, key);
  runn_editor_insert (self, entry.tail, "%s%*s%s", is_spaced (self, parent, index + 1) ? "\n" : "",
                      (int) runn_layout_column (self->data, entry.start), "", text);
}

const RunnEntryEdits runn_block_edits = { insert, remove_entry, move, duplicate };

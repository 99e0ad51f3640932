#include "config.h"

#include "runn-edit-private.h"

typedef struct
{
  RunnEntry entry;
  gboolean has_comma;
  guint after; /* its comma, or else its end */
  gboolean has_own_lines;
} Item;

static Item
get_item (RunnEditor *self, const RunnYamlNode *parent, guint index)
{
  const char *data = self->data;
  Item item = { .entry = runn_layout_get_entry (data, parent, index) };
  guint next = runn_layout_skip_filler (data, item.entry.end);
  item.has_comma = data[next] == ',';
  item.after = item.has_comma ? next + 1 : item.entry.end;
  char following = data[runn_layout_skip_spaces (data, item.after)];
  item.has_own_lines = runn_layout_starts_line (data, item.entry.start) &&
                       item.after <= runn_layout_line_end (data, item.entry.end) &&
                       (following == '#' || runn_layout_is_break (following));
  return item;
}

/* What follows a comma before this item: a space, nothing, or a new line. */
static char *
find_separator (RunnEditor *self, const RunnYamlNode *parent, guint index)
{
  guint start = get_item (self, parent, index).entry.start;
  if (!runn_layout_starts_line (self->data, start))
    return g_strdup (self->data[start - 1] == ',' ? "" : " ");
  g_autofree char *indentation =
      runn_editor_copy (self, runn_layout_line_start (self->data, start), start);
  return g_strconcat ("\n", indentation, NULL);
}

static void
insert_after (RunnEditor *self, const RunnYamlNode *parent, guint index, const char *text)
{
  Item item = get_item (self, parent, index);
  g_autofree char *separator = find_separator (self, parent, index);
  if (!item.has_own_lines)
    {
      runn_editor_insert (self, item.entry.end, ",%s%s", separator, text);
      return;
    }
  if (!item.has_comma)
    runn_editor_insert (self, item.entry.end, ",");
  runn_editor_insert (self, runn_layout_line_end (self->data, item.after), "%s%s%s", separator,
                      text, item.has_comma ? "," : "");
}

static void
insert (RunnEditor *self,
        const RunnYamlNode *parent,
        guint index,
        const char *key,
        RunnValue *value)
{
  g_autofree char *name = key != NULL ? runn_editor_write_key (key, NULL, TRUE) : g_strdup ("");
  g_autofree char *written = runn_editor_write_inline (value, NULL, TRUE);
  g_autofree char *text = g_strconcat (name, key != NULL ? ": " : "", written, NULL);
  if (index < parent->length)
    {
      g_autofree char *separator = find_separator (self, parent, index);
      runn_editor_insert (self, get_item (self, parent, index).entry.head, "%s,%s", text,
                          separator);
    }
  else if (index > 0 && runn_layout_is_written (self->data, parent, index - 1))
    insert_after (self, parent, index - 1, text);
  else
    runn_editor_insert (self, runn_layout_get_properties (self->data, parent).content + 1, "%s%s",
                        text, index > 0 ? ", " : "");
}

static void
remove_entry (RunnEditor *self, const RunnYamlNode *parent, guint index)
{
  const char *data = self->data;
  Item item = get_item (self, parent, index);
  RunnSpan span = { item.entry.start, item.after };
  if (item.has_own_lines)
    span = (RunnSpan){ runn_layout_line_start (data, item.entry.head),
                       runn_layout_next_line (data, item.after) };
  else if (item.has_comma && !runn_layout_is_break (data[item.after]))
    span.end = runn_layout_skip_spaces (data, item.after);
  else if (!runn_layout_starts_line (data, span.start))
    span.start = runn_layout_skip_spaces_back (data, span.start);
  span.end -= !item.has_own_lines && data[span.end] == '#';

  if (!item.has_comma && index > 0 && runn_layout_is_written (data, parent, index - 1))
    {
      guint comma = get_item (self, parent, index - 1).after - 1;
      if (!item.has_own_lines && comma + 1 + strspn (data + comma + 1, " \t\r\n") >= span.start)
        span.start = comma;
      else
        runn_editor_replace (self, comma, comma + 1, "");
    }
  runn_editor_replace (self, span.start, span.end, "");
}

static void
replace_with_copy (RunnEditor *self, RunnSpan span, RunnSpan source)
{
  g_autofree char *text = runn_editor_copy (self, source.start, source.end);
  runn_editor_replace (self, span.start, span.end, text);
}

static RunnSpan
get_remark (RunnEditor *self, const Item *item)
{
  return (RunnSpan){ item->after, runn_layout_line_end (self->data, item->after) };
}

/* The commas stay where they are, and the items change places between them. */
static void
move (RunnEditor *self, const RunnYamlNode *parent, guint from, guint to)
{
  gboolean moves_comments = TRUE;
  for (guint i = MIN (from, to); i <= MAX (from, to); i++)
    moves_comments &= get_item (self, parent, i).has_own_lines;

  for (guint i = MIN (from, to); i <= MAX (from, to); i++)
    {
      Item old = get_item (self, parent, i);
      Item new = get_item (self, parent, i == to ? from : from < to ? i + 1 : i - 1);
      replace_with_copy (
          self, (RunnSpan){ moves_comments ? old.entry.head : old.entry.start, old.entry.end },
          (RunnSpan){ moves_comments ? new.entry.head : new.entry.start, new.entry.end });
      if (moves_comments)
        replace_with_copy (self, get_remark (self, &old), get_remark (self, &new));
    }
}

static void
duplicate (RunnEditor *self, const RunnYamlNode *parent, guint index, const char *key)
{
  RunnEntry entry = get_item (self, parent, index).entry;
  g_autofree char *text =
      runn_editor_copy_as_duplicate (self, parent, index, (RunnSpan){ entry.head, entry.end }, key);
  insert_after (self, parent, index, text);
}

const RunnEntryEdits runn_flow_edits = { insert, remove_entry, move, duplicate };

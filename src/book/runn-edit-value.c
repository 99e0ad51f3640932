#include "config.h"

#include "runn-edit-private.h"

#include "runn-json.h"

void
runn_editor_replace (RunnEditor *self, guint start, guint end, const char *text)
{
  const char *line_break = runn_layout_get_line_break (self->data);
  g_autoptr (GString) converted = g_string_new (NULL);
  for (const char *at = text; *at != '\0'; at++)
    if (*at == '\n' && (at == text || at[-1] != '\r'))
      g_string_append (converted, line_break);
    else
      g_string_append_c (converted, *at);
  if (converted->len != end - start ||
      memcmp (converted->str, self->data + start, end - start) != 0)
    runn_edit_replace (self->edit, (RunnSpan){ start, end }, converted->str);
}

void
runn_editor_insert (RunnEditor *self, guint at, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  runn_editor_replace (self, at, at, text);
}

char *
runn_editor_copy (RunnEditor *self, guint start, guint end)
{
  return g_strndup (self->data + start, end - start);
}

static void
remove_anchors (RunnEditor *self, const RunnYamlNode *node)
{
  const char *data = self->data;
  RunnSpan anchor = runn_layout_get_properties (data, node).anchor;
  if (anchor.end > anchor.start && data[anchor.end] == ' ')
    runn_editor_replace (self, anchor.start, runn_layout_skip_spaces (data, anchor.end), "");
  else if (anchor.end > anchor.start)
    runn_editor_replace (self, runn_layout_skip_spaces_back (data, anchor.start), anchor.end, "");
  for (guint i = 0; !node->is_alias && i < node->length; i++)
    if (runn_layout_is_written (data, node, i))
      remove_anchors (self, node->children[i]);
}

char *
runn_editor_copy_as_duplicate (RunnEditor *self,
                               const RunnYamlNode *parent,
                               guint index,
                               RunnSpan span,
                               const char *key)
{
  g_autoptr (RunnEdit) edit = runn_edit_new ();
  RunnEditor scratch = *self;
  scratch.edit = edit;
  if (key != NULL)
    runn_editor_rename (&scratch, parent, index, key);
  remove_anchors (&scratch, parent->children[index]);

  RunnText *text = runn_yaml_get_text (self->yaml);
  g_autoptr (RunnText) changed = runn_edit_apply (edit, text);
  gsize end = runn_text_get_length (changed) - (runn_text_get_length (text) - span.end);
  return g_strndup (runn_text_get_data (changed) + span.start, end - span.start);
}

void
runn_editor_rename (RunnEditor *self, const RunnYamlNode *map, guint index, const char *key)
{
  const RunnYamlNode *old = map->keys[index];
  g_autofree char *text = runn_editor_write_key (key, old, map->style == RUNN_YAML_FLOW);
  runn_editor_replace (self, runn_layout_get_properties (self->data, old).content, old->span.end,
                       text);
}

static gboolean
is_full_string (RunnValue *value)
{
  return runn_value_is (value, RUNN_VALUE_STRING) && runn_value_get_length (value) > 0;
}

static char *
escape_part (RunnEditor *self, const RunnYamlNode *old, guint at, const char *part, gsize length)
{
  GString *text = g_string_new (NULL);
  if (old->style == RUNN_YAML_DOUBLE_QUOTED)
    {
      runn_json_write_string (text, part, length, RUNN_JSON_COMPACT);
      g_string_truncate (g_string_erase (text, 0, 1), text->len - 2);
      return g_string_free (text, FALSE);
    }
  g_string_append_len (text, part, (gssize) length);
  if (old->style == RUNN_YAML_SINGLE_QUOTED)
    g_string_replace (text, "'", "''", 0);
  if (runn_layout_is_block_scalar (old))
    {
      g_autofree char *line_break =
          g_strdup_printf ("\n%*s", (int) runn_layout_column (self->data, at), "");
      g_string_replace (text, "\n", line_break, 0);
    }
  return g_string_free (text, FALSE);
}

static gboolean
is_inside_character (char c)
{
  return (c & 0xc0) == 0x80;
}

/* Leaves the folding and the escapes of a string as they are, around the part that differs. */
static void
patch_string (RunnEditor *self, const RunnYamlNode *old, RunnValue *value)
{
  const char *a = runn_value_get_string (old->value);
  const char *b = runn_value_get_string (value);
  guint a_end = runn_value_get_length (old->value);
  guint b_end = runn_value_get_length (value);
  guint start = 0;
  while (a_end > 0 && b_end > 0 && a[a_end - 1] == b[b_end - 1])
    a_end--, b_end--;
  while (is_inside_character (a[a_end]))
    a_end++, b_end++;
  while (start < MIN (a_end, b_end) && a[start] == b[start])
    start++;
  while (start > 0 && is_inside_character (a[start]))
    start--;

  g_autofree RunnSpan *map = runn_layout_map_scalar (self->data, old);
  RunnSpan span = runn_layout_locate_part (map, (RunnSpan){ start, a_end });
  g_autofree char *text = escape_part (self, old, map[0].start, b + start, b_end - start);
  runn_editor_replace (self, span.start, span.end, text);
}

static gboolean
ends_line (RunnValue *string)
{
  return runn_value_get_string (string)[runn_value_get_length (string) - 1] == '\n';
}

static gboolean
can_patch (RunnEditor *self, const RunnYamlNode *old, RunnValue *value)
{
  if (self->manner != RUNN_MANNER_PATCH || old->is_alias || !is_full_string (old->value) ||
      !is_full_string (value))
    return FALSE;
  if (runn_layout_is_block_scalar (old))
    return ends_line (old->value) == ends_line (value);
  /* A plain scalar on one line has nothing to keep, and the new text may call for quotes. */
  return old->style != RUNN_YAML_PLAIN ||
         runn_layout_line_end (self->data, old->span.start) < old->span.end;
}

static gboolean
has_same_shape (RunnEditor *self, const RunnYamlNode *old, RunnValue *value)
{
  if (old->is_alias || old->length == 0 ||
      !runn_value_is (value, runn_value_get_kind (old->value)) ||
      runn_value_get_length (value) != old->length)
    return FALSE;
  for (guint i = 0; old->kind == RUNN_YAML_MAP && i < old->length; i++)
    if (!runn_value_equal (old->keys[i]->value, runn_map_get_key (value, i)) ||
        !(runn_layout_is_written (self->data, old, i) ||
          runn_value_equal (old->children[i]->value, runn_map_get_value (value, i))))
      return FALSE;
  return TRUE;
}

/* Where a replacement of @old starts: its anchor stays, and its tag goes. */
static guint
find_replaced_start (RunnEditor *self, const RunnYamlNode *old, guint indicator)
{
  RunnProperties properties = runn_layout_get_properties (self->data, old);
  if (properties.anchor.end == properties.anchor.start)
    return indicator;
  if (properties.tag.end > properties.tag.start && properties.tag.start < properties.anchor.start)
    runn_editor_replace (self, properties.tag.start, properties.anchor.start, "");
  return properties.anchor.end;
}

static void
replace_inline (RunnEditor *self, const RunnEntry *entry, RunnValue *value, gboolean is_in_flow)
{
  const RunnYamlNode *old = entry->value;
  gboolean is_empty = old->span.start == old->span.end;
  g_autofree char *written = runn_editor_write_inline (value, old, is_in_flow);
  guint start = find_replaced_start (self, old, is_empty ? entry->end : old->span.start);
  const char *lead = start == old->span.start && !is_empty                    ? ""
                     : is_empty && self->data[start - 1] != ':' && is_in_flow ? ": "
                                                                              : " ";
  g_autofree char *text = g_strconcat (lead, written, NULL);
  runn_editor_replace (self, start, entry->end, text);
}

/* The line of the colon or dash and the lines below it are replaced apart, so that a comment at the
 * end of that line stays. */
static void
replace_in_block (RunnEditor *self, const RunnYamlNode *parent, guint index, RunnValue *value)
{
  const char *data = self->data;
  RunnEntry entry = runn_layout_get_entry (data, parent, index);
  const RunnYamlNode *old = entry.value;
  g_autofree char *text = runn_editor_write_block_value (self, parent, value, old);
  const char *lines = strchr (text, '\n') + 1;
  gboolean is_old_block =
      !old->is_alias && (old->style == RUNN_YAML_BLOCK || runn_layout_is_block_scalar (old));
  if (!is_old_block && *lines == '\0')
    {
      replace_inline (self, &entry, value, FALSE);
      return;
    }

  guint start = find_replaced_start (self, old, entry.indicator);
  guint content = runn_layout_get_properties (data, old).content;
  guint end = entry.end;
  if (runn_layout_is_block_scalar (old))
    end = content + strcspn (data + content, " \t\r\n");
  else if (is_old_block && runn_layout_starts_line (data, content))
    end = MAX (start, runn_layout_get_properties (data, old).tag.end);
  else if (is_old_block)
    end = runn_layout_line_end (data, content);

  g_autofree char *first = g_strndup (text, lines - 1 - text);
  guint below = runn_layout_next_line (data, end);
  runn_editor_replace (self, start, end, first);
  runn_editor_replace (self, below, is_old_block ? entry.tail : below, lines);
}

static void
replace_root (RunnEditor *self, const RunnYamlNode *root, RunnValue *value)
{
  g_autofree char *text = runn_editor_write_document (self, value);
  gboolean is_empty = root->span.start == root->span.end;
  guint end = is_empty ? root->span.end : runn_layout_next_line (self->data, root->span.end);
  if (!runn_layout_starts_line (self->data, root->span.start))
    runn_editor_insert (self, root->span.start, "\n");
  runn_editor_replace (self, root->span.start, end, text);
}

void
runn_editor_set (RunnEditor *self, const RunnYamlNode *parent, guint index, RunnValue *value)
{
  const RunnYamlNode *old =
      parent != NULL ? parent->children[index] : runn_yaml_get_root (self->yaml);
  if (runn_value_equal (old->value, value))
    return;

  if (can_patch (self, old, value))
    patch_string (self, old, value);
  else if (has_same_shape (self, old, value))
    for (guint i = 0; i < old->length; i++)
      runn_editor_set (self, old, i,
                       old->kind == RUNN_YAML_MAP ? runn_map_get_value (value, i)
                                                  : runn_list_get (value, i));
  else if (parent == NULL)
    replace_root (self, old, value);
  else if (parent->style == RUNN_YAML_BLOCK)
    replace_in_block (self, parent, index, value);
  else
    {
      RunnEntry entry = runn_layout_get_entry (self->data, parent, index);
      replace_inline (self, &entry, value, TRUE);
    }
}

#include "config.h"

#include "runn-edit-private.h"

#include "runn-json.h"
#include "runn-yaml-writer.h"

#define USUAL_INDENT 2
#define UNKNOWN (-1)

/* How far a document indents each thing from the key or dash that it belongs to. */
typedef struct
{
  int map_indent;
  int list_indent;
  int item_indent;
  gboolean has_lone_dashes;
  gboolean allows_block_scalars;
} Habits;

static gboolean
is_block_node (const RunnYamlNode *node)
{
  return node->style == RUNN_YAML_BLOCK && !node->is_alias;
}

static void
learn_habits (Habits *self, const char *data, const RunnYamlNode *node)
{
  if (!is_block_node (node))
    return;
  int column = (int) runn_layout_column (data, runn_layout_get_properties (data, node).content);
  for (guint i = 0; i < node->length; i++)
    {
      const RunnYamlNode *child = node->children[i];
      if (!is_block_node (child) || !runn_layout_is_written (data, node, i))
        continue;
      guint content = runn_layout_get_properties (data, child).content;
      int *indent = node->kind == RUNN_YAML_LIST    ? &self->item_indent
                    : child->kind == RUNN_YAML_LIST ? &self->list_indent
                                                    : &self->map_indent;
      if (*indent == UNKNOWN && node->kind == RUNN_YAML_LIST)
        self->has_lone_dashes =
            content == child->span.start && runn_layout_starts_line (data, content);
      if (*indent == UNKNOWN)
        *indent = (int) runn_layout_column (data, content) - column;
      if (MIN (self->map_indent, MIN (self->list_indent, self->item_indent)) != UNKNOWN)
        return;
      learn_habits (self, data, child);
    }
}

static Habits
find_habits (RunnEditor *editor, const RunnYamlNode *parent)
{
  Habits self = { UNKNOWN, UNKNOWN, UNKNOWN, FALSE, editor->manner != RUNN_MANNER_ONE_LINE };
  learn_habits (&self, editor->data, parent);
  learn_habits (&self, editor->data, runn_yaml_get_root (editor->yaml));
  if (self.map_indent == UNKNOWN)
    self.map_indent = MAX (self.list_indent, USUAL_INDENT);
  if (self.list_indent == UNKNOWN)
    self.list_indent = self.map_indent;
  if (!self.has_lone_dashes)
    self.item_indent = MAX (self.item_indent, USUAL_INDENT);
  return self;
}

static gboolean
is_quoted (const char *written)
{
  return *written == '"' || *written == '\'';
}

static gboolean
has_entries (RunnValue *value)
{
  return (runn_value_is (value, RUNN_VALUE_LIST) || runn_value_is (value, RUNN_VALUE_MAP)) &&
         runn_value_get_length (value) > 0;
}

/* `port: ${PORT}` is a number only without quotes, which the writer would give it. */
static gboolean
stays_plain (const char *text, const RunnYamlNode *old)
{
  if (strstr (text, "${") == NULL || old->kind != RUNN_YAML_SCALAR ||
      runn_value_is_nothing (old->value) ||
      (runn_value_is (old->value, RUNN_VALUE_STRING) &&
       strstr (runn_value_get_string (old->value), "${") == NULL))
    return FALSE;
  g_autoptr (RunnValue) disguised =
      runn_value_new_string_take (g_strdelimit (g_strdup (text), "$", 'x'));
  g_autoptr (GString) written = g_string_new (NULL);
  runn_yaml_write_scalar (written, disguised);
  return !is_quoted (written->str);
}

static void
write_scalar (GString *out, RunnValue *value, const RunnYamlNode *old, gboolean is_in_flow)
{
  g_autoptr (GString) usual = g_string_new (NULL);
  runn_yaml_write_scalar (usual, value);
  if (!runn_value_is (value, RUNN_VALUE_STRING) || usual->str[0] == '!')
    {
      g_string_append (out, usual->str);
      return;
    }

  const char *text = runn_value_get_string (value);
  gsize length = runn_value_get_length (value);
  RunnYamlStyle style = old != NULL && !old->is_alias ? old->style : RUNN_YAML_FLOW;
  gboolean needs_no_escape = strlen (text) == length;
  for (const char *at = text; *at != '\0'; at++)
    needs_no_escape &= !g_ascii_iscntrl (*at);
  needs_no_escape &= usual->str[0] != '"' || strstr (usual->str, "\\u") == NULL;

  if (style == RUNN_YAML_SINGLE_QUOTED && needs_no_escape)
    {
      g_string_replace (g_string_assign (usual, text), "'", "''", 0);
      g_string_append_printf (out, "'%s'", usual->str);
    }
  else if (style == RUNN_YAML_PLAIN && !is_in_flow && stays_plain (text, old))
    g_string_append (out, text);
  else if ((style == RUNN_YAML_DOUBLE_QUOTED && usual->str[0] != '"') ||
           (is_in_flow && !is_quoted (usual->str) && strpbrk (text, ",[]{}:?") != NULL))
    runn_json_write_string (out, text, length, RUNN_JSON_COMPACT);
  else
    g_string_append (out, usual->str);
}

static void
write_inline (GString *out, RunnValue *value, const RunnYamlNode *old, gboolean is_in_flow)
{
  if (!has_entries (value))
    {
      write_scalar (out, value, old, is_in_flow);
      return;
    }
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  for (gsize i = 0; i < runn_value_get_length (value); i++)
    {
      g_string_append (out, i > 0 ? ", " : is_map ? "{" : "[");
      if (is_map)
        write_scalar (out, runn_map_get_key (value, i), NULL, TRUE);
      write_inline (g_string_append (out, is_map ? ": " : ""),
                    is_map ? runn_map_get_value (value, i) : runn_list_get (value, i), NULL, TRUE);
    }
  g_string_append_c (out, is_map ? '}' : ']');
}

char *
runn_editor_write_inline (RunnValue *value, const RunnYamlNode *old, gboolean is_in_flow)
{
  GString *out = g_string_new (NULL);
  write_inline (out, value, old, is_in_flow);
  return g_string_free (out, FALSE);
}

char *
runn_editor_write_key (const char *key, const RunnYamlNode *old, gboolean is_in_flow)
{
  g_autoptr (RunnValue) value = runn_value_new_string (key, -1);
  return runn_editor_write_inline (value, old, is_in_flow);
}

/* Writes @value as a block scalar if it has several lines or @old was one, and if one can hold it.
 */
static gboolean
write_block_scalar (GString *out, RunnValue *value, int column, const RunnYamlNode *old)
{
  if (!runn_value_is (value, RUNN_VALUE_STRING) ||
      (old != NULL && old->style == RUNN_YAML_DOUBLE_QUOTED))
    return FALSE;
  const char *text = runn_value_get_string (value);
  gboolean is_one_line = strchr (text, '\n') == NULL;
  if (is_one_line && (old == NULL || !runn_layout_is_block_scalar (old)))
    return FALSE;

  g_autoptr (RunnValue) lines =
      is_one_line ? runn_value_new_printf ("%s\n", text) : runn_value_ref (value);
  g_autoptr (GString) written = g_string_new (NULL);
  runn_yaml_write_after_key (written, lines, column - USUAL_INDENT);
  if (!g_str_has_prefix (written->str, " |"))
    return FALSE;
  if (is_one_line)
    g_string_insert (g_string_erase (written, 1, 1), 1,
                     old->style == RUNN_YAML_FOLDED ? ">-" : "|-");
  g_string_append (out, written->str);
  return TRUE;
}

static void write_entries (GString *out, const Habits *habits, RunnValue *value, int column);

/* What follows a colon, or a dash, whose entry starts at @column. */
static void
write_value (GString *out,
             const Habits *habits,
             RunnValue *value,
             int column,
             gboolean is_item,
             const RunnYamlNode *old)
{
  gboolean stays_in_brackets = old != NULL && old->style == RUNN_YAML_FLOW && old->length > 0;
  if (has_entries (value) && !stays_in_brackets)
    {
      int indent = is_item                                  ? habits->item_indent
                   : runn_value_is (value, RUNN_VALUE_LIST) ? habits->list_indent
                                                            : habits->map_indent;
      if (is_item && !habits->has_lone_dashes)
        g_string_append_printf (out, "%*s", indent - 1, "");
      else
        g_string_append_printf (out, "\n%*s", column + indent, "");
      write_entries (out, habits, value, column + indent);
      return;
    }
  int indent = is_item ? USUAL_INDENT : MAX (habits->map_indent, USUAL_INDENT);
  if (habits->allows_block_scalars && write_block_scalar (out, value, column + indent, old))
    return;
  write_inline (g_string_append_c (out, ' '), value, old, FALSE);
  g_string_append_c (out, '\n');
}

/* The first line is indented already. */
static void
write_entries (GString *out, const Habits *habits, RunnValue *value, int column)
{
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  for (gsize i = 0; i < runn_value_get_length (value); i++)
    {
      g_string_append_printf (out, "%*s", i > 0 ? column : 0, "");
      if (is_map)
        runn_yaml_write_scalar (out, runn_map_get_key (value, i));
      write_value (g_string_append_c (out, is_map ? ':' : '-'), habits,
                   is_map ? runn_map_get_value (value, i) : runn_list_get (value, i), column,
                   !is_map, NULL);
    }
}

char *
runn_editor_write_block_value (RunnEditor *self,
                               const RunnYamlNode *parent,
                               RunnValue *value,
                               const RunnYamlNode *old)
{
  const char *data = self->data;
  Habits habits = find_habits (self, parent);
  /* On the line of the dash, an anchor would pass from the item to its first key. */
  if (old != NULL && parent->kind == RUNN_YAML_LIST &&
      runn_layout_get_properties (data, old).anchor.end > 0)
    habits.has_lone_dashes = TRUE;
  GString *out = g_string_new (NULL);
  write_value (out, &habits, value,
               (int) runn_layout_column (data, runn_layout_get_properties (data, parent).content),
               parent->kind == RUNN_YAML_LIST, old);
  return g_string_free (out, FALSE);
}

char *
runn_editor_write_document (RunnEditor *self, RunnValue *value)
{
  const RunnYamlNode *root = runn_yaml_get_root (self->yaml);
  Habits habits = find_habits (self, root);
  GString *out = g_string_new (NULL);
  if (has_entries (value))
    write_entries (out, &habits, value, 0);
  else
    {
      write_inline (out, value, root, FALSE);
      g_string_append_c (out, '\n');
    }
  return g_string_free (out, FALSE);
}

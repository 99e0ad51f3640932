#include "config.h"

#include "runn-edit-private.h"

#include <glib/gi18n.h>
#include <math.h>

#include "runn-error.h"

static RunnValue *
get_child (RunnValue *collection, guint index)
{
  return runn_value_is (collection, RUNN_VALUE_MAP) ? runn_map_get_value (collection, index)
                                                    : runn_list_get (collection, index);
}

/* Adds the entry @index of @collection, with another key or value where one is given. */
static void
add_entry (RunnBuilder *builder, RunnValue *from, guint index, const char *key, RunnValue *value)
{
  value = runn_value_ref (value != NULL ? value : get_child (from, index));
  if (!runn_value_is (from, RUNN_VALUE_MAP))
    runn_builder_add (builder, value);
  else if (key != NULL)
    runn_builder_put (builder, key, value);
  else
    runn_builder_put_entry (builder, runn_map_get_key (from, index), value);
}

static RunnValue *
change_collection (const RunnChange *change, RunnValue *old)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  guint length = runn_value_get_length (old);
  guint index = change->index;
  for (guint i = 0; i <= length; i++)
    {
      if (change->kind == RUNN_CHANGE_MOVE &&
          i == change->destination + (change->destination > index))
        add_entry (&builder, old, index, NULL, NULL);
      if (i == index && change->kind == RUNN_CHANGE_DUPLICATE)
        add_entry (&builder, old, i, NULL, NULL);
      if (i == index && change->kind != RUNN_CHANGE_REMOVE && change->kind != RUNN_CHANGE_MOVE)
        add_entry (&builder, old, i, change->key, change->value);
      if (i < length && (i != index || change->kind == RUNN_CHANGE_INSERT))
        add_entry (&builder, old, i, NULL, NULL);
    }
  return runn_value_is (old, RUNN_VALUE_MAP) ? runn_builder_end_map (&builder)
                                             : runn_builder_end_list (&builder);
}

static guint
find_index (const RunnChange *change, RunnValue *collection, guint depth)
{
  return depth == change->depth
             ? change->index
             : (guint) runn_edit_find_member (collection, runn_list_get (change->path, depth));
}

static gboolean
sets_root (const RunnChange *change)
{
  return change->kind == RUNN_CHANGE_SET && change->index == G_MAXUINT;
}

/* What @old, which lies @depth along the path, is to become. */
static RunnValue *
change_value (const RunnChange *change, RunnValue *old, guint depth)
{
  if (sets_root (change))
    return runn_value_ref (change->value);
  if (depth == change->depth)
    return change_collection (change, old);
  guint index = find_index (change, old, depth);
  g_autoptr (RunnValue) child = change_value (change, get_child (old, index), depth + 1);
  return change_collection (
      &(RunnChange){ .kind = RUNN_CHANGE_SET, .index = index, .value = child }, old);
}

static gboolean
is_only_written_entry (RunnEditor *self, const RunnYamlNode *node)
{
  RunnEntry entry = runn_layout_get_entry (self->data, node, 0);
  return node->style == RUNN_YAML_BLOCK && node->length == 1 && entry.end >= node->span.end &&
         entry.start == runn_layout_get_properties (self->data, node).content;
}

/* Whether @node has no entries of its own to work on: it is an alias, a bare pair as in `[a: b]`,
 * or `[]` where a block can take its place. */
static gboolean
is_replaced_whole (RunnEditor *self, const RunnYamlNode *node, const RunnYamlNode *parent)
{
  if (node->is_alias || node->style != RUNN_YAML_FLOW)
    return node->is_alias;
  guint content = runn_layout_get_properties (self->data, node).content;
  if (node->kind == RUNN_YAML_MAP && self->data[content] != '{')
    return TRUE;
  return runn_layout_skip_spaces (self->data, content + 1) + 1 == node->span.end &&
         (parent == NULL || parent->style == RUNN_YAML_BLOCK);
}

static void
change_entry (RunnEditor *self, const RunnChange *change, const RunnYamlNode *node)
{
  const RunnEntryEdits *edits =
      node->style == RUNN_YAML_FLOW ? &runn_flow_edits : &runn_block_edits;
  guint index = change->index;
  switch (change->kind)
    {
    case RUNN_CHANGE_SET:
      runn_editor_set (self, node, index, change->value);
      break;
    case RUNN_CHANGE_INSERT:
      while (index < node->length && !runn_layout_is_written (self->data, node, index))
        index++;
      edits->insert (self, node, index, change->key, change->value);
      break;
    case RUNN_CHANGE_REMOVE:
      edits->remove (self, node, index);
      break;
    case RUNN_CHANGE_RENAME:
      runn_editor_rename (self, node, index, change->key);
      break;
    case RUNN_CHANGE_MOVE:
      edits->move (self, node, index, change->destination);
      break;
    default:
      edits->duplicate (self, node, index, change->key);
    }
}

/* Gives a map its own entry in place of one that `<<` brought in. */
static void
override_entry (RunnEditor *self, const RunnYamlNode *map, guint index, RunnValue *changed_map)
{
  RunnChange insertion = { .kind = RUNN_CHANGE_INSERT,
                           .index = map->length,
                           .key = runn_value_get_string (map->keys[index]->value),
                           .value = runn_map_get_value (changed_map, index) };
  if (!runn_value_equal (insertion.value, map->children[index]->value))
    change_entry (self, &insertion, map);
}

static gboolean
touches_merged_entry (RunnEditor *self, const RunnChange *change, const RunnYamlNode *node)
{
  guint other = change->kind == RUNN_CHANGE_MOVE ? change->destination : change->index;
  for (guint i = MIN (change->index, other); i <= MAX (change->index, other); i++)
    if (change->kind != RUNN_CHANGE_INSERT && !runn_layout_is_written (self->data, node, i))
      return TRUE;
  return FALSE;
}

static gboolean
carry_out (RunnEditor *self, const RunnChange *change, GError **error)
{
  const RunnYamlNode *parent = NULL;
  const RunnYamlNode *node = runn_yaml_get_root (self->yaml);
  guint index = 0;
  guint depth = 0;
  for (; !sets_root (change) && !is_replaced_whole (self, node, parent); depth++)
    {
      guint next = find_index (change, node->value, depth);
      gboolean is_last = depth == change->depth;
      if ((!is_last || change->kind == RUNN_CHANGE_SET) &&
          !runn_layout_is_written (self->data, node, next))
        {
          g_autoptr (RunnValue) changed = change_value (change, node->value, depth);
          override_entry (self, node, next, changed);
          return TRUE;
        }
      if (is_last && touches_merged_entry (self, change, node))
        return runn_set_error_at (
            error, RUNN_ERROR_INVALID, runn_yaml_get_text (self->yaml), node->span,
            _("this entry comes from another map, through `<<`; change it there"));
      if (is_last && change->kind == RUNN_CHANGE_REMOVE && is_only_written_entry (self, node))
        break;
      if (is_last)
        {
          change_entry (self, change, node);
          return TRUE;
        }
      parent = node;
      index = next;
      node = node->children[next];
    }
  g_autoptr (RunnValue) changed = change_value (change, node->value, depth);
  runn_editor_set (self, parent, index, changed);
  return TRUE;
}

static gboolean
reads_as (RunnValue *read, RunnValue *meant)
{
  RunnValueKind kind = runn_value_get_kind (meant);
  if (kind != RUNN_VALUE_LIST && kind != RUNN_VALUE_MAP)
    {
      /* YAML has no kind for times and the like, which are written as text. */
      gboolean is_foreign = kind == RUNN_VALUE_BYTES || kind > RUNN_VALUE_MAP;
      return runn_value_equal (read, meant) || is_foreign ||
             (runn_value_is_number (meant) && runn_value_is (read, RUNN_VALUE_DOUBLE) &&
              (kind == RUNN_VALUE_DECIMAL || isnan (runn_value_get_double (meant))));
    }
  if (!runn_value_is (read, kind) || runn_value_get_length (read) != runn_value_get_length (meant))
    return FALSE;
  for (guint i = 0; i < runn_value_get_length (meant); i++)
    {
      RunnValue *child = kind == RUNN_VALUE_MAP
                             ? runn_map_lookup (read, runn_map_get_key (meant, i))
                             : runn_list_get (read, i);
      if (child == NULL || !reads_as (child, get_child (meant, i)))
        return FALSE;
    }
  return TRUE;
}

static gboolean
ends_in_line_break (RunnYaml *yaml)
{
  RunnText *text = runn_yaml_get_text (yaml);
  gsize length = runn_text_get_length (text);
  return length == 0 || runn_layout_is_break (runn_text_get_data (text)[length - 1]);
}

/* A block scalar that ends the text would gain the line break, unless it is marked with `-`. */
static RunnEdit *
add_last_line_break (RunnYaml *yaml)
{
  RunnEdit *edit = runn_edit_new ();
  const char *data = runn_text_get_data (runn_yaml_get_text (yaml));
  guint length = runn_text_get_length (runn_yaml_get_text (yaml));
  const RunnYamlNode *last = runn_layout_get_last_leaf (runn_yaml_get_root (yaml));
  if (runn_layout_is_block_scalar (last) && runn_layout_line_end (data, last->span.end) == length)
    {
      guint header = runn_layout_get_properties (data, last).content + 1;
      header += g_ascii_isdigit (data[header]);
      gboolean has_sign = data[header] == '+' || data[header] == '-';
      runn_edit_replace (edit, (RunnSpan){ header, header + has_sign }, "-");
    }
  runn_edit_replace (edit, (RunnSpan){ length, length }, runn_layout_get_line_break (data));
  return edit;
}

/* Takes the added line break away again, unless a value needs it. */
static void
remove_last_line_break (RunnEditChain *chain, RunnValue *meant)
{
  RunnText *text = runn_yaml_get_text (chain->yaml);
  const char *data = runn_text_get_data (text);
  guint length = runn_text_get_length (text);
  g_autoptr (RunnEdit) edit = runn_edit_new ();
  guint end = runn_layout_line_end (data, runn_layout_previous_line (data, length));
  runn_edit_replace (edit, (RunnSpan){ end, length }, "");
  g_autoptr (RunnText) shorter = runn_edit_apply (edit, text);
  g_autoptr (RunnYaml) yaml = runn_yaml_read (shorter, NULL, NULL, NULL);
  if (yaml != NULL && reads_as (runn_yaml_get_root (yaml)->value, meant))
    runn_edit_chain_add (chain, g_steal_pointer (&edit), NULL);
}

/* NULL with no error if the result is not what was @meant. */
static RunnEdit *
try_manner (const RunnChange *change,
            RunnYaml *yaml,
            RunnManner manner,
            gboolean adds_break,
            GError **error)
{
  g_autoptr (RunnValue) meant = change_value (change, runn_yaml_get_root (yaml)->value, 0);
  g_auto (RunnEditChain) chain = runn_edit_chain_begin (yaml);
  if (adds_break && !runn_edit_chain_add (&chain, add_last_line_break (yaml), error))
    return NULL;

  g_autoptr (RunnEdit) edit = runn_edit_new ();
  RunnEditor editor = { chain.yaml, runn_text_get_data (runn_yaml_get_text (chain.yaml)), manner,
                        edit };
  if (!carry_out (&editor, change, error) ||
      !runn_edit_chain_add (&chain, g_steal_pointer (&edit), NULL) ||
      !reads_as (runn_yaml_get_root (chain.yaml)->value, meant))
    return NULL;
  if (adds_break)
    remove_last_line_break (&chain, meant);
  return runn_edit_chain_end (&chain);
}

static RunnSpan
find_anchor_within (const char *data, const RunnYamlNode *node)
{
  RunnSpan anchor = runn_layout_get_properties (data, node).anchor;
  for (guint i = 0; anchor.start == anchor.end && !node->is_alias && i < node->length; i++)
    if (runn_layout_is_written (data, node, i))
      anchor = find_anchor_within (data, node->children[i]);
  return anchor;
}

static void
explain_failure (const RunnChange *change, RunnYaml *yaml, GError **error)
{
  RunnText *text = runn_yaml_get_text (yaml);
  const char *data = runn_text_get_data (text);
  const RunnYamlNode *node = runn_yaml_get_root (yaml);
  RunnSpan anchor = runn_layout_get_properties (data, node).anchor;
  for (guint depth = 0; depth < change->depth && anchor.start == anchor.end; depth++)
    {
      node = node->children[find_index (change, node->value, depth)];
      anchor = runn_layout_get_properties (data, node).anchor;
    }
  if (anchor.start == anchor.end && change->kind != RUNN_CHANGE_INSERT &&
      change->index < node->length)
    anchor = find_anchor_within (data, node->children[change->index]);
  if (anchor.start == anchor.end && change->kind == RUNN_CHANGE_MOVE)
    anchor = find_anchor_within (data, node);

  if (anchor.start < anchor.end)
    runn_set_error_at (
        error, RUNN_ERROR_INVALID, text, anchor,
        _("this would also affect the places that use the anchor `%.*s`; edit the text instead"),
           (int) (anchor.end - anchor.start), data + anchor.start);
  else
    runn_set_error_at (error, RUNN_ERROR_INVALID, text, node->span,
                       _("this would also change the YAML around it; edit the text instead"));
}

static gboolean
leaves_last_line (const RunnEdit *edit, RunnYaml *yaml)
{
  RunnText *text = runn_yaml_get_text (yaml);
  guint last_line = runn_layout_line_start (runn_text_get_data (text), runn_text_get_length (text));
  GArray *all = edit->replacements;
  return all->len == 0 || g_array_index (all, RunnReplacement, all->len - 1).span.end <= last_line;
}

RunnEdit *
runn_change_make_edit (const RunnChange *change, RunnYaml *yaml, GError **error)
{
  g_autoptr (GError) refusal = NULL;
  gboolean lacks_break = !ends_in_line_break (yaml);
  for (RunnManner manner = 0; manner <= RUNN_MANNER_ONE_LINE && refusal == NULL; manner++)
    {
      g_autoptr (RunnEdit) edit = try_manner (change, yaml, manner, FALSE, &refusal);
      if (edit != NULL && (!lacks_break || leaves_last_line (edit, yaml)))
        return g_steal_pointer (&edit);
      RunnEdit *ended =
          lacks_break && refusal == NULL ? try_manner (change, yaml, manner, TRUE, &refusal) : NULL;
      if (ended != NULL)
        return ended;
    }
  if (refusal != NULL)
    g_propagate_error (error, g_steal_pointer (&refusal));
  else
    explain_failure (change, yaml, error);
  return NULL;
}

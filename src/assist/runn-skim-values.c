/* Finding the nodes of a skim, and reading their texts and values. */

#include "config.h"

#include "runn-skim.h"

/* Aliases can go round in circles, and multiply. */
#define MAX_MERGE_DEPTH 3
#define MAX_VALUE_DEPTH 200
#define MAX_ALIASED_VALUES 20000

RunnSkimNode *
runn_skim_step (const RunnSkimNode *node)
{
  if (node->first != NULL)
    return node->first;
  while (node != NULL && node->next == NULL)
    node = node->parent;
  return node != NULL ? node->next : NULL;
}

static gboolean
holds (RunnScalar scalar, guint offset)
{
  return scalar.span.start <= offset && offset < scalar.span.end;
}

const RunnSkimNode *
runn_skim_find (const RunnSkim *self, guint offset, gboolean *is_key)
{
  const RunnSkimNode *node = self->root;
  while (node != NULL && !holds (node->key, offset) && !holds (node->scalar, offset))
    node = runn_skim_step (node);
  *is_key = node != NULL && holds (node->key, offset);
  return node;
}

gboolean
runn_skim_has_key (const RunnSkim *self, const RunnSkimNode *node, const char *key)
{
  if (node == NULL || !node->has_key)
    return FALSE;
  gsize length = node->key.span.end - node->key.span.start;
  return strncmp (self->data + node->key.span.start, key, length) == 0 && key[length] == '\0';
}

const RunnSkimNode *
runn_skim_get_first (const RunnSkimNode *parent)
{
  return parent != NULL ? (parent->alias ?: parent)->first : NULL;
}

static const RunnSkimNode *
get_entry (const RunnSkim *self, const RunnSkimNode *map, const char *key, guint depth)
{
  const RunnSkimNode *merged = NULL;
  for (const RunnSkimNode *node = runn_skim_get_first (map); node != NULL; node = node->next)
    if (runn_skim_has_key (self, node, key))
      return node;
    else if (runn_skim_has_key (self, node, "<<") && depth < MAX_MERGE_DEPTH)
      merged = node;
  if (merged == NULL || merged->kind != RUNN_YAML_LIST)
    return merged != NULL ? get_entry (self, merged, key, depth + 1) : NULL;

  const RunnSkimNode *found = NULL;
  for (const RunnSkimNode *item = merged->first; item != NULL && found == NULL; item = item->next)
    found = get_entry (self, item, key, MAX_MERGE_DEPTH);
  return found;
}

const RunnSkimNode *
runn_skim_get (const RunnSkim *self, const RunnSkimNode *map, const char *key)
{
  return get_entry (self, map, key, 0);
}

/* The character at *@at, which moves past it. */
static char
decode (const char **at, RunnYamlStyle style)
{
  static const char escaped[] = "\"\\/nt";
  char c = *(*at)++;
  const char *escape =
      style == RUNN_YAML_DOUBLE_QUOTED && c == '\\' && **at != '\0' ? strchr (escaped, **at) : NULL;
  if (c == '\n')
    *at += strspn (*at, " \t");
  *at += escape != NULL || (style == RUNN_YAML_SINGLE_QUOTED && c == '\'');
  return (char) (escape != NULL ? "\"\\/\n\t"[escape - escaped] : c);
}

char *
runn_skim_dup_text (const RunnSkim *self, RunnScalar scalar, guint **offsets)
{
  gsize size = scalar.span.end - scalar.span.start + 1;
  char *text = g_malloc (size);
  if (offsets != NULL)
    *offsets = g_new (guint, size);
  const char *at = self->data + scalar.span.start;
  for (gsize i = 0;; i++)
    {
      guint offset = MIN (at - self->data, scalar.span.end);
      if (offsets != NULL)
        (*offsets)[i] = offset;
      if (offset == scalar.span.end)
        {
          text[i] = '\0';
          return text;
        }
      text[i] = decode (&at, scalar.style);
    }
}

static RunnValue *
dup_key (const RunnSkim *self, const RunnSkimNode *node)
{
  return runn_value_new_string_take (runn_skim_dup_text (self, node->key, NULL));
}

typedef struct
{
  const RunnSkim *skim;
  const RunnSkimNode *focus;
  guint alias_depth;
  guint aliased_count;
} Converter;

static gboolean
is_out_of_focus (const Converter *self, const RunnSkimNode *node)
{
  if (self->focus == NULL || node->zone != RUNN_ZONE_STEP)
    return FALSE;
  for (const RunnSkimNode *inner = self->focus; inner != NULL; inner = inner->parent)
    if (inner == node)
      return FALSE;
  return runn_skim_get (self->skim, node, "runner") == NULL;
}

static void
put_merged (RunnBuilder *map, RunnValue *source)
{
  if (runn_value_is (source, RUNN_VALUE_LIST))
    for (gsize i = runn_value_get_length (source); i > 0; i--)
      put_merged (map, runn_list_get (source, i - 1));
  for (gsize i = 0; runn_value_is (source, RUNN_VALUE_MAP) && i < runn_value_get_length (source);
       i++)
    runn_builder_put_entry (map, runn_map_get_key (source, i),
                            runn_value_ref (runn_map_get_value (source, i)));
}

static RunnValue *convert (Converter *self, const RunnSkimNode *node, guint depth);

static RunnValue *
convert_map (Converter *self, const RunnSkimNode *node, guint depth)
{
  g_auto (RunnBuilder) map = RUNN_BUILDER_INIT;
  for (const RunnSkimNode *entry = node->first; entry != NULL; entry = entry->next)
    if (runn_skim_has_key (self->skim, entry, "<<"))
      {
        g_autoptr (RunnValue) source = convert (self, entry, depth + 1);
        put_merged (&map, source);
      }
  for (const RunnSkimNode *entry = node->first; entry != NULL; entry = entry->next)
    if (entry->has_colon && !runn_skim_has_key (self->skim, entry, "<<"))
      {
        g_autoptr (RunnValue) key = dup_key (self->skim, entry);
        runn_builder_put_entry (&map, key, convert (self, entry, depth + 1));
      }
  return runn_builder_end_map (&map);
}

static RunnValue *
convert (Converter *self, const RunnSkimNode *node, guint depth)
{
  if (node == NULL || depth > MAX_VALUE_DEPTH || is_out_of_focus (self, node))
    return runn_value_null ();
  if (self->alias_depth > 0 && node->last != NULL)
    self->aliased_count += node->last->index + 1;
  if (self->alias_depth > 0 && self->aliased_count > MAX_ALIASED_VALUES)
    return runn_value_null ();
  if (node->alias != NULL)
    {
      self->alias_depth++;
      RunnValue *value = convert (self, node->alias, depth + 1);
      self->alias_depth--;
      return value;
    }
  if (node->kind == RUNN_YAML_MAP)
    return convert_map (self, node, depth);
  if (node->kind == RUNN_YAML_SCALAR)
    {
      g_autofree char *text = runn_skim_dup_text (self->skim, node->scalar, NULL);
      return node->scalar.style == RUNN_YAML_PLAIN ? runn_yaml_type_scalar (text, strlen (text))
                                                   : runn_value_new_string (text, -1);
    }
  g_auto (RunnBuilder) list = RUNN_BUILDER_INIT;
  for (const RunnSkimNode *item = node->first; item != NULL; item = item->next)
    runn_builder_add (&list, convert (self, item, depth + 1));
  return runn_builder_end_list (&list);
}

RunnValue *
runn_skim_dup_value (const RunnSkim *self, const RunnSkimNode *node, const RunnSkimNode *focus)
{
  return convert (&(Converter){ .skim = self, .focus = focus }, node, 0);
}

RunnValue *
runn_skim_dup_path (const RunnSkim *self, const RunnSkimNode *node)
{
  if (node->parent == NULL)
    return runn_value_empty_list ();
  g_autoptr (RunnValue) outer = runn_skim_dup_path (self, node->parent);
  return runn_list_with_appended (outer, node->has_key ? dup_key (self, node)
                                                       : runn_value_new_integer (node->index));
}

gboolean
runn_skim_find_template (const char *text, guint from, RunnSpan *inside)
{
  const char *open = strstr (text + from, "{{");
  if (open == NULL)
    return FALSE;
  open += 2;
  const char *next = strstr (open, "{{");
  const char *close = g_strstr_len (open, next != NULL ? next - open : -1, "}}");
  if (close == NULL)
    close = memchr (open, '\n', next != NULL ? (gsize) (next - open) : strlen (open)) ?: next;
  *inside = (RunnSpan){ open - text, close != NULL ? (gsize) (close - text) : strlen (text) };
  return TRUE;
}

#include "config.h"

#include "runn-yaml-private.h"

#include "runn-error.h"
#include "runn-yaml-repairs.h"

/* How many nodes aliases may stand for in all, so that a small file cannot cost without end. */
#define MAX_ALIASED_NODES 5000000
#define NODES_PER_BLOCK 64
#define MAX_KEY_LENGTH 1024 /* YAML's own limit */

struct _RunnYaml
{
  RunnText *text;
  const RunnYamlNode *root;
  GPtrArray *warnings;
  GPtrArray *blocks; /* of NODES_PER_BLOCK nodes */
  gsize node_count;
};

typedef struct
{
  const RunnYamlNode *node;
  gsize size;  /* nodes, with aliases expanded */
  guint depth; /* likewise */
} Anchor;

typedef struct
{
  RunnYaml *document;
  RunnText *text;
  const char *data;
  RunnYamlSubstitute substitute;
  gpointer user_data;
  yaml_parser_t parser;
  yaml_event_t event;
  GHashTable *anchors;
  GPtrArray *open; /* the children of every unfinished list and map */
  gsize aliased_nodes;
  guint deepest;
  RunnYamlRepairs *repairs;
  gboolean is_repaired; /* it gave up, and the text is to be read again */
} Reader;

static RunnYamlNode *read_node (Reader *self, gboolean is_key, guint depth, GError **error);

static RunnSpan
get_event_span (Reader *self)
{
  guint start = runn_yaml_repairs_find_offset (self->repairs, self->event.start_mark);
  return (RunnSpan){ start, runn_yaml_repairs_find_offset (self->repairs, self->event.end_mark) };
}

/* What people most often meant, where libyaml only names the token that it tripped over. */
static const char *
find_hint (Reader *self, guint offset)
{
  guint line;
  runn_text_locate (self->text, offset, &line, NULL);
  RunnSpan span = runn_text_get_line (self->text, line);
  g_autofree char *text = g_strndup (self->data + span.start, span.end - span.start);

  if (text[strspn (text, " ")] == '\t')
    return "; indent with spaces, not tabs";
  if (strstr (text, ": {{") != NULL || strstr (text, "- {{") != NULL)
    return "; put quotes around a value that starts with {{";
  if (strstr (text, ": !") != NULL && strstr (text, ": !!") == NULL)
    return "; put quotes around a value that starts with !";
  if (g_str_has_prefix (self->parser.problem, "mapping values are not allowed") &&
      offset - span.start > MAX_KEY_LENGTH)
    return "; a key has at most " G_STRINGIFY (
        MAX_KEY_LENGTH) " characters, so move the rest into a variable";
  if (g_str_has_prefix (self->parser.problem, "mapping values are not allowed"))
    return "; check the indentation, and put quotes around a value that holds \": \" or ends with \":\"";
  if (g_str_has_prefix (self->parser.problem, "did not find expected key") ||
      g_str_has_prefix (self->parser.problem, "did not find expected '-'"))
    return "; check the indentation and the quotes of this line";
  return "";
}

static gboolean
report_syntax_error (Reader *self, GError **error)
{
  const yaml_parser_t *parser = &self->parser;
  if (parser->error == YAML_READER_ERROR)
    {
      yaml_mark_t mark = { .index = g_utf8_strlen ((const char *) parser->input.string.start,
                                                   parser->problem_offset) };
      guint offset = runn_yaml_repairs_find_offset (self->repairs, mark);
      return runn_set_error_at (error, RUNN_ERROR_SYNTAX, self->text, (RunnSpan){ offset, offset },
                                "invalid YAML: %s; the file must be UTF-8 text", parser->problem);
    }

  /* An unclosed quote or bracket, or a key with no colon, is noticed far from where it is. */
  gboolean is_earlier =
      parser->context != NULL && (strstr (parser->context, "simple key") != NULL ||
                                  strstr (parser->problem, "end of stream") != NULL ||
                                  strstr (parser->problem, "expected ','") != NULL);
  guint offset = runn_yaml_repairs_find_offset (self->repairs, is_earlier ? parser->context_mark
                                                                          : parser->problem_mark);
  return runn_set_error_at (
      error, RUNN_ERROR_SYNTAX, self->text, (RunnSpan){ offset, offset }, "invalid YAML: %s%s%s%s",
      parser->problem, parser->context != NULL ? " " : "",
      parser->context != NULL ? parser->context : "", find_hint (self, offset));
}

static gboolean
advance (Reader *self, GError **error)
{
  yaml_event_delete (&self->event);
  if (yaml_parser_parse (&self->parser, &self->event))
    return TRUE;
  report_syntax_error (self, error);
  self->is_repaired = runn_yaml_repairs_mend_error (self->repairs, &self->parser);
  return FALSE;
}

static RunnYamlNode *
get_node (RunnYaml *self, gsize index)
{
  return (RunnYamlNode *) self->blocks->pdata[index / NODES_PER_BLOCK] + index % NODES_PER_BLOCK;
}

static RunnYamlNode *
add_node (Reader *self, RunnYamlKind kind, RunnYamlStyle style)
{
  RunnYaml *document = self->document;
  if (document->node_count % NODES_PER_BLOCK == 0)
    g_ptr_array_add (document->blocks, g_new (RunnYamlNode, NODES_PER_BLOCK));
  RunnYamlNode *node = get_node (document, document->node_count++);
  *node = (RunnYamlNode){
    .kind = kind, .style = style, .span = get_event_span (self), .value = runn_value_null ()
  };
  return node;
}

static RunnYamlNode *
fail_at (Reader *self,
         const RunnYamlNode *node,
         RunnErrorCode code,
         const char *message,
         GError **error)
{
  runn_set_error_at (error, code, self->text, node->span, "%s", message);
  return NULL;
}

static RunnYamlStyle
get_scalar_style (yaml_scalar_style_t style)
{
  switch (style)
    {
    case YAML_SINGLE_QUOTED_SCALAR_STYLE:
      return RUNN_YAML_SINGLE_QUOTED;
    case YAML_DOUBLE_QUOTED_SCALAR_STYLE:
      return RUNN_YAML_DOUBLE_QUOTED;
    case YAML_LITERAL_SCALAR_STYLE:
      return RUNN_YAML_LITERAL;
    case YAML_FOLDED_SCALAR_STYLE:
      return RUNN_YAML_FOLDED;
    default:
      return RUNN_YAML_PLAIN;
    }
}

static RunnValue *
read_scalar_value (Reader *self, const RunnYamlNode *node, gboolean is_key, GError **error)
{
  const char *text = (const char *) self->event.data.scalar.value;
  const char *tag = (const char *) self->event.data.scalar.tag;
  gsize length = self->event.data.scalar.length;
  gboolean is_plain = node->style == RUNN_YAML_PLAIN;
  if (is_key)
    return runn_value_new_string (text, (gssize) length);

  /* YAML reads `if: !done` as an empty value with a tag, which would be a silent false. */
  if (tag != NULL && tag[0] == '!' && is_plain &&
      (length == 0 || strchr ("&|=!<", text[0]) != NULL || tag[1] == '\0'))
    return (RunnValue *) fail_at (
        self, node, RUNN_ERROR_SYNTAX,
        "put quotes around a value that starts with !, or YAML takes it for a tag", error);

  gboolean has_variables = self->substitute != NULL && strstr (text, "${") != NULL;
  g_autoptr (RunnValue) value = NULL;
  if (has_variables)
    value = self->substitute (text, tag == NULL ? node->style : RUNN_YAML_DOUBLE_QUOTED,
                              self->user_data, error);
  else
    value = is_plain ? runn_yaml_type_scalar (text, length)
                     : runn_value_new_string (text, (gssize) length);

  if (value != NULL && tag != NULL)
    return runn_yaml_apply_tag (tag, has_variables ? runn_value_get_string (value) : text,
                                has_variables ? runn_value_get_length (value) : length, value,
                                error);
  if (runn_value_is (value, RUNN_VALUE_INTEGER) && runn_yaml_is_bare_octal (text))
    g_ptr_array_add (
        self->document->warnings,
        runn_error_new_at (
            RUNN_ERROR_INVALID, self->text, node->span,
            "a leading 0 makes this an octal number; put quotes around it to keep its digits"));
  return g_steal_pointer (&value);
}

static RunnYamlNode *
read_scalar (Reader *self, gboolean is_key, GError **error)
{
  RunnYamlNode *node =
      add_node (self, RUNN_YAML_SCALAR, get_scalar_style (self->event.data.scalar.style));
  while (node->span.end > node->span.start && g_ascii_isspace (self->data[node->span.end - 1]))
    node->span.end--;

  RunnValue *value = read_scalar_value (self, node, is_key, error);
  if (value == NULL)
    {
      runn_error_place (error, self->text, node->span);
      return NULL;
    }
  node->value = value;
  return node;
}

static RunnYamlNode *
read_alias (Reader *self, guint depth, GError **error)
{
  const char *name = (const char *) self->event.data.alias.anchor;
  const Anchor *anchor = g_hash_table_lookup (self->anchors, name);
  RunnYamlNode *node = add_node (self, RUNN_YAML_SCALAR, RUNN_YAML_PLAIN);
  if (anchor == NULL)
    {
      runn_set_error_at (
          error, RUNN_ERROR_SYNTAX, self->text, node->span,
          "no anchor &%.*s comes before this alias; put quotes around text that starts with *",
          (int) (node->span.end - node->span.start - 1), self->data + node->span.start + 1);
      return NULL;
    }

  self->aliased_nodes += anchor->size;
  self->deepest = MAX (self->deepest, depth + anchor->depth);
  if (self->aliased_nodes > MAX_ALIASED_NODES || self->deepest > RUNN_MAX_DEPTH)
    return fail_at (
        self, node, RUNN_ERROR_LIMIT,
        "aliases stand for more than " G_STRINGIFY (
            MAX_ALIASED_NODES) " values, or nest more than " G_STRINGIFY (RUNN_MAX_DEPTH) " deep",
        error);

  RunnSpan span = node->span;
  *node = *anchor->node;
  node->span = span;
  node->is_alias = TRUE;
  runn_value_ref (node->value);
  return node;
}

static gboolean
is_merge_key (const RunnYamlNode *key)
{
  return key->style == RUNN_YAML_PLAIN && g_str_equal (runn_value_get_string (key->value), "<<");
}

static RunnValue *
build_map (const RunnYamlNode *const *entries, guint length)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < length; i++)
    runn_builder_put_entry (&builder, entries[2 * i]->value,
                            runn_value_ref (entries[2 * i + 1]->value));
  return runn_builder_end_map (&builder);
}

/* Rewrites the open entries from @first on with `<<` resolved. A map's own key beats a merged one,
 * and of two merged maps the later wins. */
static gboolean
merge_entries (Reader *self, guint first, GError **error)
{
  g_autoptr (GPtrArray) written = g_ptr_array_new ();
  g_autoptr (GHashTable) own = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) merged = g_hash_table_new (g_str_hash, g_str_equal); /* to positions */
  for (guint i = first; i < self->open->len; i += 2)
    {
      const RunnYamlNode *key = self->open->pdata[i];
      const char *name = runn_value_get_string (key->value);
      if (!is_merge_key (key) && !g_hash_table_add (own, (char *) name))
        return runn_set_error_at (error, RUNN_ERROR_SYNTAX, self->text, key->span,
                                  "the key `%s` is already in this map", name);
      g_ptr_array_add (written, self->open->pdata[i]);
      g_ptr_array_add (written, self->open->pdata[i + 1]);
    }

  g_ptr_array_set_size (self->open, (int) first);
  for (guint i = 0; i < written->len; i += 2)
    {
      const RunnYamlNode *value = written->pdata[i + 1];
      if (!is_merge_key (written->pdata[i]))
        {
          g_ptr_array_add (self->open, written->pdata[i]);
          g_ptr_array_add (self->open, written->pdata[i + 1]);
          continue;
        }
      for (guint m = 0; m < (value->kind == RUNN_YAML_LIST ? value->length : 1); m++)
        {
          const RunnYamlNode *map = value->kind == RUNN_YAML_LIST ? value->children[m] : value;
          if (map->kind != RUNN_YAML_MAP)
            return fail_at (self, map, RUNN_ERROR_SYNTAX, "`<<` takes a map or a list of maps",
                            error) != NULL;
          for (guint k = 0; k < map->length; k++)
            {
              char *name = (char *) runn_value_get_string (map->keys[k]->value);
              if (g_hash_table_contains (own, name))
                continue;
              if (!g_hash_table_contains (merged, name))
                {
                  g_hash_table_insert (merged, name, GUINT_TO_POINTER (self->open->len));
                  g_ptr_array_set_size (self->open, (int) self->open->len + 2);
                }
              guint position = GPOINTER_TO_UINT (g_hash_table_lookup (merged, name));
              self->open->pdata[position] = (gpointer) map->keys[k];
              self->open->pdata[position + 1] = (gpointer) map->children[k];
            }
        }
    }
  return TRUE;
}

static gboolean
finish_map (Reader *self, RunnYamlNode *node, guint first, GError **error)
{
  guint length = (self->open->len - first) / 2;
  if (length == 0)
    {
      node->value = runn_value_empty_map ();
      return TRUE;
    }

  node->value = build_map ((const RunnYamlNode **) self->open->pdata + first, length);
  if (runn_value_get_length (node->value) < length || runn_map_get (node->value, "<<") != NULL)
    {
      if (!merge_entries (self, first, error))
        return FALSE;
      length = (self->open->len - first) / 2;
      runn_value_replace (&node->value,
                          build_map ((const RunnYamlNode **) self->open->pdata + first, length));
    }

  node->length = length;
  node->children = g_new (const RunnYamlNode *, 2 * (gsize) length + 1);
  node->keys = node->children + length;
  for (guint i = 0; i < length; i++)
    {
      node->keys[i] = self->open->pdata[first + 2 * i];
      node->children[i] = self->open->pdata[first + 2 * i + 1];
    }
  return TRUE;
}

static void
finish_list (Reader *self, RunnYamlNode *node, guint first)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  node->length = self->open->len - first;
  node->children = g_new (const RunnYamlNode *, node->length);
  for (guint i = 0; i < node->length; i++)
    {
      node->children[i] = self->open->pdata[first + i];
      runn_builder_add (&builder, runn_value_ref (node->children[i]->value));
    }
  node->value = runn_builder_end_list (&builder);
}

static RunnYamlNode *
refuse_key (Reader *self, const RunnYamlNode *key, GError **error)
{
  gboolean is_template =
      g_str_has_prefix (self->data + key->span.start, "{{") ||
      (key->span.start > 0 && g_str_has_prefix (self->data + key->span.start - 1, "{{"));
  return fail_at (self, key, RUNN_ERROR_SYNTAX,
                  is_template
                      ? "put quotes around a value that starts with {{, or YAML takes it for a map"
                      : "a key must be plain text",
                  error);
}

/* To libyaml, `{id:1}` has the key `id:1` and no value. */
static gboolean
check_colon (Reader *self, const RunnYamlNode *key, const RunnYamlNode *value, GError **error)
{
  const char *colon = memchr (self->data + key->span.start, ':', key->span.end - key->span.start);
  if (key->style != RUNN_YAML_PLAIN || key->is_alias || colon == NULL || colon[1] == '/' ||
      value->span.end > value->span.start ||
      self->data[key->span.end + strspn (self->data + key->span.end, " \t")] == ':')
    return TRUE;
  self->is_repaired = runn_yaml_repairs_insert_space (self->repairs, colon + 1 - self->data);
  return runn_set_error_at (error, RUNN_ERROR_SYNTAX, self->text, key->span,
                            "put a space after the colon");
}

static RunnYamlNode *
read_collection (Reader *self, guint depth, GError **error)
{
  gboolean is_map = self->event.type == YAML_MAPPING_START_EVENT;
  gboolean is_flow = is_map ? self->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                            : self->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
  RunnYamlNode *node = add_node (self, is_map ? RUNN_YAML_MAP : RUNN_YAML_LIST,
                                 is_flow ? RUNN_YAML_FLOW : RUNN_YAML_BLOCK);
  if (depth >= RUNN_MAX_DEPTH)
    return fail_at (self, node, RUNN_ERROR_LIMIT,
                    "lists and maps nest more than " G_STRINGIFY (RUNN_MAX_DEPTH) " deep", error);

  guint first = self->open->len;
  for (;;)
    {
      if (!advance (self, error))
        return NULL;
      if (self->event.type == YAML_MAPPING_END_EVENT || self->event.type == YAML_SEQUENCE_END_EVENT)
        break;
      gboolean is_key = is_map && (self->open->len - first) % 2 == 0;
      RunnYamlNode *child = read_node (self, is_key, depth + 1, error);
      if (child == NULL)
        return NULL;
      if (is_key && !runn_value_is (child->value, RUNN_VALUE_STRING))
        return refuse_key (self, child, error);
      if (is_map && is_flow && !is_key &&
          !check_colon (self, self->open->pdata[self->open->len - 1], child, error))
        return NULL;
      node->span.end = MAX (node->span.end, child->span.end);
      g_ptr_array_add (self->open, child);
    }

  /* A block's end mark lies past the comments that follow it, and a lone pair in [ ] has none. */
  RunnSpan end = get_event_span (self);
  if (is_flow && end.end > end.start)
    node->span.end = end.end;
  if (!is_map)
    finish_list (self, node, first);
  else if (!finish_map (self, node, first, error))
    return NULL;
  g_ptr_array_set_size (self->open, (int) first);
  return node;
}

static RunnYamlNode *
read_node (Reader *self, gboolean is_key, guint depth, GError **error)
{
  if (self->event.type == YAML_ALIAS_EVENT)
    return read_alias (self, depth, error);

  gboolean is_scalar = self->event.type == YAML_SCALAR_EVENT;
  g_autofree char *name = g_strdup ((const char *) (is_scalar ? self->event.data.scalar.anchor
                                                    : self->event.type == YAML_MAPPING_START_EVENT
                                                        ? self->event.data.mapping_start.anchor
                                                        : self->event.data.sequence_start.anchor));
  gsize size_before = self->document->node_count + self->aliased_nodes;
  guint deepest_before = self->deepest;
  self->deepest = depth;

  RunnYamlNode *node =
      is_scalar ? read_scalar (self, is_key, error) : read_collection (self, depth, error);
  if (node != NULL && name != NULL)
    {
      Anchor anchor = { node, self->document->node_count + self->aliased_nodes - size_before,
                        self->deepest - depth };
      g_hash_table_insert (self->anchors, g_steal_pointer (&name),
                           g_memdup2 (&anchor, sizeof anchor));
    }
  self->deepest = MAX (self->deepest, deepest_before);
  return node;
}

static void
warn_of_next_document (Reader *self, guint rest)
{
  const char *marker = self->data + rest;
  if (g_str_has_prefix (marker, "---") &&
      g_regex_match_simple ("^[ \\t]*[^#\\s]", marker + strlen ("---"),
                            G_REGEX_MULTILINE | G_REGEX_RAW, 0))
    g_ptr_array_add (
        self->document->warnings,
        runn_error_new_at (RUNN_ERROR_SYNTAX, self->text, (RunnSpan){ rest, rest + 3 },
                           "all that follows this `---` is ignored; give it a file of its own"));
}

static const RunnYamlNode *
read_document (Reader *self, GError **error)
{
  if (g_str_has_prefix (self->data, "\xff\xfe") || g_str_has_prefix (self->data, "\xfe\xff"))
    {
      runn_set_error_at (error, RUNN_ERROR_SYNTAX, self->text, (RunnSpan){ 0 },
                         "the file is UTF-16; save it as UTF-8");
      return NULL;
    }

  do
    if (!advance (self, error))
      return NULL;
  while (self->event.type == YAML_STREAM_START_EVENT ||
         self->event.type == YAML_DOCUMENT_START_EVENT);
  if (self->event.type == YAML_STREAM_END_EVENT)
    return add_node (self, RUNN_YAML_SCALAR, RUNN_YAML_PLAIN);

  const RunnYamlNode *root = read_node (self, FALSE, 0, error);
  if (root == NULL || !advance (self, error))
    return NULL;

  /* Without a marker, what follows is no second document but a badly indented rest of this one. */
  guint rest = get_event_span (self).start;
  if (self->event.data.document_end.implicit && self->data[rest] != '\0' &&
      !g_str_has_prefix (self->data + rest, "---") && !advance (self, error))
    return NULL;
  warn_of_next_document (self, rest);
  return root;
}

static RunnYaml *
read_once (Reader *reader, GError **error)
{
  g_autoptr (RunnYaml) self = g_atomic_rc_box_new0 (RunnYaml);
  self->text = runn_text_ref (reader->text);
  self->warnings = g_ptr_array_new_with_free_func ((GDestroyNotify) g_error_free);
  self->blocks = g_ptr_array_new_with_free_func (g_free);

  g_autoptr (GHashTable) anchors = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GPtrArray) open = g_ptr_array_new ();
  reader->document = self;
  reader->anchors = anchors;
  reader->open = open;
  yaml_parser_initialize (&reader->parser);
  yaml_parser_set_encoding (&reader->parser, YAML_UTF8_ENCODING);
  runn_yaml_repairs_feed (reader->repairs, &reader->parser);
  self->root = read_document (reader, error);
  yaml_event_delete (&reader->event);
  yaml_parser_delete (&reader->parser);
  return self->root == NULL ? NULL : g_steal_pointer (&self);
}

RunnYaml *
runn_yaml_read (RunnText *text, RunnYamlSubstitute substitute, gpointer user_data, GError **error)
{
  g_autoptr (RunnYamlRepairs) repairs = runn_yaml_repairs_new (text);
  for (;;)
    {
      Reader reader = { .text = text,
                        .data = runn_text_get_data (text),
                        .substitute = substitute,
                        .user_data = user_data,
                        .repairs = repairs };
      RunnYaml *self = read_once (&reader, error);
      if (!reader.is_repaired)
        return self;
      g_clear_error (error);
    }
}

RunnYaml *
runn_yaml_ref (RunnYaml *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
runn_yaml_clear (gpointer data)
{
  RunnYaml *self = data;
  for (gsize i = 0; i < self->node_count; i++)
    {
      RunnYamlNode *node = get_node (self, i);
      runn_value_unref (node->value);
      if (!node->is_alias)
        g_free (node->children);
    }
  g_ptr_array_unref (self->blocks);
  g_ptr_array_unref (self->warnings);
  runn_text_unref (self->text);
}

void
runn_yaml_unref (RunnYaml *self)
{
  g_atomic_rc_box_release_full (self, runn_yaml_clear);
}

RunnText *
runn_yaml_get_text (RunnYaml *self)
{
  return self->text;
}

const RunnYamlNode *
runn_yaml_get_root (RunnYaml *self)
{
  return self->root;
}

GPtrArray *
runn_yaml_get_warnings (RunnYaml *self)
{
  return self->warnings;
}

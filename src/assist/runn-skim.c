#include "config.h"

#include "runn-skim.h"

#define MAX_DEPTH 100
#define BLOCK_SIZE 512

typedef struct
{
  RunnSkim *skim;
  const char *at;
  RunnSkimNode *open; /* the last entry of a block, whose ancestors are open too */
  GHashTable *anchors;
  guint node_count;
} Skimmer;

static gboolean
is_line_end (char c)
{
  return c == '\n' || c == '\r' || c == '\0';
}

static gboolean
is_blank (char c)
{
  return c == ' ' || c == '\t' || is_line_end (c);
}

static const char *
skip_spaces (const char *at)
{
  while (*at == ' ' || *at == '\t')
    at++;
  return at;
}

static const char *
find_line_end (const char *at)
{
  return at + strcspn (at, "\r\n");
}

/* The first character, past the end of a line at @at, that is not blank. */
static const char *
find_next_content (const char *at, int *column)
{
  const char *line = at;
  for (; *at != '\0' && is_blank (*at); at++)
    if (is_line_end (*at))
      line = at + 1;
  *column = *at != '\0' ? (int) (at - line) : -1;
  return at;
}

static RunnScalar
make_scalar (Skimmer *self, const char *start, const char *end, RunnYamlStyle style)
{
  return (RunnScalar){ { start - self->skim->data, end - self->skim->data }, style };
}

static RunnSkimNode *
add_node (Skimmer *self, RunnSkimNode *parent, int column)
{
  GPtrArray *blocks = self->skim->blocks;
  if (self->node_count % BLOCK_SIZE == 0)
    g_ptr_array_add (blocks, g_new (RunnSkimNode, BLOCK_SIZE));
  RunnSkimNode *node = (RunnSkimNode *) blocks->pdata[blocks->len - 1];
  node += self->node_count++ % BLOCK_SIZE;
  *node = (RunnSkimNode){ .parent = parent, .column = column };
  if (parent == NULL)
    return node;
  node->depth = parent->depth + 1;
  node->index = parent->last != NULL ? parent->last->index + 1 : 0;
  *(parent->last != NULL ? &parent->last->next : &parent->first) = node;
  parent->last = node;
  return node;
}

/* The closing quote, or NULL if none comes before the indentation falls to @column. */
static const char *
find_closing_quote (const char *at, int column)
{
  char quote = *at++;
  for (int indent = G_MAXINT; indent > column;)
    if (is_line_end (*at))
      at = find_next_content (at, &indent);
    else if (quote == '"' ? at[0] == '\\' && !is_line_end (at[1]) : at[0] == '\'' && at[1] == '\'')
      at += 2;
    else if (*at == quote)
      return at;
    else
      at++;
  return NULL;
}

static RunnScalar
read_quoted (Skimmer *self, int column)
{
  const char *start = self->at;
  const char *close = find_closing_quote (start, column);
  self->at = close != NULL ? close + 1 : find_line_end (start);
  return make_scalar (self, start + 1, close ?: self->at,
                      *start == '"' ? RUNN_YAML_DOUBLE_QUOTED : RUNN_YAML_SINGLE_QUOTED);
}

typedef enum
{
  ENDS_AT_COLON = 1 << 0,
  ENDS_AT_BRACKET = 1 << 1,
} Ending;

static RunnScalar
read_plain (Skimmer *self, Ending ending)
{
  const char *start = self->at;
  const char *end = start;
  gboolean is_in_template = FALSE;
  const char *at = start;
  for (; !is_line_end (*at) && !(*at == '#' && at > end); at++)
    {
      gboolean is_in_flow = (ending & ENDS_AT_BRACKET) && !is_in_template;
      if (at[0] == at[1] && *at == (is_in_template ? '}' : '{'))
        is_in_template = *at++ == '{';
      else if ((is_in_flow && strchr (",]}", *at) != NULL) ||
               (*at == ':' && (ending & ENDS_AT_COLON) &&
                (is_blank (at[1]) || (is_in_flow && strchr ("{[,]}", at[1]) != NULL))))
        break;
      if (!is_blank (*at))
        end = at + 1;
    }
  self->at = at;
  return make_scalar (self, start, end, RUNN_YAML_PLAIN);
}

static gboolean
is_quote (char c)
{
  return c == '"' || c == '\'';
}

static gboolean
opens_flow (const char *at)
{
  return at[0] == '[' || (at[0] == '{' && at[1] != '{');
}

/* Moves past a key and its colon, or else stays. */
static gboolean
read_key (Skimmer *self, Ending ending, RunnScalar *key)
{
  const char *start = self->at;
  if (opens_flow (start))
    return FALSE;
  *key = is_quote (*start) ? read_quoted (self, G_MAXINT - 1)
                           : read_plain (self, ending | ENDS_AT_COLON);
  const char *colon = skip_spaces (self->at);
  self->at = *colon == ':' ? colon + 1 : start;
  return *colon == ':';
}

static char *
read_name (Skimmer *self)
{
  gsize length = strcspn (++self->at, " \t\r\n,]}");
  char *name = g_strndup (self->at, length);
  self->at = skip_spaces (self->at + length);
  return name;
}

static void
read_properties (Skimmer *self, RunnSkimNode *node)
{
  self->at = skip_spaces (self->at);
  /* `!cur…` is far likelier to be the start of an expression than a tag. */
  while (*self->at == '&' || g_str_has_prefix (self->at, "!!"))
    if (*self->at == '&')
      g_hash_table_insert (self->anchors, read_name (self), node);
    else
      g_free (read_name (self));
}

static void
read_alias (Skimmer *self, RunnSkimNode *node)
{
  g_autofree char *name = read_name (self);
  node->alias = g_hash_table_lookup (self->anchors, name);
}

/* FALSE where the indentation shows that a bracket was left open. */
static gboolean
skip_flow_filler (Skimmer *self, int column)
{
  for (self->at = skip_spaces (self->at); is_line_end (*self->at) || *self->at == '#';)
    {
      int indent;
      const char *next = find_next_content (find_line_end (self->at), &indent);
      if (*next == '\0' || (indent <= column && strchr ("]}#", *next) == NULL))
        return FALSE;
      self->at = next;
    }
  return TRUE;
}

static void read_flow (Skimmer *self, RunnSkimNode *node);

static RunnScalar
read_flow_scalar (Skimmer *self, int column)
{
  return is_quote (*self->at) ? read_quoted (self, column) : read_plain (self, ENDS_AT_BRACKET);
}

static void
read_flow_entry (Skimmer *self, RunnSkimNode *parent)
{
  RunnSkimNode *node = add_node (self, parent, parent->column);
  node->is_in_flow = TRUE;
  node->has_key = parent->kind == RUNN_YAML_MAP;
  RunnScalar key;
  if (read_key (self, ENDS_AT_BRACKET, &key))
    {
      if (!node->has_key) /* `[a: b]` holds a map */
        {
          node->kind = RUNN_YAML_MAP;
          node = add_node (self, node, node->column);
        }
      node->key = key;
      node->is_in_flow = node->has_key = node->has_colon = TRUE;
    }
  else if (node->has_key)
    {
      node->key = read_flow_scalar (self, node->column);
      return;
    }
  read_properties (self, node);
  if (!skip_flow_filler (self, node->column))
    return;
  if (*self->at == '*')
    read_alias (self, node);
  else if (opens_flow (self->at))
    read_flow (self, node);
  else
    node->scalar = read_flow_scalar (self, node->column);
}

static void
read_flow (Skimmer *self, RunnSkimNode *node)
{
  node->kind = *self->at++ == '[' ? RUNN_YAML_LIST : RUNN_YAML_MAP;
  while (node->depth < MAX_DEPTH && skip_flow_filler (self, node->column))
    if (strchr (",]}", *self->at) == NULL)
      read_flow_entry (self, node);
    else if (*self->at++ != ',')
      return;
}

static RunnScalar
read_block_scalar (Skimmer *self, int column)
{
  const char *start = find_line_end (self->at);
  int indent;
  self->at = start;
  const char *first = find_next_content (start, &indent);
  for (const char *next = first; indent > column; next = find_next_content (self->at, &indent))
    self->at = find_line_end (next);
  return make_scalar (self, MIN (first, self->at), self->at, RUNN_YAML_LITERAL);
}

static RunnScalar
read_plain_lines (Skimmer *self, int column)
{
  RunnScalar whole = read_plain (self, 0);
  while (is_line_end (*self->at))
    {
      const char *end = self->at;
      int indent;
      RunnScalar key;
      self->at = find_next_content (end, &indent);
      if (indent <= column || *self->at == '#' || read_key (self, 0, &key))
        {
          self->at = end;
          break;
        }
      whole.span.end = read_plain (self, 0).span.end;
    }
  return whole;
}

static void
read_value (Skimmer *self, RunnSkimNode *node)
{
  read_properties (self, node);
  char first = *self->at;
  if (is_line_end (first) || first == '#')
    return;
  if (first == '*')
    read_alias (self, node);
  else if (opens_flow (self->at))
    read_flow (self, node);
  else if (first == '|' || first == '>')
    node->scalar = read_block_scalar (self, node->column);
  else
    node->scalar =
        is_quote (first) ? read_quoted (self, node->column) : read_plain_lines (self, node->column);
}

static RunnSkimNode *
find_parent (Skimmer *self, int column, gboolean is_item)
{
  RunnSkimNode *node = self->open;
  /* A list need not be indented below its key. */
  while (node->column > column || node->depth >= MAX_DEPTH ||
         (node->column == column && !(is_item && node->has_key && node->kind != RUNN_YAML_MAP)))
    node = node->parent;
  return node;
}

static RunnSkimNode *
open_entry (Skimmer *self, int column, RunnYamlKind kind)
{
  RunnSkimNode *parent = find_parent (self, column, kind == RUNN_YAML_LIST);
  if (parent->is_alone) /* what seemed its value was its first key */
    {
      RunnSkimNode *first = add_node (self, parent, column);
      first->has_key = TRUE;
      first->key = parent->scalar;
      parent->is_alone = FALSE;
      parent->scalar = (RunnScalar){ 0 };
    }
  if (parent->kind == RUNN_YAML_SCALAR)
    parent->kind = kind;
  self->open = add_node (self, parent, column);
  self->open->has_key = kind == RUNN_YAML_MAP;
  return self->open;
}

static void
read_keyless (Skimmer *self, int column)
{
  RunnSkimNode *owner = find_parent (self, column, FALSE);
  if (owner->first == NULL && owner->scalar.span.end == 0)
    {
      read_value (self, owner);
      owner->is_alone = owner->scalar.span.end > 0;
      return;
    }
  RunnSkimNode *node = open_entry (self, column, RUNN_YAML_MAP);
  node->key = is_quote (*self->at) ? read_quoted (self, column) : read_plain (self, 0);
}

static gboolean
is_document_marker (const char *line)
{
  return (strncmp (line, "---", 3) == 0 || strncmp (line, "...", 3) == 0) && is_blank (line[3]);
}

static void
read_line (Skimmer *self)
{
  const char *line = self->at;
  for (self->at = skip_spaces (line); self->at[0] == '-' && is_blank (self->at[1]);
       self->at = skip_spaces (self->at + 1))
    open_entry (self, (int) (self->at - line), RUNN_YAML_LIST);
  if (is_line_end (*self->at) || *self->at == '#' || *line == '%' || is_document_marker (line))
    return;

  int column = (int) (self->at - line);
  RunnScalar key;
  if (strchr ("|>&", *self->at) != NULL || !read_key (self, 0, &key))
    {
      read_keyless (self, column);
      return;
    }
  RunnSkimNode *node = open_entry (self, column, RUNN_YAML_MAP);
  node->key = key;
  node->has_colon = TRUE;
  read_value (self, node);
}

static RunnZone
find_zone (const RunnSkim *skim, const RunnSkimNode *node)
{
  static const struct
  {
    RunnZone outer;
    RunnZone inner;
    const char *key; /* NULL is any */
  } rules[] = {
    { RUNN_ZONE_TEMPLATE, RUNN_ZONE_TEMPLATE, NULL },
    { RUNN_ZONE_EXPRESSION, RUNN_ZONE_EXPRESSION, NULL },
    { RUNN_ZONE_STEPS, RUNN_ZONE_STEP, NULL },
    { RUNN_ZONE_STEP, RUNN_ZONE_EXPRESSION, "test" },
    { RUNN_ZONE_STEP, RUNN_ZONE_EXPRESSION, "if" },
    { RUNN_ZONE_STEP, RUNN_ZONE_EXPRESSION, "bind" },
    { RUNN_ZONE_STEP, RUNN_ZONE_PLAIN, "desc" },
    { RUNN_ZONE_STEP, RUNN_ZONE_LOOP, "loop" },
    { RUNN_ZONE_STEP, RUNN_ZONE_DUMP, "dump" },
    { RUNN_ZONE_STEP, RUNN_ZONE_BOOK, "include" },
    { RUNN_ZONE_STEP, RUNN_ZONE_STEP, "<<" },
    { RUNN_ZONE_STEP, RUNN_ZONE_TEMPLATE, NULL },
    { RUNN_ZONE_LOOP, RUNN_ZONE_EXPRESSION, "count" },
    { RUNN_ZONE_LOOP, RUNN_ZONE_EXPRESSION, "until" },
    { RUNN_ZONE_DUMP, RUNN_ZONE_EXPRESSION, "expr" },
    { RUNN_ZONE_DUMP, RUNN_ZONE_TEMPLATE, "out" },
    { RUNN_ZONE_BOOK, RUNN_ZONE_STEPS, "steps" },
    { RUNN_ZONE_BOOK, RUNN_ZONE_EXPRESSION, "if" },
    { RUNN_ZONE_BOOK, RUNN_ZONE_EXPRESSION, "secrets" },
    { RUNN_ZONE_BOOK, RUNN_ZONE_LOOP, "loop" },
    { RUNN_ZONE_BOOK, RUNN_ZONE_TEMPLATE, "vars" },
    { RUNN_ZONE_BOOK, RUNN_ZONE_TEMPLATE, "runners" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    if (rules[i].outer == node->parent->zone &&
        (rules[i].key == NULL || runn_skim_has_key (skim, node, rules[i].key)))
      return rules[i].inner;
  return RUNN_ZONE_PLAIN;
}

static void
set_zone (const RunnSkim *skim, RunnSkimNode *node, RunnZone zone)
{
  if (node->zone != RUNN_ZONE_PLAIN || zone == RUNN_ZONE_PLAIN)
    return;
  node->zone = zone;
  for (RunnSkimNode *inner = node->first; inner != NULL; inner = inner->next)
    set_zone (skim, inner, find_zone (skim, inner));
}

RunnSkim *
runn_skim_new (const char *data)
{
  RunnSkim *skim = g_new (RunnSkim, 1);
  *skim = (RunnSkim){ .data = data, .blocks = g_ptr_array_new_with_free_func (g_free) };
  g_autoptr (GHashTable) anchors = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Skimmer self = { .skim = skim, .at = data, .anchors = anchors };
  self.open = skim->root = add_node (&self, NULL, -1);
  while (*self.at != '\0' && !(is_document_marker (self.at) && skim->root->first != NULL))
    {
      read_line (&self);
      self.at = find_line_end (self.at);
      self.at += *self.at != '\0';
    }

  set_zone (skim, skim->root, RUNN_ZONE_BOOK);
  /* An anchor under a key that means nothing is what its first alias makes of it. */
  for (RunnSkimNode *node = skim->root->first; node != NULL; node = runn_skim_step (node))
    if (node->alias != NULL)
      set_zone (skim, (RunnSkimNode *) node->alias, node->zone);
  return skim;
}

void
runn_skim_free (RunnSkim *self)
{
  g_ptr_array_unref (self->blocks);
  g_free (self);
}

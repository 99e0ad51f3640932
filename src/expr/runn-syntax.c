#include "config.h"

#include "runn-parser-private.h"

#include "runn-error.h"

void
runn_node_walk (const RunnNode *self, RunnNodeVisitor visit, gpointer user_data)
{
  if (self == NULL || !visit (self, user_data))
    return;
  for (guint i = 0; i < self->n_children; i++)
    runn_node_walk (self->children[i], visit, user_data);
}

gboolean
runn_node_is_link (const RunnNode *self)
{
  return self->kind >= RUNN_NODE_MEMBER && self->kind <= RUNN_NODE_METHOD;
}

static void
node_free (gpointer data)
{
  RunnNode *self = data;
  g_clear_pointer (&self->name, runn_value_unref);
  g_clear_pointer (&self->constant, runn_value_unref);
  g_free (self->children);
  g_free (self);
}

RunnNode *
runn_parser_fail (RunnParser *self, RunnSpan where, const char *format, ...)
{
  if (self->tree->error != NULL)
    return NULL;
  va_list arguments;
  va_start (arguments, format);
  self->tree->error = g_error_new_valist (RUNN_ERROR, RUNN_ERROR_SYNTAX, format, arguments);
  va_end (arguments);
  self->tree->where = where;
  return NULL;
}

static RunnNode *
fail_on_invalid_token (RunnParser *self)
{
  RunnSpan span = self->token->span;
  const char *text = self->source + span.start;
  int length = (int) (span.end - span.start);
  if (*text == '/')
    return runn_parser_fail (self, span, "this comment is never closed");
  if (*text != '\0' && strchr ("\"'`bB", *text) != NULL)
    return runn_parser_fail (self, span, "this string is never closed");
  if (!g_utf8_validate_len (text, length, NULL) || !g_unichar_isgraph (g_utf8_get_char (text)))
    return runn_parser_fail (self, span, "an invisible character is in the way");
  return runn_parser_fail (self, span, "`%.*s` has no meaning in an expression%s", length, text,
                           *text == '&' ? ": write `&&`" : "");
}

/* What another language would mean by the text at the next token, or NULL. */
static const char *
explain_habit (RunnParser *self)
{
  static const struct
  {
    const char *text;
    int offset; /* where it starts, from the token that cannot be read */
    const char *advice;
  } habits[] = {
    { "{{", -1, "this is an expression already, so it takes no {{ }}" },
    { "===", -2, "there is no `===`: write `==`" },
    { "!==", -2, "there is no `!==`: write `!=`" },
    { "<>", -1, "there is no `<>`: write `!=`" },
    { "=~", 0, "there is no `=~`: write `matches`" },
    { "=>", 0, "there is no `=>`: write `>=`, or in a predicate, `#` for the item" },
    { "[*]", -1, "there is no `[*]`: write `map(items, .id)` for a field of each item" },
    { "contains(", 0, "`contains` stands between its operands, as in `text contains \"a\"`" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (habits); i++)
    {
      gint64 start = (gint64) self->token->span.start + habits[i].offset;
      if (start >= 0 && g_str_has_prefix (self->source + start, habits[i].text))
        return habits[i].advice;
    }
  return NULL;
}

RunnNode *
runn_parser_fail_expecting (RunnParser *self, const char *expected)
{
  RunnSpan span = self->token->span;
  if (self->token == self->end)
    return runn_parser_fail (self, span, "expected %s, but the expression ends", expected);
  if (self->token->kind == RUNN_TOKEN_INVALID)
    return fail_on_invalid_token (self);
  const char *advice = explain_habit (self);
  if (advice != NULL)
    return runn_parser_fail (self, span, "%s", advice);
  if (self->token->symbol == RUNN_SYMBOL_ASSIGN)
    return runn_parser_fail (self, span, "`=` does not compare: write `==`");

  /* Other tokens may be parts of a secret that ${NAME} put into the source. */
  if (self->token->symbol != RUNN_SYMBOL_NONE)
    return runn_parser_fail (self, span, "expected %s, but found `%.*s`", expected,
                             (int) (span.end - span.start), self->source + span.start);
  return runn_parser_fail (self, span, "expected %s, but found %s", expected,
                           self->token->kind == RUNN_TOKEN_NUMBER   ? "a number"
                           : self->token->kind == RUNN_TOKEN_STRING ? "a string"
                           : self->token->kind == RUNN_TOKEN_NAME   ? "a name"
                                                                    : "`#`");
}

RunnNode *
runn_parser_fail_too_deep (RunnParser *self)
{
  return runn_parser_fail (self, self->token->span, "the expression nests deeper than %d levels",
                           RUNN_MAX_DEPTH);
}

const RunnToken *
runn_parser_advance (RunnParser *self)
{
  self->consumed = self->token->span.end;
  return self->token++;
}

gboolean
runn_parser_accept (RunnParser *self, RunnSymbol symbol)
{
  if (self->token->symbol != symbol)
    return FALSE;
  runn_parser_advance (self);
  return TRUE;
}

gboolean
runn_parser_expect (RunnParser *self, RunnSymbol symbol)
{
  if (runn_parser_accept (self, symbol))
    return TRUE;
  g_autofree char *expected = g_strdup_printf ("`%s`", runn_symbol_get_spelling (symbol));
  runn_parser_fail_expecting (self, expected);
  return FALSE;
}

RunnValue *
runn_parser_dup_text (RunnParser *self, RunnSpan span)
{
  return runn_value_new_string (self->source + span.start, span.end - span.start);
}

RunnNode *
runn_parser_begin (RunnParser *self, RunnNodeKind kind, guint start)
{
  RunnNode *node = g_new (RunnNode, 1);
  *node = (RunnNode){ .kind = kind, .span = { start, start } };
  g_ptr_array_add (self->tree->nodes, node);
  return node;
}

gboolean
runn_parser_add (RunnNode *parent, RunnNode *child)
{
  guint n = parent->n_children++;
  gboolean is_full = n != 1 && (n & (n - 1)) == 0; /* it grows by powers of two, from 2 */
  if (is_full)
    parent->children = g_renew (RunnNode *, parent->children, MAX (2, 2 * n));
  parent->children[n] = child;
  if (child != NULL)
    parent->height = MAX (parent->height, child->height + 1);
  return child != NULL;
}

static RunnValue *
fold_collection (const RunnNode *node)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (guint i = 0; i < node->n_children; i++)
    {
      RunnValue *constant = node->children[i]->constant;
      gboolean is_key = node->kind == RUNN_NODE_MAP && i % 2 == 0;
      if (constant == NULL || (is_key && !runn_value_is (constant, RUNN_VALUE_STRING)))
        return NULL;
      runn_builder_add (&builder, runn_value_ref (constant));
    }
  return node->kind == RUNN_NODE_MAP ? runn_builder_end_map (&builder)
                                     : runn_builder_end_list (&builder);
}

RunnNode *
runn_parser_end (RunnParser *self, RunnNode *node)
{
  if (node->height > RUNN_MAX_DEPTH)
    return runn_parser_fail_too_deep (self);
  node->span.end = self->consumed;
  if (node->kind == RUNN_NODE_LIST || node->kind == RUNN_NODE_MAP)
    node->constant = fold_collection (node);
  return node;
}

/* Drops the comments and adds the sentinel. */
static void
prepare_tokens (GArray *tokens)
{
  RunnToken *all = (RunnToken *) tokens->data;
  guint kept = 0;
  for (guint i = 0; i < tokens->len; i++)
    if (all[i].kind != RUNN_TOKEN_COMMENT)
      all[kept++] = all[i];
  guint end = kept > 0 ? all[kept - 1].span.end : 0;
  RunnToken sentinel = { .kind = RUNN_TOKEN_INVALID, .span = { end, end } };
  g_array_set_size (tokens, kept);
  g_array_append_val (tokens, sentinel);
}

RunnTree *
runn_tree_parse (const char *source, gsize length, RunnExprSyntax syntax)
{
  g_autoptr (GArray) tokens = runn_tokenize (source, length, syntax);
  prepare_tokens (tokens);

  RunnTree *self = g_new0 (RunnTree, 1);
  self->nodes = g_ptr_array_new_full (tokens->len, node_free);
  RunnParser parser = {
    .tree = self,
    .source = source,
    .token = &g_array_index (tokens, RunnToken, 0),
    .end = &g_array_index (tokens, RunnToken, tokens->len - 1),
  };
  self->root = runn_parser_read_all (&parser);
  return self;
}

void
runn_tree_free (RunnTree *self)
{
  g_ptr_array_unref (self->nodes);
  g_clear_error (&self->error);
  g_free (self);
}

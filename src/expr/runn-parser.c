#include "config.h"

#include "runn-parser-private.h"

#include "runn-number.h"
#include "runn-regex.h"

typedef enum
{
  BINDS_NOT_AT_ALL,
  BINDS_PIPE,
  BINDS_OR,
  BINDS_AND,
  BINDS_COMPARISON,
  BINDS_RANGE,
  BINDS_SUM,
  BINDS_NOT,
  BINDS_PRODUCT,
  BINDS_SIGN,
  BINDS_POWER,
  BINDS_COALESCE,
} Binding;

static RunnNode *read_expression (RunnParser *self);
static RunnNode *read_operation (RunnParser *self, Binding loosest);

static Binding
binding_of (RunnSymbol symbol)
{
  switch (symbol)
    {
    case RUNN_SYMBOL_PIPE:
      return BINDS_PIPE;
    case RUNN_SYMBOL_OR:
      return BINDS_OR;
    case RUNN_SYMBOL_AND:
      return BINDS_AND;
    case RUNN_SYMBOL_EQUAL ... RUNN_SYMBOL_ENDS_WITH:
      return BINDS_COMPARISON;
    case RUNN_SYMBOL_RANGE:
      return BINDS_RANGE;
    case RUNN_SYMBOL_PLUS ... RUNN_SYMBOL_MINUS:
      return BINDS_SUM;
    case RUNN_SYMBOL_TIMES ... RUNN_SYMBOL_REMAINDER:
      return BINDS_PRODUCT;
    case RUNN_SYMBOL_POWER:
      return BINDS_POWER;
    case RUNN_SYMBOL_COALESCE:
      return BINDS_COALESCE;
    default:
      return BINDS_NOT_AT_ALL;
    }
}

static gboolean
is_next (RunnParser *self, RunnSymbol symbol)
{
  return self->token->symbol == symbol;
}

static RunnNode *
begin (RunnParser *self, RunnNodeKind kind)
{
  return runn_parser_begin (self, kind, self->token->span.start);
}

static RunnNode *
begin_after (RunnParser *self, RunnNodeKind kind, RunnNode *first, guint start)
{
  RunnNode *node = runn_parser_begin (self, kind, start);
  runn_parser_add (node, first);
  return node;
}

static gboolean
read_name_into (RunnParser *self, RunnNode *node)
{
  if (self->token->kind != RUNN_TOKEN_NAME)
    return runn_parser_fail_expecting (self, "a name") != NULL;
  node->name_span = runn_parser_advance (self)->span;
  node->name = runn_parser_dup_text (self, node->name_span);
  return TRUE;
}

static gboolean
is_named (const RunnNode *node, const char *name)
{
  return strcmp (runn_value_get_string (node->name), name) == 0;
}

static RunnNode *
read_as_literal (RunnParser *self, RunnValue *value_take)
{
  RunnNode *node = begin (self, RUNN_NODE_LITERAL);
  node->constant = value_take;
  runn_parser_advance (self);
  return runn_parser_end (self, node);
}

static RunnNode *
read_as_text (RunnParser *self)
{
  return read_as_literal (self, runn_parser_dup_text (self, self->token->span));
}

static RunnNode *
read_literal (RunnParser *self)
{
  g_autoptr (GError) error = NULL;
  RunnValue *value = runn_token_decode (self->token, self->source, &error);
  if (value == NULL)
    return runn_parser_fail (self, self->token->span, "%s", error->message);
  return read_as_literal (self, value);
}

static gboolean
is_at_closer (RunnParser *self)
{
  return self->token == self->end || is_next (self, RUNN_SYMBOL_CLOSE_PAREN) ||
         is_next (self, RUNN_SYMBOL_CLOSE_BRACE);
}

static RunnNode *
read_sequence (RunnParser *self)
{
  guint start = self->token->span.start;
  RunnNode *first = read_expression (self);
  if (first == NULL || !is_next (self, RUNN_SYMBOL_SEMICOLON))
    return first;

  RunnNode *node = begin_after (self, RUNN_NODE_SEQUENCE, first, start);
  while (runn_parser_accept (self, RUNN_SYMBOL_SEMICOLON) && !is_at_closer (self))
    if (!runn_parser_add (node, read_expression (self)))
      return NULL;
  return runn_parser_end (self, node);
}

static RunnNode *
read_enclosed (RunnParser *self, RunnSymbol open, RunnSymbol close)
{
  RunnNode *node = runn_parser_expect (self, open) ? read_sequence (self) : NULL;
  if (node == NULL || !runn_parser_expect (self, close))
    return NULL;
  node->is_parenthesized = TRUE;
  return node;
}

static RunnNode *
read_block (RunnParser *self)
{
  return read_enclosed (self, RUNN_SYMBOL_OPEN_BRACE, RUNN_SYMBOL_CLOSE_BRACE);
}

static RunnNode *
read_predicate (RunnParser *self)
{
  RunnNode *node = begin (self, RUNN_NODE_PREDICATE);
  self->predicate_depth++;
  RunnNode *body =
      is_next (self, RUNN_SYMBOL_OPEN_BRACE) ? read_block (self) : read_expression (self);
  self->predicate_depth--;
  return runn_parser_add (node, body) ? runn_parser_end (self, node) : NULL;
}

static RunnNode *
read_map_key (RunnParser *self)
{
  RunnTokenKind kind = self->token->kind;
  if (kind == RUNN_TOKEN_NAME || kind == RUNN_TOKEN_KEYWORD || kind == RUNN_TOKEN_NUMBER)
    return read_as_text (self);
  if (kind == RUNN_TOKEN_STRING)
    return read_literal (self);
  if (is_next (self, RUNN_SYMBOL_OPEN_PAREN))
    return read_enclosed (self, RUNN_SYMBOL_OPEN_PAREN, RUNN_SYMBOL_CLOSE_PAREN);
  return runn_parser_fail_expecting (self, "a key");
}

/* The items, entries or arguments of @node, from its opening bracket on. */
static RunnNode *
read_items (RunnParser *self, RunnNode *node, RunnSymbol close)
{
  runn_parser_advance (self);
  while (!runn_parser_accept (self, close))
    {
      if (node->kind == RUNN_NODE_MAP && !(runn_parser_add (node, read_map_key (self)) &&
                                           runn_parser_expect (self, RUNN_SYMBOL_COLON)))
        return NULL;
      gboolean is_predicate = runn_function_takes_predicate (node->function, node->n_children);
      if (!runn_parser_add (node, is_predicate ? read_predicate (self) : read_expression (self)))
        return NULL;
      if (!runn_parser_accept (self, RUNN_SYMBOL_COMMA) && !is_next (self, close))
        {
          g_autofree char *expected =
              g_strdup_printf ("`,` or `%s`", runn_symbol_get_spelling (close));
          return runn_parser_fail_expecting (self, expected);
        }
    }
  return runn_parser_end (self, node);
}

static RunnNode *
read_arguments (RunnParser *self, RunnNode *node)
{
  g_autoptr (GError) error = NULL;
  if (read_items (self, node, RUNN_SYMBOL_CLOSE_PAREN) == NULL)
    return NULL;
  if (node->function != NULL &&
      !runn_function_check_count (node->function, node->n_children, &error))
    return runn_parser_fail (self, node->span, "%s", error->message);
  return node;
}

static const RunnNode *
find_declaration (RunnParser *self, RunnValue *name)
{
  for (GSList *link = self->declarations; link != NULL; link = link->next)
    if (runn_value_equal (((const RunnNode *) link->data)->name, name))
      return link->data;
  return NULL;
}

/* Turns @node, which has its name, into a call of a member of the namespace by that name. */
static gboolean
accept_namespace_member (RunnParser *self, RunnNode *node)
{
  const RunnToken *next = self->token;
  if (node->declaration != NULL || next[0].symbol != RUNN_SYMBOL_DOT ||
      next[1].kind != RUNN_TOKEN_NAME || next[2].symbol != RUNN_SYMBOL_OPEN_PAREN)
    return FALSE;
  RunnReceiver receiver = runn_receiver_find_namespace (runn_value_get_string (node->name));
  if (receiver == RUNN_RECEIVER_NONE)
    return FALSE;
  g_autoptr (RunnValue) member = runn_parser_dup_text (self, next[1].span);
  node->function = runn_function_find (receiver, runn_value_get_string (member));
  if (node->function == NULL)
    return FALSE;

  runn_parser_advance (self);
  node->name_span.end = runn_parser_advance (self)->span.end;
  runn_value_replace (&node->name, runn_value_new_string (node->function->full_name, -1));
  return TRUE;
}

/* A name or a call. After a pipe, @node already has its first argument. */
static RunnNode *
read_name_or_call (RunnParser *self, RunnNode *node)
{
  if (!read_name_into (self, node))
    return NULL;
  node->declaration = find_declaration (self, node->name);
  if (is_next (self, RUNN_SYMBOL_OPEN_PAREN))
    node->function = runn_function_find (RUNN_RECEIVER_NONE, runn_value_get_string (node->name));
  if (is_next (self, RUNN_SYMBOL_OPEN_PAREN) || accept_namespace_member (self, node))
    return read_arguments (self, node);
  if (node->n_children > 0)
    return runn_parser_fail (self, node->name_span, "a call must follow `|`, as in `x | len()`");

  node->kind = node->declaration != NULL ? RUNN_NODE_LOCAL
               : is_named (node, "$env") ? RUNN_NODE_STORE
                                         : RUNN_NODE_NAME;
  return runn_parser_end (self, node);
}

static RunnNode *
read_element (RunnParser *self)
{
  if (self->predicate_depth == 0)
    return runn_parser_fail (
        self, self->token->span,
        "`#` and a leading `.` belong in a predicate, as in `all(items, .id > 0)`");

  RunnNode *node = begin (self, RUNN_NODE_ELEMENT);
  if (is_next (self, RUNN_SYMBOL_DOT))
    return node;
  node->name = runn_parser_dup_text (self, runn_parser_advance (self)->span);
  if (is_named (node, "#index"))
    node->kind = RUNN_NODE_INDEX;
  else if (is_named (node, "#acc"))
    node->kind = RUNN_NODE_ACCUMULATOR;
  else if (!is_named (node, "#"))
    return runn_parser_fail (
        self, self->token[-1].span,
        "a predicate has only `#`, `#index` and `#acc`; its comments use `//`");
  return runn_parser_end (self, node);
}

static RunnNode *
read_primary (RunnParser *self)
{
  if (self->token->kind == RUNN_TOKEN_NAME)
    return read_name_or_call (self, begin (self, RUNN_NODE_CALL));
  if (self->token->kind == RUNN_TOKEN_NUMBER || self->token->kind == RUNN_TOKEN_STRING)
    return read_literal (self);
  if (self->token->kind == RUNN_TOKEN_ELEMENT || is_next (self, RUNN_SYMBOL_DOT))
    return read_element (self);

  switch (self->token->symbol)
    {
    case RUNN_SYMBOL_TRUE:
    case RUNN_SYMBOL_FALSE:
      return read_as_literal (self, runn_value_bool (is_next (self, RUNN_SYMBOL_TRUE)));
    case RUNN_SYMBOL_NIL:
      return read_as_literal (self, runn_value_null ());
    case RUNN_SYMBOL_OPEN_PAREN:
      return read_enclosed (self, RUNN_SYMBOL_OPEN_PAREN, RUNN_SYMBOL_CLOSE_PAREN);
    case RUNN_SYMBOL_OPEN_BRACKET:
      return read_items (self, begin (self, RUNN_NODE_LIST), RUNN_SYMBOL_CLOSE_BRACKET);
    case RUNN_SYMBOL_OPEN_BRACE:
      return read_items (self, begin (self, RUNN_NODE_MAP), RUNN_SYMBOL_CLOSE_BRACE);
    default:
      return runn_parser_fail_expecting (self, "a value");
    }
}

/* Adds an operand, or NULL if @next, which follows it, comes at once. */
static gboolean
read_optional_operand (RunnParser *self, RunnNode *node, RunnSymbol next)
{
  gboolean is_left_out = is_next (self, next);
  return runn_parser_add (node, is_left_out ? NULL : read_expression (self)) || is_left_out;
}

static RunnNode *
read_subscript (RunnParser *self, RunnNode *node)
{
  if (!read_optional_operand (self, node, RUNN_SYMBOL_COLON))
    return NULL;
  if (runn_parser_accept (self, RUNN_SYMBOL_COLON))
    {
      node->kind = RUNN_NODE_SLICE;
      if (!read_optional_operand (self, node, RUNN_SYMBOL_CLOSE_BRACKET))
        return NULL;
    }
  return runn_parser_expect (self, RUNN_SYMBOL_CLOSE_BRACKET) ? runn_parser_end (self, node) : NULL;
}

static void
mark_probes (RunnNode *node)
{
  for (; node->kind == RUNN_NODE_MEMBER && !node->is_probe; node = node->children[0])
    node->is_probe = TRUE;
  node->is_probe |= node->kind == RUNN_NODE_NAME;
}

static RunnNode *
read_link (RunnParser *self, RunnNode *object, guint start)
{
  RunnNode *node = begin_after (self, RUNN_NODE_MEMBER, object, start);
  node->is_optional = runn_parser_accept (self, RUNN_SYMBOL_OPTIONAL_DOT);
  if (node->is_optional)
    mark_probes (node);
  if (runn_parser_accept (self, RUNN_SYMBOL_OPEN_BRACKET))
    return read_subscript (self, node);

  if (!node->is_optional)
    runn_parser_advance (self);
  if (self->token->kind != RUNN_TOKEN_NAME)
    return runn_parser_fail_expecting (self, "a name");
  if (self->token[1].symbol == RUNN_SYMBOL_OPEN_PAREN)
    {
      node->kind = RUNN_NODE_METHOD;
      read_name_into (self, node);
      return read_arguments (self, node);
    }
  runn_parser_add (node, read_as_text (self));
  return runn_parser_end (self, node);
}

static RunnNode *
read_links (RunnParser *self, RunnNode *node, guint start)
{
  while (node != NULL &&
         (is_next (self, RUNN_SYMBOL_DOT) || is_next (self, RUNN_SYMBOL_OPTIONAL_DOT) ||
          is_next (self, RUNN_SYMBOL_OPEN_BRACKET)))
    node = read_link (self, node, start);
  return node;
}

static RunnNode *
read_operand (RunnParser *self)
{
  guint start = self->token->span.start;
  RunnSymbol symbol = self->token->symbol;
  if (symbol != RUNN_SYMBOL_NOT && binding_of (symbol) != BINDS_SUM)
    return read_links (self, read_primary (self), start);

  RunnNode *node = begin (self, RUNN_NODE_UNARY);
  node->symbol = runn_parser_advance (self)->symbol;
  RunnNode *operand = read_operation (self, symbol == RUNN_SYMBOL_NOT ? BINDS_NOT : BINDS_SIGN);
  if (operand != NULL && symbol == RUNN_SYMBOL_MINUS && runn_value_is_number (operand->constant))
    {
      node->kind = RUNN_NODE_LITERAL;
      node->constant = runn_number_negate (operand->constant);
    }
  else if (!runn_parser_add (node, operand))
    return NULL;
  return runn_parser_end (self, node);
}

static gboolean
is_ordering (const RunnNode *node)
{
  return node->symbol >= RUNN_SYMBOL_LESS && node->symbol <= RUNN_SYMBOL_GREATER_OR_EQUAL;
}

/* The operator that comes next, looking past the `not` of `not in` and the like. */
static RunnSymbol
peek_operator (RunnParser *self)
{
  RunnSymbol after = is_next (self, RUNN_SYMBOL_NOT) ? self->token[1].symbol : RUNN_SYMBOL_NONE;
  return after >= RUNN_SYMBOL_IN && after <= RUNN_SYMBOL_ENDS_WITH ? after : self->token->symbol;
}

static RunnNode *
read_binary (RunnParser *self, RunnNode *left, guint start)
{
  RunnSymbol symbol = peek_operator (self);
  gboolean is_negated = runn_parser_accept (self, RUNN_SYMBOL_NOT);
  runn_parser_advance (self);
  if (symbol == RUNN_SYMBOL_PIPE)
    return read_links (
        self, read_name_or_call (self, begin_after (self, RUNN_NODE_CALL, left, start)), start);

  gboolean is_logical = symbol == RUNN_SYMBOL_AND || symbol == RUNN_SYMBOL_OR;
  RunnNode *node =
      is_logical && left->symbol == symbol && !left->is_parenthesized
          ? left
          : begin_after (self, is_logical ? RUNN_NODE_LOGICAL : RUNN_NODE_BINARY, left, start);
  node->symbol = symbol;
  node->is_negated = is_negated;
  node->is_chained = is_ordering (node) && is_ordering (left) && !left->is_parenthesized;
  if (symbol == RUNN_SYMBOL_COALESCE)
    mark_probes (left->symbol == symbol ? left->children[1] : left);

  RunnNode *right = read_operation (self, binding_of (symbol) + (symbol != RUNN_SYMBOL_POWER));
  if (!runn_parser_add (node, right))
    return NULL;
  g_autoptr (GError) error = NULL;
  if (symbol == RUNN_SYMBOL_MATCHES && runn_value_is (right->constant, RUNN_VALUE_STRING) &&
      !runn_regex_check (right->constant, &error))
    return runn_parser_fail (self, right->span, "%s", error->message);
  return runn_parser_end (self, node);
}

/* Runs @read one level deeper. */
static RunnNode *
descend (RunnParser *self, RunnNode *(*read) (RunnParser *) )
{
  if (self->depth >= RUNN_MAX_DEPTH)
    return runn_parser_fail_too_deep (self);
  self->depth++;
  RunnNode *node = read (self);
  self->depth--;
  return node;
}

static RunnNode *
read_operation (RunnParser *self, Binding loosest)
{
  guint start = self->token->span.start;
  RunnNode *node = descend (self, read_operand);
  self->depth++;
  for (Binding last = BINDS_NOT_AT_ALL, next;
       node != NULL && (next = binding_of (peek_operator (self))) >= loosest; last = next)
    {
      if (last == BINDS_COALESCE && next != BINDS_COALESCE && next != BINDS_PIPE)
        node = runn_parser_fail (self, self->token->span,
                                 "this is ambiguous after `??`: add parentheses");
      else
        node = read_binary (self, node, start);
    }
  self->depth--;
  return node;
}

static RunnNode *
read_let (RunnParser *self)
{
  RunnNode *node = begin (self, RUNN_NODE_LET);
  runn_parser_advance (self);
  if (!read_name_into (self, node) || !runn_parser_expect (self, RUNN_SYMBOL_ASSIGN) ||
      !runn_parser_add (node, read_expression (self)) ||
      !runn_parser_expect (self, RUNN_SYMBOL_SEMICOLON))
    return NULL;

  GSList scope = { node, self->declarations };
  self->declarations = &scope;
  RunnNode *rest = read_sequence (self);
  self->declarations = scope.next;
  return runn_parser_add (node, rest) ? runn_parser_end (self, node) : NULL;
}

static RunnNode *
read_if (RunnParser *self)
{
  RunnNode *node = begin (self, RUNN_NODE_CONDITIONAL);
  runn_parser_advance (self);
  if (!runn_parser_add (node, read_expression (self)) ||
      !runn_parser_add (node, read_block (self)) || !runn_parser_expect (self, RUNN_SYMBOL_ELSE))
    return NULL;
  RunnNode *otherwise = descend (self, is_next (self, RUNN_SYMBOL_IF) ? read_if : read_block);
  return runn_parser_add (node, otherwise) ? runn_parser_end (self, node) : NULL;
}

static RunnNode *
read_expression (RunnParser *self)
{
  if (is_next (self, RUNN_SYMBOL_LET) || is_next (self, RUNN_SYMBOL_IF))
    return descend (self, is_next (self, RUNN_SYMBOL_LET) ? read_let : read_if);

  guint start = self->token->span.start;
  RunnNode *first = read_operation (self, BINDS_PIPE);
  if (first == NULL || !runn_parser_accept (self, RUNN_SYMBOL_QUESTION))
    return first;

  RunnNode *node = begin_after (self, RUNN_NODE_CONDITIONAL, first, start);
  self->depth++;
  gboolean is_whole = read_optional_operand (self, node, RUNN_SYMBOL_COLON) &&
                      runn_parser_expect (self, RUNN_SYMBOL_COLON) &&
                      runn_parser_add (node, read_expression (self));
  self->depth--;
  return is_whole ? runn_parser_end (self, node) : NULL;
}

RunnNode *
runn_parser_read_all (RunnParser *self)
{
  if (self->token == self->end)
    return runn_parser_fail (self, self->token->span, "the expression is empty");
  RunnNode *root = read_sequence (self);
  if (root == NULL || self->token == self->end)
    return root;
  gboolean starts_line = memchr (self->source + self->consumed, '\n',
                                 self->token->span.start - self->consumed) != NULL;
  return runn_parser_fail_expecting (
      self, starts_line ? "`&&` or another operator between the lines" : "an operator");
}

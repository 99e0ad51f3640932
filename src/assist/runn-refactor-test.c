#include "config.h"

#include "runn-refactor-private.h"

#include <glib/gi18n.h>

#include "runn-format.h"
#include "runn-layout.h"
#include "runn-syntax.h"

/* How an expression is laid out. Tokens tell that even of one that holds `${NAME}`. */
typedef struct
{
  RunnSpan code;     /* without the comments around it */
  gboolean is_loose; /* it binds less tightly than && */
  gboolean has_trailing_ands;
  guint last_line; /* where the last line that starts outside of brackets has its first token */
} Shape;

static Shape
find_shape (const char *source)
{
  g_autoptr (GArray) tokens = runn_tokenize (source, strlen (source), RUNN_EXPR_BARE);
  Shape shape = { 0 };
  int depth = 0;
  for (guint i = 0; i < tokens->len; i++)
    {
      const RunnToken *token = &g_array_index (tokens, RunnToken, i);
      RunnSymbol symbol = token->symbol;
      if (token->kind == RUNN_TOKEN_COMMENT)
        continue;
      shape.code =
          (RunnSpan){ shape.code.end == 0 ? token->span.start : shape.code.start, token->span.end };
      if (depth == 0 && runn_layout_starts_line (source, token->span.start))
        shape.last_line = token->span.start;
      depth += (symbol >= RUNN_SYMBOL_OPEN_PAREN && symbol <= RUNN_SYMBOL_OPEN_BRACE) -
               (symbol >= RUNN_SYMBOL_CLOSE_PAREN && symbol <= RUNN_SYMBOL_CLOSE_BRACE);
      shape.is_loose |= depth == 0 && (symbol == RUNN_SYMBOL_OR || symbol == RUNN_SYMBOL_PIPE ||
                                       symbol == RUNN_SYMBOL_QUESTION || symbol == RUNN_SYMBOL_IF ||
                                       symbol == RUNN_SYMBOL_SEMICOLON);
      shape.has_trailing_ands |= depth == 0 && symbol == RUNN_SYMBOL_AND &&
                                 runn_layout_skip_filler (source, token->span.end) >
                                     runn_layout_line_end (source, token->span.end);
    }
  return shape;
}

static gboolean
spells (const RunnNode *node, const char *source, const char *text)
{
  return node->span.end - node->span.start == strlen (text) &&
         g_str_has_prefix (source + node->span.start, text);
}

static gboolean
already_requires (const char *test, const char *condition)
{
  g_autoptr (RunnExpr) expr = runn_expr_new (test, -1, RUNN_EXPR_BARE);
  const RunnNode *root = runn_expr_get_root (expr);
  for (guint i = 0; root != NULL && root->symbol == RUNN_SYMBOL_AND && i < root->n_children; i++)
    if (spells (root->children[i], test, condition))
      return TRUE;
  return root != NULL && spells (root, test, condition);
}

/* In a test of several lines the condition gets a line of its own. */
static RunnValue *
join (const char *test, gboolean takes_lines, const char *condition)
{
  Shape shape = find_shape (test);
  if (shape.code.end == 0)
    return runn_value_new_printf (
        "%s%s%s", test, *test == '\0' || g_str_has_suffix (test, "\n") ? "" : "\n", condition);

  g_autofree char *operand =
      g_strdup_printf (find_shape (condition).is_loose ? "(%s)" : "%s", condition);
  g_autofree char *addition =
      !takes_lines ? g_strconcat (" && ", operand, NULL)
                   : g_strdup_printf ("\n%*s%s%s", (int) runn_layout_column (test, shape.last_line),
                                      "", shape.has_trailing_ands ? "" : "&& ", operand);
  GString *joined = g_string_new (test);
  g_string_insert (
      joined, takes_lines ? runn_layout_line_end (test, shape.code.end) : shape.code.end, addition);
  g_string_insert (joined, shape.code.end, takes_lines && shape.has_trailing_ands ? " &&" : "");
  g_string_insert (joined, shape.code.end, shape.is_loose ? ")" : "");
  g_string_insert (joined, shape.code.start, shape.is_loose ? "(" : "");
  return runn_value_new_from_gstring (joined);
}

static gboolean
check_expression (const char *source, GError **error)
{
  g_autoptr (RunnExpr) expr = runn_expr_new (source, -1, RUNN_EXPR_BARE);
  return runn_expr_check (expr, NULL, error);
}

RunnEdit *
runn_refactor_add_condition (RunnYaml *yaml,
                             RunnValue *book_path,
                             guint step,
                             const char *condition,
                             GError **error)
{
  g_autoptr (RunnOutline) outline = runn_outline_new (yaml);
  const RunnOutlineBook *book = runn_refactor_find_book (outline, book_path, error);
  g_autoptr (RunnValue) step_path =
      book != NULL ? runn_refactor_find_step (outline, book, step, error) : NULL;
  if (step_path == NULL || !check_expression (condition, error))
    return NULL;

  const RunnYamlNode *test = runn_yaml_node_get (book->steps->children[step], "test");
  if (test != NULL && test->kind != RUNN_YAML_SCALAR)
    return runn_refactor_refuse (outline, test->span, error, _("`test` must be an expression"));
  g_autoptr (RunnValue) old = runn_value_to_text (
      test != NULL && !runn_value_is_true (test->value) ? test->value : runn_value_null ());
  RunnSpan code = find_shape (condition).code;
  g_autofree char *bare = g_strndup (condition + code.start, code.end - code.start);
  if (already_requires (runn_value_get_string (old), bare))
    return runn_edit_new ();

  g_autoptr (RunnValue) joined =
      join (runn_value_get_string (old), test != NULL && test->style == RUNN_YAML_LITERAL, bare);
  g_autoptr (RunnValue) path = runn_edit_path_with_key (step_path, "test");
  return runn_edit_set (yaml, path, joined, error);
}

RunnEdit *
runn_refactor_bind (RunnYaml *yaml,
                    RunnValue *book_path,
                    guint step,
                    const char *name,
                    const char *expression,
                    GError **error)
{
  g_autoptr (RunnOutline) outline = runn_outline_new (yaml);
  const RunnOutlineBook *book = runn_refactor_find_book (outline, book_path, error);
  g_autoptr (RunnValue) step_path =
      book != NULL ? runn_refactor_find_step (outline, book, step, error) : NULL;
  if (step_path == NULL || !check_expression (expression, error))
    return NULL;
  const RunnYamlNode *node = book->steps->children[step];
  RunnReference place = {
    .kind = RUNN_REFERENT_BOUND, .form = RUNN_REFERENCE_DEFINITION, .book = book, .span = node->span
  };
  if (!runn_refactor_check_name (outline, &place, name, error))
    return NULL;

  g_autoptr (RunnValue) value = runn_value_new_string (expression, -1);
  if (runn_yaml_node_get (node, "bind") != NULL)
    {
      g_autoptr (RunnValue) path = runn_edit_path_with_key (step_path, "bind");
      return runn_edit_insert (yaml, path, -1, name, value, error);
    }
  /* It goes before the test, which it also runs before. */
  guint position = 0;
  while (position < node->length && node->children[position] != runn_yaml_node_get (node, "test"))
    position++;
  g_autoptr (RunnValue) bind = runn_map_new (RUNN_ROLE_NONE, name, runn_value_ref (value), NULL);
  return runn_edit_insert (yaml, step_path, (int) position, "bind", bind, error);
}

#include "config.h"

#include "runn-template.h"

#include "runn-format.h"
#include "runn-json.h"
#include "runn-syntax.h"

typedef enum
{
  SHAPE_CONSTANT,
  SHAPE_LONE,      /* exactly one {{ }}: its value as it is */
  SHAPE_TEXT,      /* pieces joined */
  SHAPE_PARAMETER, /* the same, but plainly written digits are a number */
  SHAPE_LIST,
  SHAPE_MAP,
} Shape;

/* Literal text, then an expression unless it is the last piece. */
typedef struct
{
  GString *text;
  RunnExpr *expr;
  guint offset; /* of the expression in the written string */
} Piece;

struct _RunnTemplate
{
  Shape shape;
  RunnOrigin origin;
  gboolean parses_json;
  RunnValue *written; /* of a constant, its value */
  GArray *pieces;
  GPtrArray *children; /* of a map, each key and then its value */
};

static void
piece_clear (gpointer data)
{
  Piece *piece = data;
  g_string_free (piece->text, TRUE);
  g_clear_pointer (&piece->expr, runn_expr_unref);
}

static RunnTemplate *
new_node (Shape shape, RunnValue *written)
{
  RunnTemplate *self = g_new0 (RunnTemplate, 1);
  self->shape = shape;
  self->written = runn_value_ref (written);
  return self;
}

void
runn_template_free (RunnTemplate *self)
{
  runn_value_unref (self->written);
  g_clear_pointer (&self->pieces, g_array_unref);
  g_clear_pointer (&self->children, g_ptr_array_unref);
  g_free (self);
}

static gboolean
is_dynamic (RunnValue *value)
{
  switch (runn_value_get_kind (value))
    {
    case RUNN_VALUE_STRING:
      {
        const char *text = runn_value_get_string (value);
        gsize length = runn_value_get_length (value);
        return memmem (text, length, "{{", 2) != NULL ||
               memmem (text, length, "\\{\\{", 4) != NULL ||
               memmem (text, length, "\\}\\}", 4) != NULL;
      }
    case RUNN_VALUE_LIST:
      for (gsize i = 0; i < runn_value_get_length (value); i++)
        if (is_dynamic (runn_list_get (value, i)))
          return TRUE;
      return FALSE;
    case RUNN_VALUE_MAP:
      for (gsize i = 0; i < runn_value_get_length (value); i++)
        if (is_dynamic (runn_map_get_key (value, i)) || is_dynamic (runn_map_get_value (value, i)))
          return TRUE;
      return FALSE;
    default:
      return FALSE;
    }
}

/* `\{\{` and `\}\}` stand for the braces, and one more backslash before them for themselves. */
static GString *
unescape (const char *at, const char *end)
{
  GString *text = g_string_sized_new (end - at);
  while (at < end)
    {
      const char *escape = at + (at[0] == '\\' && at[1] == '\\');
      if (end - escape < 4 ||
          (memcmp (escape, "\\{\\{", 4) != 0 && memcmp (escape, "\\}\\}", 4) != 0))
        {
          g_string_append_c (text, *at++);
          continue;
        }
      if (escape > at)
        g_string_append_len (text, escape, 4);
      else
        g_string_append (text, escape[1] == '{' ? "{{" : "}}");
      at = escape + 4;
    }
  return text;
}

static GArray *
split (const char *string, const char *at, const char *end)
{
  GArray *pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  g_array_set_clear_func (pieces, piece_clear);
  for (;;)
    {
      const char *open = memmem (at, end - at, "{{", 2);
      const char *close = open == NULL ? NULL : memmem (open + 2, end - open - 2, "}}", 2);
      Piece piece = { .text = unescape (at, close == NULL ? end : open) };
      if (close != NULL)
        {
          piece.expr = runn_expr_new (open + 2, close - open - 2, RUNN_EXPR_IN_TEMPLATE);
          piece.offset = open + 2 - string;
          at = close + 2;
        }
      g_array_append_val (pieces, piece);
      if (close == NULL)
        return pieces;
    }
}

static gboolean
is_one_template (const char *start, const char *end)
{
  return end - start >= 4 && memcmp (start, "{{", 2) == 0 &&
         memmem (start + 2, end - start - 2, "}}", 2) == end - 2;
}

/* Quotes are data, but for a pair that can only be meant to ask for text. */
static gboolean
has_outer_quotes (const char *start, const char *end, gboolean is_parameter)
{
  if (end - start < 6 || (*start != '\'' && *start != '"') || end[-1] != *start)
    return FALSE;
  if (is_one_template (start + 1, end - 1))
    return TRUE;
  if (*start == '"' && !is_parameter)
    return FALSE;

  /* In `'a' {{ x }} 'b'` the first quote does not pair with the last. */
  g_autoptr (GArray) pieces = split (start, start + 1, end - 1);
  for (guint i = 0; i < pieces->len; i++)
    if (strchr (g_array_index (pieces, Piece, i).text->str, *start) != NULL)
      return FALSE;
  return pieces->len > 1;
}

static gboolean
has_file_scheme (const char *text)
{
  return g_str_has_prefix (text, "file://") || g_str_has_prefix (text, "json://") ||
         g_str_has_prefix (text, "yaml://");
}

static RunnTemplate *
compile_string (RunnValue *written, gboolean is_parameter)
{
  const char *string = runn_value_get_string (written);
  const char *end = string + runn_value_get_length (written);
  gboolean is_quoted = has_outer_quotes (string, end, is_parameter);
  RunnTemplate *self =
      new_node (is_parameter && !is_quoted ? SHAPE_PARAMETER : SHAPE_TEXT, written);
  self->pieces = split (string, string + is_quoted, end - is_quoted);

  if (is_one_template (string, end))
    {
      self->shape = SHAPE_LONE;
      self->origin = RUNN_ORIGIN_TEMPLATE;
      self->parses_json =
          !is_parameter &&
          runn_expr_is_call_of (g_array_index (self->pieces, Piece, 0).expr, "toJSON");
    }
  else if (has_file_scheme (string + is_quoted))
    self->origin = RUNN_ORIGIN_FILE;
  return self;
}

static RunnTemplate *
compile (RunnValue *value, gboolean is_parameter, RunnTemplateStyle style)
{
  if (!is_dynamic (value))
    return new_node (SHAPE_CONSTANT, value);
  if (runn_value_is (value, RUNN_VALUE_STRING))
    return compile_string (value, is_parameter);

  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  RunnTemplate *self = new_node (is_map ? SHAPE_MAP : SHAPE_LIST, value);
  self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_template_free);
  for (gsize i = 0; i < runn_value_get_length (value); i++)
    {
      if (is_map)
        g_ptr_array_add (self->children,
                         compile (runn_map_get_key (value, i), FALSE, RUNN_TEMPLATE_TREE));
      g_ptr_array_add (self->children,
                       compile (is_map ? runn_map_get_value (value, i) : runn_list_get (value, i),
                                style == RUNN_TEMPLATE_PARAMETERS, RUNN_TEMPLATE_TREE));
    }
  return self;
}

RunnTemplate *
runn_template_new (RunnValue *tree, RunnTemplateStyle style)
{
  return compile (tree, FALSE, style);
}

gboolean
runn_template_is_constant (const RunnTemplate *self)
{
  return self->shape == SHAPE_CONSTANT;
}

static gboolean
is_one_of (RunnValue *word, const char *const *words)
{
  return runn_value_is (word, RUNN_VALUE_STRING) &&
         g_strv_contains (words, runn_value_get_string (word));
}

static gboolean
find_result (const RunnNode *node, gpointer found)
{
  static const char *const given[] = { "vars", "env",   "i",      "included",
                                       "runn", "nodes", "params", NULL };
  const RunnNode *object = node;
  while (object->kind == RUNN_NODE_MEMBER &&
         (object == node ||
          is_one_of (object->children[1]->constant, (const char *[]){ "parent", NULL })))
    object = object->children[0];
  if (object != node && object->kind == RUNN_NODE_NAME &&
      is_one_of (object->name, (const char *[]){ "parent", NULL }) &&
      is_one_of (node->children[1]->constant, given))
    return FALSE;

  *(gboolean *) found |= node->kind == RUNN_NODE_STORE ||
                         (node->kind == RUNN_NODE_NAME && !is_one_of (node->name, given));
  return TRUE;
}

/* Whether it names anything but what the runbook or its caller was given. */
static gboolean
reads_results (RunnExpr *expr)
{
  gboolean found = FALSE;
  runn_node_walk (runn_expr_get_root (expr), find_result, &found);
  return found;
}

static RunnValue *
evaluate_piece (const RunnTemplate *self,
                const Piece *piece,
                RunnEval *eval,
                RunnOrigin *origin,
                RunnTemplateFault *fault,
                GError **error)
{
  RunnSpan where = { 0 };
  RunnValue *value = runn_expr_evaluate (piece->expr, eval, &where, error);
  if (value == NULL && fault != NULL)
    *fault = (RunnTemplateFault){ self->written,
                                  { piece->offset + where.start, piece->offset + where.end } };
  if (value != NULL &&
      (runn_value_get_origin (value) & RUNN_ORIGIN_RESULT || reads_results (piece->expr)))
    *origin |= RUNN_ORIGIN_RESULT;
  return value;
}

static RunnValue *
parse_structure (RunnValue *text)
{
  const char *json = runn_value_get_string (text);
  json += strspn (json, " \t\r\n");
  return *json == '{' || *json == '['
             ? runn_json_read (runn_value_get_string (text), runn_value_get_length (text), NULL)
             : NULL;
}

RunnValue *
runn_template_result_as_structure (RunnValue *value)
{
  RunnValue *parsed = runn_value_is (value, RUNN_VALUE_STRING) &&
                              runn_value_get_origin (value) & RUNN_ORIGIN_TEMPLATE
                          ? parse_structure (value)
                          : NULL;
  return parsed == NULL ? runn_value_ref (value)
                        : runn_value_with_origin (parsed, runn_value_get_origin (value));
}

static RunnValue *
expand_lone (const RunnTemplate *self, RunnEval *eval, RunnTemplateFault *fault, GError **error)
{
  RunnOrigin origin = self->origin;
  RunnValue *value =
      evaluate_piece (self, &g_array_index (self->pieces, Piece, 0), eval, &origin, fault, error);
  if (value == NULL)
    return NULL;
  if (self->parses_json && runn_value_is (value, RUNN_VALUE_STRING))
    {
      RunnValue *parsed =
          runn_json_read (runn_value_get_string (value), runn_value_get_length (value), NULL);
      if (parsed != NULL)
        runn_value_replace (&value, parsed);
    }
  return runn_value_with_origin (value, origin);
}

/* The number that @text spells, if writing that number gives @text again. */
static RunnValue *
read_plain_number (const GString *text)
{
  if (text->str[strspn (text->str, "-.0123456789")] != '\0')
    return NULL;
  g_autoptr (RunnValue) number = runn_json_read (text->str, text->len, NULL);
  g_autoptr (RunnValue) spelling = number == NULL ? NULL : runn_value_to_text (number);
  return number != NULL && g_str_equal (runn_value_get_string (spelling), text->str)
             ? g_steal_pointer (&number)
             : NULL;
}

static RunnValue *
expand_text (const RunnTemplate *self, RunnEval *eval, RunnTemplateFault *fault, GError **error)
{
  g_autoptr (GString) text = g_string_sized_new (runn_value_get_length (self->written));
  RunnOrigin origin = self->origin;
  for (guint i = 0; i < self->pieces->len; i++)
    {
      const Piece *piece = &g_array_index (self->pieces, Piece, i);
      g_string_append_len (text, piece->text->str, (gssize) piece->text->len);
      if (piece->expr == NULL)
        break;
      g_autoptr (RunnValue) value = evaluate_piece (self, piece, eval, &origin, fault, error);
      if (value == NULL)
        return NULL;
      runn_format_text (text, value);
    }

  RunnValue *number = self->shape == SHAPE_PARAMETER ? read_plain_number (text) : NULL;
  if (number != NULL)
    return number;
  return runn_value_with_origin (runn_value_new_from_gstring (g_steal_pointer (&text)), origin);
}

RunnValue *
runn_template_expand (const RunnTemplate *self,
                      RunnEval *eval,
                      RunnTemplateFault *fault,
                      GError **error)
{
  if (self->shape == SHAPE_CONSTANT)
    return runn_value_ref (self->written);
  if (self->shape == SHAPE_LONE)
    return expand_lone (self, eval, fault, error);
  if (self->children == NULL)
    return expand_text (self, eval, fault, error);

  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (guint i = 0; i < self->children->len; i++)
    {
      const RunnTemplate *child = self->children->pdata[i];
      gboolean is_key = self->shape == SHAPE_MAP && i % 2 == 0;
      RunnValue *value = is_key && child->shape == SHAPE_LONE
                             ? expand_text (child, eval, fault, error)
                             : runn_template_expand (child, eval, fault, error);
      if (value == NULL)
        return NULL;
      runn_builder_add (&builder, value);
    }
  return self->shape == SHAPE_MAP ? runn_builder_end_map (&builder)
                                  : runn_builder_end_list (&builder);
}

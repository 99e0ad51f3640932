#include "config.h"

#include "runn-highlight.h"

#include "runn-functions.h"
#include "runn-references.h"
#include "runn-skim.h"
#include "runn-token.h"

typedef struct
{
  GArray *highlights;
  const char *data;     /* the file */
  const char *text;     /* one of its scalars */
  const guint *offsets; /* from @text to @data; NULL if they are the same */
} Painter;

static void
paint (const Painter *self, RunnHighlightClass class, guint start, guint end)
{
  if (self->offsets != NULL)
    {
      start = self->offsets[start];
      end = self->offsets[end];
    }
  while (start < end)
    {
      RunnHighlight highlight = { class, { start, start } };
      while (highlight.span.end < end && strchr ("\r\n", self->data[highlight.span.end]) == NULL)
        highlight.span.end++;
      if (highlight.span.end > start)
        g_array_append_val (self->highlights, highlight);
      start = highlight.span.end + strspn (self->data + highlight.span.end, " \t\r\n");
    }
}

static RunnHighlightClass
classify_name (const char *source, GArray *tokens, guint index)
{
  const RunnToken *token = &g_array_index (tokens, RunnToken, index);
  RunnSymbol before = index > 0 ? token[-1].symbol : RUNN_SYMBOL_NONE;
  if (index + 1 < tokens->len && token[1].symbol == RUNN_SYMBOL_OPEN_PAREN)
    return RUNN_HIGHLIGHT_FUNCTION;
  if (before == RUNN_SYMBOL_DOT || before == RUNN_SYMBOL_OPTIONAL_DOT)
    return RUNN_HIGHLIGHT_PROPERTY;
  g_autofree char *name =
      g_strndup (source + token->span.start, token->span.end - token->span.start);
  return runn_references_is_reserved (name) ||
                 runn_receiver_find_namespace (name) != RUNN_RECEIVER_NONE
             ? RUNN_HIGHLIGHT_BUILTIN
             : RUNN_HIGHLIGHT_VARIABLE;
}

static RunnHighlightClass
classify (const char *source, GArray *tokens, guint index)
{
  const RunnToken *token = &g_array_index (tokens, RunnToken, index);
  switch (token->kind)
    {
    case RUNN_TOKEN_NAME:
      return classify_name (source, tokens, index);
    case RUNN_TOKEN_KEYWORD:
      return token->symbol >= RUNN_SYMBOL_TRUE ? RUNN_HIGHLIGHT_CONSTANT : RUNN_HIGHLIGHT_KEYWORD;
    case RUNN_TOKEN_NUMBER:
      return RUNN_HIGHLIGHT_NUMBER;
    case RUNN_TOKEN_STRING:
      return RUNN_HIGHLIGHT_STRING;
    case RUNN_TOKEN_ELEMENT:
      return RUNN_HIGHLIGHT_BUILTIN;
    case RUNN_TOKEN_COMMENT:
      return RUNN_HIGHLIGHT_COMMENT;
    case RUNN_TOKEN_INVALID:
      return strchr ("\"'`", source[token->span.start]) != NULL ? RUNN_HIGHLIGHT_STRING
                                                                : RUNN_HIGHLIGHT_OPERATOR;
    default:
      return RUNN_HIGHLIGHT_OPERATOR;
    }
}

static void
paint_expression (const Painter *self, RunnSpan part, RunnExprSyntax syntax)
{
  g_autofree char *source = g_strndup (self->text + part.start, part.end - part.start);
  g_autoptr (GArray) tokens = runn_tokenize (source, part.end - part.start, syntax);
  for (guint i = 0; i < tokens->len; i++)
    {
      RunnSpan span = g_array_index (tokens, RunnToken, i).span;
      paint (self, classify (source, tokens, i), part.start + span.start, part.start + span.end);
    }
}

static void
paint_templates (const Painter *self)
{
  for (RunnSpan inside = { 0 }; runn_skim_find_template (self->text, inside.end, &inside);)
    {
      paint (self, RUNN_HIGHLIGHT_DELIMITER, inside.start - 2, inside.start);
      paint_expression (self, inside, RUNN_EXPR_IN_TEMPLATE);
      if (self->text[inside.end] == '}')
        paint (self, RUNN_HIGHLIGHT_DELIMITER, inside.end, inside.end + 2);
    }
}

static void
paint_scalar (GArray *highlights,
              const RunnSkim *skim,
              RunnScalar scalar,
              RunnZone zone,
              RunnSpan range)
{
  if (zone < RUNN_ZONE_TEMPLATE || scalar.span.end < range.start || scalar.span.start > range.end ||
      (zone == RUNN_ZONE_TEMPLATE &&
       memchr (skim->data + scalar.span.start, '{', scalar.span.end - scalar.span.start) == NULL))
    return;
  g_autofree guint *offsets = NULL;
  g_autofree char *text = runn_skim_dup_text (skim, scalar, &offsets);
  Painter painter = { highlights, skim->data, text, offsets };
  if (zone == RUNN_ZONE_TEMPLATE)
    paint_templates (&painter);
  else
    paint_expression (&painter, (RunnSpan){ 0, strlen (text) }, RUNN_EXPR_BARE);
}

/* The next `${NAME…}` that lies within @span and on one line. */
static gboolean
find_variable (const char *data, RunnSpan span, RunnSpan *found)
{
  for (guint at = span.start; at + 2 < span.end; at++)
    if (data[at] == '$' && data[at + 1] == '{' && data[at + 2] != '{' &&
        (at == 0 || data[at - 1] != '\\'))
      {
        guint close = at + strcspn (data + at, "}\r\n");
        *found = (RunnSpan){ at, close + 1 };
        if (data[close] == '}' && close < span.end)
          return TRUE;
        at = close;
      }
  return FALSE;
}

/* Copies the parts of @under, from *@next on, that lie within @gap. */
static void
paint_gap (const Painter *self, GArray *under, guint *next, RunnSpan gap)
{
  for (; *next < under->len; ++*next)
    {
      RunnHighlight item = g_array_index (under, RunnHighlight, *next);
      paint (self, item.class, MAX (item.span.start, gap.start), MIN (item.span.end, gap.end));
      if (item.span.end > gap.end)
        return;
    }
}

/* Variables are put in before a value is read, so they cut through whatever it holds. */
static void
paint_value (GArray *highlights, const RunnSkim *skim, const RunnSkimNode *node, RunnSpan range)
{
  RunnSpan rest = node->scalar.span;
  if (rest.end < range.start || rest.start > range.end)
    return;
  g_autoptr (GArray) under = g_array_new (FALSE, FALSE, sizeof (RunnHighlight));
  paint_scalar (under, skim, node->scalar, node->zone, range);

  Painter painter = { highlights, skim->data, skim->data, NULL };
  guint next = 0;
  for (RunnSpan found; find_variable (skim->data, rest, &found); rest.start = found.end)
    {
      paint_gap (&painter, under, &next, (RunnSpan){ rest.start, found.start });
      paint (&painter, RUNN_HIGHLIGHT_DELIMITER, found.start, found.start + 2);
      paint (&painter, RUNN_HIGHLIGHT_VARIABLE, found.start + 2, found.end - 1);
      paint (&painter, RUNN_HIGHLIGHT_DELIMITER, found.end - 1, found.end);
    }
  paint_gap (&painter, under, &next, rest);
}

GArray *
runn_highlight (RunnText *text, RunnSpan range)
{
  GArray *highlights = g_array_new (FALSE, FALSE, sizeof (RunnHighlight));
  g_autoptr (RunnSkim) skim = runn_skim_new (runn_text_get_data (text));
  for (const RunnSkimNode *node = skim->root->first; node != NULL; node = runn_skim_step (node))
    {
      if (node->parent->zone == RUNN_ZONE_TEMPLATE)
        paint_scalar (highlights, skim, node->key, RUNN_ZONE_TEMPLATE, range);
      paint_value (highlights, skim, node, range);
    }
  return highlights;
}

GArray *
runn_highlight_expression (const char *source)
{
  Painter painter = { g_array_new (FALSE, FALSE, sizeof (RunnHighlight)), source, source, NULL };
  paint_expression (&painter, (RunnSpan){ 0, strlen (source) }, RUNN_EXPR_BARE);
  return painter.highlights;
}

/* The shape of an operand, read backwards from its last token, so that what is around it need not
 * parse. */

#include "config.h"

#include "runn-shape.h"

#define MAX_DEPTH 64

static RunnShape follow (RunnInquiry *inquiry, const RunnPhrase *phrase, int last, int *first);

static RunnSymbol
get_symbol (const RunnPhrase *phrase, int index)
{
  return runn_phrase_get_token (phrase, index).symbol;
}

static int
get_nesting (const RunnPhrase *phrase, int index)
{
  RunnSymbol symbol = get_symbol (phrase, index);
  if (symbol < RUNN_SYMBOL_OPEN_PAREN || symbol > RUNN_SYMBOL_CLOSE_BRACE)
    return 0;
  return symbol < RUNN_SYMBOL_CLOSE_PAREN ? 1 : -1;
}

/* The bracket that is open before the token at @index, or -1. */
static int
find_opening (const RunnPhrase *phrase, int index)
{
  for (int depth = 0; --index >= 0 && (depth += get_nesting (phrase, index)) <= 0;)
    ;
  return MAX (index, -1);
}

/* The last token before the next @separator outside of brackets, or before the closing one. */
static int
find_end (const RunnPhrase *phrase, int index, RunnSymbol separator)
{
  for (int depth = 0; index < (int) phrase->tokens->len; index++)
    if ((depth += get_nesting (phrase, index)) < 0 ||
        (depth == 0 && get_symbol (phrase, index) == separator))
      break;
  return index - 1;
}

static RunnShape
follow_first_argument (RunnInquiry *inquiry, const RunnPhrase *phrase, int open)
{
  int first;
  return follow (inquiry, phrase,
                 get_symbol (phrase, open - 2) == RUNN_SYMBOL_PIPE
                     ? open - 3
                     : find_end (phrase, open + 1, RUNN_SYMBOL_COMMA),
                 &first);
}

static RunnShape
follow_element (RunnInquiry *inquiry, const RunnPhrase *phrase, int index)
{
  for (int open = index; (open = find_opening (phrase, open)) >= 0;)
    {
      g_autofree char *name = runn_phrase_dup_spelling (phrase, open - 1);
      gboolean is_past_list = get_symbol (phrase, open - 2) == RUNN_SYMBOL_PIPE ||
                              find_end (phrase, open + 1, RUNN_SYMBOL_COMMA) < index;
      if (is_past_list &&
          runn_function_takes_predicate (runn_function_find (RUNN_RECEIVER_NONE, name), 1))
        return runn_shape_get_member (inquiry, follow_first_argument (inquiry, phrase, open), NULL);
    }
  return (RunnShape){ 0 };
}

static RunnShape
follow_receiver (RunnInquiry *inquiry, const RunnPhrase *phrase, int dot, int *first)
{
  *first = dot;
  return runn_phrase_ends_operand (phrase, dot - 1) ? follow (inquiry, phrase, dot - 1, first)
                                                    : follow_element (inquiry, phrase, dot);
}

static const RunnFunction *
find_function (RunnInquiry *inquiry, const RunnPhrase *phrase, int index, int *first)
{
  g_autofree char *name = runn_phrase_dup_spelling (phrase, index);
  *first = index;
  if (!runn_phrase_has_dot (phrase, index - 1))
    return runn_function_find (RUNN_RECEIVER_NONE, name);
  RunnReceiver receiver = runn_shape_before_dot (inquiry, phrase, index - 1, first).receiver;
  return receiver != RUNN_RECEIVER_NONE ? runn_function_find (receiver, name) : NULL;
}

static RunnShape
follow_call (RunnInquiry *inquiry, const RunnPhrase *phrase, int open, int *first)
{
  static const char *const pick_one[] = { "first", "last", "find", "findLast", NULL };
  static const char *const pick_some[] = { "filter", "sortBy", "reverse", "take", "uniq", NULL };
  const RunnFunction *function = find_function (inquiry, phrase, open - 1, first);
  if (function == NULL)
    return (RunnShape){ 0 };
  if (g_strv_contains (pick_one, function->full_name))
    return runn_shape_get_member (inquiry, follow_first_argument (inquiry, phrase, open), NULL);
  if (g_strv_contains (pick_some, function->full_name))
    {
      RunnShape list = runn_shape_fetch (inquiry, follow_first_argument (inquiry, phrase, open));
      list.whole = list.whole ?: list.value;
      return list;
    }
  return (RunnShape){ .receiver =
                          runn_shape_find_receiver (strrchr (function->signature, ' ') + 1) };
}

/* The key or index between two brackets, or NULL if it is computed. */
static RunnValue *
get_subscript (RunnInquiry *inquiry, const RunnPhrase *phrase, int open, int close)
{
  gboolean is_negative = get_symbol (phrase, open + 1) == RUNN_SYMBOL_MINUS;
  RunnToken token = runn_phrase_get_token (phrase, close - 1);
  if (close - open != 2 + is_negative || token.kind > RUNN_TOKEN_STRING)
    return NULL;
  RunnValue *value = runn_inquiry_keep (inquiry, runn_token_decode (&token, phrase->source, NULL));
  if (!runn_value_is (value, RUNN_VALUE_INTEGER))
    return runn_value_is (value, RUNN_VALUE_STRING) ? value : NULL;
  return is_negative
             ? runn_inquiry_keep (inquiry, runn_value_new_integer (-runn_value_get_integer (value)))
             : value;
}

static RunnShape
follow_name (RunnInquiry *inquiry, const RunnPhrase *phrase, int index, int *first)
{
  RunnValue *name = runn_inquiry_keep (
      inquiry, runn_value_new_string_take (runn_phrase_dup_spelling (phrase, index)));
  if (runn_phrase_has_dot (phrase, index - 1))
    return runn_shape_get_member (inquiry, follow_receiver (inquiry, phrase, index - 1, first),
                                  name);
  if (g_str_equal (runn_value_get_string (name), "$env"))
    return runn_shape_get_names (inquiry, phrase->position);

  for (int i = index - 2, start; i >= 0; i--)
    {
      g_autofree char *declared = get_symbol (phrase, i) == RUNN_SYMBOL_LET
                                      ? runn_phrase_dup_spelling (phrase, i + 1)
                                      : NULL;
      int end = g_strcmp0 (declared, runn_value_get_string (name)) == 0
                    ? find_end (phrase, i, RUNN_SYMBOL_SEMICOLON)
                    : index;
      if (end >= index)
        continue;
      RunnShape shape = follow (inquiry, phrase, end, &start);
      return start == i + 3 ? shape : (RunnShape){ 0 };
    }
  return runn_shape_get_member (inquiry, runn_shape_get_names (inquiry, phrase->position), name);
}

static RunnShape
follow_brackets (RunnInquiry *inquiry, const RunnPhrase *phrase, int close, int *first)
{
  int open = find_opening (phrase, close);
  *first = MAX (open, 0);
  if (get_symbol (phrase, open) == RUNN_SYMBOL_OPEN_BRACKET)
    {
      int owner = open - 1 - (get_symbol (phrase, open - 1) == RUNN_SYMBOL_OPTIONAL_DOT);
      return runn_phrase_ends_operand (phrase, owner)
                 ? runn_shape_get_member (inquiry, follow (inquiry, phrase, owner, first),
                                          get_subscript (inquiry, phrase, open, close))
                 : (RunnShape){ 0 };
    }
  if (get_symbol (phrase, open) != RUNN_SYMBOL_OPEN_PAREN)
    return (RunnShape){ 0 };
  if (runn_phrase_get_token (phrase, open - 1).kind == RUNN_TOKEN_NAME)
    return follow_call (inquiry, phrase, open, first);
  int start;
  RunnShape inner = follow (inquiry, phrase, close - 1, &start);
  return start == open + 1 ? inner : (RunnShape){ 0 };
}

static RunnShape
follow (RunnInquiry *inquiry, const RunnPhrase *phrase, int last, int *first)
{
  RunnToken token = runn_phrase_get_token (phrase, last);
  RunnShape shape = { 0 };
  *first = last;
  if (inquiry->depth == MAX_DEPTH)
    return shape;
  inquiry->depth++;
  if (token.kind == RUNN_TOKEN_NAME)
    shape = follow_name (inquiry, phrase, last, first);
  else if (token.kind == RUNN_TOKEN_ELEMENT && token.span.end - token.span.start == 1)
    shape = follow_element (inquiry, phrase, last);
  else if (get_nesting (phrase, last) < 0)
    shape = follow_brackets (inquiry, phrase, last, first);
  inquiry->depth--;
  return shape;
}

RunnShape
runn_shape_of_operand (RunnInquiry *inquiry, const RunnPhrase *phrase, int last, int *first)
{
  return runn_shape_fetch (inquiry, follow (inquiry, phrase, last, first));
}

RunnShape
runn_shape_before_dot (RunnInquiry *inquiry, const RunnPhrase *phrase, int dot, int *first)
{
  return runn_shape_fetch (inquiry, follow_receiver (inquiry, phrase, dot, first));
}

const RunnFunction *
runn_shape_find_function (RunnInquiry *inquiry, const RunnPhrase *phrase, int index)
{
  int first;
  return find_function (inquiry, phrase, index, &first);
}

#include "config.h"

#include "runn-token.h"

#include "runn-functions.h"

typedef struct
{
  const char *text;
  RunnSymbol symbol;
} Spelling;

/* Longer spellings come before their prefixes. */
static const Spelling punctuation[] = {
  { "..", RUNN_SYMBOL_RANGE },       { ".", RUNN_SYMBOL_DOT },
  { "==", RUNN_SYMBOL_EQUAL },       { "&&", RUNN_SYMBOL_AND },
  { "(", RUNN_SYMBOL_OPEN_PAREN },   { ")", RUNN_SYMBOL_CLOSE_PAREN },
  { "[", RUNN_SYMBOL_OPEN_BRACKET }, { "]", RUNN_SYMBOL_CLOSE_BRACKET },
  { "{", RUNN_SYMBOL_OPEN_BRACE },   { "}", RUNN_SYMBOL_CLOSE_BRACE },
  { ",", RUNN_SYMBOL_COMMA },        { "||", RUNN_SYMBOL_OR },
  { "|", RUNN_SYMBOL_PIPE },         { "!=", RUNN_SYMBOL_NOT_EQUAL },
  { "!", RUNN_SYMBOL_NOT },          { "<=", RUNN_SYMBOL_LESS_OR_EQUAL },
  { "<", RUNN_SYMBOL_LESS },         { ">=", RUNN_SYMBOL_GREATER_OR_EQUAL },
  { ">", RUNN_SYMBOL_GREATER },      { "+", RUNN_SYMBOL_PLUS },
  { "-", RUNN_SYMBOL_MINUS },        { "**", RUNN_SYMBOL_POWER },
  { "^", RUNN_SYMBOL_POWER },        { "*", RUNN_SYMBOL_TIMES },
  { "/", RUNN_SYMBOL_DIVIDE },       { "%", RUNN_SYMBOL_REMAINDER },
  { "??", RUNN_SYMBOL_COALESCE },    { "?.", RUNN_SYMBOL_OPTIONAL_DOT },
  { "?", RUNN_SYMBOL_QUESTION },     { ":", RUNN_SYMBOL_COLON },
  { ";", RUNN_SYMBOL_SEMICOLON },    { "=", RUNN_SYMBOL_ASSIGN },
};

static const Spelling keywords[] = {
  { "and", RUNN_SYMBOL_AND },
  { "or", RUNN_SYMBOL_OR },
  { "not", RUNN_SYMBOL_NOT },
  { "in", RUNN_SYMBOL_IN },
  { "matches", RUNN_SYMBOL_MATCHES },
  { "contains", RUNN_SYMBOL_CONTAINS },
  { "startsWith", RUNN_SYMBOL_STARTS_WITH },
  { "endsWith", RUNN_SYMBOL_ENDS_WITH },
  { "let", RUNN_SYMBOL_LET },
  { "if", RUNN_SYMBOL_IF },
  { "else", RUNN_SYMBOL_ELSE },
  { "true", RUNN_SYMBOL_TRUE },
  { "false", RUNN_SYMBOL_FALSE },
  { "nil", RUNN_SYMBOL_NIL },
  { "null", RUNN_SYMBOL_NIL },
};

/* An open bracket. `#` is the element in a predicate and a comment elsewhere, so the lexer follows
 * which argument of which function it is in. */
typedef struct
{
  const RunnFunction *function; /* NULL unless the bracket opens a call */
  guint argument;
  gboolean is_inside_predicate;
} Bracket;

typedef struct
{
  const char *source;
  const char *end;
  GArray *brackets;    /* NULL where no `#` can be a comment */
  RunnToken recent[2]; /* the last token and the one before it, comments aside */
} Lexer;

const char *
runn_symbol_get_spelling (RunnSymbol symbol)
{
  for (gsize i = 0; i < G_N_ELEMENTS (punctuation); i++)
    if (punctuation[i].symbol == symbol)
      return punctuation[i].text;
  for (gsize i = 0; i < G_N_ELEMENTS (keywords); i++)
    if (keywords[i].symbol == symbol)
      return keywords[i].text;
  return "";
}

static gboolean
is_word_character (gunichar c)
{
  if (c < 0x80)
    return g_ascii_isalnum (c) || c == '_' || c == '$';
  return g_unichar_isalnum (c) || g_unichar_ismark (c);
}

static const char *
skip_while (const Lexer *self, const char *at, gboolean (*accepts) (gunichar))
{
  for (; at < self->end; at = g_utf8_next_char (at))
    {
      gunichar c =
          (guchar) *at < 0x80 ? (guchar) *at : g_utf8_get_char_validated (at, self->end - at);
      if ((gint32) c < 0 || !accepts (c))
        break;
    }
  return at;
}

static const char *
skip_number (const Lexer *self, const char *start)
{
  const char *at = start + strspn (start, "0123456789_");
  if (at[0] == '.' && at[1] != '.')
    at += 1 + strspn (at + 1, "0123456789_");
  if (g_ascii_tolower (at[0]) == 'e' && (at[1] == '+' || at[1] == '-'))
    at += 2;
  return skip_while (self, at, is_word_character);
}

static const char *
skip_line (const Lexer *self, const char *at)
{
  const char *line_end = memchr (at, '\n', self->end - at);
  return line_end != NULL ? line_end : self->end;
}

static const char *
scan_string (const Lexer *self, const char *at, RunnToken *token)
{
  char quote = *at++;
  for (; at < self->end && (quote == '`' || *at != '\n'); at++)
    {
      if (quote == '`' ? at[0] == '`' && at[1] == '`' : at[0] == '\\' && at + 1 < self->end)
        at++;
      else if (*at == quote)
        {
          token->kind = RUNN_TOKEN_STRING;
          return at + 1;
        }
    }
  return at;
}

static const char *
scan_block_comment (const Lexer *self, const char *at, RunnToken *token)
{
  const char *close = memmem (at + 2, self->end - at - 2, "*/", 2);
  if (close == NULL)
    return self->end;
  token->kind = RUNN_TOKEN_COMMENT;
  return close + 2;
}

static const char *
scan_word (const Lexer *self, const char *start, const char *end, RunnToken *token)
{
  token->kind = RUNN_TOKEN_NAME;
  RunnSymbol before = self->recent[0].symbol;
  if (before == RUNN_SYMBOL_DOT || before == RUNN_SYMBOL_OPTIONAL_DOT)
    return end;
  for (gsize i = 0; i < G_N_ELEMENTS (keywords); i++)
    if (keywords[i].text[0] == *start && strncmp (keywords[i].text, start, end - start) == 0 &&
        keywords[i].text[end - start] == '\0')
      {
        token->kind = RUNN_TOKEN_KEYWORD;
        token->symbol = keywords[i].symbol;
      }
  return end;
}

static const char *
scan_punctuation (const Lexer *self, const char *at, RunnToken *token)
{
  for (gsize i = 0; i < G_N_ELEMENTS (punctuation); i++)
    {
      const char *text = punctuation[i].text;
      if (text[0] != at[0] || (text[1] != '\0' && text[1] != at[1]))
        continue;
      if (punctuation[i].symbol == RUNN_SYMBOL_OPTIONAL_DOT && g_ascii_isdigit (at[2]))
        continue;
      token->kind = RUNN_TOKEN_PUNCTUATION;
      token->symbol = punctuation[i].symbol;
      return at + strlen (text);
    }
  const char *next = g_utf8_find_next_char (at, self->end);
  return next != NULL ? next : self->end;
}

static gboolean
is_in_predicate (const Lexer *self)
{
  if (self->brackets->len == 0)
    return FALSE;
  const Bracket *bracket = &g_array_index (self->brackets, Bracket, self->brackets->len - 1);
  return bracket->is_inside_predicate ||
         runn_function_takes_predicate (bracket->function, bracket->argument);
}

/* Sets the kind and symbol of the token at @at, and gives its end. */
static const char *
scan (const Lexer *self, const char *at, RunnToken *token)
{
  if (g_ascii_isdigit (at[0]) || (at[0] == '.' && g_ascii_isdigit (at[1])))
    {
      token->kind = RUNN_TOKEN_NUMBER;
      return skip_number (self, at);
    }
  if (at[0] == '"' || at[0] == '\'' || at[0] == '`')
    return scan_string (self, at, token);
  if (g_ascii_tolower (at[0]) == 'b' && (at[1] == '"' || at[1] == '\''))
    return scan_string (self, at + 1, token);
  if (at[0] == '/' && at[1] == '*')
    return scan_block_comment (self, at, token);
  if ((at[0] == '/' && at[1] == '/') ||
      (at[0] == '#' && self->brackets != NULL && !is_in_predicate (self)))
    {
      token->kind = RUNN_TOKEN_COMMENT;
      return skip_line (self, at);
    }
  if (at[0] == '#')
    {
      token->kind = RUNN_TOKEN_ELEMENT;
      return skip_while (self, at + 1, is_word_character);
    }
  const char *word_end = skip_while (self, at, is_word_character);
  return word_end > at ? scan_word (self, at, word_end, token) : scan_punctuation (self, at, token);
}

static void
open_bracket (Lexer *self, RunnSymbol symbol)
{
  Bracket bracket = { .is_inside_predicate = is_in_predicate (self) };
  RunnSpan name = self->recent[0].span;
  if (symbol == RUNN_SYMBOL_OPEN_PAREN && self->recent[0].kind == RUNN_TOKEN_NAME)
    {
      g_autofree char *text = g_strndup (self->source + name.start, name.end - name.start);
      bracket.function = runn_function_find (RUNN_RECEIVER_NONE, text);
      bracket.argument = self->recent[1].symbol == RUNN_SYMBOL_PIPE;
    }
  g_array_append_val (self->brackets, bracket);
}

static void
follow_brackets (Lexer *self, RunnSymbol symbol)
{
  guint depth = self->brackets->len;
  if (symbol >= RUNN_SYMBOL_OPEN_PAREN && symbol <= RUNN_SYMBOL_OPEN_BRACE)
    open_bracket (self, symbol);
  else if (depth > 0 && symbol >= RUNN_SYMBOL_CLOSE_PAREN && symbol <= RUNN_SYMBOL_CLOSE_BRACE)
    g_array_set_size (self->brackets, depth - 1);
  else if (depth > 0 && symbol == RUNN_SYMBOL_COMMA)
    g_array_index (self->brackets, Bracket, depth - 1).argument++;
}

GArray *
runn_tokenize (const char *source, gsize length, RunnExprSyntax syntax)
{
  gboolean may_comment = syntax == RUNN_EXPR_BARE && memchr (source, '#', length) != NULL;
  g_autoptr (GArray) brackets = may_comment ? g_array_new (FALSE, FALSE, sizeof (Bracket)) : NULL;
  Lexer self = { .source = source, .end = source + length, .brackets = brackets };
  GArray *tokens = g_array_sized_new (FALSE, FALSE, sizeof (RunnToken), 32);

  for (const char *at = source; (at = skip_while (&self, at, g_unichar_isspace)) < self.end;)
    {
      RunnToken token = { .kind = RUNN_TOKEN_INVALID, .span.start = at - source };
      at = scan (&self, at, &token);
      token.span.end = at - source;
      g_array_append_val (tokens, token);
      if (token.kind == RUNN_TOKEN_COMMENT)
        continue;
      if (brackets != NULL)
        follow_brackets (&self, token.symbol);
      self.recent[1] = self.recent[0];
      self.recent[0] = token;
    }
  return tokens;
}

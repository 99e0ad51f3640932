#pragma once

#include "runn-expr.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_TOKEN_NUMBER,
  RUNN_TOKEN_STRING, /* quoted, raw or bytes */
  RUNN_TOKEN_NAME,   /* after a dot, any word */
  RUNN_TOKEN_KEYWORD,
  RUNN_TOKEN_ELEMENT, /* `#`, `#index`, `#acc` */
  RUNN_TOKEN_PUNCTUATION,
  RUNN_TOKEN_COMMENT,
  RUNN_TOKEN_INVALID, /* a stray character, or a string or comment that is never closed */
} RunnTokenKind;

/* What a keyword or punctuation means. Spellings such as `and` and `&&` share one. */
typedef enum
{
  RUNN_SYMBOL_NONE,
  RUNN_SYMBOL_PIPE,
  RUNN_SYMBOL_OR,
  RUNN_SYMBOL_AND,
  RUNN_SYMBOL_EQUAL,
  RUNN_SYMBOL_NOT_EQUAL,
  RUNN_SYMBOL_LESS,
  RUNN_SYMBOL_LESS_OR_EQUAL,
  RUNN_SYMBOL_GREATER,
  RUNN_SYMBOL_GREATER_OR_EQUAL,
  RUNN_SYMBOL_IN,
  RUNN_SYMBOL_MATCHES,
  RUNN_SYMBOL_CONTAINS,
  RUNN_SYMBOL_STARTS_WITH,
  RUNN_SYMBOL_ENDS_WITH,
  RUNN_SYMBOL_RANGE,
  RUNN_SYMBOL_PLUS,
  RUNN_SYMBOL_MINUS,
  RUNN_SYMBOL_TIMES,
  RUNN_SYMBOL_DIVIDE,
  RUNN_SYMBOL_REMAINDER,
  RUNN_SYMBOL_POWER,
  RUNN_SYMBOL_COALESCE,
  RUNN_SYMBOL_NOT,
  RUNN_SYMBOL_DOT,
  RUNN_SYMBOL_OPTIONAL_DOT,
  RUNN_SYMBOL_QUESTION,
  RUNN_SYMBOL_COLON,
  RUNN_SYMBOL_COMMA,
  RUNN_SYMBOL_SEMICOLON,
  RUNN_SYMBOL_ASSIGN,
  RUNN_SYMBOL_OPEN_PAREN,
  RUNN_SYMBOL_OPEN_BRACKET,
  RUNN_SYMBOL_OPEN_BRACE,
  RUNN_SYMBOL_CLOSE_PAREN,
  RUNN_SYMBOL_CLOSE_BRACKET,
  RUNN_SYMBOL_CLOSE_BRACE,
  RUNN_SYMBOL_LET,
  RUNN_SYMBOL_IF,
  RUNN_SYMBOL_ELSE,
  RUNN_SYMBOL_TRUE,
  RUNN_SYMBOL_FALSE,
  RUNN_SYMBOL_NIL,
} RunnSymbol;

typedef struct
{
  RunnTokenKind kind;
  RunnSymbol symbol;
  RunnSpan span;
} RunnToken;

/* The RunnTokens of any text, however broken; only white space lies between them. A NUL must
 * follow @source. */
GArray *runn_tokenize (const char *source, gsize length, RunnExprSyntax syntax);

const char *runn_symbol_get_spelling (RunnSymbol symbol);

/* The value that a number or string token spells. */
RunnValue *runn_token_decode (const RunnToken *self, const char *source, GError **error);

G_END_DECLS

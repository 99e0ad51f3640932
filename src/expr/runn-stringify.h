#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* A value as string() writes it: `<nil>`, `[a b]`, `map[a:1]`. */
RunnValue *runn_stringify (RunnValue *value);

/* The end of the character at @at. A byte that is not UTF-8 counts as one, U+FFFD. */
const char *runn_read_character (const char *at, const char *end, gunichar *character);

G_END_DECLS

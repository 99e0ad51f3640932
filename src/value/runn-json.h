#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* Strict RFC 8259 into one arena. Integers stay exact, with RUNN_ROLE_FLOAT. An error's message
 * has the line and column. */
RunnValue *runn_json_read (const char *text, gsize length, GError **error);
/* Reads the first value and tolerates what follows; *@end is past it and any white space. */
RunnValue *runn_json_read_first (const char *text, gsize length, gsize *end, GError **error);

typedef enum
{
  RUNN_JSON_COMPACT = 0,
  RUNN_JSON_INDENT = 1 << 0, /* two spaces */
  RUNN_JSON_SORT_KEYS = 1 << 1,
  RUNN_JSON_ESCAPE_HTML = 1 << 2, /* < > & as \u003c and so on */
  RUNN_JSON_NO_ROWS_AS_NULL = 1 << 3,
  /* What requests, `toJSON` and `dump` write. */
  RUNN_JSON_CANONICAL = RUNN_JSON_SORT_KEYS | RUNN_JSON_ESCAPE_HTML | RUNN_JSON_NO_ROWS_AS_NULL,
} RunnJsonStyle;

/* Bytes become base64, times RFC 3339, durations nanoseconds, functions "[func]", and invalid UTF-8
 * U+FFFD. Fails only on NaN and infinity, for which it writes null and goes on. */
gboolean runn_json_write (GString *out, RunnValue *value, RunnJsonStyle style, GError **error);
void runn_json_write_string (GString *out, const char *text, gsize length, RunnJsonStyle style);
char *runn_json_to_string (RunnValue *value, RunnJsonStyle style); /* for display: never fails */

G_END_DECLS

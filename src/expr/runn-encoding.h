#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum
{
  RUNN_BASE64_STANDARD, /* padded; line breaks are skipped */
  RUNN_BASE64_URL,      /* `-` and `_`, without padding */
} RunnBase64;

void runn_base64_encode (GString *out, const void *data, gsize length, RunnBase64 alphabet);
/* NULL if @text is not in that form. */
GString *runn_base64_decode (const char *text, gsize length, RunnBase64 alphabet);

/* Keeps letters, digits, `-_.~` and what is in @allowed. */
void runn_percent_encode (GString *out, const char *text, gsize length, const char *allowed);
/* The same for a name or value in a query, where a space is `+`. */
void runn_query_encode (GString *out, const char *text, gsize length);

G_END_DECLS

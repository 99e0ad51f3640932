#include "config.h"

#include "runn-lsp.h"

#include <stdio.h>

#include "runn-error.h"
#include "runn-json.h"

#define LENGTH_HEADER "content-length:"
#define MAX_MESSAGE_SIZE (64 << 20)

static GBytes *
read_body (GDataInputStream *input, const char *header, GError **error)
{
  guint64 length;
  if (header == NULL ||
      !g_ascii_string_to_unsigned (header, 10, 0, MAX_MESSAGE_SIZE, &length, NULL))
    {
      g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_SYNTAX,
                           "a message needs a Content-Length of at most 64 MiB");
      return NULL;
    }
  g_autofree char *body = g_malloc0 (length + 1);
  gsize count;
  if (!g_input_stream_read_all (G_INPUT_STREAM (input), body, length, &count, NULL, error) ||
      count < length)
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&body), length);
}

GBytes *
runn_lsp_receive (GDataInputStream *input, GError **error)
{
  g_autofree char *length = NULL;
  for (gboolean has_header = FALSE;;)
    {
      g_autofree char *line = g_data_input_stream_read_line (input, NULL, NULL, error);
      if (line == NULL)
        return NULL;
      if (*g_strstrip (line) == '\0' && has_header)
        return read_body (input, length, error);
      has_header = *line != '\0';
      if (length == NULL && g_ascii_strncasecmp (line, LENGTH_HEADER, strlen (LENGTH_HEADER)) == 0)
        length = g_strdup (g_strchug (line + strlen (LENGTH_HEADER)));
    }
}

void
runn_lsp_send (RunnValue *message_take)
{
  g_autoptr (RunnValue) message = message_take;
  g_autoptr (RunnValue) whole = runn_map_with (message, "jsonrpc", runn_lsp_string ("2.0"));
  g_autofree char *body = runn_json_to_string (whole, RUNN_JSON_COMPACT);
  /* One call, as stdio then keeps the messages of two threads apart. */
  printf ("Content-Length: %zu\r\n\r\n%s", strlen (body), body);
  (void) fflush (stdout);
}

RunnValue *
runn_lsp_string (const char *text)
{
  return text != NULL ? runn_value_new_string (text, -1) : NULL;
}

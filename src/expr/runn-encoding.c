#include "config.h"

#include "runn-encoding.h"

#include <string.h>

void
runn_base64_encode (GString *out, const void *data, gsize length, RunnBase64 alphabet)
{
  g_autofree char *text = g_base64_encode (data, length);
  if (alphabet == RUNN_BASE64_URL)
    g_strdelimit (g_strdelimit (g_strdelimit (text, "+", '-'), "/", '_'), "=", '\0');
  g_string_append (out, text);
}

GString *
runn_base64_decode (const char *text, gsize length, RunnBase64 alphabet)
{
  g_autoptr (GString) data = g_string_new_len (text, (gssize) length);
  if (alphabet == RUNN_BASE64_URL)
    {
      g_strdelimit (g_strdelimit (g_strdelimit (data->str, "+/=", '!'), "-", '+'), "_", '/');
      g_string_append_len (data, "===", (gssize) (-length % 4));
    }

  /* GLib skips whatever it does not know. */
  gsize digits = 0, padding = 0;
  for (const char *at = data->str; at < data->str + data->len; at++)
    if (*at == '=')
      padding++;
    else if (padding == 0 && (g_ascii_isalnum (*at) || *at == '+' || *at == '/'))
      digits++;
    else if (*at != '\n' && *at != '\r')
      return NULL;
  if (padding > 2 || (digits + padding) % 4 != 0)
    return NULL;

  gsize size = 0;
  if (digits > 0)
    g_base64_decode_inplace (data->str, &size);
  return g_string_truncate (g_steal_pointer (&data), size);
}

void
runn_percent_encode (GString *out, const char *text, gsize length, const char *allowed)
{
  g_autofree char *encoded = g_uri_escape_bytes ((const guint8 *) text, length, allowed);
  g_string_append (out, encoded);
}

void
runn_query_encode (GString *out, const char *text, gsize length)
{
  gsize start = out->len;
  runn_percent_encode (out, text, length, " ");
  g_strdelimit (out->str + start, " ", '+');
}

#include "config.h"

#include "runn-http-headers.h"

#include "runn-error.h"
#include "runn-format.h"
#include "runn-json.h"

static RunnValue *
new_canonical_name (const char *name)
{
  g_autofree char *text = g_strdup (name);
  for (char *at = text; *at != '\0'; at++)
    *at = at == text || at[-1] == '-' ? g_ascii_toupper (*at) : g_ascii_tolower (*at);
  return runn_value_new_string (text, -1);
}

static RunnValue **
find_entry (RunnBuilder *self, const char *name)
{
  for (gsize i = 0; i < self->length; i += 2)
    if (g_ascii_strcasecmp (runn_value_get_string (self->items[i]), name) == 0)
      return self->items + i;
  return NULL;
}

void
runn_http_headers_add (RunnBuilder *self, const char *name, RunnValue *line_take)
{
  g_autoptr (RunnValue) key = new_canonical_name (name);
  RunnValue **entry = find_entry (self, runn_value_get_string (key));
  if (entry == NULL)
    runn_builder_put_entry (self, key, runn_list_new (&line_take, 1));
  else
    runn_value_replace (&entry[1], runn_list_with_appended (entry[1], line_take));
}

static gboolean
add_written_line (RunnBuilder *self, const char *name, RunnValue *value, GError **error)
{
  g_autoptr (RunnValue) text = runn_value_to_text (value);
  const char *start = runn_value_get_string (text);
  const char *end = start + runn_value_get_length (text);
  while (start < end && g_ascii_isspace (*start))
    start++;
  while (start < end && g_ascii_isspace (end[-1]))
    end--;

  for (const char *at = start; at < end; at++)
    if (g_ascii_iscntrl (*at) && *at != '\t')
      {
        g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                     "the value of the header %s holds a line break or another control character",
                     name);
        return FALSE;
      }
  runn_http_headers_add (self, name, runn_value_new_string (start, end - start));
  return TRUE;
}

static gboolean
add_written_header (RunnBuilder *self, RunnValue *key, RunnValue *value, GError **error)
{
  const char *name = runn_value_get_string (key);
  if (!runn_http_is_token (name, runn_value_get_length (key)))
    {
      g_autoptr (GString) shown = g_string_new (NULL);
      runn_json_write_string (shown, name, strlen (name), RUNN_JSON_COMPACT);
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "%s cannot be the name of a header",
                   shown->str);
      return FALSE;
    }
  if (g_ascii_strcasecmp (name, "Content-Length") == 0 ||
      g_ascii_strcasecmp (name, "Transfer-Encoding") == 0)
    return TRUE;

  if (!runn_value_is (value, RUNN_VALUE_LIST))
    return add_written_line (self, name, value, error);
  for (gsize i = 0; i < runn_value_get_length (value); i++)
    if (!add_written_line (self, name, runn_list_get (value, i), error))
      return FALSE;
  return TRUE;
}

gboolean
runn_http_headers_add_written (RunnBuilder *self, RunnValue *written, GError **error)
{
  if (runn_value_is_nothing (written))
    return TRUE;
  if (!runn_value_is (written, RUNN_VALUE_MAP))
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                   "headers must be a map of names to values, not %s",
                   runn_value_describe_kind (written));
      return FALSE;
    }
  for (gsize i = 0; i < runn_value_get_length (written); i++)
    if (!add_written_header (self, runn_map_get_key (written, i), runn_map_get_value (written, i),
                             error))
      return FALSE;
  return TRUE;
}

const char *
runn_http_headers_peek (RunnBuilder *self, const char *name)
{
  RunnValue **entry = find_entry (self, name);
  return entry == NULL ? NULL : runn_value_get_string (runn_list_get (entry[1], 0));
}

void
runn_http_headers_remove (RunnBuilder *self, const char *name)
{
  RunnValue **entry = find_entry (self, name);
  if (entry == NULL)
    return;
  runn_value_unref (entry[0]);
  runn_value_unref (entry[1]);
  self->length -= 2;
  memmove (entry, entry + 2, (self->items + self->length - entry) * sizeof (RunnValue *));
}

RunnValue *
runn_http_headers_end (RunnBuilder *self)
{
  return runn_value_with_role (runn_builder_end_map (self), RUNN_ROLE_HEADERS);
}

const char *
runn_http_headers_get_first (RunnValue *headers, const char *name)
{
  RunnValue *lines = runn_map_get (headers, name);
  return lines == NULL ? NULL : runn_value_get_string (runn_list_get (lines, 0));
}

char *
runn_http_basic_credentials (const char *user, const char *password)
{
  g_autofree char *pair = g_strconcat (user, ":", password, NULL);
  g_autofree char *encoded = g_base64_encode ((const guchar *) pair, strlen (pair));
  return g_strconcat ("Basic ", encoded, NULL);
}

gboolean
runn_http_is_token (const char *text, gsize length)
{
  for (gsize i = 0; i < length; i++)
    if (!g_ascii_isalnum (text[i]) && (text[i] == '\0' || !strchr ("-!#$%&'*+.^_`|~", text[i])))
      return FALSE;
  return length > 0;
}

#include "config.h"

#include "runn-curl.h"

#include "runn-hole.h"

/* A body file that is larger stays a file. */
#define MAX_INLINED_SIZE (64 << 10)

void
runn_curl_payload_clear (RunnCurlPayload *self)
{
  g_autoptr (GString) data = self->data;
  g_autoptr (GString) query = self->query;
  g_free (self->path);
  runn_value_replace (&self->parts, NULL);
  *self = (RunnCurlPayload){ 0 };
}

static GString *
start_piece (GString **pieces, const char *separator)
{
  if (*pieces == NULL)
    *pieces = g_string_new (NULL);
  return g_string_append (*pieces, (*pieces)->len > 0 ? separator : "");
}

/* `text`, `=text`, `name=text`, `@file` or `name@file`. */
static gboolean
append_encoded (RunnReading *reading, const char *value, GString *out, GError **error)
{
  const char *sign = strchr (value, '=') != NULL ? strchr (value, '=') : strchr (value, '@');
  const char *rest = sign != NULL ? sign + 1 : value;
  g_autoptr (GString) content =
      sign != NULL && *sign == '@' ? runn_reading_load (reading, rest, error) : g_string_new (rest);
  if (content == NULL)
    return FALSE;
  if (sign != NULL && sign > value)
    g_string_append_c (g_string_append_len (out, value, sign - value), '=');
  g_autofree char *escaped = runn_holes_escape (content->str, content->len);
  for (const char *at = escaped; *at != '\0'; at++)
    {
      gboolean is_space = strncmp (at, "%20", 3) == 0;
      g_string_append_c (out, is_space ? '+' : *at);
      at += is_space ? 2 : 0;
    }
  return TRUE;
}

static gboolean
append_data (RunnReading *reading, const RunnCurlSetting *setting, GString *out, GError **error)
{
  if (setting->meaning == RUNN_CURL_DATA_URLENCODE)
    return append_encoded (reading, setting->value, out, error);
  if (setting->meaning == RUNN_CURL_DATA_RAW || *setting->value != '@')
    {
      g_string_append (out, setting->value);
      return TRUE;
    }

  g_autoptr (GString) content = runn_reading_load (reading, setting->value + 1, error);
  for (gsize i = 0; content != NULL && i < content->len; i++)
    if (setting->meaning != RUNN_CURL_DATA || strchr ("\r\n", content->str[i]) == NULL)
      g_string_append_c (out, content->str[i]);
  return content != NULL;
}

static gboolean
is_data (const RunnCurlSetting *setting)
{
  return setting->meaning == RUNN_CURL_JSON ||
         (setting->meaning >= RUNN_CURL_DATA && setting->meaning <= RUNN_CURL_DATA_URLENCODE);
}

/* The name in a `@file` that is the whole body, or NULL. */
static const char *
find_lone_file (const RunnCurlTransfer *self)
{
  const RunnCurlSetting *found = NULL;
  for (const RunnCurlSetting *setting = self->first; setting < self->end; setting++)
    {
      if (is_data (setting) && found != NULL)
        return NULL;
      found = is_data (setting) ? setting : found;
    }
  return found == NULL || *found->value != '@' || found->meaning == RUNN_CURL_DATA_RAW ||
                 found->meaning == RUNN_CURL_DATA_URLENCODE ||
                 runn_curl_get_last (self, RUNN_CURL_GET) != NULL
             ? NULL
             : found->value + 1;
}

static gboolean
read_data (const RunnCurlTransfer *self, RunnCurlPayload *payload, GError **error)
{
  gboolean is_query = runn_curl_get_last (self, RUNN_CURL_GET) != NULL;
  GString **pieces = is_query ? &payload->query : &payload->data;
  g_autoptr (GError) fault = NULL;
  for (const RunnCurlSetting *setting = self->first; setting < self->end && !fault; setting++)
    if (is_data (setting))
      append_data (self->reading, setting,
                   start_piece (pieces, setting->meaning == RUNN_CURL_JSON ? "" : "&"), &fault);

  const char *file = find_lone_file (self);
  gboolean is_changed = runn_curl_get_last (self, RUNN_CURL_DATA) != NULL;
  if (file != NULL &&
      (fault != NULL ||
       (!is_changed && (payload->data->len > MAX_INLINED_SIZE ||
                        !g_utf8_validate_len (payload->data->str, payload->data->len, NULL)))))
    payload->path = runn_reading_refer_to (self->reading, file);
  if (payload->path != NULL)
    g_string_free (g_steal_pointer (&payload->data), TRUE);
  else if (fault != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&fault));
      return FALSE;
    }
  return TRUE;
}

static gboolean
append_query (RunnReading *reading, const char *value, GString *out, GError **error)
{
  if (*value != '+')
    return append_encoded (reading, value, out, error);
  g_string_append (out, value + 1);
  return TRUE;
}

gboolean
runn_curl_read_payload (const RunnCurlTransfer *self, RunnCurlPayload *payload, GError **error)
{
  if (!read_data (self, payload, error))
    return FALSE;
  g_auto (RunnBuilder) parts = RUNN_BUILDER_INIT;
  for (const RunnCurlSetting *setting = self->first; setting < self->end; setting++)
    {
      if (setting->meaning == RUNN_CURL_QUERY &&
          !append_query (self->reading, setting->value, start_piece (&payload->query, "&"), error))
        return FALSE;
      if ((setting->meaning == RUNN_CURL_FORM || setting->meaning == RUNN_CURL_FORM_STRING) &&
          !runn_curl_read_parts (self->reading, setting, &parts, error))
        return FALSE;
    }
  if (parts.length > 0)
    payload->parts = runn_builder_end_list (&parts);

  int bodies = (payload->data != NULL || payload->path != NULL) + (payload->parts != NULL) +
               (runn_curl_get_last (self, RUNN_CURL_UPLOAD) != NULL);
  return bodies <= 1 ||
         runn_refuse (error, "a request has one body, so only one of --data, --form and "
                             "--upload-file can be used");
}

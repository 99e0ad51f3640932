#include "config.h"

#include "runn-curl.h"

#include "runn-hole.h"
#include "runn-http-headers.h"

const char *
runn_curl_get_last (const RunnCurlTransfer *self, RunnCurlMeaning meaning)
{
  const char *value = NULL;
  for (const RunnCurlSetting *setting = self->first; setting < self->end; setting++)
    if (setting->meaning == meaning)
      value = setting->value;
  return value;
}

static void
set_file_option (const RunnCurlTransfer *self,
                 RunnSketch *sketch,
                 const char *key,
                 const char *name)
{
  char *path = name == NULL ? NULL : runn_reading_refer_to (self->reading, name);
  if (path != NULL)
    runn_map_set (&sketch->runner_options, key, runn_value_new_string_take (path));
}

static void
apply_tls (const RunnCurlTransfer *self, RunnSketch *sketch)
{
  if (g_str_has_prefix (sketch->origin, "http://"))
    return;
  if (runn_curl_get_last (self, RUNN_CURL_INSECURE) != NULL)
    runn_map_set (&sketch->runner_options, "skipVerify", runn_value_bool (TRUE));
  set_file_option (self, sketch, "cacert", runn_curl_get_last (self, RUNN_CURL_CACERT));

  const char *written = runn_curl_get_last (self, RUNN_CURL_CERT);
  if (written == NULL)
    return;
  g_autofree char *certificate = g_strndup (written, strcspn (written, ":"));
  const char *key = runn_curl_get_last (self, RUNN_CURL_KEY);
  if (!g_str_equal (certificate, written))
    runn_note (self->reading->notes, "the password in --cert was left out: a runner needs its key "
                                     "unencrypted");
  set_file_option (self, sketch, "cert", certificate);
  set_file_option (self, sketch, "key", key != NULL ? key : certificate);
}

static void
apply_time_limit (const RunnCurlTransfer *self, RunnSketch *sketch)
{
  const char *seconds = runn_curl_get_last (self, RUNN_CURL_MAX_TIME);
  if (seconds == NULL)
    return;
  if (seconds[strspn (seconds, "." G_CSET_DIGITS)] != '\0' && !runn_holes_exist (seconds))
    runn_note (self->reading->notes, "--max-time is not a number of seconds, and was left out");
  else if (seconds[strspn (seconds, ".0")] != '\0')
    sketch->timeout = g_strconcat (seconds, "s", NULL);
}

static gboolean
apply_upload (const RunnCurlTransfer *self, const char *name, RunnSketch *sketch, GError **error)
{
  g_autofree char *path = runn_reading_refer_to (self->reading, name);
  if (path == NULL)
    {
      g_autoptr (GString) data = runn_reading_load (self->reading, name, error);
      if (data != NULL)
        runn_sketch_set_data (sketch, data->str, data->len);
      return data != NULL;
    }

  runn_sketch_set_file (sketch, path);
  gsize length = strcspn (sketch->target, "?");
  if (length > 0 && sketch->target[length - 1] == '/' && !g_str_equal (name, "-"))
    {
      g_autofree char *base = g_path_get_basename (name);
      g_autofree char *segment = runn_holes_escape (base, strlen (base));
      g_autofree char *folder = sketch->target;
      sketch->target = g_strdup_printf ("%.*s%s%s", (int) length, folder, segment, folder + length);
    }
  return TRUE;
}

static void
apply_payload (const RunnCurlPayload *payload, RunnSketch *sketch)
{
  if (payload->query != NULL && payload->query->len > 0)
    {
      g_autofree char *target = sketch->target;
      const char *mark = strchr (target, '?');
      sketch->target = g_strconcat (target,
                                    mark == NULL      ? "?"
                                    : mark[1] != '\0' ? "&"
                                                      : "",
                                    payload->query->str, NULL);
    }
  if ((payload->data != NULL || payload->path != NULL) &&
      runn_sketch_get_header (sketch, "Content-Type") == NULL)
    runn_sketch_add_header (sketch, "Content-Type", "application/x-www-form-urlencoded");

  if (payload->data != NULL)
    runn_sketch_set_data (sketch, payload->data->str, payload->data->len);
  else if (payload->path != NULL)
    runn_sketch_set_file (sketch, payload->path);
  else if (payload->parts != NULL)
    runn_sketch_set_parts (sketch, runn_value_ref (payload->parts));
}

static gboolean
apply_method (const RunnCurlTransfer *self, gboolean uploads, RunnSketch *sketch, GError **error)
{
  const char *method = runn_curl_get_last (self, RUNN_CURL_METHOD);
  if (method == NULL && runn_curl_get_last (self, RUNN_CURL_HEAD) != NULL)
    method = "HEAD";
  else if (method == NULL)
    method = uploads ? "PUT" : runn_map_get (sketch->request, "body") != NULL ? "POST" : "GET";
  if (!runn_http_is_token (method, strlen (method)))
    return runn_refuse (error, "\"%s\" cannot be an HTTP method", method);
  sketch->method = runn_holes_exist (method) ? g_strdup (method) : g_ascii_strup (method, -1);
  return TRUE;
}

static gboolean
add_request (const RunnCurlTransfer *self,
             const char *url,
             const RunnCurlPayload *payload,
             const char *upload,
             GError **error)
{
  g_autoptr (RunnSketch) sketch = runn_sketch_new (RUNN_SKETCH_HTTP, "curl");
  g_autofree char *url_user = NULL;
  if (!runn_curl_apply_url (self, url, sketch, &url_user, error) ||
      !runn_curl_apply_headers (self, url_user, sketch, error))
    return FALSE;
  apply_payload (payload, sketch);
  if ((upload != NULL && !apply_upload (self, upload, sketch, error)) ||
      !apply_method (self, upload != NULL, sketch, error))
    return FALSE;

  sketch->stops_at_redirects = runn_curl_get_last (self, RUNN_CURL_LOCATION) == NULL;
  runn_curl_apply_routes (self, sketch);
  apply_tls (self, sketch);
  apply_time_limit (self, sketch);
  g_ptr_array_add (self->reading->sketches, g_steal_pointer (&sketch));
  return TRUE;
}

static GPtrArray *
list_urls (const RunnCurlTransfer *self, const char *written, GError **error)
{
  if (runn_curl_get_last (self, RUNN_CURL_GLOB_OFF) == NULL)
    return runn_curl_expand_globs (written, error);
  GPtrArray *urls = g_ptr_array_new ();
  g_ptr_array_add (urls, (gpointer) written);
  return urls;
}

/* Each -T goes with the URL of the same rank. */
static const char *
take_upload (const RunnCurlTransfer *self, const RunnCurlSetting **next)
{
  while (*next < self->end && (*next)->meaning != RUNN_CURL_UPLOAD)
    (*next)++;
  return *next < self->end ? (*next)++->value : NULL;
}

static gboolean
read_transfer (const RunnCurlTransfer *self, GError **error)
{
  if (runn_curl_get_last (self, RUNN_CURL_URL) == NULL)
    return runn_refuse (error, "the curl command has no URL");
  g_auto (RunnCurlPayload) payload = { 0 };
  if (!runn_curl_read_payload (self, &payload, error))
    return FALSE;

  const RunnCurlSetting *next_upload = self->first;
  for (const RunnCurlSetting *setting = self->first; setting < self->end; setting++)
    {
      if (setting->meaning != RUNN_CURL_URL)
        continue;
      const char *upload = take_upload (self, &next_upload);
      g_autoptr (GPtrArray) urls = list_urls (self, setting->value, error);
      if (urls == NULL)
        return FALSE;
      for (guint i = 0; i < urls->len; i++)
        if (!add_request (self, urls->pdata[i], &payload, upload, error))
          return FALSE;
    }
  return TRUE;
}

gboolean
runn_read_curl (RunnReading *self, const char *const *words, GError **error)
{
  g_autoptr (GArray) settings = runn_curl_read_options (words, self->notes, error);
  if (settings == NULL)
    return FALSE;
  g_array_append_vals (settings, &(RunnCurlSetting){ RUNN_CURL_NEXT, "" }, 1);

  RunnCurlTransfer transfer = { self, &g_array_index (settings, RunnCurlSetting, 0), NULL };
  for (guint i = 0; i < settings->len; i++)
    {
      transfer.end = &g_array_index (settings, RunnCurlSetting, i);
      if (transfer.end->meaning != RUNN_CURL_NEXT)
        continue;
      if (!read_transfer (&transfer, error))
        return FALSE;
      transfer.first = transfer.end + 1;
    }
  return TRUE;
}

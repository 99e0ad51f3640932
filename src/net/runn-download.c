#include "config.h"

#include "runn-download.h"

#include "runn-duration.h"
#include "runn-error.h"
#include "runn-http-fetch.h"
#include "runn-http-headers.h"
#include "runn-soup-transport.h"

#define TIMEOUT (60 * RUNN_SECOND)

static RunnValue *
read_environment (void)
{
  g_auto (GStrv) names = g_listenv ();
  g_auto (RunnBuilder) variables = RUNN_BUILDER_INIT;
  for (GStrv name = names; *name != NULL; name++)
    runn_builder_put (&variables, *name, runn_value_new_string (g_getenv (*name), -1));
  return runn_builder_end_map (&variables);
}

static RunnValue *
new_headers (const RunnHttpUrl *url)
{
  g_auto (RunnBuilder) headers = RUNN_BUILDER_INIT;
  if (url->user != NULL)
    runn_http_headers_add (
        &headers, "Authorization",
        runn_value_new_string_take (runn_http_basic_credentials (url->user, url->password)));
  return runn_http_headers_end (&headers);
}

static void
store_result_cb (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static gboolean
wait_for_fetch (RunnHttpFetch *fetch, GError **error)
{
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_main_context_push_thread_default (context);

  const char *named = g_getenv ("SSL_CERT_FILE");
  g_autofree char *authorities =
      named != NULL && *named != '\0' ? g_canonicalize_filename (named, NULL) : NULL;
  RunnTlsSettings tls = { .ca_file = authorities };
  RunnHttpTransport *transport = runn_soup_transport_new (&tls);
  g_autoptr (GAsyncResult) result = NULL;
  runn_http_fetch_async (fetch, transport, NULL, store_result_cb, &result);
  while (result == NULL)
    g_main_context_iteration (context, TRUE);
  gboolean succeeded = runn_http_fetch_finish (result, error);

  /* Connections close through sources of the context. */
  g_clear_object (&result);
  g_object_unref (transport);
  while (g_main_context_iteration (context, FALSE))
    continue;
  g_main_context_pop_thread_default (context);
  return succeeded;
}

static gboolean
has_insecure_hop (RunnValue *redirects)
{
  for (gsize i = 0; redirects != NULL && i < runn_value_get_length (redirects); i++)
    {
      RunnValue *headers = runn_map_get (runn_list_get (redirects, i), "headers");
      const char *location = runn_http_headers_get_first (headers, "Location");
      if (location != NULL && g_strcmp0 (g_uri_peek_scheme (location), "http") == 0)
        return TRUE;
    }
  return FALSE;
}

GBytes *
runn_download (const char *url, GError **error)
{
  RunnHttpUrl *address = runn_http_url_parse (url, error);
  if (address == NULL)
    return NULL;
  g_autoptr (RunnValue) environment = read_environment ();
  g_auto (RunnHttpFetch) fetch = {
    .method = g_strdup ("GET"),
    .url = address,
    .headers = new_headers (address),
    .jar = runn_value_empty_list (),
    .environment = environment,
    .timeout = TIMEOUT,
    .follows_redirects = TRUE,
  };
  if (!wait_for_fetch (&fetch, error))
    return NULL;

  if (g_str_has_prefix (url, "https://") && has_insecure_hop (fetch.redirects))
    g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_FAILED,
                         "the server redirects to an address that is not https://");
  else if (fetch.status == 404)
    g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "the server answered 404");
  else if (fetch.status / 100 != 2)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "the server answered %u", fetch.status);
  else if (fetch.decoding_error != NULL)
    g_propagate_error (error, g_steal_pointer (&fetch.decoding_error));
  else
    return runn_value_dup_bytes (fetch.reply_body);
  return NULL;
}

char *
runn_download_dup_name (const char *location)
{
  g_autoptr (GRegex) private_parts = g_regex_new ("(?<=://)[^/]*@|\\?.*", G_REGEX_RAW, 0, NULL);
  return g_str_has_prefix (location, "https://") || g_str_has_prefix (location, "http://")
             ? g_regex_replace_literal (private_parts, location, -1, 0, "", 0, NULL)
             : g_strdup (location);
}

void
runn_download_prefix_error (GError **error, const char *location)
{
  g_autofree char *name = runn_download_dup_name (location);
  g_prefix_error (error, "cannot fetch %s: ", name);
}

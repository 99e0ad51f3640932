#include "config.h"

#include "runn-http-settings.h"

#include "common/runn-option.h"
#include "runn-duration.h"
#include "runn-format.h"
#include "runn-http-headers.h"
#include "runn-soup-transport.h"

static gboolean
read_endpoint (RunnHttpSettings *self, GError **error)
{
  const char *endpoint = NULL;
  if (runn_value_is (self->definition, RUNN_VALUE_STRING))
    endpoint = runn_value_get_string (self->definition);
  if (!runn_option_read_string (self->definition, "endpoint", &endpoint, error))
    return FALSE;
  self->endpoint = runn_http_url_parse (endpoint != NULL ? endpoint : "", error);
  if (self->endpoint == NULL)
    g_prefix_error (error, "the endpoint is ");
  return self->endpoint != NULL;
}

static gboolean
read_trace (RunnHttpSettings *self, GError **error)
{
  RunnValue *trace = runn_map_get (self->definition, "trace");
  if (!runn_value_is (trace, RUNN_VALUE_MAP))
    return runn_option_read_bool (self->definition, "trace", &self->trace, error);
  return runn_option_read_bool (trace, "enable", &self->trace, error) &&
         runn_option_read_string (trace, "headerName", &self->trace_header, error) &&
         (runn_http_is_token (self->trace_header, strlen (self->trace_header)) ||
          runn_refuse (error, "`headerName` cannot be the name of a header"));
}

static gboolean
read_validation (RunnHttpSettings *self, const RunnRunnerSetup *setup, GError **error)
{
  if (!runn_option_read_bool (self->definition, "skipValidateRequest", &self->skips_request,
                              error) ||
      !runn_option_read_bool (self->definition, "skipValidateResponse", &self->skips_response,
                              error))
    return FALSE;
  return (self->skips_request && self->skips_response) ||
         runn_http_document_find (self->definition, setup, &self->document, error);
}

static gboolean
read_path (RunnValue *definition,
           const char *key,
           const RunnRunnerSetup *setup,
           char **path,
           GError **error)
{
  const char *reference = NULL;
  if (!runn_option_read_string (definition, key, &reference, error))
    return FALSE;
  if (reference == NULL)
    return TRUE;
  g_autofree char *resolved = runn_loader_resolve (setup->loader, setup->book, reference, error);
  if (resolved == NULL)
    return FALSE;
  *path = g_canonicalize_filename (resolved, runn_loader_get_directory (setup->loader));
  return g_file_test (*path, G_FILE_TEST_EXISTS) ||
         runn_refuse (error, "`%s`: there is no file %s", key, reference);
}

/* Runners with the same TLS settings share one transport, and so their connections. */
static RunnHttpTransport *
get_transport (GHashTable *pool, const RunnTlsSettings *tls)
{
  g_autofree char *key = g_strjoin ("\n", tls->skips_verification ? "http unverified" : "http",
                                    tls->ca_file != NULL ? tls->ca_file : "", tls->certificate_file,
                                    tls->key_file, NULL);
  RunnHttpTransport *transport = g_hash_table_lookup (pool, key);
  if (transport == NULL)
    {
      transport = runn_soup_transport_new (tls);
      g_hash_table_insert (pool, g_steal_pointer (&key), transport);
    }
  return transport;
}

static gboolean
read_transport (RunnHttpSettings *self, const RunnRunnerSetup *setup, GError **error)
{
  g_autofree char *ca_file = NULL;
  g_autofree char *certificate_file = NULL;
  g_autofree char *key_file = NULL;
  gboolean skips_verification = FALSE;
  if (!runn_option_read_bool (self->definition, "skipVerify", &skips_verification, error) ||
      !read_path (self->definition, "cacert", setup, &ca_file, error))
    return FALSE;
  if (runn_option_is_set (self->definition, "cert") &&
      runn_option_is_set (self->definition, "key") &&
      (!read_path (self->definition, "cert", setup, &certificate_file, error) ||
       !read_path (self->definition, "key", setup, &key_file, error)))
    return FALSE;

  RunnTlsSettings tls = { ca_file, certificate_file, key_file, skips_verification };
  self->transport = g_object_ref (get_transport (setup->pool, &tls));
  return TRUE;
}

gboolean
runn_http_settings_read (RunnHttpSettings *self,
                         RunnValue *definition,
                         const RunnRunnerSetup *setup,
                         GError **error)
{
  *self = (RunnHttpSettings){
    .definition = runn_value_ref (definition),
    .timeout = 30 * RUNN_SECOND,
    .trace = RUNN_OPTION_UNSET,
    .trace_header = "X-Runn-Trace",
  };
  if (runn_option_is_set (definition, "multipartBoundary"))
    self->boundary = runn_value_to_text (runn_map_get (definition, "multipartBoundary"));
  return read_endpoint (self, error) && read_trace (self, error) &&
         runn_option_read_duration (definition, "timeout", &self->timeout, error) &&
         runn_option_read_bool (definition, "notFollowRedirect", &self->ignores_redirects, error) &&
         runn_option_read_bool (definition, "useCookie", &self->uses_cookies, error) &&
         read_transport (self, setup, error) && read_validation (self, setup, error);
}

void
runn_http_settings_clear (RunnHttpSettings *self)
{
  runn_value_replace (&self->definition, NULL);
  runn_value_replace (&self->boundary, NULL);
  g_clear_pointer (&self->endpoint, runn_http_url_free);
  g_clear_object (&self->transport);
  g_clear_object (&self->document);
}

void
runn_http_settings_check (const RunnYamlNode *definition, RunnNotes *notes)
{
  static const char *const keys[] = {
    "endpoint",
    "timeout",
    "notFollowRedirect",
    "useCookie",
    "trace",
    "multipartBoundary",
    "cacert",
    "cert",
    "key",
    "skipVerify",
    "openapi3",
    "skipValidateRequest",
    "skipValidateResponse",
    "skipCircularReferenceCheck",
    NULL,
  };
  if (definition->kind != RUNN_YAML_MAP)
    return;
  runn_notes_check_keys (notes, definition, keys, "an HTTP runner");

  const RunnYamlNode *trace = runn_yaml_node_get (definition, "trace");
  if (trace != NULL && trace->kind == RUNN_YAML_MAP)
    runn_notes_check_keys (notes, trace, (const char *[]){ "enable", "headerName", NULL },
                           "a runner's trace");

  gboolean has_certificate = runn_option_is_set (definition->value, "cert");
  if (has_certificate != runn_option_is_set (definition->value, "key"))
    runn_notes_add (notes,
                    runn_yaml_node_get_key (definition, has_certificate ? "cert" : "key")->span,
                    "a client certificate is sent only if both `cert` and `key` are given");
}

#include "config.h"

#include "runn-http-document.h"

#include "common/runn-option.h"
#include "runn-download.h"

struct _RunnHttpDocument
{
  GObject parent_instance;
  RunnLoader *loader;
  char *location; /* an absolute path or a URL */
  char *name;     /* the same without what may be secret */
  gboolean allows_circles;

  GMutex mutex; /* held while it loads */
  RunnOpenapiContract *contract;
};

G_DEFINE_FINAL_TYPE (RunnHttpDocument, runn_http_document, G_TYPE_OBJECT)

typedef struct
{
  RunnHttpDocument *document;
  gboolean may_fetch;
  gboolean needs_network;
} Loading;

static GBytes *
read_part (const char *path, gpointer user_data, GError **error)
{
  Loading *loading = user_data;
  RunnHttpDocument *self = loading->document;
  if (!runn_openapi_is_url (path))
    return runn_loader_read_path (self->loader, path, error);

  g_autofree char *name = runn_download_dup_name (path);
  if (!runn_loader_require (self->loader, RUNN_SCOPE_READ_REMOTE, name, error))
    return NULL;
  loading->needs_network = TRUE;
  if (!loading->may_fetch)
    {
      runn_refuse (error, "%s is not fetched yet", name);
      return NULL;
    }
  GBytes *bytes = runn_download (g_str_equal (path, self->name) ? self->location : path, error);
  if (bytes == NULL)
    runn_download_prefix_error (error, path);
  return bytes;
}

/* Unless it @may_fetch, it succeeds with no contract where the network is needed. */
static gboolean
load (RunnHttpDocument *self, gboolean may_fetch, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  if (self->contract != NULL)
    return TRUE;

  Loading loading = { self, may_fetch, FALSE };
  g_autoptr (GError) cause = NULL;
  g_autoptr (RunnOpenapi) api = runn_openapi_read (self->name, read_part, &loading, &cause);
  if (loading.needs_network && !may_fetch)
    return TRUE;
  if (api == NULL)
    {
      g_propagate_prefixed_error (error, g_steal_pointer (&cause), "`openapi3`: ");
      return FALSE;
    }
  RunnOpenapiContract *contract = runn_openapi_contract_new (api, self->allows_circles, error);
  if (contract == NULL)
    g_prefix_error (error, "%s: ", runn_loader_shorten (self->loader, self->name));
  g_atomic_pointer_set (&self->contract, contract);
  return contract != NULL;
}

/* The first of the loader's `[runner:]location`s that is for this runner, or NULL. */
static const char *
find_default (const RunnRunnerSetup *setup)
{
  g_autofree char *own = g_strconcat (setup->name, ":", NULL);
  for (const char *const *item = runn_loader_get_api_documents (setup->loader); *item != NULL;
       item++)
    {
      const char *colon = *item + strcspn (*item, ":/");
      if (**item != '\0' && (*colon != ':' || g_str_has_prefix (colon, "://")))
        return *item;
      if (g_str_has_prefix (*item, own))
        return *item + strlen (own);
    }
  return NULL;
}

static char *
locate (const char *reference, gboolean is_own, const RunnRunnerSetup *setup, GError **error)
{
  if (runn_openapi_is_url (reference))
    return g_strdup (reference);
  g_autofree char *path = is_own || strstr (reference, "://") != NULL
                              ? runn_loader_resolve (setup->loader, setup->book, reference, error)
                              : g_strdup (reference);
  return path != NULL ? g_canonicalize_filename (path, runn_loader_get_directory (setup->loader))
                      : NULL;
}

gboolean
runn_http_document_find (RunnValue *definition,
                         const RunnRunnerSetup *setup,
                         RunnHttpDocument **document,
                         GError **error)
{
  const char *own = NULL;
  gboolean allows_circles = FALSE;
  if (!runn_option_read_string (definition, "openapi3", &own, error) ||
      !runn_option_read_bool (definition, "skipCircularReferenceCheck", &allows_circles, error))
    return FALSE;
  const char *reference = own ?: find_default (setup);
  if (reference == NULL)
    return TRUE;
  g_autofree char *location = locate (reference, own != NULL, setup, error);
  if (location == NULL)
    return FALSE;

  g_autofree char *key = g_strdup_printf ("openapi %d %s", allows_circles, location);
  RunnHttpDocument *known = g_hash_table_lookup (setup->pool, key);
  g_autoptr (RunnHttpDocument) self =
      known != NULL ? g_object_ref (known) : g_object_new (RUNN_TYPE_HTTP_DOCUMENT, NULL);
  if (known == NULL)
    {
      self->loader = runn_loader_ref (setup->loader);
      self->name = runn_download_dup_name (location);
      self->location = g_steal_pointer (&location);
      self->allows_circles = allows_circles;
      if (!load (self, FALSE, error))
        return FALSE;
      g_hash_table_insert (setup->pool, g_steal_pointer (&key), g_object_ref (self));
    }
  *document = g_steal_pointer (&self);
  return TRUE;
}

RunnOpenapiContract *
runn_http_document_get_contract (RunnHttpDocument *self)
{
  return g_atomic_pointer_get (&self->contract);
}

gboolean
runn_http_document_fetch (RunnHttpDocument *self, GError **error)
{
  return load (self, TRUE, error);
}

static void
fetch_in_thread (GTask *task, gpointer self, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;
  if (runn_http_document_fetch (self, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
runn_http_document_fetch_async (RunnHttpDocument *self,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_return_on_cancel (task, TRUE);
  g_task_run_in_thread (task, fetch_in_thread);
}

gboolean
runn_http_document_fetch_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

static void
runn_http_document_finalize (GObject *object)
{
  RunnHttpDocument *self = RUNN_HTTP_DOCUMENT (object);
  g_clear_pointer (&self->contract, runn_openapi_contract_free);
  g_mutex_clear (&self->mutex);
  g_free (self->name);
  g_free (self->location);
  runn_loader_unref (self->loader);
  G_OBJECT_CLASS (runn_http_document_parent_class)->finalize (object);
}

static void
runn_http_document_class_init (RunnHttpDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_http_document_finalize;
}

static void
runn_http_document_init (RunnHttpDocument *self)
{
  g_mutex_init (&self->mutex);
}

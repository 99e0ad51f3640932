#include "config.h"

#include "runn-lsp.h"

#include "runn-book-file.h"

struct _RunnLspPublisher
{
  const RunnLoaderOptions *loading;
  GThread *thread;
  GMutex lock;
  GCond changed;
  GHashTable *waiting; /* the latest revision of each URI, until that is published */
  gint64 due;
  gboolean is_closing;
};

static GPtrArray *
get_diagnostics (RunnLspDocument *document, const RunnLoaderOptions *loading)
{
  if (g_once_init_enter (&document->diagnostics))
    {
      g_autoptr (RunnLoader) loader = runn_loader_new (loading);
      GPtrArray *found = runn_looks_like_runbook (document->text)
                             ? runn_diagnose (document->text, loader)
                             : g_ptr_array_new ();
      g_once_init_leave (&document->diagnostics, found);
    }
  return document->diagnostics;
}

static RunnValue *
describe (RunnLspDocument *document, const RunnDiagnostic *diagnostic)
{
  static const int severities[] = {
    [RUNN_SEVERITY_ERROR] = 1, [RUNN_SEVERITY_WARNING] = 2, [RUNN_SEVERITY_HINT] = 4
  };
  return runn_lsp_object ("range", runn_lsp_write_range (document, diagnostic->span), "severity",
                          runn_value_new_integer (severities[diagnostic->severity]), "code",
                          runn_lsp_string (diagnostic->code), "source", runn_lsp_string ("runn"),
                          "message", runn_lsp_string (diagnostic->message));
}

static void
publish (const char *uri, RunnValue *version, RunnValue *diagnostics)
{
  runn_lsp_send (runn_lsp_object (
      "method", runn_lsp_string ("textDocument/publishDiagnostics"), "params",
      runn_lsp_object ("uri", runn_lsp_string (uri), "version", runn_value_ref_if_set (version),
                       "diagnostics", runn_value_ref (diagnostics))));
}

static gboolean
is_any (gpointer key, gpointer value, gpointer unused)
{
  return TRUE;
}

/* The lock is held, but not while the work is done. */
static void
publish_next (RunnLspPublisher *self)
{
  g_autoptr (RunnLspDocument) document =
      runn_lsp_document_ref (g_hash_table_find (self->waiting, is_any, NULL));
  g_mutex_unlock (&self->lock);
  GPtrArray *found = get_diagnostics (document, self->loading);
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (guint i = 0; i < found->len; i++)
    runn_builder_add (&builder, describe (document, found->pdata[i]));
  g_autoptr (RunnValue) diagnostics = runn_builder_end_list (&builder);
  g_mutex_lock (&self->lock);

  if (g_hash_table_lookup (self->waiting, document->uri) != document)
    return;
  g_hash_table_remove (self->waiting, document->uri);
  publish (document->uri, document->version, diagnostics);
}

static gpointer
work (gpointer data)
{
  RunnLspPublisher *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  while (!self->is_closing)
    if (g_hash_table_size (self->waiting) == 0)
      g_cond_wait (&self->changed, &self->lock);
    else if (g_get_monotonic_time () < self->due)
      g_cond_wait_until (&self->changed, &self->lock, self->due);
    else
      publish_next (self);
  return NULL;
}

RunnLspPublisher *
runn_lsp_publisher_new (const RunnLoaderOptions *loading)
{
  RunnLspPublisher *self = g_new0 (RunnLspPublisher, 1);
  self->loading = loading;
  self->waiting = g_hash_table_new_full (g_str_hash, g_str_equal, NULL,
                                         (GDestroyNotify) runn_lsp_document_unref);
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  self->thread = g_thread_new ("diagnostics", work, self);
  return self;
}

void
runn_lsp_publisher_schedule (RunnLspPublisher *self, RunnLspDocument *document, gint64 delay)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_hash_table_replace (self->waiting, document->uri, runn_lsp_document_ref (document));
  self->due = g_get_monotonic_time () + delay;
  g_cond_signal (&self->changed);
}

void
runn_lsp_publisher_withdraw (RunnLspPublisher *self, const char *uri)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_hash_table_remove (self->waiting, uri);
  publish (uri, NULL, runn_value_empty_list ());
}

void
runn_lsp_publisher_free (RunnLspPublisher *self)
{
  g_mutex_lock (&self->lock);
  self->is_closing = TRUE;
  g_cond_signal (&self->changed);
  g_mutex_unlock (&self->lock);
  g_thread_join (self->thread);

  g_hash_table_unref (self->waiting);
  g_cond_clear (&self->changed);
  g_mutex_clear (&self->lock);
  g_free (self);
}

RunnValue *
runn_lsp_list_actions (const RunnLspRequest *request, GError **error)
{
  RunnLspDocument *document = request->document;
  RunnSpan range = runn_lsp_read_range (document, runn_map_get (request->parameters, "range"));
  GPtrArray *found = get_diagnostics (document, request->loading);
  g_auto (RunnBuilder) actions = RUNN_BUILDER_INIT;
  for (guint i = 0; i < found->len; i++)
    {
      const RunnDiagnostic *diagnostic = found->pdata[i];
      if (diagnostic->fix == NULL || diagnostic->span.end < range.start ||
          diagnostic->span.start > range.end)
        continue;
      RunnValue *described = describe (document, diagnostic);
      runn_builder_add (&actions,
                        runn_lsp_object ("title", runn_lsp_string (diagnostic->fix_title), "kind",
                                         runn_lsp_string ("quickfix"), "diagnostics",
                                         runn_list_new (&described, 1), "isPreferred",
                                         runn_value_bool (diagnostic->is_fix_safe), "edit",
                                         runn_lsp_write_edit (document, diagnostic->fix)));
    }
  return runn_builder_end_list (&actions);
}

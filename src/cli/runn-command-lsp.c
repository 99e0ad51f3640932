#include "config.h"

#include "runn-commands.h"

#include <gio/gunixinputstream.h>
#include <unistd.h>

#include "runn-completion.h"
#include "runn-error.h"
#include "runn-json.h"
#include "runn-lsp.h"
#include "runn-runner-kinds.h"

#define TYPING_PAUSE (150 * G_TIME_SPAN_MILLISECOND)
#define SYNC_INCREMENTAL 2

typedef struct
{
  RunnLoaderOptions loading;
  char *directory;
  RunnValue *capabilities;
  GHashTable *documents;       /* by URI */
  RunnLspPublisher *publisher; /* from `initialize` until `shutdown` */
  gboolean is_shut_down;
  gboolean is_done;
} Server;

static const struct
{
  const char *method;
  RunnLspHandler *handler;
} handlers[] = {
  { "textDocument/completion", runn_lsp_complete },
  { "textDocument/hover", runn_lsp_hover },
  { "textDocument/semanticTokens/full", runn_lsp_list_tokens },
  { "textDocument/semanticTokens/range", runn_lsp_list_tokens },
  { "textDocument/codeAction", runn_lsp_list_actions },
  { "textDocument/documentSymbol", runn_lsp_list_symbols },
  { "textDocument/definition", runn_lsp_find_definition },
  { "textDocument/references", runn_lsp_find_references },
  { "textDocument/prepareRename", runn_lsp_prepare_rename },
  { "textDocument/rename", runn_lsp_rename },
};

static void
reply (RunnValue *id, RunnValue *result_take)
{
  runn_lsp_send (
      runn_lsp_object ("id", runn_value_ref (id), "result", result_take ?: runn_value_null ()));
}

static void
refuse (RunnValue *id, RunnLspCode code, const char *message)
{
  runn_lsp_send (runn_lsp_object ("id", runn_value_ref (id ?: runn_value_null ()), "error",
                                  runn_lsp_object ("code", runn_value_new_integer (code), "message",
                                                   runn_lsp_string (message))));
}

static RunnValue *
describe_capabilities (void)
{
  RunnValue *yes = runn_value_bool (TRUE);
  g_auto (RunnBuilder) triggers = RUNN_BUILDER_INIT;
  for (const char *trigger = RUNN_COMPLETION_TRIGGERS; *trigger != '\0'; trigger++)
    runn_builder_add (&triggers, runn_value_new_string (trigger, 1));
  return runn_lsp_object (
      "textDocumentSync",
      runn_lsp_object ("openClose", yes, "save", yes, "change",
                       runn_value_new_integer (SYNC_INCREMENTAL)),
      "completionProvider",
      runn_lsp_object ("triggerCharacters", runn_builder_end_list (&triggers)),
      "semanticTokensProvider",
      runn_lsp_object ("legend", runn_lsp_describe_tokens (), "full", yes, "range", yes),
      "renameProvider", runn_lsp_object ("prepareProvider", yes), "hoverProvider", yes,
      "codeActionProvider", yes, "documentSymbolProvider", yes, "definitionProvider", yes,
      "referencesProvider", yes);
}

static RunnValue *
initialize (Server *self, RunnValue *parameters)
{
  self->directory =
      g_filename_from_uri (runn_map_get_string (parameters, "rootUri") ?: "", NULL, NULL);
  self->loading.directory = self->directory;
  self->capabilities = runn_value_ref_if_set (runn_map_get (parameters, "capabilities"));
  self->publisher = runn_lsp_publisher_new (&self->loading);
  return runn_lsp_object ("capabilities", describe_capabilities (), "serverInfo",
                          runn_lsp_object ("name", runn_lsp_string ("runn-cli"), "version",
                                           runn_lsp_string (PACKAGE_VERSION)));
}

static RunnLspDocument *
find_document (Server *self, RunnValue *parameters)
{
  const char *uri = runn_map_get_string (runn_map_get (parameters, "textDocument"), "uri");
  return uri != NULL ? g_hash_table_lookup (self->documents, uri) : NULL;
}

static void
call_handler (Server *self, RunnLspHandler *handler, RunnValue *id, RunnValue *parameters)
{
  RunnLspDocument *document = find_document (self, parameters);
  if (document == NULL)
    {
      refuse (id, RUNN_LSP_INVALID_PARAMS, "that document is not open");
      return;
    }
  RunnLspRequest request = {
    parameters, document, runn_lsp_read_position (document, runn_map_get (parameters, "position")),
    self->capabilities, &self->loading
  };
  g_autoptr (GError) error = NULL;
  RunnValue *result = handler (&request, &error);
  if (error != NULL)
    refuse (id, RUNN_LSP_REQUEST_FAILED, error->message);
  else
    reply (id, result);
}

static RunnLspHandler *
find_handler (const char *method)
{
  for (gsize i = 0; i < G_N_ELEMENTS (handlers); i++)
    if (g_str_equal (handlers[i].method, method))
      return handlers[i].handler;
  return NULL;
}

static void
answer (Server *self, RunnValue *id, const char *method, RunnValue *parameters)
{
  if (self->is_shut_down)
    refuse (id, RUNN_LSP_INVALID_REQUEST, "the server has been shut down");
  else if (self->publisher == NULL && g_str_equal (method, "initialize"))
    reply (id, initialize (self, parameters));
  else if (self->publisher == NULL)
    refuse (id, RUNN_LSP_NOT_INITIALIZED, "`initialize` must come first");
  else if (g_str_equal (method, "shutdown"))
    {
      g_clear_pointer (&self->publisher, runn_lsp_publisher_free);
      self->is_shut_down = TRUE;
      reply (id, NULL);
    }
  else if (find_handler (method) != NULL)
    call_handler (self, find_handler (method), id, parameters);
  else
    refuse (id, RUNN_LSP_METHOD_NOT_FOUND, "that method is not served");
}

static void
store (Server *self, RunnLspDocument *document_take, gint64 delay)
{
  if (document_take == NULL)
    return;
  g_hash_table_replace (self->documents, document_take->uri, document_take);
  runn_lsp_publisher_schedule (self->publisher, document_take, delay);
}

/* Any of them may include the file that was saved. */
static void
check_all_again (Server *self)
{
  g_autoptr (GList) documents = g_hash_table_get_values (self->documents);
  for (GList *link = documents; link != NULL; link = link->next)
    store (self, runn_lsp_document_change (link->data, NULL), 0);
}

static void
take_notice (Server *self, const char *method, RunnValue *parameters)
{
  RunnLspDocument *document = find_document (self, parameters);
  if (g_str_equal (method, "textDocument/didOpen"))
    store (self, runn_lsp_document_new (runn_map_get (parameters, "textDocument")), 0);
  else if (g_str_equal (method, "textDocument/didSave"))
    check_all_again (self);
  else if (document != NULL && g_str_equal (method, "textDocument/didChange"))
    store (self, runn_lsp_document_change (document, parameters), TYPING_PAUSE);
  else if (document != NULL && g_str_equal (method, "textDocument/didClose"))
    {
      runn_lsp_publisher_withdraw (self->publisher, document->uri);
      g_hash_table_remove (self->documents, document->uri);
    }
}

static void
handle (Server *self, GBytes *body)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnValue) message =
      runn_json_read (g_bytes_get_data (body, NULL), g_bytes_get_size (body), &error);
  RunnValue *id = runn_map_get (message, "id");
  const char *method = runn_map_get_string (message, "method");
  if (message == NULL)
    refuse (NULL, RUNN_LSP_PARSE_ERROR, error->message);
  else if (method == NULL)
    refuse (id, RUNN_LSP_INVALID_REQUEST, "a message needs a method");
  else if (id != NULL)
    answer (self, id, method, runn_map_get (message, "params"));
  else if (g_str_equal (method, "exit"))
    self->is_done = TRUE;
  else if (self->publisher != NULL)
    take_notice (self, method, runn_map_get (message, "params"));
}

static void
serve (Server *self, GError **error)
{
  g_autoptr (GInputStream) base = g_unix_input_stream_new (STDIN_FILENO, FALSE);
  g_autoptr (GDataInputStream) input = g_data_input_stream_new (base);
  while (!self->is_done)
    {
      g_autoptr (GBytes) body = runn_lsp_receive (input, error);
      if (body == NULL)
        return;
      handle (self, body);
    }
}

int
runn_command_lsp (RunnOptions *options, RunnConsole *console, GError **error)
{
  g_autoptr (RunnSource) source = runn_file_source_new ();
  g_autoptr (GHashTable) documents = g_hash_table_new_full (
      g_str_hash, g_str_equal, NULL, (GDestroyNotify) runn_lsp_document_unref);
  Server self = { .loading = { .source = source, .kinds = runn_runner_kinds_get () },
                  .documents = documents };
  for (guint i = 0; i < options->scopes->len; i++)
    if (!runn_scopes_apply (&self.loading.scopes, options->scopes->pdata[i], error))
      return EXIT_FAILURE;

  serve (&self, error);
  g_clear_pointer (&self.publisher, runn_lsp_publisher_free);
  g_clear_pointer (&self.capabilities, runn_value_unref);
  g_free (self.directory);
  return self.is_shut_down ? EXIT_SUCCESS : EXIT_FAILURE;
}

#pragma once

#include "runn-diagnostics.h"

G_BEGIN_DECLS

/* The parts of the language server. Requests are answered in turn on the main thread, and a second
 * thread publishes diagnostics. */

typedef enum
{
  RUNN_LSP_PARSE_ERROR = -32700,
  RUNN_LSP_INVALID_REQUEST = -32600,
  RUNN_LSP_METHOD_NOT_FOUND = -32601,
  RUNN_LSP_INVALID_PARAMS = -32602,
  RUNN_LSP_NOT_INITIALIZED = -32002,
  RUNN_LSP_REQUEST_FAILED = -32803,
} RunnLspCode;

/* The next message's body; NULL at the end of the input, and with an error if it has no frame. */
GBytes *runn_lsp_receive (GDataInputStream *input, GError **error);
/* Writes to standard output, from any thread. */
void runn_lsp_send (RunnValue *message_take);

#define runn_lsp_object(...) runn_map_new (RUNN_ROLE_NONE, __VA_ARGS__, NULL)
RunnValue *runn_lsp_string (const char *text); /* NULL for NULL */

/* One revision of an open document. Safe to share between threads. */
typedef struct
{
  char *uri;
  RunnValue *version;
  RunnText *text;
  gboolean has_mark;      /* the client's text starts with a byte order mark */
  GPtrArray *diagnostics; /* made on first use */
} RunnLspDocument;

/* Of a TextDocumentItem; NULL if it is malformed. */
RunnLspDocument *runn_lsp_document_new (RunnValue *item);
/* Takes the parameters of didChange. */
RunnLspDocument *runn_lsp_document_change (RunnLspDocument *self, RunnValue *parameters);
RunnLspDocument *runn_lsp_document_ref (RunnLspDocument *self);
void runn_lsp_document_unref (RunnLspDocument *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnLspDocument, runn_lsp_document_unref)

/* Positions count UTF-16 code units. One past the end of its line or text means that end. */
guint runn_lsp_read_position (RunnLspDocument *self, RunnValue *position);
RunnSpan runn_lsp_read_range (RunnLspDocument *self, RunnValue *range);
void runn_lsp_locate (RunnLspDocument *self, guint offset, guint *line, guint *character);
guint runn_lsp_count_units (RunnLspDocument *self, RunnSpan span);
RunnValue *runn_lsp_write_range (RunnLspDocument *self, RunnSpan span);
RunnValue *runn_lsp_write_edit (RunnLspDocument *self, const RunnEdit *edit); /* a WorkspaceEdit */

typedef struct _RunnLspPublisher RunnLspPublisher;

/* Borrows @loading. */
RunnLspPublisher *runn_lsp_publisher_new (const RunnLoaderOptions *loading);
/* Publishes the document's diagnostics once it has rested for @delay microseconds. */
void runn_lsp_publisher_schedule (RunnLspPublisher *self, RunnLspDocument *document, gint64 delay);
void runn_lsp_publisher_withdraw (RunnLspPublisher *self, const char *uri);
void runn_lsp_publisher_free (RunnLspPublisher *self);

typedef struct
{
  RunnValue *parameters;
  RunnLspDocument *document;
  guint offset;            /* of the parameters' position */
  RunnValue *capabilities; /* the client's; nullable */
  const RunnLoaderOptions *loading;
} RunnLspRequest;

/* Gives the result; NULL without an error is null. */
typedef RunnValue *RunnLspHandler (const RunnLspRequest *request, GError **error);

RunnLspHandler runn_lsp_complete;
RunnLspHandler runn_lsp_hover;
RunnLspHandler runn_lsp_list_tokens;
RunnLspHandler runn_lsp_list_actions;
RunnLspHandler runn_lsp_list_symbols;
RunnLspHandler runn_lsp_find_definition;
RunnLspHandler runn_lsp_find_references;
RunnLspHandler runn_lsp_prepare_rename;
RunnLspHandler runn_lsp_rename;

RunnValue *runn_lsp_describe_tokens (void); /* a SemanticTokensLegend */

G_END_DECLS

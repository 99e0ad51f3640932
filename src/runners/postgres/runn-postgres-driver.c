#include "config.h"

#include "runn-postgres.h"

#include "common/runn-option.h"
#include "runn-format.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PGresult, PQclear)

typedef struct
{
  RunnSqlLink *link;
  PGconn *server;
} Connection;

/* libpq's messages have several lines. Always returns FALSE. */
static gboolean
fail (const char *message, GError **error)
{
  g_auto (GStrv) lines = g_strsplit (message, "\n", 2);
  g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_FAILED,
                       lines[0] != NULL ? lines[0] : "the connection is closed");
  return FALSE;
}

static gboolean
fail_with_result (PGresult *result, GError **error)
{
  const char *primary = PQresultErrorField (result, PG_DIAG_MESSAGE_PRIMARY);
  const char *detail = PQresultErrorField (result, PG_DIAG_MESSAGE_DETAIL);
  if (primary == NULL)
    return fail (PQresultErrorMessage (result), error);
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "%s (%s)%s%s", primary,
               PQresultErrorField (result, PG_DIAG_SQLSTATE), detail != NULL ? ": " : "",
               detail != NULL ? detail : "");
  return FALSE;
}

static gboolean
wait_for (Connection *self, GIOCondition events, GError **error)
{
  if (PQsocket (self->server) < 0)
    return fail (PQerrorMessage (self->server), error);
  return runn_sql_link_wait (self->link, PQsocket (self->server), events, error) != 0;
}

/* Afterwards PQgetResult() does not block. */
static gboolean
wait_for_result (Connection *self, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (self->link->cancellable, error))
    return FALSE;
  while (PQisBusy (self->server))
    {
      if (!wait_for (self, PQflush (self->server) == 1 ? G_IO_IN | G_IO_OUT : G_IO_IN, error))
        return FALSE;
      if (!PQconsumeInput (self->server))
        return fail (PQerrorMessage (self->server), error);
    }
  return TRUE;
}

/* Values go as text of no stated type, so the server reads each as its place demands. */
static gboolean
send_with_params (Connection *self, const char *sql, RunnValue *params, GError **error)
{
  gsize count = runn_value_get_length (params);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  for (gsize i = 0; i < count; i++)
    {
      RunnValue *param = runn_list_get (params, i);
      if (runn_value_is_nothing (param))
        {
          g_ptr_array_add (texts, NULL);
          continue;
        }
      GString *text = g_string_new (NULL);
      if (runn_value_is (param, RUNN_VALUE_BYTES))
        runn_sql_append_hex (g_string_append (text, "\\x"), param);
      else
        runn_format_text (text, param);
      gboolean has_nul = strlen (text->str) != text->len;
      g_ptr_array_add (texts, g_string_free (text, FALSE));
      if (has_nul)
        return runn_refuse (error, "$%zu holds a NUL, which PostgreSQL's text cannot", i + 1);
    }
  return PQsendQueryParams (self->server, sql, (int) count, NULL,
                            (const char *const *) texts->pdata, NULL, NULL, 0) ||
         fail (PQerrorMessage (self->server), error);
}

static RunnValue *
read_names (PGresult *part)
{
  g_auto (RunnBuilder) names = RUNN_BUILDER_INIT;
  for (int i = 0; i < PQnfields (part); i++)
    runn_builder_add (&names, runn_value_new_string (PQfname (part, i), -1));
  return runn_builder_end_list (&names);
}

static gboolean
changes_rows (PGresult *part)
{
  const char *tag = PQcmdStatus (part);
  return g_str_has_prefix (tag, "INSERT") || g_str_has_prefix (tag, "UPDATE") ||
         g_str_has_prefix (tag, "DELETE") || g_str_has_prefix (tag, "MERGE");
}

/* @part is one row, or the end of a statement. */
static gboolean
take_part (PGresult *part, RunnSqlRows *rows, RunnSqlResult *result, GError **error)
{
  ExecStatusType status = PQresultStatus (part);
  if (rows->names == NULL && (status == PGRES_SINGLE_TUPLE || status == PGRES_TUPLES_OK))
    runn_sql_rows_begin (rows, read_names (part));

  switch (status)
    {
    case PGRES_SINGLE_TUPLE:
      return runn_sql_rows_add (rows, runn_postgres_read_cell, part, error);
    case PGRES_TUPLES_OK:
      runn_sql_result_clear (result);
      runn_sql_rows_end (rows, result);
      if (changes_rows (part))
        result->rows_affected = runn_value_new_integer (runn_value_get_length (result->rows));
      return TRUE;
    case PGRES_COMMAND_OK:
      runn_sql_result_clear (result);
      result->rows_affected = runn_sql_parse_integer (PQcmdTuples (part));
      result->last_insert_id = runn_value_new_integer (0);
      return TRUE;
    case PGRES_EMPTY_QUERY:
      return TRUE;
    case PGRES_FATAL_ERROR:
      return fail_with_result (part, error);
    default:
      return runn_refuse (error, "a step cannot COPY from STDIN or to STDOUT");
    }
}

/* Reads up to the end of what was sent. FALSE if that cannot be reached. */
static gboolean
drain (Connection *self)
{
  while (wait_for_result (self, NULL))
    {
      g_autoptr (PGresult) part = PQgetResult (self->server);
      if (part == NULL)
        return TRUE;
      ExecStatusType status = PQresultStatus (part);
      if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT || status == PGRES_COPY_BOTH)
        return FALSE;
    }
  return FALSE;
}

static gboolean
execute (gpointer connection,
         const char *sql,
         RunnValue *params,
         RunnSqlResult *result,
         GError **error)
{
  Connection *self = connection;
  if (params != NULL && !send_with_params (self, sql, params, error))
    return FALSE;
  if (params == NULL && !PQsendQuery (self->server, sql))
    return fail (PQerrorMessage (self->server), error);
  PQsetSingleRowMode (self->server);

  g_auto (RunnSqlRows) rows = { 0 };
  while (wait_for_result (self, error))
    {
      g_autoptr (PGresult) part = PQgetResult (self->server);
      if (part == NULL)
        return TRUE;
      if (take_part (part, &rows, result, error))
        continue;
      if (PQresultStatus (part) == PGRES_FATAL_ERROR)
        drain (self);
      break;
    }
  return FALSE;
}

static gboolean
check_transaction (gpointer connection, GError **error)
{
  Connection *self = connection;
  return PQtransactionStatus (self->server) == PQTRANS_INTRANS ||
         runn_refuse (error,
                      "the query ended the step's transaction; leave out COMMIT and ROLLBACK");
}

typedef struct
{
  PGcancel *request;
  GAsyncQueue *done;
} Canceller;

static gpointer
send_cancel (gpointer canceller_take)
{
  g_autofree Canceller *canceller = canceller_take;
  char ignored[256];
  PQcancel (canceller->request, ignored, sizeof ignored);
  PQfreeCancel (canceller->request);
  g_async_queue_push (canceller->done, GINT_TO_POINTER (TRUE));
  g_async_queue_unref (canceller->done);
  return NULL;
}

/* PQcancel() waits for the server with no limit, so it gets a thread that can be left behind. */
static gboolean
settle (gpointer connection)
{
  Connection *self = connection;
  if (PQtransactionStatus (self->server) != PQTRANS_ACTIVE)
    return TRUE;
  g_autoptr (GAsyncQueue) done = g_async_queue_new ();
  Canceller *canceller = g_new (Canceller, 1);
  *canceller = (Canceller){ PQgetCancel (self->server), g_async_queue_ref (done) };
  g_thread_unref (g_thread_new ("runn-cancel", send_cancel, canceller));
  gint64 left = self->link->deadline - g_get_monotonic_time ();
  return g_async_queue_timeout_pop (done, MAX (left, 0)) != NULL && drain (self);
}

static gboolean
is_lost (gpointer connection)
{
  return PQstatus (((Connection *) connection)->server) == CONNECTION_BAD;
}

static void
disconnect (gpointer connection)
{
  PQfinish (((Connection *) connection)->server);
  g_free (connection);
}

static void
ignore_notice (void *user_data, const char *message)
{
}

/* libpq tells of each address that it tried; the last is enough, without the address. */
static gboolean
fail_to_connect (Connection *self, GError **error)
{
  static const char lead[] = " failed: ";
  const char *message = PQerrorMessage (self->server);
  const char *attempt = g_strrstr (message, "connection to server ");
  const char *cause = attempt == NULL ? NULL : strstr (attempt, lead);
  return fail (cause != NULL ? cause + strlen (lead) : message, error);
}

static gboolean
log_in (Connection *self, GError **error)
{
  PQsetNoticeProcessor (self->server, ignore_notice, NULL);
  for (PostgresPollingStatusType status = PGRES_POLLING_WRITING; status != PGRES_POLLING_OK;
       status = PQconnectPoll (self->server))
    {
      if (is_lost (self))
        return fail_to_connect (self, error);
      if (!wait_for (self, status == PGRES_POLLING_READING ? G_IO_IN : G_IO_OUT, error))
        return FALSE;
    }
  PQsetnonblocking (self->server, TRUE);

  const char *style = PQparameterStatus (self->server, "DateStyle");
  g_auto (RunnSqlResult) result = { 0 };
  return style == NULL || g_str_has_prefix (style, "ISO") ||
         execute (self, "SET DateStyle = ISO", NULL, &result, error);
}

static gpointer
connect_to_server (RunnSqlLink *link, GError **error)
{
  g_autoptr (GHashTable) settings = runn_postgres_find_settings (link, error);
  if (settings == NULL)
    return NULL;
  guint count;
  g_autofree const char **keywords =
      (const char **) g_hash_table_get_keys_as_array (settings, &count);
  g_autofree const char **values = g_new0 (const char *, count + 1);
  for (guint i = 0; i < count; i++)
    values[i] = g_hash_table_lookup (settings, keywords[i]);

  Connection *self = g_new (Connection, 1);
  *self = (Connection){ link, PQconnectStartParams (keywords, values, FALSE) };
  if (!log_in (self, error))
    g_clear_pointer (&self, disconnect);
  return self;
}

const RunnSqlDriver runn_sql_driver = {
  .connect = connect_to_server,
  .execute = execute,
  .check_transaction = check_transaction,
  .settle = settle,
  .is_lost = is_lost,
  .disconnect = disconnect,
};

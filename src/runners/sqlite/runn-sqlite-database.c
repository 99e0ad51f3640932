#include "config.h"

#include "runn-sqlite-database.h"

#include "common/runn-option.h"
#include "runn-sqlite-params.h"
#include "runn-sqlite-rows.h"

#define OPERATIONS_PER_CHECK 1000
#define LOCK_WAIT_STEP (10 * G_TIME_SPAN_MILLISECOND)
#define LOCK_WAIT_LIMIT (5 * G_TIME_SPAN_SECOND)

struct _RunnSqliteDatabase
{
  char *path;
  char *uri;
  GPtrArray *pragmas;
  char *begin_text;
  gboolean is_in_memory;

  sqlite3 *connection;
  sqlite3_stmt *begin;
  sqlite3_stmt *commit;

  /* Of the step that is running. */
  GCancellable *cancellable;
  gint64 deadline; /* 0 is none */
  gboolean needs_more_time;
  gsize result_size;
};

static char *
unescape (const char *start, const char *end)
{
  char *text = g_uri_unescape_segment (start, end, NULL);
  return text != NULL ? text : g_strndup (start, end - start);
}

/* SQLite reads its own parameters, such as `mode` and `vfs`, from the URI. */
static gboolean
read_parameters (RunnSqliteDatabase *self, const char *query, GError **error)
{
  g_auto (GStrv) pairs = g_strsplit (query, "&", -1);
  for (char **pair = pairs; *pair != NULL; pair++)
    {
      const char *equals = strchr (*pair, '=');
      if (equals == NULL)
        continue;
      g_autofree char *value = unescape (equals + 1, equals + strlen (equals));
      if (g_str_has_prefix (*pair, "_pragma="))
        g_ptr_array_add (self->pragmas, g_strconcat ("PRAGMA ", value, NULL));
      else if (g_str_has_prefix (*pair, "cache="))
        self->is_in_memory = FALSE;
      else if (g_str_has_prefix (*pair, "_txlock="))
        {
          g_autofree char *mode = g_ascii_strdown (value, -1);
          if (!g_strv_contains ((const char *[]){ "deferred", "immediate", "exclusive", NULL },
                                mode))
            return runn_refuse (error, "`_txlock` must be deferred, immediate or exclusive");
          g_free (self->begin_text);
          self->begin_text = g_strconcat ("BEGIN ", mode, NULL);
        }
    }
  return TRUE;
}

static const char *
skip_prefix (const char *text, const char *prefix)
{
  return g_str_has_prefix (text, prefix) ? text + strlen (prefix) : text;
}

RunnSqliteDatabase *
runn_sqlite_database_new (const char *dsn, const char *directory, GError **error)
{
  const char *start = skip_prefix (skip_prefix (strchr (dsn, ':') + 1, "//"), "file:");
  const char *query = start + strcspn (start, "?");
  g_autofree char *path = unescape (start, query);
  if (*path == '\0')
    {
      runn_refuse (error, "the DSN names no file; write sqlite://test.db or sqlite://:memory:");
      return NULL;
    }

  RunnSqliteDatabase *self = g_new0 (RunnSqliteDatabase, 1);
  self->is_in_memory = g_str_equal (path, ":memory:");
  self->path = self->is_in_memory ? g_strdup (path) : g_canonicalize_filename (path, directory);
  g_autofree char *escaped = g_uri_escape_string (self->path, ":", FALSE);
  self->uri = g_strconcat ("file:", escaped, query, NULL);
  self->pragmas = g_ptr_array_new_with_free_func (g_free);
  self->begin_text = g_strdup ("BEGIN");
  if (!read_parameters (self, skip_prefix (query, "?"), error))
    g_clear_pointer (&self, runn_sqlite_database_free);
  return self;
}

void
runn_sqlite_database_close (RunnSqliteDatabase *self)
{
  g_clear_pointer (&self->begin, sqlite3_finalize);
  g_clear_pointer (&self->commit, sqlite3_finalize);
  g_clear_pointer (&self->connection, sqlite3_close);
}

void
runn_sqlite_database_free (RunnSqliteDatabase *self)
{
  runn_sqlite_database_close (self);
  g_free (self->path);
  g_free (self->uri);
  g_free (self->begin_text);
  g_ptr_array_unref (self->pragmas);
  g_free (self);
}

gboolean
runn_sqlite_database_is_in_memory (RunnSqliteDatabase *self)
{
  return self->is_in_memory;
}

static int
should_stop (void *user_data)
{
  RunnSqliteDatabase *self = user_data;
  if (self->deadline != 0 && g_get_monotonic_time () > self->deadline)
    self->needs_more_time = TRUE;
  return self->needs_more_time || g_cancellable_is_cancelled (self->cancellable);
}

static int
wait_for_lock (void *user_data, int tries)
{
  if (should_stop (user_data) || tries * LOCK_WAIT_STEP >= LOCK_WAIT_LIMIT)
    return FALSE;
  g_usleep (LOCK_WAIT_STEP);
  return TRUE;
}

/* Under a budget, refuses what a rollback would not undo. */
static int
authorize (void *user_data,
           int action,
           const char *first,
           const char *second,
           const char *database,
           const char *trigger)
{
  RunnSqliteDatabase *self = user_data;
  if (action != SQLITE_ATTACH && action != SQLITE_DETACH && action != SQLITE_PRAGMA &&
      action != SQLITE_TRANSACTION)
    return SQLITE_OK;
  if (action == SQLITE_ATTACH)
    self->is_in_memory = FALSE;
  if (self->deadline == 0)
    return SQLITE_OK;
  self->needs_more_time = TRUE;
  return SQLITE_DENY;
}

/* Always returns FALSE. */
static gboolean
set_error (RunnSqliteDatabase *self, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  if (self->needs_more_time)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK, "needs more time");
  else if (self->result_size > RUNN_SQL_MAX_RESULT_SIZE)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_LIMIT, "the rows take more than %zu MiB",
                 RUNN_SQL_MAX_RESULT_SIZE >> 20);
  else
    g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_FAILED, sqlite3_errmsg (self->connection));
  return FALSE;
}

static gboolean
set_up_connection (RunnSqliteDatabase *self)
{
  if (sqlite3_open_v2 (self->uri, &self->connection,
                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI |
                           SQLITE_OPEN_NOMUTEX,
                       NULL) != SQLITE_OK)
    return FALSE;
  sqlite3_progress_handler (self->connection, OPERATIONS_PER_CHECK, should_stop, self);
  sqlite3_busy_handler (self->connection, wait_for_lock, self);
  sqlite3_set_authorizer (self->connection, authorize, self);
  for (guint i = 0; i < self->pragmas->len; i++)
    if (sqlite3_exec (self->connection, self->pragmas->pdata[i], NULL, NULL, NULL) != SQLITE_OK)
      return FALSE;
  return sqlite3_prepare_v2 (self->connection, self->begin_text, -1, &self->begin, NULL) ==
             SQLITE_OK &&
         sqlite3_prepare_v2 (self->connection, "COMMIT", -1, &self->commit, NULL) == SQLITE_OK;
}

static gboolean
ensure_open (RunnSqliteDatabase *self, GError **error)
{
  if (self->connection != NULL || set_up_connection (self))
    return TRUE;
  set_error (self, error);
  g_prefix_error (error, "%s: ", self->path);
  runn_sqlite_database_close (self);
  return FALSE;
}

static gboolean
run_prepared (RunnSqliteDatabase *self, sqlite3_stmt *statement, GError **error)
{
  gboolean is_done = sqlite3_step (statement) == SQLITE_DONE || set_error (self, error);
  sqlite3_reset (statement);
  return is_done;
}

static gboolean
has_returning (sqlite3_stmt *statement)
{
  return !sqlite3_stmt_readonly (statement) && !sqlite3_stmt_isexplain (statement) &&
         strcasestr (sqlite3_sql (statement), "RETURNING") != NULL;
}

static gboolean
run_statement (RunnSqliteDatabase *self, sqlite3_stmt *statement, RunnSqlResult *result)
{
  if (sqlite3_column_count (statement) > 0)
    {
      if (runn_sqlite_read_rows (statement, result, &self->result_size) != SQLITE_DONE)
        return FALSE;
      if (has_returning (statement))
        result->rows_affected = runn_value_new_integer (runn_value_get_length (result->rows));
      return TRUE;
    }

  int total = sqlite3_total_changes (self->connection);
  int code;
  while ((code = sqlite3_step (statement)) == SQLITE_ROW)
    continue;
  if (code != SQLITE_DONE)
    return FALSE;
  /* After a statement that changes no rows, sqlite3_changes() still tells of an earlier one. */
  gboolean has_changed = sqlite3_total_changes (self->connection) != total;
  result->rows_affected =
      runn_value_new_integer (has_changed ? sqlite3_changes (self->connection) : 0);
  result->last_insert_id = runn_value_new_integer (sqlite3_last_insert_rowid (self->connection));
  return TRUE;
}

static gboolean
run_statements (RunnSqliteDatabase *self, RunnSqlStep *step, GError **error)
{
  for (const char *text = step->query, *rest; *text != '\0'; text = rest)
    {
      sqlite3_stmt *statement;
      if ((text != step->query && should_stop (self)) ||
          sqlite3_prepare_v2 (self->connection, text, -1, &statement, &rest) != SQLITE_OK)
        {
          runn_sql_step_add (step, text, strlen (text), (RunnSqlResult){ 0 });
          return set_error (self, error);
        }
      if (statement == NULL)
        continue;

      RunnSqlResult result = { 0 };
      gboolean is_done = runn_sqlite_bind (statement, step->params, rest, error) &&
                         (run_statement (self, statement, &result) || set_error (self, error));
      sqlite3_finalize (statement);
      runn_sql_step_add (step, text, rest - text, result);
      if (!is_done)
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_in_transaction (RunnSqliteDatabase *self)
{
  return !sqlite3_get_autocommit (self->connection);
}

gboolean
runn_sqlite_database_run (RunnSqliteDatabase *self,
                          RunnSqlStep *step,
                          gint64 budget,
                          GCancellable *cancellable,
                          GError **error)
{
  self->cancellable = cancellable;
  self->needs_more_time = FALSE;
  self->result_size = 0;
  if (!ensure_open (self, error) || !run_prepared (self, self->begin, error))
    return FALSE;

  sqlite3_int64 last_id = sqlite3_last_insert_rowid (self->connection);
  self->deadline = budget == 0 ? 0 : g_get_monotonic_time () + budget;
  gboolean is_done = run_statements (self, step, error);

  self->deadline = 0;
  self->needs_more_time = FALSE;
  if (is_done && (!is_in_transaction (self) || run_prepared (self, self->commit, error)))
    return TRUE;

  self->cancellable = NULL;
  if (is_in_transaction (self))
    sqlite3_exec (self->connection, "ROLLBACK", NULL, NULL, NULL);
  sqlite3_set_last_insert_rowid (self->connection, last_id);
  return FALSE;
}

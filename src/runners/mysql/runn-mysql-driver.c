#include "config.h"

#include "runn-mysql.h"

#include <errmsg.h>
#include <glib-unix.h>
#include <mysqld_error.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

/* The library suspends its calls on a stack of its own, which TLS needs to be roomy. */
#define STACK_SIZE ((size_t) 512 << 10)

typedef struct
{
  RunnSqlLink *link;
  RunnMysqlSettings settings;
  char *address; /* the one that was dialled */
  MYSQL *server;

  /* The call that is under way, which outlasts a cancelled wait. */
  enum
  {
    CALL_QUERY,
    CALL_FETCH,
    CALL_NEXT,
  } call;
  int awaited; /* MYSQL_WAIT_ flags; 0 once it has returned */
  int code;
  char *sql;
  gboolean has_several_statements;
  MYSQL_RES *rows;
  MYSQL_ROW row;
} Connection;

/* Always returns FALSE. */
static gboolean
fail (MYSQL *server, GError **error)
{
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "%s (%u)", mysql_error (server),
               mysql_errno (server));
  return FALSE;
}

/* Gives the MYSQL_WAIT_ flags to go on with, or 0. */
static int
wait_for (RunnSqlLink *link, MYSQL *server, int awaited, GError **error)
{
  GIOCondition events = ((awaited & MYSQL_WAIT_READ) != 0 ? G_IO_IN : 0) |
                        ((awaited & MYSQL_WAIT_WRITE) != 0 ? G_IO_OUT : 0);
  if (runn_sql_link_wait (link, mysql_get_socket (server), events, error) == 0)
    return 0;
  return awaited & (MYSQL_WAIT_READ | MYSQL_WAIT_WRITE);
}

static void
resume (Connection *self, int events)
{
  if (self->call == CALL_QUERY)
    self->awaited = mysql_real_query_cont (&self->code, self->server, events);
  else if (self->call == CALL_FETCH)
    self->awaited = mysql_fetch_row_cont (&self->row, self->rows, events);
  else
    self->awaited = mysql_next_result_cont (&self->code, self->server, events);
}

static gboolean
finish_call (Connection *self, GError **error)
{
  while (self->awaited != 0)
    {
      int events = wait_for (self->link, self->server, self->awaited, error);
      if (events == 0)
        return FALSE;
      resume (self, events);
    }
  return TRUE;
}

static gboolean
fetch_row (Connection *self, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (self->link->cancellable, error))
    return FALSE;
  self->call = CALL_FETCH;
  self->awaited = mysql_fetch_row_start (&self->row, self->rows);
  return finish_call (self, error);
}

static void
start_next_result (Connection *self)
{
  self->call = CALL_NEXT;
  self->awaited = mysql_next_result_start (&self->code, self->server);
}

static RunnValue *
read_names (MYSQL_RES *rows)
{
  g_auto (RunnBuilder) names = RUNN_BUILDER_INIT;
  for (guint i = 0; i < mysql_num_fields (rows); i++)
    runn_builder_add (&names, runn_value_new_string (mysql_fetch_fields (rows)[i].name, -1));
  return runn_builder_end_list (&names);
}

static gboolean
read_result (Connection *self, RunnSqlRows *rows, RunnSqlResult *result, GError **error)
{
  runn_sql_result_clear (result);
  if (mysql_field_count (self->server) == 0)
    {
      result->rows_affected = runn_value_new_integer (mysql_affected_rows (self->server));
      result->last_insert_id = runn_value_new_integer (mysql_insert_id (self->server));
      return TRUE;
    }

  self->rows = mysql_use_result (self->server);
  if (self->rows == NULL)
    return fail (self->server, error);
  runn_sql_rows_begin (rows, read_names (self->rows));
  while (TRUE)
    {
      if (!fetch_row (self, error))
        return FALSE;
      if (self->row == NULL)
        break;
      RunnMysqlRow row = { mysql_fetch_fields (self->rows), self->row,
                           mysql_fetch_lengths (self->rows), self->settings.zone };
      if (!runn_sql_rows_add (rows, runn_mysql_read_cell, &row, error))
        return FALSE;
    }
  g_clear_pointer (&self->rows, mysql_free_result);
  runn_sql_rows_end (rows, result);
  return mysql_errno (self->server) == 0 || fail (self->server, error);
}

static gboolean
start_query (Connection *self,
             const char *sql,
             RunnValue *params,
             RunnMysqlOutline *outline,
             GError **error)
{
  unsigned int status = 0;
  mariadb_get_info (self->server, MARIADB_CONNECTION_SERVER_STATUS, &status);
  g_autofree char *text = g_strdup (sql);
  *outline = runn_mysql_outline (text, (status & SERVER_STATUS_NO_BACKSLASH_ESCAPES) == 0);
  g_free (self->sql);
  self->sql = params == NULL ? g_steal_pointer (&text)
                             : runn_mysql_bind (text, params, self->settings.zone, error);
  if (self->sql == NULL)
    return FALSE;
  self->has_several_statements = outline->statements > 1;
  outline->statements += params == NULL ? 0 : RUNN_MYSQL_BINDING_STATEMENTS;
  /* The library leaves its socket blocking, and over TLS would then wait by itself. */
  g_unix_set_fd_nonblocking (mysql_get_socket (self->server), TRUE, NULL);
  self->call = CALL_QUERY;
  self->awaited = mysql_real_query_start (&self->code, self->server, self->sql, strlen (self->sql));
  return TRUE;
}

static gboolean
execute (gpointer connection,
         const char *sql,
         RunnValue *params,
         RunnSqlResult *result,
         GError **error)
{
  Connection *self = connection;
  RunnMysqlOutline outline;
  if (!start_query (self, sql, params, &outline, error))
    return FALSE;

  g_auto (RunnSqlRows) rows = { 0 };
  for (guint count = 1;; count++)
    {
      if (!finish_call (self, error))
        return FALSE;
      if (self->code != 0)
        return fail (self->server, error);
      /* A procedure's rows are followed by the empty result of its CALL. */
      gboolean ends_call = outline.is_call && count > outline.statements && result->rows != NULL &&
                           mysql_field_count (self->server) == 0 &&
                           !mysql_more_results (self->server);
      if (!ends_call && !read_result (self, &rows, result, error))
        return FALSE;
      if (!mysql_more_results (self->server))
        break;
      start_next_result (self);
    }
  if (result->rows != NULL && outline.has_returning)
    result->rows_affected = runn_value_new_integer (runn_value_get_length (result->rows));
  return TRUE;
}

/* The library has no way to give up a call but for its socket to fail. */
static void
cut_off (MYSQL *server)
{
  shutdown (mysql_get_socket (server), SHUT_RDWR);
}

static void
hang_up (Connection *self)
{
  if (self->server == NULL)
    return;
  if (self->awaited != 0 || self->rows != NULL)
    cut_off (self->server);
  while (self->awaited != 0)
    resume (self, self->awaited);
  g_clear_pointer (&self->rows, mysql_free_result);
  g_clear_pointer (&self->server, mysql_close);
  g_clear_pointer (&self->sql, g_free);
}

static MYSQL *
new_client (const RunnMysqlSettings *settings)
{
  static gsize is_ready;
  if (g_once_init_enter (&is_ready))
    {
      mysql_library_init (0, NULL, NULL);
      g_once_init_leave (&is_ready, TRUE);
    }
  MYSQL *server = mysql_init (NULL);
  unsigned int protocol = *settings->dsn.host == '/' ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
  mysql_options (server, MYSQL_OPT_NONBLOCK, &(size_t){ STACK_SIZE });
  mysql_options (server, MYSQL_OPT_PROTOCOL, &protocol);
  mysql_options (server, MYSQL_SET_CHARSET_NAME, settings->charset);
  /* Else a server could ask for any file of ours. */
  mysql_options (server, MYSQL_OPT_LOCAL_INFILE, &(unsigned int){ 0 });
  mysql_options (server, MYSQL_OPT_SSL_ENFORCE, &(my_bool){ settings->tls != RUNN_MYSQL_TLS_OFF });
  mysql_options (server, MYSQL_OPT_SSL_VERIFY_SERVER_CERT,
                 &(my_bool){ settings->tls == RUNN_MYSQL_TLS_CHECKED });
  if (settings->tls == RUNN_MYSQL_TLS_CHECKED && settings->authority != NULL)
    mysql_options (server, MYSQL_OPT_SSL_CA, settings->authority);
  if (!settings->allows_cleartext)
    mysql_options (server, MARIADB_OPT_RESTRICTED_AUTH,
                   "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519");
  return server;
}

/* The library's message ends in the system's error, as a number. */
static void
fail_to_reach (MYSQL *server, GError **error)
{
  const char *number = strrchr (mysql_error (server), '(');
  int code = number == NULL ? 0 : (int) g_ascii_strtoll (number + 1, NULL, 10);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED,
                       code > 0 ? g_strerror (code) : mysql_error (server));
}

typedef struct
{
  RunnSqlLink *link;
  int socket; /* a copy, as the library may close its own */
  int done;
  GError **error;
} Watch;

static gpointer
cut_off_when_late (gpointer data)
{
  Watch *watch = data;
  gboolean is_late = runn_sql_link_wait (watch->link, watch->done, G_IO_IN, watch->error) == 0;
  if (is_late)
    shutdown (watch->socket, SHUT_RDWR);
  return GINT_TO_POINTER (is_late);
}

/* The library blocks through a TLS handshake, so a thread keeps the deadline and Stop for it. */
static gboolean
continue_watched (RunnSqlLink *link, MYSQL *server, MYSQL **connected, int *awaited, GError **error)
{
  Watch watch = { link, fcntl (mysql_get_socket (server), F_DUPFD_CLOEXEC, 0),
                  eventfd (0, EFD_CLOEXEC), error };
  GThread *thread =
      watch.done < 0 ? NULL : g_thread_new ("runn-handshake", cut_off_when_late, &watch);
  *awaited = mysql_real_connect_cont (connected, server, *awaited);
  eventfd_write (watch.done, 1);
  gboolean is_in_time = thread == NULL || g_thread_join (thread) == NULL;
  if (watch.socket >= 0)
    close (watch.socket);
  if (watch.done >= 0)
    close (watch.done);
  return is_in_time;
}

static MYSQL *
dial (RunnSqlLink *link, const RunnMysqlSettings *settings, const char *address, GError **error)
{
  const RunnSqlDsn *dsn = &settings->dsn;
  gboolean is_socket = *address == '/';
  MYSQL *server = new_client (settings);
  MYSQL *connected = NULL;
  int awaited =
      mysql_real_connect_start (&connected, server, is_socket ? "localhost" : address, dsn->user,
                                dsn->password != NULL ? dsn->password : "", dsn->database,
                                settings->port, is_socket ? address : NULL,
                                CLIENT_MULTI_STATEMENTS | CLIENT_MULTI_RESULTS |
                                    (settings->counts_found_rows ? CLIENT_FOUND_ROWS : 0));
  gboolean is_given_up = FALSE;
  while (awaited != 0)
    {
      int events = is_given_up ? 0 : wait_for (link, server, awaited, error);
      is_given_up = events == 0;
      if (is_given_up)
        cut_off (server);
      awaited = is_given_up ? MYSQL_WAIT_TIMEOUT : events;
      if (is_given_up || settings->tls == RUNN_MYSQL_TLS_OFF)
        awaited = mysql_real_connect_cont (&connected, server, awaited);
      else
        is_given_up = !continue_watched (link, server, &connected, &awaited, error);
    }

  if (is_given_up)
    connected = NULL;
  else if (mysql_errno (server) == CR_CONNECTION_ERROR)
    fail_to_reach (server, error);
  else if (connected == NULL)
    fail (server, error);
  else if (settings->tls >= RUNN_MYSQL_TLS_UNCHECKED && mysql_get_ssl_cipher (server) == NULL)
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "the server has no TLS");
      connected = NULL;
    }
  if (connected == NULL)
    mysql_close (server);
  return connected;
}

static gboolean
kill_on_server (Connection *self, const char *what)
{
  Connection killer = { .link = self->link,
                        .server = dial (self->link, &self->settings, self->address, NULL) };
  g_autofree char *sql = g_strdup_printf ("KILL %s %lu", what, mysql_thread_id (self->server));
  g_auto (RunnSqlResult) result = { 0 };
  gboolean is_done = killer.server != NULL && execute (&killer, sql, NULL, &result, NULL);
  hang_up (&killer);
  return is_done;
}

static gboolean
skip_rows (Connection *self)
{
  while (self->rows != NULL)
    {
      if (self->call == CALL_FETCH && self->row == NULL)
        g_clear_pointer (&self->rows, mysql_free_result);
      else if (!fetch_row (self, NULL))
        return FALSE;
    }
  return TRUE;
}

static gboolean
settle (gpointer connection)
{
  Connection *self = connection;
  if (self->awaited == 0 && self->rows == NULL)
    return TRUE;
  /* A statement such as SLEEP() takes being killed for its end, and the next ones would run. */
  if (self->has_several_statements)
    {
      kill_on_server (self, "CONNECTION");
      return FALSE;
    }
  if (!kill_on_server (self, "QUERY"))
    return FALSE;
  while (finish_call (self, NULL))
    {
      if (self->call != CALL_FETCH && self->code == 0 && self->rows == NULL &&
          mysql_field_count (self->server) > 0)
        self->rows = mysql_use_result (self->server);
      if (!skip_rows (self))
        return FALSE;
      if (mysql_errno (self->server) != 0 || !mysql_more_results (self->server))
        return TRUE;
      start_next_result (self);
    }
  return FALSE;
}

static gboolean
is_lost (gpointer connection)
{
  Connection *self = connection;
  unsigned int code = mysql_errno (self->server);
  return code == CR_SERVER_GONE_ERROR || code == CR_SERVER_LOST ||
         code == CR_SSL_CONNECTION_ERROR || code == ER_CONNECTION_KILLED ||
         code == ER_SERVER_SHUTDOWN;
}

static void
disconnect (gpointer connection)
{
  Connection *self = connection;
  hang_up (self);
  runn_mysql_settings_clear (&self->settings);
  g_free (self->address);
  g_free (self);
}

/* The library's own look-up cannot be cancelled, so it gets the name only to check a certificate
 * against, and after ours has answered. */
static gboolean
log_in (Connection *self, GError **error)
{
  char *host = self->settings.dsn.host;
  g_auto (GStrv) found = *host == '/' ? NULL : runn_sql_link_resolve (self->link, host, error);
  if (*host != '/' && found == NULL)
    return FALSE;
  char *by_name[] = { host, NULL };
  char **address = found == NULL || self->settings.tls == RUNN_MYSQL_TLS_CHECKED ? by_name : found;

  g_autoptr (GError) failure = NULL;
  for (; *address != NULL; address++)
    {
      g_clear_error (&failure);
      self->server = dial (self->link, &self->settings, *address, &failure);
      if (self->server != NULL)
        {
          self->address = g_strdup (*address);
          return TRUE;
        }
      if (!g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED))
        break;
    }
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
set_up (Connection *self, GError **error)
{
  if (!runn_mysql_settings_init (&self->settings, self->link, error))
    return FALSE;
  if (self->settings.connect_timeout > 0)
    self->link->deadline = g_get_monotonic_time () + self->settings.connect_timeout;
  g_auto (RunnSqlResult) result = { 0 };
  return log_in (self, error) && (self->settings.setup == NULL ||
                                  execute (self, self->settings.setup->str, NULL, &result, error));
}

static gpointer
connect_to_server (RunnSqlLink *link, GError **error)
{
  Connection *self = g_new0 (Connection, 1);
  self->link = link;
  if (!set_up (self, error))
    g_clear_pointer (&self, disconnect);
  return self;
}

const RunnSqlDriver runn_sql_driver = {
  .connect = connect_to_server,
  .execute = execute,
  .settle = settle,
  .is_lost = is_lost,
  .disconnect = disconnect,
};

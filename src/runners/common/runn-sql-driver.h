#pragma once

#include "runn-error.h"
#include "runn-sql-dsn.h"
#include "runn-sql-rows.h"

G_BEGIN_DECLS

/* What a driver shares with its runner. */
typedef struct
{
  const char *dsn;
  const char *directory; /* where relative paths start */
  RunnValue *environment;
  RunnValue *host_rules;
  GCancellable *cancellable; /* nullable */
  gint64 deadline;           /* monotonic; 0 is none */
  char *address;             /* for messages, once it is known */
} RunnSqlLink;

/* The client of a database server, exported by a module as `runn_sql_driver`. It is called on a
 * worker thread, and waits only in runn_sql_link_wait() and runn_sql_link_resolve(). */
typedef struct
{
  gpointer (*connect) (RunnSqlLink *link, GError **error);
  /* Leaves what the last statement of @sql gave in @result. @params is a list, or NULL. */
  gboolean (*execute) (gpointer connection,
                       const char *sql,
                       RunnValue *params,
                       RunnSqlResult *result,
                       GError **error);
  /* Optional: fails if the step's own statements should not have ended its transaction. */
  gboolean (*check_transaction) (gpointer connection, GError **error);
  /* After a failure, stops whatever still runs on the server. FALSE if the connection is unfit. */
  gboolean (*settle) (gpointer connection);
  gboolean (*is_lost) (gpointer connection);
  void (*disconnect) (gpointer connection);
} RunnSqlDriver;

#define RUNN_SQL_CONNECT_TIMEOUT (30 * G_TIME_SPAN_SECOND)

/* Waits for one of @events on @fd, and gives those that came; 0 if cancelled or out of time. */
GIOCondition runn_sql_link_wait (RunnSqlLink *self, int fd, GIOCondition events, GError **error);
/* Applies the host rules to *@host, which is replaced, and to *@port, and notes the address. */
gboolean runn_sql_link_route (RunnSqlLink *self, char **host, int *port, GError **error);
/* The IP addresses of @host. */
GStrv runn_sql_link_resolve (RunnSqlLink *self, const char *host, GError **error);
/* Leaves *@port as it is if @text is NULL. */
gboolean runn_sql_parse_port (const char *text, int *port, GError **error);

G_END_DECLS

#pragma once

#include <mysql.h>

#include "common/runn-sql-driver.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_MYSQL_TLS_OFF,
  RUNN_MYSQL_TLS_PREFERRED,
  RUNN_MYSQL_TLS_UNCHECKED,
  RUNN_MYSQL_TLS_CHECKED,
} RunnMysqlTls;

typedef struct
{
  RunnSqlDsn dsn; /* its host has been through the host rules */
  int port;
  RunnMysqlTls tls;
  char *authority; /* a file; NULL for the system's */
  char *charset;
  GTimeZone *zone; /* lent; NULL is UTC */
  gboolean counts_found_rows;
  gboolean allows_cleartext;
  gint64 connect_timeout; /* microseconds */
  GString *setup;         /* a SET of the session's variables; NULL if there are none */
} RunnMysqlSettings;

gboolean runn_mysql_settings_init (RunnMysqlSettings *self, RunnSqlLink *link, GError **error);
void runn_mysql_settings_clear (RunnMysqlSettings *self);

typedef struct
{
  const MYSQL_FIELD *fields;
  MYSQL_ROW cells;
  const unsigned long *lengths;
  GTimeZone *zone;
} RunnMysqlRow;

/* A RunnSqlCellReader for a RunnMysqlRow. */
RunnValue *runn_mysql_read_cell (gpointer row, int column, gsize *size);
/* Those that go before the one that executes. */
#define RUNN_MYSQL_BINDING_STATEMENTS 2
/* Statements that prepare @sql on the server and execute it with @params. */
char *runn_mysql_bind (const char *sql, RunnValue *params, GTimeZone *zone, GError **error);

/* What the server does not tell of a query. The last two are about its last statement. */
typedef struct
{
  guint statements;
  gboolean is_call; /* or another that runs statements: EXECUTE, BEGIN … END */
  gboolean has_returning;
} RunnMysqlOutline;

/* Also blanks a final `;`, after which the server would take a comment for one more statement. */
RunnMysqlOutline runn_mysql_outline (char *sql, gboolean has_escapes);

G_END_DECLS

#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* The URL of a database server, decoded. A part that is absent or empty is NULL. */
typedef struct
{
  char *scheme; /* in lower case, and without a `+unix` */
  char *user;
  char *password;
  char *host; /* or the absolute path of a socket, or of its folder */
  char *port;
  char *database;
  RunnValue *parameters; /* a map of strings */
} RunnSqlDsn;

/* An error repeats nothing of @text. Looks at the disk to tell a socket from its database. */
gboolean runn_sql_dsn_parse (RunnSqlDsn *self, const char *text, GError **error);
void runn_sql_dsn_clear (RunnSqlDsn *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnSqlDsn, runn_sql_dsn_clear)

G_END_DECLS

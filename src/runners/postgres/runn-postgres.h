#pragma once

#include <libpq-fe.h>

#include "common/runn-sql-driver.h"

G_BEGIN_DECLS

/* libpq's keywords and their values, from the DSN and the environment, with the host looked up.
 * Sets the link's deadline for connecting. */
GHashTable *runn_postgres_find_settings (RunnSqlLink *link, GError **error);

/* A RunnSqlCellReader for the first row of a PGresult. */
RunnValue *runn_postgres_read_cell (gpointer result, int column, gsize *size);

G_END_DECLS

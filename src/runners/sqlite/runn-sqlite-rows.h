#pragma once

#include <sqlite3.h>

#include "common/runn-sql.h"

G_BEGIN_DECLS

/* Steps @statement to its end into the columns and rows of @result, and adds their size to *@size.
 * Gives SQLite's last code: SQLITE_DONE, an error, or SQLITE_ROW if *@size passed the limit. */
int runn_sqlite_read_rows (sqlite3_stmt *statement, RunnSqlResult *result, gsize *size);

G_END_DECLS

#pragma once

#include <sqlite3.h>

#include "runn-value.h"

G_BEGIN_DECLS

/* Gives @statement its @params, a list or NULL. With any, the @rest of the query must be blank. */
gboolean
runn_sqlite_bind (sqlite3_stmt *statement, RunnValue *params, const char *rest, GError **error);

G_END_DECLS

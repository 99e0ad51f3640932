#pragma once

#include "common/runn-sql.h"

G_BEGIN_DECLS

/* A connection that opens on first use. Its calls block; one thread may use it at a time. */
typedef struct _RunnSqliteDatabase RunnSqliteDatabase;

/* A relative path in @dsn starts at @directory. */
RunnSqliteDatabase *
runn_sqlite_database_new (const char *dsn, const char *directory, GError **error);
void runn_sqlite_database_close (RunnSqliteDatabase *self);
void runn_sqlite_database_free (RunnSqliteDatabase *self);

/* Whether it has touched no file, so that no call waits for a disk or a lock. */
gboolean runn_sqlite_database_is_in_memory (RunnSqliteDatabase *self);

/* Runs the step's statements in one transaction. With a @budget in microseconds, work that would
 * take longer or could not be undone is left undone, with G_IO_ERROR_WOULD_BLOCK. */
gboolean runn_sqlite_database_run (RunnSqliteDatabase *self,
                                   RunnSqlStep *step,
                                   gint64 budget,
                                   GCancellable *cancellable,
                                   GError **error);

G_END_DECLS

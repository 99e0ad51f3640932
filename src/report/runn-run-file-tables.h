#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* The tables of a run file, in the order in which they are read. A row is a list with a value for
 * each column: an integer, a string, bytes or null. */
typedef enum
{
  RUNN_TABLE_RUN,
  RUNN_TABLE_TEXTS,
  RUNN_TABLE_BOOKS,
  RUNN_TABLE_TRAILS,
  RUNN_TABLE_PIECES,
  RUNN_TABLE_EVENTS,
  RUNN_N_TABLES,
} RunnRunTable;

enum
{
  RUNN_RUN_STARTED_AT,
  RUNN_RUN_ELAPSED,
  RUNN_RUN_DIRECTORY,
  RUNN_RUN_TARGETS,
  RUNN_RUN_FAILED_TARGETS,
  RUNN_RUN_COUNTS,                            /* one for each RunnOutcome */
  RUNN_RUN_STEP_COUNTS = RUNN_RUN_COUNTS + 3, /* likewise */
  RUNN_RUN_N_COLUMNS = RUNN_RUN_STEP_COUNTS + 3,
};

enum
{
  RUNN_TEXTS_ID,
  RUNN_TEXTS_PATH,
  RUNN_TEXTS_CONTENT,
  RUNN_TEXTS_SUBSTITUTES,
};

enum
{
  RUNN_BOOKS_ID,
  RUNN_BOOKS_TEXT,
  RUNN_BOOKS_FILE,
  RUNN_BOOKS_OUTLINE,
};

enum
{
  RUNN_TRAILS_ID,
  RUNN_TRAILS_PARENT,
  RUNN_TRAILS_BOOK,
  RUNN_TRAILS_STEP,
  RUNN_TRAILS_ROUND,
  RUNN_TRAILS_ROOT_ID,
};

enum
{
  RUNN_PIECES_ID,
  RUNN_PIECES_BASE,
  RUNN_PIECES_START,
  RUNN_PIECES_DATA,
  RUNN_PIECES_IS_JSON,
};

enum
{
  RUNN_EVENTS_KIND,
  RUNN_EVENTS_TRAIL,
  RUNN_EVENTS_TIME,
  RUNN_EVENTS_OUTCOME,
  RUNN_EVENTS_WAS_REACHED,
  RUNN_EVENTS_ELAPSED,
  RUNN_EVENTS_RUNNER,
  RUNN_EVENTS_MESSAGE,
  RUNN_EVENTS_CAUSE,
  RUNN_EVENTS_CONDITION,
  RUNN_EVENTS_IS_SUMMARY,
  RUNN_EVENTS_TEXT,
  RUNN_EVENTS_SPAN_START,
  RUNN_EVENTS_SPAN_END,
  RUNN_EVENTS_OPERANDS,
  RUNN_EVENTS_DEFINITION,
  RUNN_EVENTS_ARGUMENTS,
  RUNN_EVENTS_DETAILS,
  RUNN_EVENTS_RECORD,
  RUNN_EVENTS_NAMES,
  RUNN_EVENTS_STORE,
  RUNN_EVENTS_STREAM,
  RUNN_EVENTS_OUTPUT,
  RUNN_EVENTS_N_COLUMNS,
};

/* A row from its cells, which are taken, and of which a NULL one is null. */
RunnValue *runn_row_new (RunnValue **cells_take, gsize length);
#define RUNN_ROW(...)                                                                              \
  runn_row_new ((RunnValue *[]){ __VA_ARGS__ },                                                    \
                sizeof ((RunnValue *[]){ __VA_ARGS__ }) / sizeof (RunnValue *))
RunnValue *runn_cell_new_text (const char *text); /* NULL for NULL */
RunnValue *runn_cell_new_encoded (RunnValue *value_take);
/* -1, NULL and NULL for a cell of another kind. */
gint64 runn_row_get_number (RunnValue *row, guint column);
const char *runn_row_get_text (RunnValue *row, guint column);
RunnValue *runn_row_dup_decoded (RunnValue *row, guint column);

/* An SQLite file that is being written or read. */
typedef struct _RunnRunTables RunnRunTables;

/* Writes beside @path, under another name until it is committed. A failure waits for the commit. */
RunnRunTables *runn_run_tables_create (const char *path);
void runn_run_tables_insert (RunnRunTables *self, RunnRunTable table, RunnValue *row_take);
gboolean runn_run_tables_commit (RunnRunTables *self, GError **error);

RunnRunTables *runn_run_tables_open (const char *path, GError **error);
/* Calls @take, which gives FALSE for a row that makes no sense, for each row in its order. It first
 * checks the table against its digest. */
gboolean runn_run_tables_read (RunnRunTables *self,
                               RunnRunTable table,
                               gboolean (*take) (RunnValue *row, gpointer user_data),
                               gpointer user_data,
                               GError **error);

void runn_run_tables_free (RunnRunTables *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnRunTables, runn_run_tables_free)

G_END_DECLS

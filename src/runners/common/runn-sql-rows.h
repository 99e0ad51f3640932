#pragma once

#include "runn-sql.h"

G_BEGIN_DECLS

/* Collects the rows of one statement. Of columns with the same name, the last wins. */
typedef struct
{
  RunnValue *names; /* NULL until it has begun */
  RunnValue *shape; /* each name's column */
  RunnValue **cells;
  RunnBuilder rows;
  gsize size; /* about what the rows take */
} RunnSqlRows;

/* Gives the value in @column, and adds the length of its text to *@size. */
typedef RunnValue *(*RunnSqlCellReader) (gpointer row, int column, gsize *size);

void runn_sql_rows_begin (RunnSqlRows *self, RunnValue *names_take);
/* Fails once they are past RUNN_SQL_MAX_RESULT_SIZE. */
gboolean
runn_sql_rows_add (RunnSqlRows *self, RunnSqlCellReader read_cell, gpointer row, GError **error);
/* Moves them into the columns and rows of @result; the size keeps counting. */
void runn_sql_rows_end (RunnSqlRows *self, RunnSqlResult *result);
void runn_sql_rows_clear (RunnSqlRows *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnSqlRows, runn_sql_rows_clear)

/* Numbers as servers write them. A decimal keeps its digits, but for leading zeros. */
RunnValue *runn_sql_parse_integer (const char *text);
RunnValue *runn_sql_parse_decimal (const char *text);

G_END_DECLS

#include "config.h"

#include "runn-sqlite-rows.h"

#include "common/runn-sql-rows.h"
#include "runn-json.h"

typedef enum
{
  DECLARED_OTHER,
  DECLARED_TEXT,
  DECLARED_TIME,
  DECLARED_JSON,
} Declared;

typedef struct
{
  sqlite3_stmt *statement;
  Declared *declared; /* of each column */
} Row;

static Declared
classify (const char *type)
{
  if (type == NULL)
    return DECLARED_OTHER;
  if (strcasestr (type, "TEXT") != NULL || strcasestr (type, "CHAR") != NULL)
    return DECLARED_TEXT;
  if (g_ascii_strcasecmp (type, "JSON") == 0)
    return DECLARED_JSON;
  if (g_ascii_strcasecmp (type, "DATE") == 0 || g_ascii_strcasecmp (type, "DATETIME") == 0 ||
      g_ascii_strcasecmp (type, "TIMESTAMP") == 0)
    return DECLARED_TIME;
  return DECLARED_OTHER;
}

static RunnValue *
read_text (const char *text, gsize length, Declared declared)
{
  RunnValue *value = NULL;
  if (declared == DECLARED_TIME)
    value = runn_sql_parse_time (text);
  else if (declared == DECLARED_JSON)
    value = runn_json_read (text, length, NULL);
  return value != NULL ? value : runn_value_new_string (text, (gssize) length);
}

static RunnValue *
read_cell (gpointer row, int index, gsize *size)
{
  sqlite3_stmt *statement = ((Row *) row)->statement;
  Declared declared = ((Row *) row)->declared[index];
  int type = sqlite3_column_type (statement, index);
  if (type == SQLITE_NULL)
    return runn_value_null ();
  if (type == SQLITE_INTEGER)
    return runn_value_new_integer (sqlite3_column_int64 (statement, index));
  if (type == SQLITE_FLOAT)
    return runn_value_new_double (sqlite3_column_double (statement, index));

  gboolean is_text = type == SQLITE_TEXT || declared == DECLARED_TEXT;
  const char *data = is_text ? (const char *) sqlite3_column_text (statement, index)
                             : sqlite3_column_blob (statement, index);
  gsize length = data == NULL ? 0 : sqlite3_column_bytes (statement, index);
  *size += length;
  return is_text ? read_text (data != NULL ? data : "", length, declared)
                 : runn_value_new_bytes (data, length);
}

static RunnValue *
read_names (sqlite3_stmt *statement)
{
  g_auto (RunnBuilder) names = RUNN_BUILDER_INIT;
  for (int i = 0; i < sqlite3_column_count (statement); i++)
    runn_builder_add (&names, runn_value_new_string (sqlite3_column_name (statement, i), -1));
  return runn_builder_end_list (&names);
}

int
runn_sqlite_read_rows (sqlite3_stmt *statement, RunnSqlResult *result, gsize *size)
{
  /* The first step may compile the statement again, with other columns. */
  int code = sqlite3_step (statement);
  if (code != SQLITE_ROW && code != SQLITE_DONE)
    return code;

  int width = sqlite3_column_count (statement);
  g_autofree Declared *declared = g_new (Declared, width);
  for (int i = 0; i < width; i++)
    declared[i] = classify (sqlite3_column_decltype (statement, i));

  g_auto (RunnSqlRows) rows = { .size = *size };
  runn_sql_rows_begin (&rows, read_names (statement));
  while (code == SQLITE_ROW &&
         runn_sql_rows_add (&rows, read_cell, &(Row){ statement, declared }, NULL))
    code = sqlite3_step (statement);
  *size = rows.size;
  if (code == SQLITE_DONE)
    runn_sql_rows_end (&rows, result);
  return code;
}

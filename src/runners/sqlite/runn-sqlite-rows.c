#include "config.h"

#include "runn-sqlite-rows.h"

#include "runn-json.h"

/* About what a value costs beyond its text. */
#define CELL_SIZE 64

typedef enum
{
  DECLARED_OTHER,
  DECLARED_TEXT,
  DECLARED_TIME,
  DECLARED_JSON,
} Declared;

typedef struct
{
  Declared declared;
  int index;
} Column;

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
read_cell (sqlite3_stmt *statement, int index, Declared declared, gsize *size)
{
  *size += CELL_SIZE;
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

/* A map of each name to the index of the last column that has it. */
static RunnValue *
new_shape (RunnValue *names)
{
  g_auto (RunnBuilder) shape = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (names); i++)
    runn_builder_put_entry (&shape, runn_list_get (names, i), runn_value_new_integer (i));
  return runn_builder_end_map (&shape);
}

int
runn_sqlite_read_rows (sqlite3_stmt *statement, RunnSqlResult *result, gsize *size)
{
  /* The first step may compile the statement again, with other columns. */
  int code = sqlite3_step (statement);
  if (code != SQLITE_ROW && code != SQLITE_DONE)
    return code;

  g_autoptr (RunnValue) names = read_names (statement);
  g_autoptr (RunnValue) shape = new_shape (names);
  gsize width = runn_value_get_length (shape);
  g_autofree Column *columns = g_new (Column, width);
  for (gsize i = 0; i < width; i++)
    {
      columns[i].index = (int) runn_value_get_integer (runn_map_get_value (shape, i));
      columns[i].declared = classify (sqlite3_column_decltype (statement, columns[i].index));
    }

  g_autofree RunnValue **cells = g_new (RunnValue *, width);
  g_auto (RunnBuilder) rows = RUNN_BUILDER_INIT;
  for (; code == SQLITE_ROW && *size <= RUNN_SQL_MAX_RESULT_SIZE; code = sqlite3_step (statement))
    {
      for (gsize i = 0; i < width; i++)
        cells[i] = read_cell (statement, columns[i].index, columns[i].declared, size);
      runn_builder_add (&rows, runn_map_new_like (shape, cells));
      *size += CELL_SIZE;
    }
  if (code == SQLITE_DONE)
    {
      result->columns = g_steal_pointer (&names);
      result->rows = runn_value_with_role (runn_builder_end_list (&rows), RUNN_ROLE_ROWS);
    }
  return code;
}

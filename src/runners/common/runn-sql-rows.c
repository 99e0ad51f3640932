#include "config.h"

#include "runn-sql-rows.h"

#include "runn-error.h"
#include "runn-json.h"

/* About what a value costs beyond its text. */
#define CELL_SIZE 64

void
runn_sql_rows_begin (RunnSqlRows *self, RunnValue *names_take)
{
  g_auto (RunnBuilder) shape = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (names_take); i++)
    runn_builder_put_entry (&shape, runn_list_get (names_take, i), runn_value_new_integer (i));
  self->names = names_take;
  self->shape = runn_builder_end_map (&shape);
  self->cells = g_new (RunnValue *, runn_value_get_length (self->shape));
}

gboolean
runn_sql_rows_add (RunnSqlRows *self, RunnSqlCellReader read_cell, gpointer row, GError **error)
{
  gsize width = runn_value_get_length (self->shape);
  for (gsize i = 0; i < width; i++)
    self->cells[i] = read_cell (
        row, (int) runn_value_get_integer (runn_map_get_value (self->shape, i)), &self->size);
  runn_builder_add (&self->rows, runn_map_new_like (self->shape, self->cells));
  self->size += (width + 1) * CELL_SIZE;
  if (self->size <= RUNN_SQL_MAX_RESULT_SIZE)
    return TRUE;
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_LIMIT, "the rows take more than %zu MiB",
               RUNN_SQL_MAX_RESULT_SIZE >> 20);
  return FALSE;
}

void
runn_sql_rows_end (RunnSqlRows *self, RunnSqlResult *result)
{
  result->columns = g_steal_pointer (&self->names);
  result->rows = runn_value_with_role (runn_builder_end_list (&self->rows), RUNN_ROLE_ROWS);
  runn_sql_rows_clear (self);
}

void
runn_sql_rows_clear (RunnSqlRows *self)
{
  g_clear_pointer (&self->names, runn_value_unref);
  g_clear_pointer (&self->shape, runn_value_unref);
  g_clear_pointer (&self->cells, g_free);
  runn_builder_clear (&self->rows);
}

RunnValue *
runn_sql_parse_integer (const char *text)
{
  return *text == '-' ? runn_value_new_integer (g_ascii_strtoll (text, NULL, 10))
                      : runn_value_new_integer (g_ascii_strtoull (text, NULL, 10));
}

RunnValue *
runn_sql_parse_decimal (const char *text)
{
  while (*text == '0' && g_ascii_isdigit (text[1]))
    text++;
  if (strchr (text, '.') != NULL)
    return runn_value_new_decimal (text, -1);
  RunnValue *number = runn_json_read (text, strlen (text), NULL);
  return number != NULL ? number : runn_value_new_double (g_ascii_strtod (text, NULL));
}

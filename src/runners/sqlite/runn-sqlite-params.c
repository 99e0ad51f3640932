#include "config.h"

#include "runn-sqlite-params.h"

#include "common/runn-option.h"
#include "runn-format.h"

static int
bind_value (sqlite3_stmt *statement, int index, RunnValue *value)
{
  RunnValueKind kind = runn_value_get_kind (value);
  if (kind == RUNN_VALUE_NULL)
    return sqlite3_bind_null (statement, index);
  if (kind == RUNN_VALUE_BOOL)
    return sqlite3_bind_int (statement, index, runn_value_is_true (value));
  if (kind == RUNN_VALUE_INTEGER && runn_value_get_integer (value) <= G_MAXINT64)
    return sqlite3_bind_int64 (statement, index, (gint64) runn_value_get_integer (value));
  if (kind == RUNN_VALUE_DOUBLE)
    return sqlite3_bind_double (statement, index, runn_value_get_double (value));
  if (kind == RUNN_VALUE_BYTES)
    return sqlite3_bind_blob64 (statement, index, runn_value_get_string (value),
                                runn_value_get_length (value), SQLITE_STATIC);

  GString *text = g_string_new (NULL);
  runn_format_text (text, value);
  gsize length = text->len;
  return sqlite3_bind_text64 (statement, index, g_string_free (text, FALSE), length, g_free,
                              SQLITE_UTF8);
}

/* To SQLite `$2` is a name, which it numbers by its first use. */
static guint64
get_position (sqlite3_stmt *statement, int index)
{
  const char *name = sqlite3_bind_parameter_name (statement, index);
  guint64 position = index;
  if (name != NULL && *name == '$')
    g_ascii_string_to_unsigned (name + 1, 10, 1, G_MAXINT, &position, NULL);
  return position;
}

static gboolean
has_statement (sqlite3 *connection, const char *text)
{
  sqlite3_stmt *statement = NULL;
  gboolean has =
      sqlite3_prepare_v2 (connection, text, -1, &statement, NULL) != SQLITE_OK || statement != NULL;
  sqlite3_finalize (statement);
  return has;
}

gboolean
runn_sqlite_bind (sqlite3_stmt *statement, RunnValue *params, const char *rest, GError **error)
{
  if (params != NULL && has_statement (sqlite3_db_handle (statement), rest))
    return runn_refuse (error, "with `params`, a query is one statement");

  gsize given = params == NULL ? 0 : runn_value_get_length (params);
  gsize wanted = 0;
  for (int i = 1; i <= sqlite3_bind_parameter_count (statement); i++)
    {
      gsize position = get_position (statement, i);
      wanted = MAX (wanted, position);
      int code = position > given ? SQLITE_OK
                                  : bind_value (statement, i, runn_list_get (params, position - 1));
      if (code != SQLITE_OK)
        return runn_refuse (error, "value %zu of `params`: %s", position, sqlite3_errstr (code));
    }
  return wanted == given ||
         runn_refuse (error, "the query takes %zu of `params`, and has %zu", wanted, given);
}

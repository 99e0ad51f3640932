#include "config.h"

#include "runn-postgres.h"

#include "runn-format.h"
#include "runn-json.h"

/* From the catalogue pg_type, where they are fixed. */
enum
{
  TYPE_BOOL = 16,
  TYPE_BYTEA = 17,
  TYPE_INT8 = 20,
  TYPE_INT2 = 21,
  TYPE_INT4 = 23,
  TYPE_OID = 26,
  TYPE_JSON = 114,
  TYPE_FLOAT4 = 700,
  TYPE_FLOAT8 = 701,
  TYPE_DATE = 1082,
  TYPE_TIME = 1083,
  TYPE_TIMESTAMP = 1114,
  TYPE_TIMESTAMPTZ = 1184,
  TYPE_TIMETZ = 1266,
  TYPE_NUMERIC = 1700,
  TYPE_JSONB = 3802,
};

static RunnValue *
read_bytes (const char *text)
{
  size_t length;
  unsigned char *data = PQunescapeBytea ((const unsigned char *) text, &length);
  RunnValue *value = data == NULL ? NULL : runn_value_new_bytes (data, length);
  PQfreemem (data);
  return value;
}

/* On the first day of the year 0. */
static RunnValue *
read_time_of_day (const char *text)
{
  g_autofree char *dated = g_strconcat ("1970-01-01 ", text, NULL);
  g_autoptr (RunnValue) value = runn_sql_parse_time (dated);
  if (value == NULL)
    return NULL;
  RunnTime time = runn_value_get_time (value);
  time.seconds += runn_days_from_date (0, 1, 1) * 86400;
  return runn_value_new_time (time);
}

/* NULL for what stays text. */
static RunnValue *
convert (Oid type, const char *text, gsize length)
{
  switch (type)
    {
    case TYPE_BOOL:
      return runn_value_bool (*text == 't');
    case TYPE_BYTEA:
      return read_bytes (text);
    case TYPE_INT2:
    case TYPE_INT4:
    case TYPE_INT8:
    case TYPE_OID:
      return runn_sql_parse_integer (text);
    case TYPE_FLOAT4:
    case TYPE_FLOAT8:
      return runn_value_new_double (g_ascii_strtod (text, NULL));
    case TYPE_NUMERIC:
      return runn_sql_parse_decimal (text);
    case TYPE_JSON:
    case TYPE_JSONB:
      return runn_json_read (text, length, NULL);
    case TYPE_DATE:
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMPTZ:
      return runn_sql_parse_time (text);
    case TYPE_TIME:
    case TYPE_TIMETZ:
      return read_time_of_day (text);
    default:
      return NULL;
    }
}

RunnValue *
runn_postgres_read_cell (gpointer result, int column, gsize *size)
{
  if (PQgetisnull (result, 0, column))
    return runn_value_null ();
  const char *text = PQgetvalue (result, 0, column);
  int length = PQgetlength (result, 0, column);
  *size += length;
  if (PQfformat (result, column) != 0)
    return runn_value_new_bytes (text, length);
  RunnValue *value = convert (PQftype (result, column), text, length);
  return value != NULL ? value : runn_value_new_string (text, length);
}

#include "config.h"

#include "runn-mysql.h"

#include <math.h>

#include "common/runn-option.h"
#include "runn-calendar.h"
#include "runn-format.h"
#include "runn-json.h"

#define BINARY_CHARSET 63

static RunnValue *
read_time (const char *text, GTimeZone *zone)
{
  g_autoptr (RunnValue) value = runn_sql_parse_time (text);
  if (value == NULL || zone == NULL)
    return g_steal_pointer (&value);
  return runn_value_new_time (
      runn_date_to_time (runn_date_from_time (runn_value_get_time (value)), zone));
}

/* NULL for what stays text. */
static RunnValue *
convert (const MYSQL_FIELD *field, const char *text, gsize length, GTimeZone *zone)
{
  switch (field->type)
    {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
      return runn_sql_parse_integer (text);
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
      return runn_value_new_double (g_ascii_strtod (text, NULL));
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL:
      return runn_sql_parse_decimal (text);
    case MYSQL_TYPE_DATE:
    case MYSQL_TYPE_NEWDATE:
    case MYSQL_TYPE_DATETIME:
    case MYSQL_TYPE_TIMESTAMP:
      return read_time (text, zone);
    case MYSQL_TYPE_JSON:
      return runn_json_read (text, length, NULL);
    case MYSQL_TYPE_TIME:
      return NULL;
    default:
      return field->charsetnr == BINARY_CHARSET ? runn_value_new_bytes (text, length) : NULL;
    }
}

RunnValue *
runn_mysql_read_cell (gpointer row, int column, gsize *size)
{
  const RunnMysqlRow *self = row;
  const char *text = self->cells[column];
  gsize length = self->lengths[column];
  if (text == NULL)
    return runn_value_null ();
  *size += length;
  RunnValue *value = convert (&self->fields[column], text, length, self->zone);
  return value != NULL ? value : runn_value_new_string (text, (gssize) length);
}

/* In hex, which no character set or SQL mode can read as anything but one string. */
static void
append_string (GString *out, RunnValue *text)
{
  g_string_append (out, runn_value_is (text, RUNN_VALUE_BYTES) ? "X'" : "_utf8mb4 X'");
  runn_sql_append_hex (out, text);
  g_string_append_c (out, '\'');
}

/* As a clock in @zone shows it, which is how times are read. */
static void
append_time (GString *out, RunnTime time, GTimeZone *zone)
{
  time.zone = zone;
  RunnDate date = runn_date_from_time (time);
  g_string_append_printf (out, "'%04d-%02d-%02d %02d:%02d:%02d.%06d'", (int) date.year,
                          (int) date.month, (int) date.day, date.hour, date.minute, date.second,
                          date.nanosecond / 1000);
}

static gboolean
append_value (GString *out, RunnValue *value, GTimeZone *zone, GError **error)
{
  RunnValueKind kind = runn_value_get_kind (value);
  if (kind == RUNN_VALUE_DOUBLE && !isfinite (runn_value_get_double (value)))
    return runn_refuse (error, "MySQL has no NaN and no infinity");

  if (kind == RUNN_VALUE_NULL)
    g_string_append (out, "NULL");
  else if (kind == RUNN_VALUE_BOOL || runn_value_is_number (value))
    runn_format_text (out, value);
  else if (kind == RUNN_VALUE_TIME)
    append_time (out, runn_value_get_time (value), zone);
  else if (kind == RUNN_VALUE_BYTES)
    append_string (out, value);
  else
    {
      g_autoptr (RunnValue) text = runn_value_to_text (value);
      append_string (out, text);
    }
  return TRUE;
}

char *
runn_mysql_bind (const char *sql, RunnValue *params, GTimeZone *zone, GError **error)
{
  g_autoptr (RunnValue) query = runn_value_new_string (sql, -1);
  g_autoptr (GString) out = g_string_new ("SET @runn_query = ");
  gsize count = runn_value_get_length (params);
  append_string (out, query);
  for (gsize i = 0; i < count; i++)
    {
      g_string_append_printf (out, ", @runn_%zu = ", i);
      if (!append_value (out, runn_list_get (params, i), zone, error))
        return NULL;
    }
  g_string_append (out, "; PREPARE runn_step FROM @runn_query; EXECUTE runn_step USING ");
  for (gsize i = 0; i < count; i++)
    g_string_append_printf (out, "%s@runn_%zu", i == 0 ? "" : ", ", i);
  return g_string_free (g_steal_pointer (&out), FALSE);
}

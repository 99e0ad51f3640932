#include "config.h"

#include "runn-format.h"

#include <math.h>

#include "runn-duration.h"
#include "runn-json.h"

#define SECONDS_PER_DAY 86400
#define DAYS_PER_ERA 146097     /* 400 years */
#define DAYS_BEFORE_1970 719468 /* from 1 March of the year 0 */

void
runn_format_integer (GString *out, RunnInteger value)
{
  char digits[48];
  char *end = digits + sizeof digits;
  char *at = end;
  RunnInteger wide = value < 0 ? -value : value;
  for (; wide > G_MAXUINT64; wide /= 10)
    *--at = (char) ('0' + wide % 10);
  guint64 rest = (guint64) wide;
  do
    *--at = (char) ('0' + rest % 10);
  while ((rest /= 10) > 0);
  if (value < 0)
    *--at = '-';
  g_string_append_len (out, at, end - at);
}

static void
append_zeros (GString *out, int count)
{
  while (count-- > 0)
    g_string_append_c (out, '0');
}

/* Writes the fewest significant digits that give @magnitude back; returns the first one's power. */
static int
find_shortest_digits (double magnitude, char digits[static G_ASCII_DTOSTR_BUF_SIZE])
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  for (int decimals = isnormal (magnitude) ? 14 : 0; decimals <= 16; decimals++)
    {
      char format[8];
      g_snprintf (format, sizeof format, "%%.%de", decimals);
      if (g_ascii_strtod (g_ascii_formatd (text, sizeof text, format, magnitude), NULL) ==
          magnitude)
        break;
    }

  gsize length = 0;
  const char *at = text;
  for (; *at != 'e'; at++)
    if (*at != '.')
      digits[length++] = *at;
  while (length > 1 && digits[length - 1] == '0')
    length--;
  digits[length] = '\0';
  return (int) g_ascii_strtoll (at + 1, NULL, 10);
}

void
runn_format_double (GString *out, double value, int lowest, int highest)
{
  if (!isfinite (value))
    {
      g_string_append (out, isnan (value) ? "NaN" : value > 0 ? "+Inf" : "-Inf");
      return;
    }

  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  int power = find_shortest_digits (fabs (value), digits);
  int length = (int) strlen (digits);
  if (signbit (value))
    g_string_append_c (out, '-');

  if (power < lowest || power >= highest)
    g_string_append_printf (out, "%c%s%se%+03d", digits[0], length > 1 ? "." : "", digits + 1,
                            power);
  else if (power < 0)
    {
      g_string_append (out, "0.");
      append_zeros (out, -power - 1);
      g_string_append (out, digits);
    }
  else if (length <= power + 1)
    {
      g_string_append (out, digits);
      append_zeros (out, power + 1 - length);
    }
  else
    g_string_append_printf (out, "%.*s.%s", power + 1, digits, digits + power + 1);
}

static gint64
divide_down (gint64 dividend, gint64 divisor)
{
  return dividend / divisor - (dividend % divisor < 0);
}

/* Both count years from March, which puts the leap day last. */
gint64
runn_days_from_date (gint64 year, int month, gint64 day)
{
  year -= month <= 2;
  gint64 leap_days = divide_down (year, 4) - divide_down (year, 100) + divide_down (year, 400);
  int days_before_month = (153 * ((month + 9) % 12) + 2) / 5;
  return year * 365 + leap_days + days_before_month + day - 1 - DAYS_BEFORE_1970;
}

void
runn_date_from_days (gint64 days, gint64 *year, int *month, int *day)
{
  gint64 march_year = divide_down ((days + DAYS_BEFORE_1970) * 400, DAYS_PER_ERA) + 1;
  while (runn_days_from_date (march_year, 3, 1) > days)
    march_year--;
  int day_of_year = (int) (days - runn_days_from_date (march_year, 3, 1));
  int from_march = (5 * day_of_year + 2) / 153;
  *day = day_of_year - (153 * from_march + 2) / 5 + 1;
  *month = (from_march + 2) % 12 + 1;
  *year = march_year + (*month <= 2);
}

int
runn_time_get_offset (RunnTime time, const char **abbreviation)
{
  if (time.zone == NULL)
    {
      if (abbreviation != NULL)
        *abbreviation = "UTC";
      return 0;
    }
  int interval = g_time_zone_find_interval (time.zone, G_TIME_TYPE_UNIVERSAL, time.seconds);
  if (abbreviation != NULL)
    *abbreviation = g_time_zone_get_abbreviation (time.zone, interval);
  return g_time_zone_get_offset (time.zone, interval);
}

/* @fraction / 10^@places after a point, without trailing zeros; nothing if it is zero. */
static void
append_fraction (GString *out, guint64 fraction, int places)
{
  if (fraction == 0)
    return;
  for (; fraction % 10 == 0; fraction /= 10)
    places--;
  g_string_append_printf (out, ".%0*" G_GUINT64_FORMAT, places, fraction);
}

void
runn_format_time (GString *out, RunnTime time)
{
  int offset = runn_time_get_offset (time, NULL);
  gint64 days = divide_down (time.seconds + offset, SECONDS_PER_DAY);
  int clock = (int) (time.seconds + offset - days * SECONDS_PER_DAY);
  gint64 year;
  int month, day;
  runn_date_from_days (days, &year, &month, &day);

  g_string_append_printf (out, "%04" G_GINT64_FORMAT "-%02d-%02dT%02d:%02d:%02d", year, month, day,
                          clock / 3600, clock / 60 % 60, clock % 60);
  append_fraction (out, time.nanoseconds, 9);
  if (offset == 0)
    g_string_append_c (out, 'Z');
  else
    g_string_append_printf (out, "%c%02d:%02d", offset < 0 ? '-' : '+', ABS (offset) / 3600,
                            ABS (offset) / 60 % 60);
}

void
runn_format_duration (GString *out, gint64 nanoseconds)
{
  static const struct
  {
    guint64 size;
    int places;
    const char *name;
  } units[] = { { RUNN_SECOND, 9, "s" }, { 1000000, 6, "ms" }, { 1000, 3, "µs" }, { 1, 0, "ns" } };

  guint64 rest = nanoseconds < 0 ? -(guint64) nanoseconds : (guint64) nanoseconds;
  gsize unit = 0;
  while (rest > 0 && rest < units[unit].size)
    unit++;

  if (nanoseconds < 0)
    g_string_append_c (out, '-');
  guint64 minutes = rest / (60 * RUNN_SECOND);
  if (minutes >= 60)
    g_string_append_printf (out, "%" G_GUINT64_FORMAT "h", minutes / 60);
  if (minutes > 0)
    g_string_append_printf (out, "%" G_GUINT64_FORMAT "m", minutes % 60);
  rest %= 60 * RUNN_SECOND;
  runn_format_integer (out, rest / units[unit].size);
  append_fraction (out, rest % units[unit].size, units[unit].places);
  g_string_append (out, units[unit].name);
}

void
runn_format_text (GString *out, RunnValue *value)
{
  switch (runn_value_get_kind (value))
    {
    case RUNN_VALUE_NULL:
      break;
    case RUNN_VALUE_BOOL:
      g_string_append (out, runn_value_is_true (value) ? "true" : "false");
      break;
    case RUNN_VALUE_INTEGER:
      runn_format_integer (out, runn_value_get_integer (value));
      break;
    case RUNN_VALUE_DOUBLE:
      runn_format_double (out, runn_value_get_double (value), G_MININT, G_MAXINT);
      break;
    case RUNN_VALUE_DECIMAL:
    case RUNN_VALUE_STRING:
    case RUNN_VALUE_BYTES:
      g_string_append_len (out, runn_value_get_string (value),
                           (gssize) runn_value_get_length (value));
      break;
    case RUNN_VALUE_LIST:
    case RUNN_VALUE_MAP:
      runn_json_write (out, value, RUNN_JSON_CANONICAL, NULL);
      break;
    case RUNN_VALUE_TIME:
      runn_format_time (out, runn_value_get_time (value));
      break;
    case RUNN_VALUE_DURATION:
      runn_format_duration (out, runn_value_get_duration (value));
      break;
    case RUNN_VALUE_FUNCTION:
      g_string_append (out, "[func]");
      break;
    }
}

RunnValue *
runn_value_to_text (RunnValue *value)
{
  if (runn_value_is (value, RUNN_VALUE_STRING))
    return runn_value_ref (value);
  GString *text = g_string_new (NULL);
  runn_format_text (text, value);
  return runn_value_new_from_gstring (text);
}

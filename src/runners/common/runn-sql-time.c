#include "config.h"

#include "runn-sql.h"

#include "runn-format.h"

/* Reads one of @separators, unless that is empty, and then exactly @digits digits. */
static gboolean
read_field (const char **at, const char *separators, int digits, int *out)
{
  const char *next = *at;
  if (*separators != '\0' && (*next == '\0' || strchr (separators, *next++) == NULL))
    return FALSE;
  int value = 0;
  for (; digits > 0; digits--, next++)
    {
      if (!g_ascii_isdigit (*next))
        return FALSE;
      value = value * 10 + (*next - '0');
    }
  *at = next;
  *out = value;
  return TRUE;
}

static gboolean
read_clock (const char **at, RunnTime *time)
{
  int hour;
  int minute;
  int second = 0;
  if (!read_field (at, " T", 2, &hour) || !read_field (at, ":", 2, &minute))
    return FALSE;
  if (read_field (at, ":", 2, &second) && **at == '.')
    for (int scale = 100000000; g_ascii_isdigit (*++*at); scale /= 10)
      time->nanoseconds += (**at - '0') * scale;
  time->seconds += hour * 3600 + minute * 60 + second;
  return hour < 24 && minute < 60 && second < 60;
}

/* Nothing, `Z`, `+09`, `+09:00`, `+09:18:59`, or ` +0900 JST`. */
static gboolean
read_offset (const char *at, int *seconds)
{
  if (*at == '\0' || g_str_equal (at, "Z"))
    return TRUE;
  gboolean may_have_name = *at == ' ';
  at += may_have_name;
  int sign = *at == '-' ? -1 : 1;
  int hours;
  int minutes = 0;
  if (!read_field (&at, "+-", 2, &hours))
    return FALSE;
  read_field (&at, *at == ':' ? ":" : "", 2, &minutes);
  int rest = 0;
  read_field (&at, ":", 2, &rest);
  *seconds = sign * (hours * 3600 + minutes * 60 + rest);
  return hours < 24 && minutes < 60 && (*at == '\0' || (may_have_name && *at == ' '));
}

RunnValue *
runn_sql_parse_time (const char *text)
{
  int year;
  int month;
  int day;
  if (!read_field (&text, "", 4, &year) || !read_field (&text, "-", 2, &month) ||
      !read_field (&text, "-", 2, &day) || !g_date_valid_dmy (day, month, year))
    return NULL;

  RunnTime time = { .seconds = runn_days_from_date (year, month, day) * 86400 };
  int offset = 0;
  if (*text != '\0' && (!read_clock (&text, &time) || !read_offset (text, &offset)))
    return NULL;

  /* RFC 3339 cannot write an offset with seconds, so such a time is given in UTC. */
  g_autoptr (GTimeZone) zone =
      offset == 0 || offset % 60 != 0 ? NULL : g_time_zone_new_offset (offset);
  time.seconds -= offset;
  time.zone = zone;
  return runn_value_new_time (time);
}

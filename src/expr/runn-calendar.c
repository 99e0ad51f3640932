#include "config.h"

#include "runn-calendar.h"

#include <time.h>

#include "runn-duration.h"
#include "runn-format.h"

#define DAY 86400

const char *const runn_month_names[13] = { "January",   "February", "March",    "April",
                                           "May",       "June",     "July",     "August",
                                           "September", "October",  "November", "December" };
const char *const runn_weekday_names[8] = { "Sunday",   "Monday", "Tuesday", "Wednesday",
                                            "Thursday", "Friday", "Saturday" };

static gint64
modulo (RunnInteger dividend, gint64 divisor)
{
  return (gint64) ((dividend % divisor + divisor) % divisor);
}

RunnDate
runn_date_from_time (RunnTime time)
{
  gint64 local = time.seconds + runn_time_get_offset (time, NULL);
  int clock = (int) modulo (local, DAY);
  gint64 days = (local - clock) / DAY, year;
  int month, day;
  runn_date_from_days (days, &year, &month, &day);
  return (RunnDate){
    .year = year,
    .month = month,
    .day = day,
    .hour = clock / 3600,
    .minute = clock / 60 % 60,
    .second = clock % 60,
    .nanosecond = time.nanoseconds,
    .weekday = (int) modulo (days + 4, 7),
    .year_day = (int) (days - runn_days_from_date (year, 1, 0)),
  };
}

RunnTime
runn_date_to_time (RunnDate date, GTimeZone *zone)
{
  int month = (int) modulo (date.month - 1, 12) + 1;
  gint64 days = runn_days_from_date (date.year + (date.month - month) / 12, month, date.day);
  gint64 local = days * DAY + (date.hour * 3600 + date.minute * 60 + date.second);

  /* The offset at the first guess is wrong only near a change of offset. */
  RunnTime time = { local, date.nanosecond, zone };
  for (int guess = 0; guess < 2; guess++)
    time.seconds = local - runn_time_get_offset (time, NULL);
  return time;
}

gboolean
runn_date_is_valid (RunnDate date)
{
  RunnDate same = runn_date_from_time (runn_date_to_time (date, NULL));
  return same.month == date.month && same.day == date.day && same.hour == date.hour &&
         same.minute == date.minute && same.second == date.second;
}

RunnTime
runn_time_now (void)
{
  struct timespec now;
  clock_gettime (CLOCK_REALTIME, &now);
  return (RunnTime){ now.tv_sec, (gint32) now.tv_nsec, NULL };
}

RunnInteger
runn_time_get_epoch_nanoseconds (RunnTime time)
{
  return (RunnInteger) time.seconds * RUNN_SECOND + time.nanoseconds;
}

RunnTime
runn_time_add (RunnTime time, RunnInteger nanoseconds)
{
  RunnInteger total = runn_time_get_epoch_nanoseconds (time) + nanoseconds;
  time.nanoseconds = (gint32) modulo (total, RUNN_SECOND);
  time.seconds = (gint64) ((total - time.nanoseconds) / RUNN_SECOND);
  return time;
}

gint64
runn_time_subtract (RunnTime a, RunnTime b)
{
  RunnInteger span = runn_time_get_epoch_nanoseconds (a) - runn_time_get_epoch_nanoseconds (b);
  return (gint64) CLAMP (span, -G_MAXINT64, G_MAXINT64);
}

GTimeZone *
runn_zone_get_local (void)
{
  static GTimeZone *local;
  if (g_once_init_enter (&local))
    g_once_init_leave (&local, g_time_zone_new_local ());
  return local;
}

/* GLib would also read a path. */
static gboolean
looks_like_zone_name (const char *name)
{
  return strchr ("/:", *name) == NULL && strpbrk (name, ".,") == NULL;
}

GTimeZone *
runn_zone_find (const char *name)
{
  static GMutex mutex;
  static GHashTable *zones;
  if (strcmp (name, "Local") == 0)
    return runn_zone_get_local ();

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  if (zones == NULL)
    zones = g_hash_table_new (g_str_hash, g_str_equal);
  GTimeZone *zone = g_hash_table_lookup (zones, name);
  if (zone == NULL && looks_like_zone_name (name) &&
      (zone = g_time_zone_new_identifier (name)) != NULL)
    g_hash_table_insert (zones, g_strdup (name), zone);
  return zone;
}

#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* 1 January of the year 1 */
#define RUNN_ZERO_TIME ((RunnTime){ .seconds = G_GINT64_CONSTANT (-62135596800) })

/* A time as a wall clock shows it. */
typedef struct
{
  gint64 year;
  gint64 month; /* from 1 */
  gint64 day;
  int hour;
  int minute;
  int second;
  int nanosecond;
  int weekday; /* from Sunday, 0 */
  int year_day;
} RunnDate;

extern const char *const runn_month_names[13]; /* both end in NULL */
extern const char *const runn_weekday_names[8];

RunnDate runn_date_from_time (RunnTime time);
/* Months and days may overflow. Ignores the weekday and the day of the year. */
RunnTime runn_date_to_time (RunnDate date, GTimeZone *zone);
gboolean runn_date_is_valid (RunnDate date);

RunnTime runn_time_now (void); /* in UTC */
RunnTime runn_time_add (RunnTime time, RunnInteger nanoseconds);
gint64 runn_time_subtract (RunnTime a, RunnTime b); /* held to the range of a duration */
RunnInteger runn_time_get_epoch_nanoseconds (RunnTime time);

GTimeZone *runn_zone_get_local (void);
/* Lends an IANA zone, a fixed offset or `Local`; NULL if there is none by that name. */
GTimeZone *runn_zone_find (const char *name);

G_END_DECLS

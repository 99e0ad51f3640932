#include "config.h"

#include "runn-call-private.h"

#include "runn-duration.h"
#include "runn-format.h"
#include "runn-stringify.h"
#include "runn-time-text.h"

#define FARTHEST_YEAR 100000000

enum
{
  YEAR,
  MONTH,
  DAY,
  HOUR,
  MINUTE,
  SECOND,
  NANOSECOND,
  WEEKDAY,
  YEAR_DAY,
};

static RunnTime
get_time (RunnCall *call)
{
  return runn_value_get_time (call->receiver);
}

/* Without that argument, *@zone stays as it is. */
static gboolean
read_zone (RunnCall *call, guint index, GTimeZone **zone)
{
  if (index >= call->n_arguments)
    return TRUE;
  const char *name = runn_call_get_string (call, index);
  *zone = NULL;
  if (strcmp (name, "UTC") == 0 || *name == '\0' || (*zone = runn_zone_find (name)) != NULL)
    return TRUE;
  return runn_call_fail (call, "there is no such time zone: write a name like \"Europe/Paris\"") !=
         NULL;
}

static RunnValue *
now (RunnCall *call)
{
  RunnTime time = runn_time_now ();
  time.zone = runn_zone_get_local ();
  return read_zone (call, 0, &time.zone) ? runn_value_new_time (time) : NULL;
}

static RunnValue *
find_zone (RunnCall *call)
{
  GTimeZone *zone = NULL;
  if (!read_zone (call, 0, &zone))
    return NULL;
  return runn_value_with_role (zone != NULL ? runn_value_ref (call->arguments[0])
                                            : runn_value_new_string ("UTC", -1),
                               RUNN_ROLE_ZONE);
}

static RunnValue *
parse_date (RunnCall *call)
{
  static const char *const layouts[] = {
    "2006-01-02T15:04:05Z07:00",     "2006-01-02",
    "2006-01-02 15:04:05",           "15:04:05",
    "02 Jan 06 15:04 MST",           "Monday, 02-Jan-06 15:04:05 MST",
    "Mon, 02 Jan 2006 15:04:05 MST",
  };
  const char *text = runn_call_get_string (call, 0);
  GTimeZone *zone = NULL;
  if (!read_zone (call, 2, &zone))
    return NULL;
  RunnValue *time =
      call->n_arguments > 1 ? runn_time_parse (text, runn_call_get_string (call, 1), zone) : NULL;
  for (gsize i = 0; call->n_arguments == 1 && time == NULL && i < G_N_ELEMENTS (layouts); i++)
    time = runn_time_parse (text, layouts[i], NULL);
  if (time != NULL)
    return time;
  return runn_call_fail (call, "the text is not a valid date in %s",
                         call->n_arguments > 1 ? "that layout" : "a usual form; give its layout");
}

static RunnValue *
guess_time (RunnCall *call)
{
  RunnValue *value = call->arguments[0];
  if (runn_value_is (value, RUNN_VALUE_TIME))
    return runn_value_ref (value);
  if (!runn_value_is (value, RUNN_VALUE_STRING) && !runn_value_is_number (value))
    return runn_call_fail_on_kind (call, "a string or a number", value);
  g_autoptr (RunnValue) text = runn_value_to_text (value);
  RunnValue *time = runn_time_guess (runn_value_get_string (text));
  return time != NULL
             ? time
             : runn_call_fail (
                   call,
                   "this is not a valid date, or its day and month are ambiguous; date() takes a layout");
}

static RunnValue *
parse_duration (RunnCall *call)
{
  gint64 nanoseconds;
  if (runn_duration_parse_strictly (runn_call_get_string (call, 0), &nanoseconds))
    return runn_value_new_duration (nanoseconds);
  return runn_call_fail (call,
                         "write a duration like \"1h30m\", with the units h, m, s, ms, us and ns");
}

static RunnValue *
format (RunnCall *call)
{
  GString *text = g_string_new (NULL);
  runn_time_format (text, get_time (call), runn_call_get_string (call, 0));
  return runn_value_new_from_gstring (text);
}

static RunnValue *
to_string (RunnCall *call)
{
  return runn_stringify (call->receiver);
}

/* The variant is the unit in nanoseconds. */
static RunnValue *
since_epoch (RunnCall *call)
{
  RunnTime time = get_time (call);
  return runn_value_new_integer ((RunnInteger) time.seconds * (RUNN_SECOND / call->variant) +
                                 time.nanoseconds / call->variant);
}

static RunnValue *
get_part (RunnCall *call)
{
  RunnDate date = runn_date_from_time (get_time (call));
  const gint64 parts[] = { date.year,   date.month,      date.day,     date.hour,    date.minute,
                           date.second, date.nanosecond, date.weekday, date.year_day };
  return runn_value_with_role (runn_value_new_integer (parts[call->variant]),
                               call->variant == MONTH     ? RUNN_ROLE_MONTH
                               : call->variant == WEEKDAY ? RUNN_ROLE_WEEKDAY
                                                          : RUNN_ROLE_NONE);
}

/* The variant is the operator. */
static RunnValue *
calculate (RunnCall *call)
{
  return runn_value_ref (runn_evaluator_calculate (call->evaluator, call->variant, call->receiver,
                                                   call->arguments[0]));
}

static RunnValue *
add_date (RunnCall *call)
{
  RunnDate date = runn_date_from_time (get_time (call));
  gint64 *parts[] = { &date.year, &date.month, &date.day };
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      RunnInteger sum = (RunnInteger) *parts[i] + runn_call_get_int (call, i);
      if (ABS (sum) > FARTHEST_YEAR)
        return runn_call_fail (call, "the date is out of range");
      *parts[i] = (gint64) sum;
    }
  return runn_value_new_time (runn_date_to_time (date, get_time (call).zone));
}

static int
order_of (RunnCall *call)
{
  int order = 0;
  runn_values_order (call->receiver, call->arguments[0], &order);
  return order;
}

static RunnValue *
compare (RunnCall *call)
{
  return runn_value_new_integer (order_of (call));
}

static RunnValue *
has_order (RunnCall *call)
{
  return runn_value_bool (order_of (call) == call->variant);
}

static RunnValue *
is_zero (RunnCall *call)
{
  return runn_value_bool (runn_time_subtract (get_time (call), RUNN_ZERO_TIME) == 0);
}

/* Without an argument, the variant is whether to go to the local zone or to UTC. */
static RunnValue *
move_to_zone (RunnCall *call)
{
  RunnTime time = get_time (call);
  time.zone = call->variant ? runn_zone_get_local () : NULL;
  return read_zone (call, 0, &time.zone) ? runn_value_new_time (time) : NULL;
}

static RunnValue *
get_zone (RunnCall *call)
{
  GTimeZone *zone = get_time (call).zone;
  const char *name = zone == NULL                     ? "UTC"
                     : zone == runn_zone_get_local () ? "Local"
                                                      : g_time_zone_get_identifier (zone);
  return runn_value_with_role (runn_value_new_string (name, -1), RUNN_ROLE_ZONE);
}

/* What to add to reach a multiple of the argument: the nearest if the variant is set, or else the
 * next towards zero. */
static RunnInteger
step_to_multiple (RunnCall *call, RunnInteger nanoseconds)
{
  RunnInteger unit = runn_value_get_duration (call->arguments[0]);
  if (unit <= 0)
    return 0;
  RunnInteger rest = nanoseconds % unit;
  return call->variant && 2 * ABS (rest) >= unit ? (rest < 0 ? -unit : unit) - rest : -rest;
}

static RunnValue *
round_time (RunnCall *call)
{
  RunnInteger since_zero = runn_time_get_epoch_nanoseconds (get_time (call)) -
                           runn_time_get_epoch_nanoseconds (RUNN_ZERO_TIME);
  return runn_value_new_time (runn_time_add (get_time (call), step_to_multiple (call, since_zero)));
}

static RunnValue *
round_duration (RunnCall *call)
{
  RunnInteger nanoseconds = runn_value_get_duration (call->receiver);
  nanoseconds += step_to_multiple (call, nanoseconds);
  return runn_value_new_duration ((gint64) CLAMP (nanoseconds, -G_MAXINT64, G_MAXINT64));
}

/* The variant is the unit in seconds. */
static RunnValue *
measure (RunnCall *call)
{
  gint64 nanoseconds = runn_value_get_duration (call->receiver), unit = call->variant * RUNN_SECOND;
  gint64 whole = nanoseconds / unit;
  return runn_value_new_double ((double) whole + (double) (nanoseconds % unit) / (double) unit);
}

/* The variant is the unit in nanoseconds. */
static RunnValue *
count_units (RunnCall *call)
{
  return runn_value_new_integer (runn_value_get_duration (call->receiver) / call->variant);
}

static RunnValue *
absolute (RunnCall *call)
{
  return runn_value_new_duration (
      ABS (MAX (runn_value_get_duration (call->receiver), -G_MAXINT64)));
}

static const RunnFunctionRow clock_rows[] = {
  { "now(zone?: zone): time", now, 0, "The present time, local unless a zone is given." },
};

static const RunnFunctionRow date_rows[] = {
  { "date(text: string, layout?: string, zone?: zone): time", parse_date, 0,
    "Reads a time by a layout, or as a plain date, a clock, both, or RFC 3339, 822, 850 or 1123. UTC unless the text or `zone` says otherwise." },
  { "duration(text: string): duration", parse_duration, 0,
    "Reads a duration such as `\"1h30m\"`; the units are `h`, `m`, `s`, `ms`, `us` and `ns`." },
  { "timezone(name: string): zone", find_zone, 0,
    "An IANA zone such as `\"Asia/Tokyo\"`, or `\"UTC\"` or `\"Local\"`." },
};

static const RunnFunctionRow time_rows[] = {
  { "time(value: any): time", guess_time, 0,
    "Guesses the form of a date, or reads an epoch of 10, 13, 16 or 19 digits. `03/09/2024` is ambiguous, and an error." },
  { "time.Format(layout: string): string", format, 0,
    "Writes the time by a layout such as `\"2006-01-02 15:04\"`." },
  { "time.String(): string", to_string, 0, "Like `2024-03-09 14:05:07 +0000 UTC`." },
  { "time.Unix(): int", since_epoch, 1000000000, "Seconds since 1970." },
  { "time.UnixMilli(): int", since_epoch, 1000000, "Milliseconds since 1970." },
  { "time.UnixMicro(): int", since_epoch, 1000, "Microseconds since 1970." },
  { "time.UnixNano(): int", since_epoch, 1, "Nanoseconds since 1970." },
  { "time.Year(): int", get_part, YEAR, "The year." },
  { "time.Month(): month", get_part, MONTH,
    "The month: `int()` gives 1 to 12, and `string()` its name." },
  { "time.Day(): int", get_part, DAY, "The day of the month." },
  { "time.Hour(): int", get_part, HOUR, "The hour, 0 to 23." },
  { "time.Minute(): int", get_part, MINUTE, "The minute of the hour." },
  { "time.Second(): int", get_part, SECOND, "The second of the minute." },
  { "time.Nanosecond(): int", get_part, NANOSECOND, "The nanosecond of the second." },
  { "time.Weekday(): weekday", get_part, WEEKDAY,
    "The day of the week: `int()` gives 0 for Sunday, and `string()` its name." },
  { "time.YearDay(): int", get_part, YEAR_DAY, "The day of the year, from 1." },
  { "time.Add(span: duration): time", calculate, RUNN_SYMBOL_PLUS, "The time that much later." },
  { "time.AddDate(years: int, months: int, days: int): time", add_date, 0,
    "The same clock time on another date; days spill into the next month." },
  { "time.Sub(earlier: time): duration", calculate, RUNN_SYMBOL_MINUS,
    "How long after the other time it is." },
  { "time.Before(other: time): bool", has_order, -1, "Whether it is earlier." },
  { "time.After(other: time): bool", has_order, 1, "Whether it is later." },
  { "time.Equal(other: time): bool", has_order, 0, "Whether it is the same instant." },
  { "time.Compare(other: time): int", compare, 0,
    "-1 if it is earlier, 1 if later, and 0 if the same." },
  { "time.IsZero(): bool", is_zero, 0,
    "Whether it is the start of the year 1, which stands for no time." },
  { "time.UTC(): time", move_to_zone, FALSE, "The same instant in UTC." },
  { "time.Local(): time", move_to_zone, TRUE, "The same instant in the local zone." },
  { "time.In(zone: zone): time", move_to_zone, 0, "The same instant in that zone." },
  { "time.Location(): zone", get_zone, 0, "Its zone." },
  { "time.Truncate(unit: duration): time", round_time, FALSE,
    "Rounds down to a multiple of the unit, in UTC." },
  { "time.Round(unit: duration): time", round_time, TRUE,
    "Rounds to the nearest multiple of the unit, in UTC." },
  { "month.String(): string", to_string, 0, "The month's English name." },
  { "weekday.String(): string", to_string, 0, "The day's English name." },
  { "zone.String(): string", to_string, 0, "The zone's name." },
};

static const RunnFunctionRow duration_rows[] = {
  { "duration.Hours(): number", measure, 3600, "Its length in hours, with a fraction." },
  { "duration.Minutes(): number", measure, 60, "Its length in minutes, with a fraction." },
  { "duration.Seconds(): number", measure, 1, "Its length in seconds, with a fraction." },
  { "duration.Milliseconds(): int", count_units, 1000000, "Its whole milliseconds." },
  { "duration.Microseconds(): int", count_units, 1000, "Its whole microseconds." },
  { "duration.Nanoseconds(): int", count_units, 1, "Its nanoseconds." },
  { "duration.Abs(): duration", absolute, 0, "The duration without its sign." },
  { "duration.Round(unit: duration): duration", round_duration, TRUE,
    "Rounds to the nearest multiple of the unit." },
  { "duration.Truncate(unit: duration): duration", round_duration, FALSE,
    "Rounds towards zero to a multiple of the unit." },
  { "duration.String(): string", to_string, 0, "Like `1h30m0s` or `1.5ms`." },
};

RUNN_DEFINE_FUNCTIONS (clock,
                       "Times and durations",
                       RUNN_TRAIT_CORE | RUNN_TRAIT_IMPURE,
                       clock_rows);
RUNN_DEFINE_FUNCTIONS (date, "Times and durations", RUNN_TRAIT_CORE, date_rows);
RUNN_DEFINE_FUNCTIONS (time, "Times and durations", RUNN_TRAIT_NONE, time_rows);
RUNN_DEFINE_FUNCTIONS (duration, "Times and durations", RUNN_TRAIT_NONE, duration_rows);

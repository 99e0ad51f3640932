#include "config.h"

#include "runn-duration.h"

#include <math.h>

#include "runn-error.h"
#include "runn-format.h"

static const struct
{
  const char *names[5];
  gint64 nanoseconds;
} units[] = {
  { { "ns", "nsec", "nanosecond", "nanoseconds" }, 1 },
  { { "us", "usec", "microsecond", "microseconds" }, 1000 },
  { { "ms", "msec", "millisecond", "milliseconds" }, 1000000 },
  { { "s", "sec", "second", "seconds" }, RUNN_SECOND },
  { { "m", "min", "minute", "minutes" }, 60 * RUNN_SECOND },
  { { "h", "hour", "hours" }, 3600 * RUNN_SECOND },
  { { "d", "day", "days" }, 86400 * RUNN_SECOND },
  { { "w", "week", "weeks" }, 604800 * RUNN_SECOND },
};

static gint64
find_unit (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_strv_contains (units[i].names, name))
      return units[i].nanoseconds;
  return 0;
}

static gboolean
add_terms (const char *at, RunnDurationSyntax syntax, long double *total)
{
  int sign = 1;
  for (gboolean is_first = TRUE; is_first || *at != '\0'; is_first = FALSE)
    {
      if (*at == '-' || *at == '+')
        sign = *at++ == '-' ? -1 : 1;
      g_autofree char *number = g_strndup (at, strspn (at, "0123456789."));
      at += strlen (number);
      g_autofree char *name = g_strndup (at, strspn (at, "abcdefghijklmnopqrstuvwxyz"));
      at += strlen (name);

      char *end;
      double amount = g_ascii_strtod (number, &end);
      gboolean is_bare = is_first && *name == '\0' && *at == '\0';
      gint64 unit =
          is_bare && syntax == RUNN_DURATION_BARE_SECONDS ? RUNN_SECOND : find_unit (name);
      if (end == number || *end != '\0' || unit == 0)
        return FALSE;
      /* A double cannot hold every count of nanoseconds. */
      long double exact = strchr (number, '.') == NULL && amount < 0x1p64
                              ? (long double) g_ascii_strtoull (number, NULL, 10)
                              : amount;
      *total += sign * roundl (exact * unit);
    }
  return fabsl (*total) < 0x1p63L;
}

gboolean
runn_duration_parse (const char *text,
                     RunnDurationSyntax syntax,
                     gint64 *nanoseconds,
                     GError **error)
{
  g_autoptr (GString) terms = g_string_ascii_down (g_string_new (text));
  g_string_replace (terms, " ", "", 0);

  long double total = 0;
  if (!add_terms (terms->str, syntax, &total))
    {
      g_set_error (
          error, RUNN_ERROR, RUNN_ERROR_INVALID,
          "invalid duration \"%s\": write a number and a unit, such as 500ms, 30s or 1m30s", text);
      return FALSE;
    }
  *nanoseconds = (gint64) total;
  return TRUE;
}

gboolean
runn_duration_from_value (RunnValue *value,
                          RunnDurationSyntax syntax,
                          gint64 *nanoseconds,
                          GError **error)
{
  if (runn_value_is (value, RUNN_VALUE_DURATION))
    {
      *nanoseconds = runn_value_get_duration (value);
      return TRUE;
    }
  g_autoptr (RunnValue) text = runn_value_to_text (value);
  return runn_duration_parse (runn_value_get_string (text), syntax, nanoseconds, error);
}

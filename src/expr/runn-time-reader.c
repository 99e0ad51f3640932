#include "config.h"

#include "runn-time-text.h"

#include "runn-duration.h"
#include "runn-format.h"

int
runn_year_from_two_digits (int digits)
{
  return digits + (digits >= 69 ? 1900 : 2000);
}

gboolean
runn_time_reader_read_digits (RunnTimeReader *self, int least, int most, int *value)
{
  int count = 0;
  for (*value = 0; count < most && g_ascii_isdigit (*self->at); count++)
    *value = *value * 10 + (*self->at++ - '0');
  return count >= least;
}

void
runn_time_reader_read_fraction (RunnTimeReader *self)
{
  if ((self->at[0] != '.' && self->at[0] != ',') || !g_ascii_isdigit (self->at[1]))
    return;
  self->at++;
  self->date.nanosecond = 0;
  for (int place = RUNN_SECOND / 10; g_ascii_isdigit (*self->at); place /= 10)
    self->date.nanosecond += (*self->at++ - '0') * place;
}

gboolean
runn_time_reader_read_offset (RunnTimeReader *self)
{
  char sign = *self->at;
  if (sign != '+' && sign != '-')
    return FALSE;
  self->at++;
  self->offset = 0;
  for (int unit = 3600, count; unit > 0; unit /= 60)
    {
      if (!runn_time_reader_read_digits (self, unit == 3600 ? 1 : 2, 2, &count) ||
          count > (unit == 3600 ? 23 : 59))
        return FALSE;
      self->offset += (sign == '-' ? -count : count) * unit;
      self->at += self->at[0] == ':' && g_ascii_isdigit (self->at[1]);
      if (!g_ascii_isdigit (*self->at))
        break;
    }
  self->has_offset = TRUE;
  return TRUE;
}

gboolean
runn_time_reader_read_abbreviation (RunnTimeReader *self)
{
  gsize length = strspn (self->at, G_CSET_A_2_Z);
  if (length < 3 || length > 5)
    return FALSE;
  g_strlcpy (self->abbreviation, self->at, length + 1);
  self->at += length;
  return TRUE;
}

int
runn_time_reader_read_name (RunnTimeReader *self, const char *const *names, gboolean is_short)
{
  for (int i = 0; names[i] != NULL; i++)
    {
      gsize length = is_short ? 3 : strlen (names[i]);
      if (g_ascii_strncasecmp (self->at, names[i], length) == 0)
        {
          self->at += length;
          return i;
        }
    }
  return -1;
}

/* A time keeps the @home zone where its offset or abbreviation is the one that holds there. */
static RunnValue *
finish_with_zone (RunnTimeReader *self, GTimeZone *home)
{
  const char *abbreviation;
  RunnTime time = runn_date_to_time (self->date, self->has_offset ? NULL : home);
  time.seconds -= self->offset;
  time.zone = home;
  int offset = runn_time_get_offset (time, &abbreviation);
  if (self->has_offset ? offset == self->offset : strcmp (abbreviation, self->abbreviation) == 0)
    return runn_value_new_time (time);

  /* An abbreviation from elsewhere is a name for offset 0. */
  g_autofree char *rule =
      g_strdup_printf ("%s%+d:%02d:%02d", self->abbreviation, -self->offset / 3600,
                       ABS (self->offset) / 60 % 60, ABS (self->offset) % 60);
  gboolean is_named =
      *self->abbreviation != '\0' && (self->offset == 0 || ABS (self->offset) >= 3600);
  g_autoptr (GTimeZone) zone = is_named ? g_time_zone_new_identifier (rule) : NULL;
  if (zone == NULL)
    zone = g_time_zone_new_offset (self->offset);
  return runn_value_new_time (runn_date_to_time (self->date, zone));
}

RunnValue *
runn_time_reader_finish (RunnTimeReader *self, GTimeZone *zone)
{
  if (self->meridiem != '\0' && self->date.hour <= 12)
    self->date.hour = self->date.hour % 12 + (self->meridiem == 'p' ? 12 : 0);
  if (!runn_date_is_valid (self->date))
    return NULL;
  if (strcmp (self->abbreviation, "UTC") == 0 && self->offset == 0)
    return runn_value_new_time (runn_date_to_time (self->date, NULL));
  if (!self->has_offset && *self->abbreviation == '\0')
    return runn_value_new_time (runn_date_to_time (self->date, zone));
  return finish_with_zone (self, zone != NULL ? zone : runn_zone_get_local ());
}

gboolean
runn_duration_parse_strictly (const char *text, gint64 *nanoseconds)
{
  static const char *const units[] = { "ns", "us", "µs", "μs", "ms", "s", "m", "h", NULL };
  static const gint64 sizes[] = {
    1, 1000, 1000, 1000, 1000000, RUNN_SECOND, 60 * RUNN_SECOND, 3600 * RUNN_SECOND
  };

  const char *at = text + (*text == '-' || *text == '+');
  RunnInteger total = 0;
  for (gboolean is_done = strcmp (at, "0") == 0; !is_done; is_done = *at == '\0')
    {
      RunnInteger amount = 0, scale = 1;
      const char *start = at;
      for (; g_ascii_isdigit (*at) && amount <= G_MAXINT64; at++)
        amount = amount * 10 + (*at - '0');
      gboolean has_point = *at == '.';
      for (at += has_point; has_point && g_ascii_isdigit (*at); at++)
        if (amount <= G_MAXINT64 && scale <= G_MAXINT64)
          {
            amount = amount * 10 + (*at - '0');
            scale *= 10;
          }

      gsize unit = 0;
      while (units[unit] != NULL && !g_str_has_prefix (at, units[unit]))
        unit++;
      if (at == start + has_point || units[unit] == NULL)
        return FALSE;
      at += strlen (units[unit]);
      if ((total += amount * sizes[unit] / scale) > G_MAXINT64)
        return FALSE;
    }
  *nanoseconds = (gint64) (*text == '-' ? -total : total);
  return TRUE;
}

#include "config.h"

#include "runn-time-text.h"

/* The text is read as a clock, a zone, names and up to three other numbers, in any order. What the
 * numbers mean is decided at the end. */
typedef struct
{
  RunnTimeReader reader;
  gboolean has_clock;
  int numbers[3];
  int widths[3];
  int count;
} Guess;

static RunnValue *
guess_from_digits (const char *text, gsize length)
{
  if (length == 4 || length == 8 || length == 14)
    return runn_time_parse (text,
                            length == 4   ? "2006"
                            : length == 8 ? "20060102"
                                          : "20060102150405",
                            NULL);
  if (length < 10 || length > 19 || length % 3 != 1)
    return NULL;
  RunnInteger nanoseconds = g_ascii_strtoull (text, NULL, 10);
  for (; length < 19; length++)
    nanoseconds *= 10;
  return runn_value_new_time (
      runn_time_add ((RunnTime){ .zone = runn_zone_get_local () }, nanoseconds));
}

static gboolean
accept (RunnTimeReader *reader, const char *text)
{
  if (g_ascii_strncasecmp (reader->at, text, strlen (text)) != 0)
    return FALSE;
  reader->at += strlen (text);
  return TRUE;
}

static gboolean
accept_any (RunnTimeReader *reader, const char *const *texts)
{
  return runn_time_reader_read_name (reader, texts, FALSE) >= 0;
}

static gboolean
read_clock (Guess *self, const char *separator)
{
  RunnTimeReader *reader = &self->reader;
  self->has_clock = TRUE;
  runn_time_reader_read_digits (reader, 1, 2, &reader->date.hour);
  if (!accept (reader, separator) ||
      !runn_time_reader_read_digits (reader, 1, 2, &reader->date.minute))
    return FALSE;
  if (accept (reader, separator) &&
      runn_time_reader_read_digits (reader, 1, 2, &reader->date.second))
    runn_time_reader_read_fraction (reader);
  return TRUE;
}

static gboolean
read_date_number (Guess *self, int width)
{
  if (self->count == 3 || width > 4 || width == 3)
    return FALSE;
  self->widths[self->count] = width;
  return runn_time_reader_read_digits (&self->reader, width, width, &self->numbers[self->count++]);
}

static gboolean
read_number (Guess *self)
{
  static const char *const ordinals[] = { "st", "nd", "rd", "th", NULL };
  const char *at = self->reader.at;
  gsize width = strspn (at, G_CSET_DIGITS);
  if (!self->has_clock && width <= 2 && at[width] == ':')
    return read_clock (self, ":");
  if (!self->has_clock && self->count == 3 && (width == 4 || width == 6))
    return read_clock (self, "");
  if (width == 8)
    return read_date_number (self, 4) && read_date_number (self, 2) && read_date_number (self, 2);
  if (!read_date_number (self, (int) MIN (width, 5)))
    return FALSE;
  accept_any (&self->reader, ordinals);
  return TRUE;
}

static int
read_whole_name (RunnTimeReader *reader, const char *const *names, gsize length)
{
  for (int i = 0; length >= 3 && names[i] != NULL; i++)
    if (g_ascii_strncasecmp (reader->at, names[i], length) == 0)
      {
        reader->at += length;
        return i;
      }
  return -1;
}

static gboolean
read_word (Guess *self)
{
  RunnTimeReader *reader = &self->reader;
  gsize length = strspn (reader->at, G_CSET_A_2_Z G_CSET_a_2_z);
  char initial = g_ascii_tolower (*reader->at);
  if (reader->date.month == 0 &&
      (reader->date.month = 1 + read_whole_name (reader, runn_month_names, length)) > 0)
    return TRUE;
  if (read_whole_name (reader, runn_weekday_names, length) >= 0 ||
      (length == 1 && accept (reader, "T")) || (length == 2 && accept (reader, "at")))
    return TRUE;
  if (!self->has_clock && self->count < 3)
    return FALSE;

  if (length == 2 && (accept (reader, "am") || accept (reader, "pm")))
    reader->meridiem = initial;
  else if (length == 1 && accept (reader, "Z"))
    g_strlcpy (reader->abbreviation, "UTC", sizeof reader->abbreviation);
  else
    return runn_time_reader_read_abbreviation (reader);
  return TRUE;
}

static gboolean
read_next (Guess *self)
{
  static const char *const separators[] = { " ", "\t", "\n", "\r", ",",  "-",  "/",
                                            ".", ":",  "'",  "年", "月", "日", NULL };
  RunnTimeReader *reader = &self->reader;
  char c = *reader->at;

  /* What follows the zone: its long name, or Go's monotonic clock. */
  if (reader->has_offset && (c == '(' || g_str_has_prefix (reader->at, "m=")))
    reader->at += strlen (reader->at);
  else if (g_ascii_isdigit (c))
    return read_number (self);
  else if (g_ascii_isalpha (c))
    return read_word (self);
  else if ((c == '+' || c == '-') && (self->has_clock || self->count == 3))
    return runn_time_reader_read_offset (reader);
  else
    return accept_any (reader, separators);
  return TRUE;
}

/* Numbers alone must start with the year, for 03/09 is ambiguous. */
static gboolean
assign_numbers (Guess *self)
{
  RunnDate *date = &self->reader.date;
  if (date->month == 0)
    {
      date->year = self->numbers[0];
      date->month = self->numbers[1];
      date->day = self->count == 3 ? self->numbers[2] : 1;
      return self->count >= 2 && self->widths[0] == 4;
    }
  int year = self->widths[0] == 4 ? 0 : 1;
  date->year = self->widths[year] == 4 ? self->numbers[year]
                                       : runn_year_from_two_digits (self->numbers[year]);
  date->day = self->count == 2 ? self->numbers[1 - year] : 1;
  return self->count > year && self->count <= 2;
}

RunnValue *
runn_time_guess (const char *text)
{
  gsize digits = strspn (text, G_CSET_DIGITS);
  if (text[digits] == '\0')
    return guess_from_digits (text, digits);

  Guess self = { .reader.at = text };
  while (*self.reader.at != '\0')
    if (!read_next (&self))
      return NULL;
  return assign_numbers (&self) ? runn_time_reader_finish (&self.reader, NULL) : NULL;
}

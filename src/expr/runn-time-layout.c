#include "config.h"

#include "runn-time-text.h"

#include "runn-format.h"

typedef enum
{
  PART_TEXT,
  PART_YEAR,
  PART_SHORT_YEAR,
  PART_MONTH,
  PART_DAY,
  PART_YEAR_DAY,
  PART_HOUR,
  PART_HOUR_OF_12,
  PART_MINUTE,
  PART_SECOND,
  PART_MONTH_NAME,
  PART_WEEKDAY_NAME,
  PART_MERIDIEM,
  PART_FRACTION,
  PART_ABBREVIATION,
  PART_OFFSET,
} PartKind;

/* A number is padded to the length of its spelling: with spaces if that starts with `_`. */
typedef struct
{
  const char *text;
  PartKind kind;
  int length;
} Part;

/* Longer spellings come before their prefixes. */
static const struct
{
  const char *text;
  PartKind kind;
} spellings[] = {
  { "January", PART_MONTH_NAME },
  { "Jan", PART_MONTH_NAME },
  { "Monday", PART_WEEKDAY_NAME },
  { "Mon", PART_WEEKDAY_NAME },
  { "MST", PART_ABBREVIATION },
  { "2006", PART_YEAR },
  { "06", PART_SHORT_YEAR },
  { "01", PART_MONTH },
  { "15", PART_HOUR },
  { "1", PART_MONTH },
  { "002", PART_YEAR_DAY },
  { "__2", PART_YEAR_DAY },
  { "02", PART_DAY },
  { "_2", PART_DAY },
  { "2", PART_DAY },
  { "03", PART_HOUR_OF_12 },
  { "3", PART_HOUR_OF_12 },
  { "04", PART_MINUTE },
  { "4", PART_MINUTE },
  { "05", PART_SECOND },
  { "5", PART_SECOND },
  { "PM", PART_MERIDIEM },
  { "pm", PART_MERIDIEM },
};

static Part
read_part (const char *at)
{
  static const char *const offsets[] = { "07:00:00", "070000", "07:00", "0700", "07" };
  for (gsize i = 0; (*at == '-' || *at == 'Z') && i < G_N_ELEMENTS (offsets); i++)
    if (g_str_has_prefix (at + 1, offsets[i]))
      return (Part){ at, PART_OFFSET, 1 + (int) strlen (offsets[i]) };

  if ((at[0] == '.' || at[0] == ',') && (at[1] == '0' || at[1] == '9'))
    {
      int length = 1 + (int) strspn (at + 1, at[1] == '0' ? "0" : "9");
      if (!g_ascii_isdigit (at[length]))
        return (Part){ at, PART_FRACTION, length };
    }

  for (gsize i = 0; i < G_N_ELEMENTS (spellings) && !g_str_has_prefix (at, "_2006"); i++)
    if (*at == *spellings[i].text && g_str_has_prefix (at, spellings[i].text))
      {
        Part part = { at, spellings[i].kind, (int) strlen (spellings[i].text) };
        gboolean is_name = part.kind == PART_MONTH_NAME || part.kind == PART_WEEKDAY_NAME;
        if (!is_name || part.length > 3 || !g_ascii_islower (at[3]))
          return part;
      }
  return (Part){ at, PART_TEXT, 1 };
}

static void
append_offset (GString *out, Part part, int offset)
{
  if (*part.text == 'Z' && offset == 0)
    {
      g_string_append_c (out, 'Z');
      return;
    }
  g_string_append_c (out, offset < 0 ? '-' : '+');
  for (int i = 1, unit = 3600; i < part.length; i += 2, unit /= 60)
    {
      if (part.text[i] == ':')
        g_string_append_c (out, part.text[i++]);
      g_string_append_printf (out, "%02d", ABS (offset) / MAX (unit, 1) % 60);
    }
}

static void
append_fraction (GString *out, Part part, int nanosecond)
{
  char digits[16];
  g_snprintf (digits, sizeof digits, "%09d", nanosecond);
  int length = MIN (part.length - 1, 9);
  while (part.text[1] == '9' && length > 0 && digits[length - 1] == '0')
    length--;
  if (length > 0)
    g_string_append_printf (out, "%c%.*s", *part.text, length, digits);
}

static void
append_part (GString *out, Part part, RunnTime time, RunnDate date)
{
  const gint64 numbers[] = {
    [PART_YEAR] = date.year,
    [PART_SHORT_YEAR] = ABS (date.year) % 100,
    [PART_MONTH] = date.month,
    [PART_DAY] = date.day,
    [PART_YEAR_DAY] = date.year_day,
    [PART_HOUR] = date.hour,
    [PART_HOUR_OF_12] = (date.hour + 11) % 12 + 1,
    [PART_MINUTE] = date.minute,
    [PART_SECOND] = date.second,
  };
  const char *abbreviation;
  switch (part.kind)
    {
    case PART_TEXT:
      g_string_append_c (out, *part.text);
      break;
    case PART_MONTH_NAME:
    case PART_WEEKDAY_NAME:
      g_string_append_len (out,
                           part.kind == PART_MONTH_NAME ? runn_month_names[date.month - 1]
                                                        : runn_weekday_names[date.weekday],
                           part.length == 3 ? 3 : -1);
      break;
    case PART_MERIDIEM:
      g_string_append_c (out, (char) (date.hour < 12 ? *part.text - 'P' + 'A' : *part.text));
      g_string_append_c (out, part.text[1]);
      break;
    case PART_FRACTION:
      append_fraction (out, part, date.nanosecond);
      break;
    case PART_ABBREVIATION:
      runn_time_get_offset (time, &abbreviation);
      if (strchr (abbreviation, ':') == NULL)
        g_string_append (out, abbreviation);
      else
        append_offset (out, read_part ("-0700"), runn_time_get_offset (time, NULL));
      break;
    case PART_OFFSET:
      append_offset (out, part, runn_time_get_offset (time, NULL));
      break;
    default:
      g_string_append_printf (out, *part.text == '_' ? "%*" G_GINT64_FORMAT : "%0*" G_GINT64_FORMAT,
                              part.length, numbers[part.kind]);
    }
}

void
runn_time_format (GString *out, RunnTime time, const char *layout)
{
  RunnDate date = runn_date_from_time (time);
  for (Part part; *layout != '\0'; layout += part.length)
    append_part (out, part = read_part (layout), time, date);
}

static gboolean
parse_number (RunnTimeReader *self, Part part)
{
  for (int i = 0; part.text[i] == '_' && *self->at == ' '; i++)
    self->at++;
  gboolean is_padded = *part.text == '0' || part.kind == PART_YEAR;
  int value;
  if (!runn_time_reader_read_digits (self, is_padded ? part.length : 1, MAX (part.length, 2),
                                     &value))
    return FALSE;

  switch (part.kind)
    {
    case PART_YEAR:
    case PART_SHORT_YEAR:
      self->date.year = part.kind == PART_YEAR ? value : runn_year_from_two_digits (value);
      return TRUE;
    case PART_MONTH:
      self->date.month = value;
      return TRUE;
    case PART_DAY:
      self->date.day = value;
      return TRUE;
    case PART_YEAR_DAY:
      self->date.year_day = value;
      return value > 0;
    case PART_MINUTE:
      self->date.minute = value;
      return TRUE;
    case PART_SECOND:
      self->date.second = value;
      if (read_part (part.text + part.length).kind != PART_FRACTION)
        runn_time_reader_read_fraction (self);
      return TRUE;
    default:
      self->date.hour = value;
      return part.kind == PART_HOUR || value <= 12;
    }
}

static gboolean
parse_text (RunnTimeReader *self, Part part)
{
  if (*part.text != ' ')
    return *self->at == *part.text && *self->at++ != '\0';

  /* A run of spaces matches any other. */
  gsize spaces = strspn (self->at, " ");
  self->at += part.text[1] != ' ' ? spaces : 0;
  return spaces > 0;
}

static gboolean
parse_part (RunnTimeReader *self, Part part)
{
  const char *start = self->at;
  switch (part.kind)
    {
    case PART_TEXT:
      return parse_text (self, part);
    case PART_MONTH_NAME:
      self->date.month = 1 + runn_time_reader_read_name (self, runn_month_names, part.length == 3);
      return self->date.month > 0;
    case PART_WEEKDAY_NAME:
      return runn_time_reader_read_name (self, runn_weekday_names, part.length == 3) >= 0;
    case PART_MERIDIEM:
      self->meridiem = g_ascii_tolower (*start);
      return runn_time_reader_read_name (self, (const char *[]){ "am", "pm", NULL }, FALSE) >= 0;
    case PART_FRACTION:
      runn_time_reader_read_fraction (self);
      return part.text[1] == '9' || self->at - start == part.length;
    case PART_ABBREVIATION:
      return runn_time_reader_read_abbreviation (self) || runn_time_reader_read_offset (self);
    case PART_OFFSET:
      if (*part.text != 'Z' || *start != 'Z')
        return runn_time_reader_read_offset (self) && self->at - start == part.length;
      self->at++;
      g_strlcpy (self->abbreviation, "UTC", sizeof self->abbreviation);
      return TRUE;
    default:
      return parse_number (self, part);
    }
}

RunnValue *
runn_time_parse (const char *text, const char *layout, GTimeZone *zone)
{
  RunnTimeReader reader = { .at = text, .date = { .month = 1, .day = 1 } };
  for (Part part; *layout != '\0'; layout += part.length)
    if (!parse_part (&reader, part = read_part (layout)))
      return NULL;

  RunnDate *date = &reader.date;
  if (date->year_day > 0)
    {
      RunnDate day = runn_date_from_time (runn_date_to_time (
          (RunnDate){ .year = date->year, .month = 1, .day = date->year_day }, NULL));
      if (day.year != date->year)
        return NULL;
      date->month = day.month;
      date->day = day.day;
    }
  return *reader.at == '\0' ? runn_time_reader_finish (&reader, zone) : NULL;
}

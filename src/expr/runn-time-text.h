#pragma once

#include "runn-calendar.h"

G_BEGIN_DECLS

/* A layout spells the moment `Mon Jan 2 15:04:05 MST 2006`, at offset -0700, as in Go. */
#define RUNN_LAYOUT_FULL "2006-01-02 15:04:05.999999999 -0700 MST"

void runn_time_format (GString *out, RunnTime time, const char *layout);

/* These give a time, or NULL if @text is none. @zone serves where the text names none. */
RunnValue *runn_time_parse (const char *text, const char *layout, GTimeZone *zone);
RunnValue *runn_time_guess (const char *text);

/* Go's syntax, such as `1h30m`: stricter than that of runn_duration_parse(). */
gboolean runn_duration_parse_strictly (const char *text, gint64 *nanoseconds);

/* A time that is being read: what both readers share. Functions that give a gboolean leave the
 * position anywhere when they fail. */
typedef struct
{
  const char *at;
  RunnDate date;
  char meridiem; /* 'a', 'p' or NUL */
  gboolean has_offset;
  int offset;
  char abbreviation[8];
} RunnTimeReader;

gboolean runn_time_reader_read_digits (RunnTimeReader *self, int least, int most, int *value);
void runn_time_reader_read_fraction (RunnTimeReader *self); /* if there is one */
gboolean runn_time_reader_read_offset (RunnTimeReader *self);
gboolean runn_time_reader_read_abbreviation (RunnTimeReader *self);
/* The index of the name, or of its first three letters; or -1, without moving. */
int runn_time_reader_read_name (RunnTimeReader *self, const char *const *names, gboolean is_short);
RunnValue *runn_time_reader_finish (RunnTimeReader *self, GTimeZone *zone);

int runn_year_from_two_digits (int digits);

G_END_DECLS

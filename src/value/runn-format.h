#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* A value as it reads inside text: null is empty, a number has no exponent, a time is RFC 3339, a
 * duration is like 1m30s, and a list or map is compact JSON with sorted keys. */
void runn_format_text (GString *out, RunnValue *value);
RunnValue *runn_value_to_text (RunnValue *value); /* the same, as a string value */

void runn_format_integer (GString *out, RunnInteger value);
/* The fewest digits that read back exactly. An exponent (1e+06) is written when the power of ten is
 * below @lowest or at least @highest. */
void runn_format_double (GString *out, double value, int lowest, int highest);
void runn_format_time (GString *out, RunnTime time); /* RFC 3339, with the needed fraction */
void runn_format_duration (GString *out, gint64 nanoseconds);

/* The zone's offset from UTC in seconds at that instant, and its abbreviation if wanted. */
int runn_time_get_offset (RunnTime time, const char **abbreviation);

/* Proleptic Gregorian dates and days since 1970, for any year. @day may overflow its month. */
gint64 runn_days_from_date (gint64 year, int month, gint64 day);
void runn_date_from_days (gint64 days, gint64 *year, int *month, int *day);

G_END_DECLS

#pragma once

#include "runn-token.h"

G_BEGIN_DECLS

/* Whole numbers stay exact under `+`, `-`, `*` and `%`, whatever their kind. NULL for a `%` of
 * numbers that are not whole, or by zero. */
RunnValue *runn_number_calculate (RunnSymbol symbol, RunnValue *a, RunnValue *b);
RunnValue *runn_number_negate (RunnValue *number);
/* An exact whole number that type() calls a float. */
RunnValue *runn_number_new_whole_float (RunnInteger value);

gboolean runn_number_is_nan (RunnValue *value);
gboolean runn_number_is_float (RunnValue *number); /* to type() */
/* Without its fraction, and held to the range of the result. */
gint64 runn_number_truncate (RunnValue *number);

G_END_DECLS

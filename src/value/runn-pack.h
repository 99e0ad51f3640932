#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* A value as bytes that keep its kinds and roles. The layout is private to one process. */
void runn_value_pack (GString *out, RunnValue *value);
RunnValue *runn_value_unpack (const char *data);

/* An equal value that keeps no parsed document alive. */
RunnValue *runn_value_detach (RunnValue *value);
/* Roughly the bytes of memory that it takes; it stops counting at @enough. */
gsize runn_value_weigh (RunnValue *value, gsize enough);

/* Whether it was made, and is freed, together with a whole parsed document. */
gboolean runn_value_is_parsed (RunnValue *value);
/* Of a value that is not parsed: whether the caller has the only reference. */
gboolean runn_value_has_one_owner (RunnValue *value);
/* Of two lists or two maps: how many leading items or entries are known to be the very same. It is
 * O(log n), and finds them all if one was made from the other by persistent changes. */
gsize runn_value_count_shared (RunnValue *a, RunnValue *b);

G_END_DECLS

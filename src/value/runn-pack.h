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

G_END_DECLS

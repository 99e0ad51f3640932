#pragma once

#include "runn-mask.h"

G_BEGIN_DECLS

/* For runn_map_new(): each is NULL, which leaves its key out, if there is nothing to show. */
RunnValue *runn_field_new_text (const char *text);
RunnValue *runn_field_new_masked (RunnMask *mask, const char *text);
RunnValue *runn_field_new_labels (RunnMask *mask, GStrv labels);

/* A map's entry as text, if it is there. */
void runn_field_append (GString *out, RunnValue *map, const char *key);

G_END_DECLS

#pragma once

#include "runn-sketch.h"

G_BEGIN_DECLS

/* The values in earlier replies, by their text. */
typedef GHashTable RunnLinks;

typedef enum
{
  RUNN_LINK_NONE,
  RUNN_LINK_POSSIBLE,
  RUNN_LINK_LIKELY,
} RunnLinkFit;

RunnLinks *runn_links_new (void);
/* Adds the record of the step that has @key, or with NULL @index. Later steps win. */
void runn_links_add_step (RunnLinks *self, const char *key, guint index, RunnValue *record);
/* Whether @field was taken from a reply; if it may be, lends the expression that reads it there. */
RunnLinkFit runn_links_find (RunnLinks *self, const RunnField *field, const char **expression);

/* Adds `.key`, or `["key"]` where that is needed. */
void runn_append_member (GString *expression, const char *key);

G_END_DECLS

#pragma once

#include "runn-event.h"

G_BEGIN_DECLS

/* A part of what a step sent or got, as masked text that may hold any bytes. */
typedef struct
{
  const char *title; /* "HTTP REQUEST", "STDOUT" */
  GString *text;
} RunnExchangePart;

/* All of it, for an EXCHANGE or a finished step; empty if the step called no runner. */
GPtrArray *runn_exchange_dup_parts (RunnEvent *event);
/* One line for what was sent, such as `GET http://…`, and a few for the start of the answer. Both
 * are masked and harmless, and either may become NULL. */
void runn_exchange_summarize (RunnEvent *event, char **sent, char **got);

G_END_DECLS

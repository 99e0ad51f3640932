#pragma once

#include "runn-sketch.h"

G_BEGIN_DECLS

gboolean runn_field_is_credential (const RunnField *field);

/* Moves credentials out of sketches and into variables. */
typedef struct
{
  const char *text;       /* lent: the runbook, whose own variables are left alone */
  RunnValue *environment; /* lent; nullable */
  RunnValue *lifted;      /* name to value */
  GPtrArray *secrets;     /* lent; takes the expressions for `secrets` */
} RunnLifter;

void runn_lifter_lift (RunnLifter *self, RunnSketch *sketch);

/* Adds a copy of @expression unless @secrets has it. */
void runn_secrets_add (GPtrArray *secrets, const char *expression);
/* `X-Api-Key` and `xApiKey` as `x_api_key`. May be empty. */
char *runn_make_identifier (const char *words);

G_END_DECLS

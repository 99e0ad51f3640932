#pragma once

#include "runn-field.h"

G_BEGIN_DECLS

/* What went out or came back as a body. */
typedef struct
{
  RunnField *text;   /* NULL if there is none */
  RunnField *parsed; /* nullable */
  GdkTexture *image; /* nullable */
  char *checksum;    /* SHA-256 of @text, which is masked */
  gboolean is_binary;
  gboolean is_masked;
} RunnBody;

/* What a finished step or round left, or what stands at a pause, masked. Any pointer but the event
 * may be NULL. */
typedef struct
{
  RunnEvent *event;
  RunnField *arguments;
  RunnField *details;
  RunnField *record;
  RunnField *variables;
  GStrv changed_names;
  RunnBody request_body;
  RunnBody response_body; /* of HTTP, or a screenshot */
  RunnProblem *problem;
  RunnExplanation *explanation;
} RunnResult;

RunnResult *runn_result_read (RunnEvent *event); /* blocks, since a reply may be large */
void runn_result_free (RunnResult *self);

G_END_DECLS

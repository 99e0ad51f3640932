#pragma once

#include "runn-completion.h"
#include "runn-project.h"

G_BEGIN_DECLS

/* Something to find out about a document on another thread. Fill in what the answer needs. */
typedef struct
{
  RunnText *text;
  RunnSpan span;          /* the selection at first, so empty at the cursor */
  RunnSnapshot *snapshot; /* nullable */
  GPtrArray *results;     /* nullable; see runn_step_results_dup() */
  char *name;             /* nullable */

  gpointer answer;
  GError *error;
} RunnQuery;

typedef gpointer (*RunnAnswerFunc) (RunnQuery *query);
typedef void (*RunnAnsweredFunc) (gpointer asker, RunnQuery *query);

RunnQuery *runn_query_new (RunnDocument *document);
/* @answer runs on a worker, and then @answered here. The GObject @asker is kept until then, and is
 * never touched by the worker. */
void runn_query_ask (RunnQuery *self_take,
                     RunnAnswerFunc answer,
                     GDestroyNotify free_answer,
                     RunnAnsweredFunc answered,
                     gpointer asker);
RunnLoader *runn_query_create_loader (const RunnQuery *self); /* from its snapshot */

G_END_DECLS

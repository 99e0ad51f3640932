#pragma once

#include "runn-inspection.h"
#include "runn-scan.h"

G_BEGIN_DECLS

/* A step's test as it is now written, judged against what the step received. */
typedef struct
{
  RunnEvent *event;
  RunnSnapshot *snapshot;
  gboolean is_readable;       /* FALSE while the file is no valid YAML */
  char *source;               /* NULL if the test is the one that ran; not masked */
  RunnEvaluation *evaluation; /* the same */
} RunnRejudgement;

RunnRejudgement *runn_rejudgement_new (RunnEvent *event, RunnSnapshot *snapshot_take);
void runn_rejudgement_make (gpointer self, GCancellable *cancellable); /* blocks; sends nothing */
void runn_rejudgement_free (gpointer self);

G_END_DECLS

#pragma once

#include "runn-suite.h"

G_BEGIN_DECLS

/* What the commands of `run --attach` work on. */
typedef struct
{
  RunnPlan *plan;
  RunnLoader *loader;
  RunnEvent *pause; /* NULL while the run goes on */
  GPtrArray *breakpoints;
  gboolean is_continuing;
} RunnAttachState;

void runn_attach_state_init (RunnAttachState *self, RunnPlan *plan, RunnLoader *loader);
void runn_attach_state_clear (RunnAttachState *self);

/* These need a pause. */
char *runn_attach_dup_prompt (RunnAttachState *self);
GStrv runn_attach_dup_completions (RunnAttachState *self); /* whole lines */
gboolean runn_attach_is_at_breakpoint (RunnAttachState *self);
/* TRUE if @line moves the run, by *@action. Otherwise it is answered, masked, or is an error. */
gboolean runn_attach_obey (RunnAttachState *self,
                           const char *line,
                           RunnDebugAction *action,
                           GString *out,
                           GError **error);

G_END_DECLS

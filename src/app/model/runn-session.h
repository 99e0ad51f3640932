#pragma once

#include "runn-breakpoints.h"
#include "runn-project.h"

G_BEGIN_DECLS

/* Starts and steers the runs of a project, always with the texts as now edited, and moves the
 * selection to where they pause or fail. What happens is told by the RunnRunModel. */
#define RUNN_TYPE_SESSION (runn_session_get_type ())
G_DECLARE_FINAL_TYPE (RunnSession, runn_session, RUNN, SESSION, GObject)

RunnSession *runn_session_new (RunnProject *project, GSettings *settings); /* which owns it */
RunnSession *runn_project_get_session (RunnProject *self);
RunnBreakpoints *runn_session_get_breakpoints (RunnSession *self);

typedef enum
{
  RUNN_START_PLAIN,
  RUNN_START_DEBUGGED, /* holds at its end, as does any run that has paused */
  RUNN_START_PAUSED,
} RunnStart;

/* Runs the runbook that @item lies in, or all in a folder; FALSE if there is none. A run that is
 * under way is stopped first, and cleans up. */
gboolean runn_session_run (RunnSession *self, RunnItem *item, RunnStart start);
void runn_session_run_failed (RunnSession *self);
/* Both start a run if none is paused. @step may also be a round. */
void runn_session_run_to (RunnSession *self, RunnItem *step);
void runn_session_send (RunnSession *self, RunnItem *step);

/* These need runn_run_model_takes_commands(). */
void runn_session_move (RunnSession *self, RunnDebugAction movement);
void runn_session_run_from (RunnSession *self, RunnItem *step);
void runn_session_send_text (RunnSession *self, const char *yaml);
void runn_session_set (RunnSession *self, const char *name, const char *expression);

/* Cancels the step that is being sent, or pauses before the next. */
void runn_session_interrupt (RunnSession *self);
void runn_session_stop (RunnSession *self);  /* twice gives up on the clean-up too */
void runn_session_leave (RunnSession *self); /* stops, but never gives up on the clean-up */
/* Grants the folder the scopes that were missing, and does again what needed them. */
void runn_session_allow (RunnSession *self);

gboolean runn_session_is_debugged (RunnSession *self);
gboolean runn_session_is_sending (RunnSession *self);
gboolean runn_session_has_gone_back (RunnSession *self);    /* the last command was Run From Here */
const GError *runn_session_get_refusal (RunnSession *self); /* of the last command; nullable */

G_END_DECLS

#pragma once

#include "runn-event.h"

G_BEGIN_DECLS

/* Steers one run, which takes it as an option. It has no signals: the run's own events PAUSED,
 * RESUMED and REWOUND tell what happens, in order with all others. Any thread may call it. */
#define RUNN_TYPE_DEBUGGER (runn_debugger_get_type ())
G_DECLARE_FINAL_TYPE (RunnDebugger, runn_debugger, RUNN, DEBUGGER, GObject)

RunnDebugger *runn_debugger_new (void);

void runn_debugger_set_pauses_on_failure (RunnDebugger *self, gboolean pauses);
/* Whether the last runbook pauses before its deferred steps and the closing of its runners. */
void runn_debugger_set_holds_at_end (RunnDebugger *self, gboolean holds);

/* Pauses before the step that holds @line of the absolute @file. With a @condition, only if that is
 * true, and for a looped step it is tried before each round. */
void runn_debugger_add_breakpoint (RunnDebugger *self,
                                   const char *file,
                                   guint line,
                                   const char *condition);
void runn_debugger_clear_breakpoints (RunnDebugger *self);
/* Lets the run go on to that step, once. It takes effect with the start or the next CONTINUE. */
void runn_debugger_set_goal (RunnDebugger *self, const char *file, guint line);
/* Cancels the step that is being sent, if there is one; else pauses before the next step. Before
 * the run starts, that is its first. */
void runn_debugger_interrupt (RunnDebugger *self);

typedef enum
{
  /* These let the run go on. After a failure, the step stays failed. */
  RUNN_DEBUG_CONTINUE,
  RUNN_DEBUG_STEP_OVER,
  RUNN_DEBUG_STEP_INTO, /* also stops before each round of a loop */
  RUNN_DEBUG_STEP_NEXT, /* into includes, but not into rounds */
  RUNN_DEBUG_STEP_OUT,
  RUNN_DEBUG_RETRY,    /* the failed step again, with the names and cookies that it started with */
  RUNN_DEBUG_SKIP,     /* the failed step, or the next one, counts as skipped */
  RUNN_DEBUG_RUN_FROM, /* like a retry, of the earlier step at @file and @line */
  RUNN_DEBUG_CLEAN_UP, /* at the end: goes to the deferred steps, past others that were added */
  RUNN_DEBUG_QUIT,     /* skips all that is left but for deferred steps */

  /* These leave it paused, and PAUSED comes again after them. Their steps' trails have is_sent. */
  RUNN_DEBUG_SEND,      /* the step at @file and @line; its record and its names stay */
  RUNN_DEBUG_SEND_TEXT, /* @text, the YAML of one step; only its names stay */
  RUNN_DEBUG_SET,       /* gives @name, such as `token` or `vars.user.id`, the expression @text */
} RunnDebugAction;

typedef struct
{
  RunnDebugAction kind;
  /* The texts and scopes as they are now, or NULL to keep the old. Steps are matched by key or
   * content, and @line refers to the new text. If a runbook does not load, or its finished steps
   * have changed their order, the command fails and nothing changes. */
  RunnLoader *loader;
  const char *file;
  guint line;
  const char *name;
  const char *text;
  gboolean then_pauses; /* RETRY, SKIP and RUN_FROM: before the step that comes after */
} RunnDebugCommand;

/* Copies @command. It fails unless the run is paused; the error is masked, and may have a place. It
 * ends once the run has gone on, or the step has been sent, however that turned out. */
void runn_debugger_command_async (RunnDebugger *self,
                                  const RunnDebugCommand *command,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);
gboolean runn_debugger_command_finish (RunnDebugger *self, GAsyncResult *result, GError **error);

G_END_DECLS

#pragma once

#include "runn-debugger.h"
#include "runn-item.h"

G_BEGIN_DECLS

/* The breakpoints of a folder, kept in GSettings. Each is on a step, and so follows it through
 * edits. A round or an included step stands for the step that it is written as. Its one signal is
 * "changed". */
#define RUNN_TYPE_BREAKPOINTS (runn_breakpoints_get_type ())
G_DECLARE_FINAL_TYPE (RunnBreakpoints, runn_breakpoints, RUNN, BREAKPOINTS, GObject)

RunnBreakpoints *runn_breakpoints_new (RunnItem *root, GSettings *settings);
void runn_breakpoints_follow_items (RunnBreakpoints *self); /* after each listing */
void runn_breakpoints_follow_move (RunnBreakpoints *self, const char *old_path, const char *path);

/* The condition of the breakpoint on @step: "" if it has none, and NULL for no breakpoint. */
const char *runn_breakpoints_get (RunnBreakpoints *self, RunnItem *step);
void runn_breakpoints_set (RunnBreakpoints *self, RunnItem *step, const char *condition);
void runn_breakpoints_toggle (RunnBreakpoints *self, RunnItem *step);
gboolean runn_breakpoints_is_empty (RunnBreakpoints *self);
void runn_breakpoints_clear (RunnBreakpoints *self);

/* Makes them the breakpoints of @debugger. */
void runn_breakpoints_apply (RunnBreakpoints *self, RunnDebugger *debugger);

G_END_DECLS

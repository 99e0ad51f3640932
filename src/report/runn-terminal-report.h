#pragma once

#include "runn-console.h"
#include "runn-results.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_TERMINAL_MARKS,   /* a mark for each runbook, then the failures and the summary */
  RUNN_TERMINAL_VERBOSE, /* a line for each step instead of the marks */
  RUNN_TERMINAL_SUMMARY, /* only the failures and the summary */
  RUNN_TERMINAL_NONE,    /* only dumps, live output and warnings */
  RUNN_TERMINAL_ASIDE,   /* the same, all on standard error */
} RunnTerminalStyle;

/* What the command line prints during and after a run. */
typedef struct _RunnTerminalReport RunnTerminalReport;

/* It becomes the watcher of @results. With @is_concurrent, a runbook's lines wait for its end. */
RunnTerminalReport *runn_terminal_report_new (RunnSuite *suite,
                                              RunnResults *results,
                                              RunnConsole *console,
                                              RunnTerminalStyle style,
                                              gboolean is_concurrent);
void runn_terminal_report_finish (RunnTerminalReport *self);
void runn_terminal_report_free (RunnTerminalReport *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnTerminalReport, runn_terminal_report_free)

G_END_DECLS

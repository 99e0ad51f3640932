#pragma once

#include "runn-edit.h"
#include "runn-loader.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_SEVERITY_ERROR,   /* the runbook cannot load, or a step cannot work */
  RUNN_SEVERITY_WARNING, /* it runs, but probably not as meant */
  RUNN_SEVERITY_HINT,    /* fine if a parent or an option supplies something; for editors only */
} RunnSeverity;

typedef struct
{
  RunnSeverity severity;
  RunnSpan span;
  const char *code; /* static, such as "unknown-key" */
  char *message;

  char *fix_title; /* such as "Change to `headers`"; NULL if there is no quick fix */
  RunnEdit *fix;
  gboolean is_fix_safe; /* there is no doubt of what was meant, so it needs no review */
} RunnDiagnostic;

/* What is wrong with a runbook: RunnDiagnostics in the order of their starts, one for each fault.
 * The path of @text is absolute, or relative to the loader's directory. It may be called on any
 * thread; it reads local files through @loader, and runs and connects to nothing. */
GPtrArray *runn_diagnose (RunnText *text, RunnLoader *loader);

/* @text with every safe fix made, and those that the fixes bring to light. */
RunnText *runn_diagnostics_fix_all (RunnText *text, RunnLoader *loader, guint *fix_count);
/* The same as RunnEdits, each of the result of the one before. */
GPtrArray *runn_diagnostics_collect_fixes (RunnText *text, RunnLoader *loader, guint *fix_count);

const char *runn_severity_get_name (RunnSeverity severity); /* "error", "warning" or "hint" */

G_END_DECLS

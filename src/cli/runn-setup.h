#pragma once

#include "runn-options.h"
#include "runn-suite.h"

G_BEGIN_DECLS

/* What the options of the commands that load runbooks come to. */
typedef struct
{
  RunnSource *source;
  RunnLoader *loader;
  RunnPlan *plan;
  RunnSuiteOptions suite; /* its values belong to the setup */
} RunnSetup;

/* Reads the env file, checks the options, and loads. @self must be cleared whatever the result. */
gboolean
runn_setup_init (RunnSetup *self, RunnOptions *options, RunnConsole *console, GError **error);
/* The same, reading local files from @files. */
gboolean runn_setup_init_with_files (RunnSetup *self,
                                     RunnOptions *options,
                                     RunnSource *files,
                                     RunnConsole *console,
                                     GError **error);
/* The same for one runbook that is not saved. */
gboolean
runn_setup_init_for_text (RunnSetup *self, RunnOptions *options, RunnText *text, GError **error);
void runn_setup_clear (RunnSetup *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnSetup, runn_setup_clear)

/* Another loader, which sees the files as they are now. */
RunnLoader *runn_setup_new_loader (RunnSetup *self, RunnOptions *options, GError **error);

/* Fails if the patterns and filters chose nothing, which is almost always a slip. */
gboolean runn_setup_require_runbooks (RunnSetup *self, RunnOptions *options, GError **error);

G_END_DECLS

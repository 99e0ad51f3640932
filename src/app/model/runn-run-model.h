#pragma once

#include "runn-debugger.h"
#include "runn-past-run.h"
#include "runn-run-results.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_RUN_IDLE,
  RUNN_RUN_RUNNING,
  RUNN_RUN_PAUSED, /* also while a step is sent out of turn */
  RUNN_RUN_STOPPING,
} RunnRunState;

/* Takes what happens in a run, a batch at a time, and writes it into the items. Runs are started
 * and steered through RunnSession. Its signals are
 *
 *   started (RunnRunModel *run)
 *   state-changed (RunnRunModel *run), also when a command is given or answered
 *   paused (RunnRunModel *run), once at each place
 *   answered (RunnRunModel *run, const GError *refusal), with NULL if the command was obeyed
 *   progress (RunnRunModel *run), after each batch
 *   output (RunnRunModel *run, const char *text), with a batch's dumps and live output
 *   question (RunnRunModel *run, const RunnQuestion *question, GTask *task), whose handler gives
 *       TRUE if it will return the answer on @task; @question lasts until then
 */
#define RUNN_TYPE_RUN_MODEL (runn_run_model_get_type ())
G_DECLARE_FINAL_TYPE (RunnRunModel, runn_run_model, RUNN, RUN_MODEL, GObject)

RunnRunModel *runn_run_model_new (RunnItem *root, GSettings *settings);
void runn_run_model_start (RunnRunModel *self,
                           RunnSnapshot *snapshot_take,
                           const char *const *paths,
                           RunnDebugger *debugger);
/* Shows a recorded run, as if it ran now. */
void runn_run_model_replay (RunnRunModel *self, const RunnPastRun *past);
/* Only while runn_run_model_takes_commands(). */
void
runn_run_model_command (RunnRunModel *self, RunnSnapshot *snapshot_take, RunnDebugCommand command);
void runn_run_model_note_cancel (RunnRunModel *self); /* of the step that is being sent */
void runn_run_model_stop (RunnRunModel *self);        /* twice gives up on the clean-up too */

RunnRunState runn_run_model_get_state (RunnRunModel *self);
gboolean runn_run_model_takes_commands (RunnRunModel *self); /* paused, with none under way */
const RunnRunSummary *runn_run_model_get_summary (RunnRunModel *self);
GListModel *runn_run_model_get_notices (RunnRunModel *self);
RunnItem *runn_run_model_get_failed_item (RunnRunModel *self, RunnNotice *notice); /* nullable */

/* The PAUSED event while the run stands still; else NULL. "progress" follows each change. */
RunnEvent *runn_run_model_get_pause (RunnRunModel *self);
/* These three are nullable; see RunnRunResults. */
RunnItem *runn_run_model_get_paused_item (RunnRunModel *self);
RunnItem *runn_run_model_get_pause_cause (RunnRunModel *self);
RunnItem *runn_run_model_get_sent_item (RunnRunModel *self);
/* The event to evaluate at for @item: its result, the last result within it, or else the present
 * pause, which is also the answer for NULL. NULL if there is none of these. */
RunnEvent *runn_run_model_get_store_event (RunnRunModel *self, RunnItem *item);

/* Masks with the secrets of recent runs. */
char *runn_run_model_dup_masked (RunnRunModel *self, const char *text);

G_END_DECLS

#pragma once

#include "runn-item.h"
#include "runn-scan.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_RUN_IDLE,
  RUNN_RUN_RUNNING,
  RUNN_RUN_STOPPING,
} RunnRunState;

/* The last run so far, counted in root runbooks. */
typedef struct
{
  guint total;
  guint passed;
  guint failed;
  guint skipped;
  gboolean was_stopped;
  gint64 elapsed;            /* nanoseconds, once it has ended */
  RunnScopes missing_scopes; /* whose lack failed something */
  RunnItem *first_failure;   /* nullable */
} RunnRunSummary;

/* Runs runbooks and writes what happens into their items, a batch at a time. Its signals are
 *
 *   state-changed (RunnRunModel *run)
 *   progress (RunnRunModel *run), after each batch
 *   output (RunnRunModel *run, const char *text), with a batch's dumps and live output
 */
#define RUNN_TYPE_RUN_MODEL (runn_run_model_get_type ())
G_DECLARE_FINAL_TYPE (RunnRunModel, runn_run_model, RUNN, RUN_MODEL, GObject)

RunnRunModel *runn_run_model_new (RunnItem *root, GSettings *settings);
void runn_run_model_start (RunnRunModel *self, RunnSnapshot *snapshot_take, GStrv paths_take);
void runn_run_model_stop (RunnRunModel *self); /* twice gives up on the clean-up too */

RunnRunState runn_run_model_get_state (RunnRunModel *self);
const RunnRunSummary *runn_run_model_get_summary (RunnRunModel *self);
GListModel *runn_run_model_get_notices (RunnRunModel *self);
RunnItem *runn_run_model_get_failed_item (RunnRunModel *self, RunnNotice *notice); /* nullable */
/* The PAUSED event while the run stands still; else NULL. "progress" follows each change. */
RunnEvent *runn_run_model_get_pause (RunnRunModel *self);
/* The event to evaluate at for @item: its result, the last result within it, or else the present
 * pause, which is also the answer for NULL. NULL if there is none of these. */
RunnEvent *runn_run_model_get_store_event (RunnRunModel *self, RunnItem *item);
/* Masks with the secrets of recent runs. */
char *runn_run_model_dup_masked (RunnRunModel *self, const char *text);

G_END_DECLS

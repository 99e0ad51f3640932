#pragma once

#include "runn-item.h"

G_BEGIN_DECLS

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
  GPtrArray *failed_paths;   /* of the runbooks that failed */
} RunnRunSummary;

/* Writes the events of runs into the items of a folder. It does not care where they come from. */
typedef struct
{
  RunnRunSummary summary;
  GListStore *notices;
  RunnItem *paused_item; /* the step or round that comes next, or has failed; nullable */
  RunnItem *pause_cause; /* the same, or what has failed inside it */
  RunnItem *sent_item;   /* the last step that was sent out of turn; nullable */

  char *directory; /* that of the run, which relative paths start from */
  RunnScopes granted;
  gint64 text_time;    /* monotonic; when the run was last given the texts */
  gint64 stop_time;    /* as events tell time; 0 until Stop */
  gint64 abandon_time; /* likewise, for deferred steps */
  gint64 cancel_time;  /* likewise, for the step that is being sent */

  /*< private >*/
  RunnItem *root;
  GHashTable *items;        /* RunnTrail to RunnItem, for what is under way and included books */
  GArray *journal;          /* the steps that the present root has started */
  GHashTable *texts;        /* RunnBook to what is known of it */
  GHashTable *folders;      /* RunnItems whose status is out of date */
  GHashTable *failed_items; /* RunnNotice to RunnItem */
} RunnRunResults;

RunnRunResults *runn_run_results_new (RunnItem *root);
void runn_run_results_free (RunnRunResults *self);

/* Forgets the last run, and what the files at @paths show. */
void runn_run_results_begin (RunnRunResults *self, const char *const *paths);
/* @digest describes the event's runbook, if no earlier event had that text. */
void runn_run_results_add_event (RunnRunResults *self, RunnEvent *event, RunnDigest *digest);
void runn_run_results_add_load_error (RunnRunResults *self, const GError *error, const char *path);
void runn_run_results_add_warning (RunnRunResults *self, const GError *error);
void runn_run_results_note_refusal (RunnRunResults *self, const GError *error);
/* Brings the folders up to date; call it after each batch. */
void runn_run_results_sum_up (RunnRunResults *self);
void runn_run_results_end (RunnRunResults *self);

RunnItem *runn_run_results_get_failed_item (RunnRunResults *self, RunnNotice *notice);

G_END_DECLS

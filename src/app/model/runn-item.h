#pragma once

#include "runn-event.h"
#include "runn-digest.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_ITEM_FOLDER,
  RUNN_ITEM_FILE,
  RUNN_ITEM_STEP,
  RUNN_ITEM_ROUND,
} RunnItemKind;

/* In rising order of what a folder shows of its contents. */
typedef enum
{
  RUNN_STATUS_NONE,
  RUNN_STATUS_SKIPPED,
  RUNN_STATUS_PASSED,
  RUNN_STATUS_STOPPED,
  RUNN_STATUS_FAILED,
  RUNN_STATUS_RUNNING,
} RunnStatus;

/* A row of the tree, with its last result. Folders, files and their steps follow the text; rounds
 * and included steps come from a run and go with the next. Its one signal is "changed".
 *
 * Show its texts through runn_project_dup_masked(). */
#define RUNN_TYPE_ITEM (runn_item_get_type ())
G_DECLARE_FINAL_TYPE (RunnItem, runn_item, RUNN, ITEM, GObject)

RunnItem *runn_item_new_for_digest (RunnDigest *digest);
/* Brings a folder or file up to date. Steps keep their items and results through edits, also
 * while the file does not load. */
void runn_item_set_digest (RunnItem *self, RunnDigest *digest);
RunnDigest *runn_item_get_digest (RunnItem *self); /* of a folder or file; else NULL */

/* The steps that are written in a file, or in a step's inline include. The latter are no rows: they
 * are the origins of the rows that a run adds. All three are nullable. */
GArray *runn_item_get_prints (RunnItem *self);
RunnItem *runn_item_get_written_step (RunnItem *self, guint index);
RunnItem *runn_item_find_written_step (RunnItem *self, guint line); /* the innermost */

RunnItemKind runn_item_get_kind (RunnItem *self);
RunnItem *runn_item_get_parent (RunnItem *self);                      /* nullable */
RunnItem *runn_item_get_ancestor (RunnItem *self, RunnItemKind kind); /* may be itself, or NULL */
gboolean runn_item_is_within (RunnItem *self, RunnItem *ancestor);    /* FALSE for NULL */
gboolean runn_item_is_from_run (RunnItem *self);
gboolean runn_item_is_sent (RunnItem *self);    /* a row of its own for a step sent out of turn */
const char *runn_item_get_key (RunnItem *self); /* of a step; else NULL */
const char *runn_item_get_name (RunnItem *self);
const char *runn_item_get_badge (RunnItem *self);  /* nullable */
const char *runn_item_get_detail (RunnItem *self); /* nullable */

/* Where it is written. A round is where its loop is. */
const char *runn_item_get_path (RunnItem *self);
guint runn_item_get_line (RunnItem *self); /* from 1; 0 for a folder or file */
/* The step of a file that it is, is a round of, or is another run of. NULL for anything else. */
RunnItem *runn_item_get_origin (RunnItem *self);
/* Whether it is @step, a round of it, or another run of the same text. */
gboolean runn_item_is_written_as (RunnItem *self, RunnItem *step);

guint runn_item_get_child_count (RunnItem *self);
RunnItem *runn_item_get_child (RunnItem *self, guint index); /* NULL past the end */
/* NULL while there are none. Once there are, the parent's list announces this item anew. */
GListModel *runn_item_get_children (RunnItem *self);
/* The folder or file at @path, within this folder; nullable. */
RunnItem *runn_item_find (RunnItem *self, const char *path);
/* Adds the round, included step or sent step that @trail stands for. @origin is nullable. */
RunnItem *runn_item_add_trail (RunnItem *self, RunnTrail *trail, RunnMask *mask, RunnItem *origin);

RunnStatus runn_item_get_status (RunnItem *self);
RunnEvent *runn_item_get_event (RunnItem *self); /* the one that finished it; nullable */
void runn_item_set_result (RunnItem *self, RunnStatus status, RunnEvent *event);
/* The end of what a running command has printed; NULL if nothing, and once the step has ended. */
const GString *runn_item_get_output (RunnItem *self);
void runn_item_add_output (RunnItem *self, RunnEvent *event);
void runn_item_clear_results (RunnItem *self);
/* Clears its results, and removes it if it is from a run. */
void runn_item_undo (RunnItem *self);
/* Gives a folder the weightiest status within it. */
void runn_item_sum_up (RunnItem *self);

/* A file's step also runs in includes and in its runbook's rounds. This is the most recent of
 * those, or the item itself if it has a result of its own or nothing ran. */
RunnItem *runn_item_get_latest (RunnItem *self);

G_END_DECLS

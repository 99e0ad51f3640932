#pragma once

#include "runn-suite.h"

G_BEGIN_DECLS

/* One execution of a runbook, step or loop round. Its children follow its trail's rules, in the
 * order in which they ended, so deferred steps come after their runbook's ordinary ones. */
typedef struct _RunnResult RunnResult;
struct _RunnResult
{
  RunnTrail *trail;
  RunnResult *parent;
  GPtrArray *children; /* NULL if there are none */
  RunnEvent *event;    /* the FINISHED one; of what passed, only with RUNN_RESULTS_PAYLOADS */
  const char *runner_type;
  gint64 started_at; /* nanoseconds since 1970 */
  gint64 elapsed;
  guint64 failed_rounds; /* of its loop, kept or not */
  RunnOutcome outcome;
  RunnSkip skip;
  guint is_finished : 1;
  guint is_spare : 1; /* a round that is kept only for the profile, or for a deferred step */
  guint awaits_deferred : 1;
};

guint runn_result_count_children (const RunnResult *self);
RunnResult *runn_result_get_root (RunnResult *self);
const RunnLoop *runn_result_get_loop (const RunnResult *self); /* nullable */
/* Whose children stand for this one's: its last round if it looped, else itself. */
RunnResult *runn_result_get_last_round (RunnResult *self);
RunnProblem *runn_result_dup_problem (const RunnResult *self); /* nullable */

typedef enum
{
  RUNN_RESULTS_PLAIN = 0,
  RUNN_RESULTS_PAYLOADS = 1 << 0, /* keeps what passed steps sent and got */
  RUNN_RESULTS_PROFILE = 1 << 1,  /* keeps the times of every round */
} RunnResultsFlags;

/* Of a loop without `until`, this many failed rounds are kept, besides the last round. */
#define RUNN_RESULTS_FAILED_ROUNDS 20

/* The tree of a run, which all reports read. It grows with the runbooks, not with their loops. */
typedef struct
{
  RunnMask *mask;
  RunnResultsFlags flags;
  GPtrArray *roots;                       /* the finished ones, in finishing order */
  guint counts[RUNN_OUTCOME_SKIPPED + 1]; /* of roots, by outcome */
  GPtrArray *warnings;                    /* RunnEvents */
  gint64 started_at;
  gint64 stopped_at;

  /* Optional: called as each result is finished. */
  void (*watch) (RunnResult *result, gpointer user_data);
  gpointer user_data;

  /* private */
  RunnSuite *suite;
  GHashTable *parents; /* from trail to result, for those that have children */
  char *directory;
  char *repository; /* with a final slash; nullable */
} RunnResults;

/* Listens to @suite, which works in @directory, until it is freed. */
RunnResults *runn_results_new (RunnSuite *suite, const char *directory, RunnResultsFlags flags);
void runn_results_free (RunnResults *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnResults, runn_results_free)

/* The result of a step or round that has finished; nullable. */
RunnResult *runn_results_find (RunnResults *self, const RunnTrail *trail);
char *runn_results_mask (RunnResults *self, const char *text);
/* Masked, and from the top of the git repository if the run is in one. */
char *runn_results_dup_path (RunnResults *self, const char *path);
/* The same without a run: from the working directory, and unmasked. */
char *runn_dup_repository_path (const char *path);
/* `Log in (login)` for a step, `Shop (books/shop.yml)` for a runbook, `Round 2`; masked. */
char *runn_results_dup_title (RunnResults *self, const RunnTrail *trail);
/* Of a step or a runbook, as --verbose has it: a runbook with no `desc` gets a stock one. */
char *runn_results_dup_heading (RunnResults *self, const RunnTrail *trail);
/* `path:line:column: message` of a warning, masked. */
char *runn_results_describe_warning (RunnResults *self, guint index);
/* `2 scenarios, 0 skipped, 1 failure` */
char *runn_results_dup_summary (RunnResults *self);

G_END_DECLS

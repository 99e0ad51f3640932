#pragma once

#include "runn-event.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_COMPARE_EXACTLY = 0,
  /* UUIDs, times, durations, Date and request-ID headers, and the ports of loopback addresses. */
  RUNN_COMPARE_IGNORING_IDS_AND_TIMES = 1 << 0,
} RunnCompareFlags;

/* A value that differs. Masked with dots. */
typedef struct
{
  char *path;        /* `outcome`, `problem`, `request.query`, `current.res.body.items[2].id` */
  RunnValue *before; /* NULL where only the other run has it */
  RunnValue *after;
} RunnChange;

/* Of a step with more changes, only this many are listed. */
#define RUNN_COMPARISON_MAX_CHANGES 200

/* One step, or one round of a step's loop, in both runs. */
typedef struct
{
  char *runbook;     /* the root's path */
  char *title;       /* `Log in (login)`, after the steps and rounds that lead to it; masked */
  RunnEvent *before; /* its FINISHED event; NULL if only the other run has it */
  RunnEvent *after;
  GPtrArray *changes; /* RunnChange; empty if they are alike, or if one is missing */
  gboolean differs;
} RunnStepPair;

typedef struct
{
  GPtrArray *pairs; /* RunnStepPair, in the order of the runs */
  guint n_different;
  int first_difference; /* an index of pairs, or -1 */
} RunnComparison;

/* Pairs the steps of two arrays of RunnEvent, recorded or live, by runbook and step. It may take a
 * while, and works on any thread. */
RunnComparison *runn_comparison_new (GPtrArray *before, GPtrArray *after, RunnCompareFlags flags);
void runn_comparison_free (RunnComparison *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnComparison, runn_comparison_free)

G_END_DECLS

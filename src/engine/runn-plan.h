#pragma once

#include "runn-loader.h"

G_BEGIN_DECLS

/* Which runbooks to take, and in what order. All zeros takes every one, sorted by path. */
typedef struct
{
  const char *path_regex;
  const char *const *ids;
  const char *const *labels;
  gboolean skip_included;
  gboolean shuffle;
  gint64 shuffle_seed;
  guint shard_count;
  guint shard_index;
  guint sample;
  guint random;
} RunnSelection;

typedef struct
{
  RunnBook *book;
  char *id;     /* 40 hex digits */
  guint *needs; /* for each of the book's needs, the index of an earlier entry */
} RunnPlanEntry;

/* The runbooks of one run, in starting order, each after those that it needs. Immutable. */
typedef struct
{
  GPtrArray *entries;  /* RunnPlanEntry */
  guint selected;      /* how many the patterns and filters chose, before sharding */
  GPtrArray *left_out; /* for each runbook that a filter dropped, a line that says why */
} RunnPlan;

/* Loads @paths, which come from runn_loader_find(), and their needs. @selection may be NULL. */
RunnPlan *runn_plan_new (RunnLoader *loader,
                         GPtrArray *paths,
                         const RunnSelection *selection,
                         GError **error);
RunnPlan *runn_plan_ref (RunnPlan *self);
void runn_plan_unref (RunnPlan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnPlan, runn_plan_unref)

G_END_DECLS

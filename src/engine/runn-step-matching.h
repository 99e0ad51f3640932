#pragma once

#include "runn-book.h"

G_BEGIN_DECLS

/* Hashes by which a step is known again after its runbook was edited. */
typedef struct
{
  guint64 key; /* 0 where the steps are a list */
  guint64 content;
  guint64 request; /* 0 for a step with no runner */
  guint64 runner;
} RunnStepPrint;

GArray *runn_book_dup_prints (const RunnBook *book); /* a RunnStepPrint for each step */
/* For each step of @before, its index in @after, or -1 if it is gone. */
int *runn_prints_match (const GArray *before, const GArray *after);
/* The same, but fails if the first @count steps have changed their order. */
int *
runn_book_match_steps (const RunnBook *before, guint count, const RunnBook *after, GError **error);
/* What @step of @before is in @after; NULL if it is gone. */
const RunnStep *
runn_book_find_again (const RunnBook *before, const RunnStep *step, const RunnBook *after);

G_END_DECLS

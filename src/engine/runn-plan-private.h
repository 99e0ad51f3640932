#pragma once

#include "runn-plan.h"

G_BEGIN_DECLS

/* A runbook that the patterns or a `needs` brought in. */
typedef struct
{
  RunnBook *book;
  char *id;
  GPtrArray *needs; /* RunnCandidates, lent; NULL until they are loaded */
  guint depth;      /* of its longest chain of needs */
  gboolean is_loading;
  gboolean is_planned;
  gboolean is_only_needed; /* its entry is there for a dependant, and not yet for its own sake */
  guint entry;
} RunnCandidate;

/* Filters and orders @chosen, a list of lent candidates, and fills in @plan's selected and
 * left_out.
 * @loaded is every candidate. */
gboolean runn_plan_select (RunnPlan *plan,
                           RunnLoader *loader,
                           GPtrArray *loaded,
                           GPtrArray *chosen,
                           const RunnSelection *selection,
                           GError **error);

/* A condition is labels joined by `and`, `or`, `not` and `!`, split into its words. */
GStrv runn_label_condition_parse (const char *text, GError **error);
gboolean runn_label_condition_holds (GStrv words, GStrv labels);

G_END_DECLS

#pragma once

#include "runn-error.h"
#include "runn-syntax.h"

G_BEGIN_DECLS

/* One evaluation builds fewer list items and repeated bytes than this. */
#define RUNN_MAX_BUILT 1000000
/* No string that an expression puts together is longer. */
#define RUNN_MAX_STRING ((gsize) 1 << 28)

typedef struct _RunnTrace RunnTrace;

typedef struct _RunnLocal RunnLocal;
struct _RunnLocal
{
  const RunnNode *declaration;
  RunnValue *value;
  const RunnLocal *outer;
};

/* What a predicate is looking at. */
typedef struct
{
  RunnValue *element;
  gsize index;
  RunnValue *accumulator;
} RunnRound;

/* Why the link that was evaluated last gave null. */
typedef enum
{
  RUNN_ABSENCE_PLAIN,
  RUNN_ABSENCE_CUT_SHORT, /* a `?.` met null, and the rest of its chain is skipped */
  RUNN_ABSENCE_HOLLOW,    /* a missing step or header: null, yet with no members and length 0 */
} RunnAbsence;

/* The state of one evaluation.
 *
 * Functions here lend their results, or give NULL and set @error. A loan comes from the tree, the
 * host or @temporaries, which hold whatever had to be made until the evaluation, or the round of a
 * predicate, is over. */
typedef struct
{
  RunnEval *eval;
  const char *source;
  RunnBuilder temporaries;
  const RunnLocal *locals;
  RunnRound round;
  RunnAbsence absence;
  RunnValue *last_compared; /* the right operand of the last comparison, for `a < b < c` */
  gsize built;
  gsize keys_searched; /* for near misses */
  GSList *warned;      /* nodes */
  RunnTrace *trace;    /* the operand being explained; NULL unless explaining */
  GError *error;
  const RunnNode *failed;
} RunnEvaluator;

void runn_evaluator_clear (RunnEvaluator *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnEvaluator, runn_evaluator_clear)

RunnValue *runn_evaluate (RunnEvaluator *self, const RunnNode *node);
RunnValue *runn_evaluator_keep (RunnEvaluator *self, RunnValue *value_take); /* passes NULL on */
void runn_evaluator_release (RunnEvaluator *self, gsize mark);
RunnValue *runn_evaluator_look_up (RunnEvaluator *self, RunnValue *name); /* NULL if unknown */
RunnValue *runn_evaluator_get_local (RunnEvaluator *self, const RunnNode *declaration);

RunnValue *runn_evaluator_fail (RunnEvaluator *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* For messages: "`vars.id` is a number", or "it is a number" if the source is long. */
char *runn_evaluator_describe (RunnEvaluator *self, const RunnNode *node, RunnValue *value);
gboolean runn_evaluator_spend (RunnEvaluator *self, RunnInteger items);
gboolean runn_evaluator_check_string (RunnEvaluator *self, RunnInteger length);
gboolean runn_evaluator_may_warn (RunnEvaluator *self, const RunnNode *node);
void runn_evaluator_warn (RunnEvaluator *self, const RunnNode *node, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* runn-eval.c */
void runn_eval_log (RunnEval *self, RunnValue *value_take);

/* runn-member.c */
RunnValue *runn_evaluate_link (RunnEvaluator *self, const RunnNode *node);
/* Whether the null that @node has just given is RUNN_ABSENCE_HOLLOW. */
gboolean runn_evaluator_is_hollow (RunnEvaluator *self, const RunnNode *node);
/* What `object[key]` gives, or NULL, with no error, if there is no such item. */
RunnValue *runn_evaluator_get_item (RunnEvaluator *self, RunnValue *object, RunnValue *key);
/* The key is the second child of @node, a member or a method. */
void runn_evaluator_warn_of_near_miss (RunnEvaluator *self, const RunnNode *node, RunnValue *map);
void runn_evaluator_warn_of_unknown_name (RunnEvaluator *self, const RunnNode *node);
/* The string under which maps keep @key: a new reference. */
RunnValue *runn_key_from_value (RunnValue *key);
RunnValue *runn_key_to_value (RunnValue *key);
RunnValue *runn_list_slice (RunnValue *list, gsize from, gsize to); /* a new reference */

/* runn-operator.c */
RunnValue *runn_evaluate_binary (RunnEvaluator *self, const RunnNode *node);
RunnValue *
runn_evaluator_calculate (RunnEvaluator *self, RunnSymbol symbol, RunnValue *a, RunnValue *b);
gboolean runn_stands_for_null (RunnValue *value); /* null, or no rows */
/* FALSE if the two have no order. NaN sorts first. */
gboolean runn_values_order (RunnValue *a, RunnValue *b, int *order);

/* runn-call.c; @receiver is NULL unless @node is a method. */
RunnValue *runn_evaluate_call (RunnEvaluator *self, const RunnNode *node, RunnValue *receiver);

G_END_DECLS

#pragma once

#include "runn-evaluator-private.h"

G_BEGIN_DECLS

/* One call of a function. Its arguments have the number and types that the signature gives. */
typedef struct
{
  RunnEvaluator *evaluator;
  const RunnNode *node;
  const RunnFunction *function;
  int variant;
  RunnValue *receiver;
  RunnValue **arguments;
  guint n_arguments;
  gsize mark; /* the temporaries above it belong to the predicate's last round */
} RunnCall;

/* The signature is the one place that says what a function takes: `name?:` is optional, and
 * `name...:` repeats. The implementation gives a new reference, or NULL after runn_call_fail(). */
struct _RunnFunctionRow
{
  const char *signature;
  RunnValue *(*implementation) (RunnCall *call);
  int variant; /* tells apart the rows that share an implementation */
  const char *summary;
};

typedef struct
{
  const char *section;
  RunnTraits traits;
  const RunnFunctionRow *rows;
  gsize n_rows;
} RunnFunctionGroup;

#define RUNN_DEFINE_FUNCTIONS(name, section, traits, rows)                                         \
  const RunnFunctionGroup runn_##name##_functions = { section, traits, rows, G_N_ELEMENTS (rows) }

/* Every group, in the order of the manual. */
#define RUNN_FUNCTION_GROUPS(GROUP)                                                                \
  GROUP (predicate)                                                                                \
  GROUP (list)                                                                                     \
  GROUP (map)                                                                                      \
  GROUP (selection)                                                                                \
  GROUP (schema)                                                                                   \
  GROUP (string)                                                                                   \
  GROUP (number)                                                                                   \
  GROUP (conversion)                                                                               \
  GROUP (encoding)                                                                                 \
  GROUP (comparison)                                                                               \
  GROUP (host)                                                                                     \
  GROUP (clock)                                                                                    \
  GROUP (date)                                                                                     \
  GROUP (time)                                                                                     \
  GROUP (duration)                                                                                 \
  GROUP (url)                                                                                      \
  GROUP (http)                                                                                     \
  GROUP (crypto)                                                                                   \
  GROUP (token)                                                                                    \
  GROUP (faker)

#define RUNN_DECLARE_GROUP(name) extern const RunnFunctionGroup runn_##name##_functions;
RUNN_FUNCTION_GROUPS (RUNN_DECLARE_GROUP)

/* Puts the function's name before the message. Always gives NULL. */
RunnValue *runn_call_fail (RunnCall *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
RunnValue *runn_call_fail_on_kind (RunnCall *self, const char *expected, RunnValue *found);

const char *runn_call_get_string (RunnCall *self, guint index); /* "" if left out */
gsize runn_call_get_length (RunnCall *self, guint index);
/* A number without its fraction, held to the range of the result. */
gint64 runn_call_get_int (RunnCall *self, guint index);

/* Evaluates the predicate for an item of the first argument, and lends the result until the next
 * round. @accumulator is nullable. */
RunnValue *runn_call_apply (RunnCall *self, gsize index, RunnValue *accumulator);

/* A function value's function, or NULL. */
const RunnFunction *runn_function_from_value (RunnValue *value);
/* Lends what a top-level name means unless the host knows it: a function, a namespace or NULL. */
RunnValue *runn_functions_look_up (const char *name);

G_END_DECLS

#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* What stands before the dot of a call. */
typedef enum
{
  RUNN_RECEIVER_NONE,
  /* Namespaces */
  RUNN_RECEIVER_FAKER,
  RUNN_RECEIVER_HASH,
  RUNN_RECEIVER_JWT,
  /* Values */
  RUNN_RECEIVER_TIME,
  RUNN_RECEIVER_DURATION,
  RUNN_RECEIVER_MONTH,
  RUNN_RECEIVER_WEEKDAY,
  RUNN_RECEIVER_ZONE,
  RUNN_RECEIVER_URL,
  RUNN_RECEIVER_USER,
  RUNN_RECEIVER_QUERY,
  RUNN_RECEIVER_COOKIE,
  RUNN_RECEIVER_HEADERS,
  RUNN_N_RECEIVERS,
} RunnReceiver;

typedef enum
{
  RUNN_PARAMETER_ANY,
  RUNN_PARAMETER_BOOL,
  RUNN_PARAMETER_INT, /* any whole number */
  RUNN_PARAMETER_NUMBER,
  RUNN_PARAMETER_STRING,
  RUNN_PARAMETER_LIST,
  RUNN_PARAMETER_MAP,
  RUNN_PARAMETER_TIME,
  RUNN_PARAMETER_DURATION,
  RUNN_PARAMETER_ZONE,
  RUNN_PARAMETER_PREDICATE,
} RunnParameterType;

typedef enum
{
  RUNN_TRAIT_NONE = 0,
  /* Part of the core language: its name alone is no value, and null is not "" or 0 to it. */
  RUNN_TRAIT_CORE = 1 << 0,
  RUNN_TRAIT_IMPURE = 1 << 1, /* its result goes to the log of RunnEval */
} RunnTraits;

#define RUNN_MAX_PARAMETERS 6

typedef struct _RunnFunctionRow RunnFunctionRow;

/* A function or method, as the evaluator, completion and the manual know it. */
typedef struct
{
  const char *name;      /* `Sign` */
  const char *full_name; /* `jwt.Sign` */
  const char *signature; /* `jwt.Sign(options: map): string` */
  const char *summary;   /* one line of Markdown */
  const char *section;   /* its heading in the manual */
  RunnReceiver receiver;
  RunnTraits traits;
  guint n_required;
  guint n_parameters;
  gboolean is_variadic; /* the last parameter repeats */
  RunnParameterType parameters[RUNN_MAX_PARAMETERS];
  const RunnFunctionRow *row;
} RunnFunction;

/* All of them, in the order of the manual. */
const RunnFunction *runn_functions_get_all (gsize *count);
const RunnFunction *runn_function_find (RunnReceiver receiver, const char *name);
/* The one whose name @name is likeliest a slip for, or NULL. */
const RunnFunction *runn_function_suggest (RunnReceiver receiver, const char *name);

gboolean runn_function_takes_predicate (const RunnFunction *self, guint argument); /* takes NULL */
gboolean runn_function_check_count (const RunnFunction *self, guint n_arguments, GError **error);

/* Both give RUNN_RECEIVER_NONE where there are no methods. */
RunnReceiver runn_receiver_find_namespace (const char *name);
RunnReceiver runn_receiver_of (RunnValue *value);

G_END_DECLS

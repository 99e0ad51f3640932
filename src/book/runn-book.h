#pragma once

#include "runn-runner-kind.h"
#include "runn-template.h"

G_BEGIN_DECLS

/* A loaded runbook. It is immutable, safe to share between threads, and owns all that it points to.
 * Nothing in it is masked. */
typedef struct _RunnBook RunnBook;

/* A bare expression and where it is written. @expr is NULL if the key is absent. */
typedef struct
{
  RunnExpr *expr;
  RunnText *text;
  const RunnYamlNode *node;
} RunnCode;

/* A tree with {{ }} and where it is written. @template is NULL if the key is absent. */
typedef struct
{
  RunnTemplate *template;
  RunnText *text;
  const RunnYamlNode *node;
} RunnTree;

typedef struct
{
  RunnCode count; /* absent means 3 */
  RunnCode until;
  gint64 interval; /* nanoseconds, or -1 to back off by the next three */
  gint64 min_interval;
  gint64 max_interval; /* 0 is no cap */
  double multiplier;
  double jitter;
  RunnText *text;
  RunnSpan span;
} RunnLoop;

typedef struct
{
  RunnCode value;
  RunnTree out;
  gboolean ends_line;
  gboolean is_masked;
} RunnDump;

typedef struct
{
  char *path;     /* NULL for an inline include */
  RunnBook *book; /* of an inline include */
  RunnTree vars;
  gboolean skip_test;
  gboolean force;
} RunnInclude;

typedef struct _RunnBindings RunnBindings;

typedef enum
{
  RUNN_STEP_PLAIN, /* only `dump`, `bind` or `test` */
  RUNN_STEP_RUNNER,
  RUNN_STEP_INCLUDE,
  RUNN_STEP_DEFINE, /* `runner:` */
} RunnStepKind;

typedef struct
{
  guint index;
  RunnValue *key; /* a string; the index, in a list */
  char *desc;     /* nullable */
  RunnText *text; /* the book's own, unless the step comes from an overlay */
  RunnSpan span;  /* from its key or dash */
  const RunnYamlNode *node;

  RunnStepKind kind;
  const char *runner_key;            /* "req", "exec", "include", "runner"; NULL if plain */
  const RunnRunnerKind *runner_kind; /* NULL unless the runbook's own text tells */
  const RunnRunnerKind *likely_kind; /* the same, or else by its arguments; for display */
  RunnTree arguments;
  RunnInclude *include;

  RunnCode condition;
  RunnLoop *loop;
  gint64 timeout; /* nanoseconds; 0 is none */
  gboolean defer;
  gboolean force;
  RunnDump *dump;
  RunnBindings *bind;
  RunnCode test;
} RunnStep;

typedef struct
{
  RunnValue *name;
  RunnValue *definition;      /* as written */
  const RunnRunnerKind *kind; /* NULL for a custom runner, and if only expansion can tell */
  gboolean is_custom;         /* has `path`, and maybe `params` */
  RunnTree tree;              /* the definition; of a custom runner, its `params` */
  RunnText *text;             /* NULL if it comes from an option */
  RunnSpan span;
} RunnRunnerDefinition;

typedef struct
{
  RunnValue *key;
  char *path; /* as written */
  RunnSpan span;
} RunnNeed;

struct _RunnBook
{
  char *path;      /* as it was named, so usually relative to the working directory */
  char *file;      /* absolute */
  char *directory; /* absolute */
  RunnText *text;
  gboolean is_inline;
  gboolean reads_stdin; /* its text names `runn.stdin` */

  char *desc; /* never NULL: a missing one has its default */
  gboolean has_desc;
  GStrv labels;
  const RunnYamlNode *node;
  RunnValue *vars;    /* a map, external files not yet read */
  RunnTree vars_tree; /* the same, for expanding when the book is included */
  GPtrArray *runners; /* RunnRunnerDefinition */
  GPtrArray *steps;   /* RunnStep */
  gboolean has_named_steps;

  RunnCode condition;
  RunnLoop *loop;
  gint64 interval;
  gboolean debug;
  gboolean skip_test;
  gboolean force;
  gboolean trace;
  GPtrArray *needs; /* RunnNeed */
  GStrv concurrency;
  GPtrArray *secrets;    /* RunnExpr */
  RunnValue *host_rules; /* a list of [pattern, target] */
  GPtrArray *warnings;   /* placed GErrors */

  GArray *owned; /* private */
};

RunnBook *runn_book_ref (RunnBook *self);
void runn_book_unref (RunnBook *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnBook, runn_book_unref)

/* Evaluate and expand; an error gets its place in the file. */
RunnValue *runn_code_evaluate (const RunnCode *self, RunnEval *eval, GError **error);
RunnValue *runn_tree_expand (const RunnTree *self, RunnEval *eval, GError **error);
/* Where a part of a scalar's value stands in the file; the whole scalar, if that cannot be told. */
RunnSpan runn_node_locate (const RunnYamlNode *scalar, RunnText *text, RunnSpan part);

const RunnRunnerDefinition *runn_book_find_runner (const RunnBook *self, const char *name);

/* A badge ("POST", "SQL", "include", "test") and a line for a list of steps. Never NULL. */
void runn_step_summarize (const RunnStep *self, char **badge, char **line);

G_END_DECLS

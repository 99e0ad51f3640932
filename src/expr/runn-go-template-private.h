#pragma once

#include "runn-error.h"
#include "runn-value.h"

G_BEGIN_DECLS

/* Of blocks and parentheses as written, and of blocks and template calls as they run. */
#define RUNN_GO_MAX_DEPTH 200
#define RUNN_GO_MAX_OUTPUT ((gsize) 64 << 20)

typedef RunnValue *(*RunnGoCall) (RunnValue **arguments, guint n, GError **error);

typedef struct
{
  const char *name;
  guint fewest_arguments;
  guint most_arguments;
  RunnGoCall call;   /* NULL for `and` and `or`, which give their first argument… */
  gboolean stops_at; /* …of this truth, and evaluate no more */
} RunnGoFunction;

typedef enum
{
  RUNN_GO_SEQUENCE, /* `children` are statements */
  RUNN_GO_TEXT,
  RUNN_GO_ACTION,
  RUNN_GO_IF,
  RUNN_GO_WITH,
  RUNN_GO_RANGE,
  RUNN_GO_BREAK,
  RUNN_GO_CONTINUE,
  RUNN_GO_TEMPLATE, /* calls the one that `value` names */
  RUNN_GO_PIPELINE, /* `children` are its stages */
  RUNN_GO_FUNCTION, /* `children` are its arguments */
  RUNN_GO_LITERAL,
  RUNN_GO_DOT,
  RUNN_GO_VARIABLE,
  RUNN_GO_FIELDS, /* `value` lists the names to follow from `subject` */
} RunnGoKind;

typedef struct _RunnGoNode RunnGoNode;
struct _RunnGoNode
{
  RunnGoKind kind;
  RunnSpan span;
  RunnValue *value;
  GPtrArray *children;
  const RunnGoNode *subject; /* of a statement, its pipeline */
  const RunnGoNode *body;
  const RunnGoNode *otherwise;
  const RunnGoFunction *function;
  /* The variables that a pipeline sets, or the one that a variable reads. `$` is slot 0. */
  guint slots[2];
  guint n_slots;
};

typedef struct
{
  GPtrArray *nodes;
  GHashTable *templates; /* name to sequence */
  const RunnGoNode *root;
} RunnGoProgram;

RunnGoProgram *runn_go_parse (RunnText *text, GError **error);
void runn_go_program_free (RunnGoProgram *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnGoProgram, runn_go_program_free)

/* Reads the string, character or number at *@at, and moves past it. NULL if it is malformed. */
RunnValue *runn_go_read_literal (const char **at);

const RunnGoFunction *runn_go_find_function (const char *name);
gboolean runn_go_is_true (RunnValue *value);

gboolean runn_go_is_printable (gunichar c);
/* As Go's %v prints. */
void runn_go_print (GString *out, RunnValue *value);
/* The same, but null is `<no value>`, as it is in a template's output. */
void runn_go_print_result (GString *out, RunnValue *value);
void runn_go_printf (GString *out, const char *format, RunnValue **arguments, guint n);

G_END_DECLS

#pragma once

#include "runn-text.h"
#include "runn-value.h"

G_BEGIN_DECLS

/* Completion and hover. They take any text, however broken, keep no state but a cache of the local
 * files that a runbook names, and may be called on any thread. Files are found from the path of the
 * text. Neither ever shows the value of a secret or of an environment variable. */

/* The last run of a runbook, so that the fields of its real responses can be offered. */
typedef struct
{
  /* The masked record (what `current` was) of the text's own step at @index, or NULL. @name is NULL
   * where the steps are a list. */
  RunnValue *(*dup_record) (guint index, const char *name, gpointer user_data);
  gpointer user_data;
} RunnLastRun;

/* The names of an expression that stands alone, as in a console or a watch. */
typedef struct
{
  /* The masked value of @path, an expression of names, keys and indexes such as `steps[0].res`, or
   * NULL. For "" it is a map of the names in scope; `steps`, `current`, `previous` and `env` may be
   * left out of that. */
  RunnValue *(*dup_value) (const char *path, gpointer user_data);
  gpointer user_data;
} RunnNames;

typedef enum
{
  RUNN_PROPOSAL_KEY,
  RUNN_PROPOSAL_VALUE,
  RUNN_PROPOSAL_RUNNER,
  RUNN_PROPOSAL_FILE,
  RUNN_PROPOSAL_FOLDER,
  RUNN_PROPOSAL_VARIABLE,
  RUNN_PROPOSAL_FIELD,
  RUNN_PROPOSAL_FUNCTION,
  RUNN_PROPOSAL_KEYWORD,
} RunnProposalKind;

typedef struct
{
  RunnProposalKind kind;
  char *label;
  char *detail;      /* a short line: a signature, a title or a value; nullable */
  char *description; /* plain text, in which `code` may stand in backticks; nullable */

  /* @text replaces @span, which holds the offset and lies on its line. Its lines end in "\n", and
   * each but the first is to be indented like the line of @span, as snippet engines do. */
  RunnSpan span;
  char *text;
  /* The same with `${1:placeholder}` and `$0`, and a backslash before any other `$` or `\`, as both
   * GtkSourceView and language clients read it; NULL where there is nothing to fill in. */
  char *snippet;
  gboolean continues; /* there is more to offer right after it */
} RunnProposal;

/* The RunnProposals that match what is typed before @offset, best first. Never NULL. Ask again
 * after each key. @last_run is nullable. */
GPtrArray *runn_complete (RunnText *text, guint offset, const RunnLastRun *last_run);
GPtrArray *runn_complete_expression (const char *source, guint offset, const RunnNames *names);

/* Typing one of these, like typing a word, is a good moment to ask. */
#define RUNN_COMPLETION_TRIGGERS ".{/?&[\"'"

G_END_DECLS

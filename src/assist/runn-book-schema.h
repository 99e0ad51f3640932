#pragma once

#include "runn-runner-kind.h"
#include "runn-schema.h"

G_BEGIN_DECLS

/* The JSON Schema of runbooks: core.schema.yml, and the schema.yml in each runner's folder. It is
 * read on first use, on any thread, and lasts for ever.
 *
 * The schemas given here are maps with their `$ref`s replaced; only `steps` within `include` keeps
 * one, which runn_book_schema_find() follows. Each key has a `title` and a `description`, and maybe
 * a `default` and `examples`. There is no `anyOf`: a key with a short and a long form lists both in
 * `type`, the usual one first. `format` says what a string holds: "expression", "duration",
 * "seconds" (a duration that needs no unit), "file", "sql" or "shell". */

typedef struct
{
  const char *name; /* that of its RunnRunnerKind, or "custom" */
  const char *title;
  const char *description;
  const char *step_key;  /* for a kind that needs no definition, such as "exec"; else NULL */
  RunnValue *definition; /* the schema of an entry of `runners`; NULL with a @step_key */
  RunnValue *step;       /* the schema of what a step writes under the runner's name; nullable */

  const RunnSchema *compiled_definition;
  const RunnSchema *compiled_step;
  const RunnSchema *detect;    /* holds for the definitions of this kind; nullable */
  const RunnSchema *resembles; /* holds for a step that can only be of this kind; nullable */
} RunnKindSchema;

/* NULL-terminated, in the order of detection. Some may have no RunnRunnerKind in this program. */
const RunnKindSchema *const *runn_book_schema_get_kinds (void);
/* These give NULL if there is none. */
const RunnKindSchema *runn_book_schema_get_kind (const RunnRunnerKind *kind);
const RunnKindSchema *runn_book_schema_detect (RunnValue *definition);
/* The kind that a step's @key calls. @runners maps names to definitions; where it does not tell,
 * the step's @arguments may. Both are nullable. */
const RunnKindSchema *
runn_book_schema_get_step_kind (RunnValue *runners, const char *key, RunnValue *arguments);
/* @outer (nullable) with the runners that @book declares, in `runners` and in `runner` steps. */
RunnValue *runn_book_schema_collect_runners (RunnValue *book, RunnValue *outer);

/* A list of the schemas that may apply at @path, a list of keys and indexes, in @book, the value of
 * a runbook's YAML. The path need not exist yet. Usually there is one; there is one for each kind
 * where a runner's kind is not known, and none where anything or nothing may stand. The
 * `properties` of a step include the runners that it can name. */
RunnValue *runn_book_schema_find (RunnValue *book, RunnValue *path);

/* Checks a whole runbook, but for the definitions of runners and what steps write under them. */
const RunnSchema *runn_book_schema_get_core (void);

/* The text of runbook.schema.json, for other editors. */
char *runn_book_schema_export (void);

/* A schema's `title` or `description` in the language of the window; nullable. */
const char *runn_book_schema_translate (RunnValue *schema, const char *key);

G_END_DECLS

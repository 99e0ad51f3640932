#pragma once

#include "runn-yaml.h"

G_BEGIN_DECLS

/* Both belong to engine/runn-runner.h. */
struct _RunnRunner;
struct _RunnRunnerSetup;

/* Collects warnings about one text while it loads. */
typedef struct
{
  RunnText *text;
  GPtrArray *warnings; /* placed GErrors */
} RunnNotes;

void runn_notes_add (RunnNotes *self, RunnSpan span, const char *format, ...) G_GNUC_PRINTF (3, 4);
/* Warns of each key of @map that is not among the NULL-terminated @known, with the likely fix: a
 * near spelling, or moving a step's own key (`test`, `bind`…) out. @owner is like "a request". */
void runn_notes_check_keys (RunnNotes *self,
                            const RunnYamlNode *map,
                            const char *const *known,
                            const char *owner);

/* What is known of a kind of runner without starting one. The programs pass a NULL-terminated table
 * of these to the loader; the first whose detect() agrees gets a definition. */
typedef struct
{
  const char *name;     /* `runner_type` in reports: "http", "db" */
  const char *activity; /* as in "http request failed on…" */
  const char *step_key; /* for a kind that needs no definition, such as "exec"; else NULL */
  gboolean is_local;    /* an included runbook does not inherit it */
  /* For a kind that others refer to, such as "mocks": the definition is never expanded, the runner
   * opens before the others, and what it describes is `<group>.<runner's name>`. */
  const char *group;

  gboolean (*detect) (RunnValue *definition);
  /* Checks the definition, and neither connects nor starts anything. Must be cheap. */
  struct _RunnRunner *(*create) (RunnValue *definition,
                                 const struct _RunnRunnerSetup *setup,
                                 GError **error);

  /* The rest is optional, and sees the text as written, templates unexpanded. */
  void (*check_definition) (const RunnYamlNode *definition, RunnNotes *notes);
  void (*check_step) (const RunnYamlNode *arguments, RunnNotes *notes);
  /* Whether arguments have its shape, for a step whose runner is declared elsewhere. */
  gboolean (*recognizes) (RunnValue *arguments);
  /* A badge ("POST", "SQL") and a line ("/orders") for a step; either may stay NULL. */
  void (*summarize) (RunnValue *arguments, char **badge, char **line);
} RunnRunnerKind;

/* The kind that takes a definition, and the kind that a step's key names by itself. Nullable. */
const RunnRunnerKind *runn_runner_kind_detect (const RunnRunnerKind *const *kinds,
                                               RunnValue *definition);
const RunnRunnerKind *runn_runner_kind_for_step_key (const RunnRunnerKind *const *kinds,
                                                     const char *key);

/* The kind that such arguments are most likely for. Nullable. */
const RunnRunnerKind *runn_runner_kind_guess (const RunnRunnerKind *const *kinds,
                                              RunnValue *arguments);

G_END_DECLS

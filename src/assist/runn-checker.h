#pragma once

#include "runn-book-schema.h"
#include "runn-diagnostics.h"

G_BEGIN_DECLS

/* One diagnosis of one text. */
typedef struct
{
  RunnText *text;
  RunnLoader *loader;
  RunnYaml *yaml; /* with each ${ } as it is written */
  RunnBook home;  /* only its file and directory, to resolve paths from */
  GPtrArray *diagnostics;
  GArray *broken; /* RunnSpans within which an error is told, so the loader's would repeat it */
  GArray
      *unsure; /* RunnSpans of calls whose runner the loader can only know from the environment */
  GHashTable *examined; /* the nodes of each step, or of all `steps`, that an expression reads */
  GHashTable *readable; /* the paths of runbooks that are known to be there */
  gsize comparisons;    /* spent by runn_checker_guess() */
} RunnChecker;

RunnDiagnostic *runn_checker_add (RunnChecker *self,
                                  RunnSeverity severity,
                                  const char *code,
                                  RunnSpan span,
                                  const char *format,
                                  ...) G_GNUC_PRINTF (5, 6);
/* Starts the quick fix, and lends its empty edit. */
RunnEdit *runn_diagnostic_offer (RunnDiagnostic *self, gboolean is_safe, const char *title, ...)
    G_GNUC_PRINTF (3, 4);
/* Adds "did you mean" to the message, and a fix that puts @meant for @written in its span. */
void runn_checker_suggest (RunnChecker *self,
                           RunnDiagnostic *diagnostic,
                           const char *written,
                           const char *meant,
                           gboolean is_safe);
/* Where @needle first stands within @span of the text; an empty span if it does not. */
RunnSpan runn_checker_search (RunnChecker *self, RunnSpan span, const char *needle);

/* The key of @map that @word is likeliest to be a slip for, or NULL. @map may be anything. */
const char *runn_suggest_key (const char *word, RunnValue *map);
/* The same among names that the runbook declares. So that the cost does not grow as faults times
 * names, it gives up once it has compared very many. */
const char *runn_checker_guess (RunnChecker *self, const char *word, RunnValue *map);
const char *runn_node_get_text (const RunnYamlNode *node); /* "" unless it is a string */
gboolean runn_text_has_placeholder (const char *text);     /* {{ or ${ */

/* runn-check-schema.c */

/* Validates @node, which stands under @key (nullable) and within @step (nullable). */
void runn_check_schema (RunnChecker *self,
                        const RunnSchema *schema,
                        const RunnYamlNode *key,
                        const RunnYamlNode *node,
                        const RunnYamlNode *step);

/* runn-check-misplaced.c */

gboolean runn_is_step_key (const char *key);
/* Reports the entry @index of @map as one that belongs to @step, and offers to move it there. */
void runn_check_report_misplaced (RunnChecker *self,
                                  RunnSeverity severity,
                                  const RunnYamlNode *step,
                                  const RunnYamlNode *map,
                                  guint index);
/* Finds a `test` that has slipped into data, such as headers or a body. */
void runn_check_buried_test (RunnChecker *self, const RunnYamlNode *step, const RunnYamlNode *node);

/* The other passes, each in the file of its name. */

void runn_check_expressions (RunnChecker *self);
void runn_check_steps (RunnChecker *self, const RunnYamlNode *book, RunnValue *outer_runners);
void runn_check_request (RunnChecker *self, const RunnYamlNode *arguments);
void runn_check_book_files (RunnChecker *self, const RunnYamlNode *book);
void runn_check_included_files (RunnChecker *self, const RunnYamlNode *include);
/* @lists has the names that earlier steps bound to a list or a map. */
void runn_check_differences (RunnChecker *self, const RunnYamlNode *step, GHashTable *lists);
void runn_check_call_differences (RunnChecker *self,
                                  const RunnKindSchema *kind, /* NULL if it is not known */
                                  const RunnYamlNode *arguments);

G_END_DECLS

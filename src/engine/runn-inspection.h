#pragma once

#include "runn-event.h"

G_BEGIN_DECLS

/* Looking back at a run. Under the option keeps_stores, the STARTED and FINISHED events of steps
 * and their rounds, and PAUSED, hold the names that an expression saw at that moment. All of this
 * works on any thread, also after the run, sends nothing, and may read the disk. */

gboolean runn_event_is_recorded (RunnEvent *self); /* it comes from a run file */
gboolean runn_event_has_store (RunnEvent *self);
/* The bound names, `vars`, `cookies`, `i`, `needs`, `parent` and `mocks`, as far as they are set.
 */
RunnValue *runn_event_dup_variables (RunnEvent *self, RunnMaskStyle style);
/* Of a FINISHED event: the keys among those that the step or round changed. */
GStrv runn_event_dup_changed_names (RunnEvent *self);

/* Adds what an OUTPUT or QUIET_OUTPUT event holds to @out, with dots for secrets. */
void runn_event_append_output (RunnEvent *self, GString *out);

/* Masked throughout. */
typedef struct
{
  RunnValue *value; /* NULL if there is an error */
  char *error;
  RunnSpan error_span;          /* in the source */
  RunnExplanation *explanation; /* NULL for a syntax error */
  gboolean is_unknown;          /* in a recorded run, it read `env` or a masked value */
} RunnEvaluation;

void runn_evaluation_free (RunnEvaluation *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnEvaluation, runn_evaluation_free)

/* For a console, a watch, or judging an edited `test` again. Prompts are not asked, and file()
 * needs
 * @loader, which may be NULL. */
RunnEvaluation *
runn_event_evaluate (RunnEvent *self, const char *source, RunnLoader *loader, RunnMaskStyle style);

typedef enum
{
  RUNN_PART_ARGUMENTS,
  RUNN_PART_DETAILS,
  RUNN_PART_RECORD,
  RUNN_PART_VARIABLES,
} RunnEventPart;

/* The one way past the mask, for a person who asks to see a value: the real scalar at @path, a list
 * of keys and indexes. NULL for anything else, and in a recorded run. */
RunnValue *runn_event_reveal (RunnEvent *self, RunnEventPart part, RunnValue *path);

G_END_DECLS

#pragma once

#include "runn-mask.h"
#include "runn-runner.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_TRAIL_BOOK,
  RUNN_TRAIL_STEP,
  RUNN_TRAIL_ROUND, /* of its parent's loop */
} RunnTrailKind;

/* One execution of a runbook, step or loop round, and the chain that led to it. It is immutable,
 * and every event of that execution has the same pointer. A book holds steps or rounds of steps; a
 * step holds rounds or included books, and so does its round. */
typedef struct _RunnTrail RunnTrail;
struct _RunnTrail
{
  RunnTrailKind kind;
  RunnTrail *parent;    /* NULL for a root runbook */
  RunnBook *book;       /* its text is not masked: pass what is shown through the event's mask */
  const RunnStep *step; /* NULL for a book and a book's round */
  guint64 round;        /* from 0 */
  char *root_id;        /* of a root runbook; else NULL */
  gboolean is_sent;   /* a step that the debugger sent out of turn; it is no part of the verdict */
  gboolean is_ad_hoc; /* a sent step that was given as text; its book holds nothing else */
  guint64 serial;     /* unique in the process, and higher for a trail that is made later */
};

/* Whether it, or a step that led to it, has is_sent. FALSE for NULL. */
gboolean runn_trail_is_out_of_turn (const RunnTrail *self);

RunnTrail *runn_trail_ref (RunnTrail *self);
void runn_trail_unref (RunnTrail *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnTrail, runn_trail_unref)

/* `<root's ID>?step=2&step=0` */
char *runn_trail_dup_id (RunnTrail *self);
/* `"Log in".steps.post`, with `.loop[1]` in a round; not masked. */
char *runn_trail_dup_name (RunnTrail *self);

typedef enum
{
  RUNN_OUTCOME_SUCCESS,
  RUNN_OUTCOME_FAILURE,
  RUNN_OUTCOME_SKIPPED,
} RunnOutcome;

const char *runn_outcome_get_name (RunnOutcome outcome);

/* Every book, step and round has a STARTED and a FINISHED, skipped ones too, properly nested within
 * one root; roots interleave when they run concurrently. The one exception is a deferred step. It
 * is silent where it stands and runs after the root's last step, so its trail may lead through an
 * include that has finished; if it fails, so does the root. */
typedef enum
{
  RUNN_EVENT_BOOK_STARTED,
  RUNN_EVENT_BOOK_FINISHED,
  RUNN_EVENT_STEP_STARTED,
  RUNN_EVENT_STEP_FINISHED,
  RUNN_EVENT_ROUND_STARTED,
  RUNN_EVENT_ROUND_FINISHED,
  RUNN_EVENT_PHASE,    /* a step turns to its runner, `dump`, `bind` or `test`, or skips its test */
  RUNN_EVENT_EXCHANGE, /* what a runner sent and got, once `bind` has named any new secret */
  RUNN_EVENT_OUTPUT,   /* a dump, or a command's live output */
  RUNN_EVENT_WARNING,  /* each once in a run; its trail may be NULL */

  /* Only under a debugger. PAUSED has the trail of the step or round that comes next, which is not
   * the one that it will run with; of the step that failed; or of the runbook at its end. */
  RUNN_EVENT_PAUSED,
  RUNN_EVENT_RESUMED,
  /* The step execution of this trail, and all that followed it in its runbook, no longer counts. */
  RUNN_EVENT_REWOUND,

  /* Only under the option streams_commands: like OUTPUT, from a command with no `liveOutput`. */
  RUNN_EVENT_QUIET_OUTPUT,
} RunnEventKind;

/* The detail of RunnSuite::event: "book-started", "exchange"… */
const char *runn_event_kind_get_name (RunnEventKind kind);

typedef enum
{
  RUNN_PHASE_RUNNER,
  RUNN_PHASE_DUMP,
  RUNN_PHASE_BIND,
  RUNN_PHASE_TEST,
  RUNN_PHASE_TEST_SKIPPED,
} RunnPhase;

/* A failure or a warning, masked. */
typedef struct
{
  char *message;  /* `test failed on "Pay".steps[0]: condition is not true` */
  char *cause;    /* `condition is not true` */
  RunnText *text; /* where it is written; nullable, and not masked */
  RunnSpan span;
  char *condition;     /* the source of a false `test` or `until`; else NULL */
  gboolean is_summary; /* it only says that a round, step or included book inside it failed */
} RunnProblem;

void runn_problem_free (RunnProblem *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnProblem, runn_problem_free)

/* Immutable, and safe to keep and to read on any thread. It gives values only through the mask,
 * with every secret that is known at the time of reading. */
typedef struct _RunnEvent RunnEvent;

#define RUNN_TYPE_EVENT (runn_event_get_type ())
GType runn_event_get_type (void);
RunnEvent *runn_event_ref (RunnEvent *self);
void runn_event_unref (RunnEvent *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnEvent, runn_event_unref)

RunnEventKind runn_event_get_kind (RunnEvent *self);
RunnTrail *runn_event_get_trail (RunnEvent *self);
RunnMask *runn_event_get_mask (RunnEvent *self);
gint64 runn_event_get_time (RunnEvent *self); /* nanoseconds since 1970 */
/* The same on a clock that stands still while the run is paused, as elapsed times do. */
gint64 runn_event_get_run_time (RunnEvent *self);
gboolean runn_event_is_debug (RunnEvent *self); /* under `debug: true`, or the option */

/* Of the FINISHED events. */
RunnOutcome runn_event_get_outcome (RunnEvent *self);
gint64 runn_event_get_elapsed (RunnEvent *self); /* nanoseconds */

typedef enum
{
  RUNN_SKIP_NONE,
  RUNN_SKIP_CONDITION,   /* a false `if`, a loop of no rounds, or only a skipped test */
  RUNN_SKIP_NOT_REACHED, /* after a failure or Stop, or with its whole runbook */
} RunnSkip;

RunnSkip runn_event_get_skip (RunnEvent *self);
/* The failure, the warning, or why a runbook was skipped other than by its `if`; else NULL. */
RunnProblem *runn_event_dup_problem (RunnEvent *self, RunnMaskStyle style);
/* The operands of the `test` or `until` that failed; of one that passed, only with the option
 * explains_passes. Nullable. */
RunnExplanation *runn_event_dup_explanation (RunnEvent *self, RunnMaskStyle style);

/* Of EXCHANGE, and of a finished step or step's round, where a looped step has its last round's.
 * Each is NULL if the step did not get that far.
 *
 * "http", "db", "exec", "include" (custom runners too) or "runner"; for a plain step the first of
 * "dump", "bind" and "test" that it has. */
const char *runn_event_get_runner_type (RunnEvent *self);
/* The definition that the runner was made from. */
RunnValue *runn_event_dup_definition (RunnEvent *self, RunnMaskStyle style);
RunnValue *runn_event_dup_arguments (RunnEvent *self, RunnMaskStyle style); /* expanded */
/* What expressions saw as `current`. */
RunnValue *runn_event_dup_record (RunnEvent *self, RunnMaskStyle style);
/* RUNN_ROLE_RECORD maps; a key with ? may be absent:
 *   http  {method, url, headers, body?, version?, reason?, redirects?, timings?}
 *         headers are those sent and body is a string; version ("HTTP/1.1") and reason are the
 *         reply's; redirects is a list of {status, url, headers}; timings has the durations dns,
 *         connect, tls, wait and receive
 *   db    {statements: [{query, params?, columns?, rows?, rows_affected?, last_insert_id?}]}
 *   exec  {command, shell, stdin?, background}; shell is the whole template, with its {0} */
RunnValue *runn_event_dup_details (RunnEvent *self, RunnMaskStyle style);

typedef enum
{
  RUNN_PAUSE_STEP, /* a movement has ended, or the run was interrupted */
  RUNN_PAUSE_BREAKPOINT,
  RUNN_PAUSE_FAILURE,
  RUNN_PAUSE_END, /* held before the clean-up */
} RunnPause;

RunnPause runn_event_get_pause (RunnEvent *self); /* of PAUSED, whose problem is the failure */
RunnPhase runn_event_get_phase (RunnEvent *self); /* of PHASE */
GBytes *runn_event_get_output (RunnEvent *self, RunnStream *stream); /* of OUTPUT; masked */

G_END_DECLS

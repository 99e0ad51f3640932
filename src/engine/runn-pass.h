#pragma once

#include "runn-store.h"
#include "runn-suite-private.h"

G_BEGIN_DECLS

/* A runner under its name. Refcounted, as included runbooks share it. */
typedef struct
{
  const RunnRunnerKind *kind;
  RunnValue *definition;
  RunnValue *host_rules; /* of the runbook that declares it */
  RunnRunner *runner;
  gconstpointer owner; /* the pass that made it, only to compare */
} RunnSlot;

/* One time through a runbook's steps: the only one, or a round of its loop. Refcounted, as its
 * deferred steps may outlive it. */
typedef struct _RunnPass RunnPass;
struct _RunnPass
{
  RunnSuite *suite;
  RunnBook *book;
  RunnTrail *trail;
  RunnPass *root;               /* itself, or the pass that runs its deferred steps; not owned */
  struct _RunnFrame *including; /* the step that includes it, until it has ended */
  RunnSwitches switches;
  RunnStore store;
  RunnValue *kept_steps; /* `steps` with tickets of the vault, if there is one */
  RunnValue *parent;     /* NULL unless it is included */
  RunnValue *needs;      /* nullable */
  RunnValue *groups;     /* `mocks` and the like */
  GHashTable *slots;     /* by name */

  GPtrArray *opened;          /* the RunnRunners that it must close */
  GArray *cleanups;           /* RunnCleanupEntry */
  GArray *deferred;           /* of a root: RunnDeferred */
  gboolean has_ended;         /* so the root cleans up after its deferred steps */
  gboolean has_stale_runners; /* its text was revised */
  RunnValue *described_jar;   /* `cookies`, kept while the jar stays the same */
  RunnValue *cookies;
};

typedef struct
{
  RunnCleanup function;
  gpointer user_data;
} RunnCleanupEntry;

typedef struct
{
  RunnPass *pass;
  guint index;
} RunnDeferred;

/* @caller is the pass of the including step, or NULL. */
RunnPass *runn_pass_new (RunnSuite *suite,
                         RunnTrail *trail,
                         RunnBook *book,
                         const RunnStore *store,
                         RunnPass *caller);
RunnPass *runn_pass_ref (RunnPass *self);
void runn_pass_unref (RunnPass *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnPass, runn_pass_unref)

/* Takes the runners and groups of @caller, but for those that it has made itself. */
void runn_pass_inherit (RunnPass *self, RunnPass *caller);
/* Steps before it that have no record yet count as skipped. */
void runn_pass_record (RunnPass *self, const RunnStep *step, RunnValue *record);
void runn_pass_forget_records (RunnPass *self, guint from);
/* Lends the record at @index, or null. */
RunnValue *runn_pass_get_previous (RunnPass *self, gssize index);

/* What one evaluation sees beyond its pass. Each value is borrowed, and may be NULL. */
typedef struct
{
  RunnPass *pass;
  RunnValue *current;
  RunnValue *previous;
  RunnValue *round;   /* `i` */
  RunnValue *outcome; /* in a runbook's `until` */
  RunnValue *parent;  /* in place of the pass's */
  gboolean
      hides_store; /* for an included runbook's `vars`, which see no more than `parent` and `env` */
} RunnView;

/* A copy that owns what it points to, until it is released. */
RunnView runn_view_hold (const RunnView *self);
void runn_view_release (RunnView *self);
/* For evaluation that asks nothing and warns of nothing. */
RunnEval runn_view_new_eval (const RunnView *self);
RunnValue *runn_view_evaluate (const RunnView *self, RunnExpr *expr, GError **error);
/* An event's store; NULL unless the suite keeps them. */
RunnValue *runn_view_snapshot (const RunnView *self, const RunnStep *step);

/* Lends the value of a top-level name, or gives NULL. */
RunnValue *runn_view_look_up (const RunnView *self, RunnValue *name);
/* All names as one map: an included runbook's `parent`. */
RunnValue *runn_view_to_map (const RunnView *self);
/* Evaluates the runbook's `secrets` into the mask. */
void runn_view_note_secrets (const RunnView *self);
/* Binds what it can of @step's `bind`, asking nothing. The caller puts the real names back. */
void runn_view_foresee_names (const RunnView *self, const RunnStep *step);
/* What the including step records. */
RunnValue *runn_pass_to_record (RunnPass *self);

/* Makes a runner, for the pass to close. It may replace an inherited one of its kind.
 * *@is_new is FALSE if the pass already has this very runner. */
RunnSlot *runn_pass_add_runner (RunnPass *self,
                                const char *name,
                                RunnValue *definition,
                                gboolean *is_new,
                                GError **error);
/* Keeps what a runner said on opening, if its kind has a group. */
void runn_pass_describe_runner (RunnPass *self, RunnValue *name, RunnValue *description);
/* The runner that a step's key names, which for a kind such as `exec` is made on first use. */
RunnSlot *runn_pass_find_runner (RunnPass *self, const char *name, GError **error);
/* Fails for a step whose runner neither the pass has nor an earlier step can define. */
gboolean runn_pass_check_runner_names (RunnPass *self, GError **error);
/* Runs the clean-ups and closes the runners, waiting no longer than the suite's limit. */
void runn_pass_close_async (RunnPass *self, GAsyncReadyCallback callback, gpointer user_data);

G_END_DECLS

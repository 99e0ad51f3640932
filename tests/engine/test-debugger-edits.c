#include "config.h"

#include <glib/gstdio.h>

#include "debug-session.h"
#include "recording.h"
#include "runn-comparison.h"
#include "runn-results.h"

#define ROUNDS 150
#define COMMANDS 25

static void
test_later_rounds_include_the_new_text (void)
{
  g_auto (Session) session = session_new ("steps:\n  a: {loop: 3, include: child.yml}\n");
  workbench_write (session.bench, "child.yml", "steps:\n  x: {test: false}\n");
  workbench_start (session.bench);
  assert_at (&session, "a/#0/x failed");
  workbench_write (session.bench, "child.yml", "steps:\n  x: {dump: parent.i}\n");
  COMMAND (&session, RETRY);
  assert_at (&session, "finished");
  assert_output (&session, "0 1 2 ");

  g_auto (Session) inlined =
      session_new ("steps:\n  a: {loop: 3, include: {steps: {x: {test: false}}}}\n");
  workbench_start (inlined.bench);
  assert_at (&inlined, "a/#0/x failed");
  workbench_write (inlined.bench, "book.yml",
                   "steps:\n  new: {test: true}\n"
                   "  a: {loop: 3, include: {steps: {x: {dump: parent.i}}}}\n");
  COMMAND (&inlined, RETRY);
  assert_at (&inlined, "finished");
  assert_output (&inlined, "0 1 2 ");
}

static void
test_retrying_what_an_include_deferred (void)
{
  g_auto (Session) session = session_new ("steps:\n  a: {include: child.yml}\n");
  workbench_write (
      session.bench, "child.yml",
      "steps:\n  y: {defer: true, dump: \"'old'\"}\n  z: {defer: true, test: false}\n");
  workbench_start (session.bench);
  assert_at (&session, "a/z failed");
  workbench_write (session.bench, "child.yml",
                   "steps:\n  new: {test: false}\n  y: {defer: true, dump: \"'y'\"}\n"
                   "  z: {defer: true, dump: \"'z'\"}\n");
  COMMAND (&session, RETRY);
  assert_at (&session, "finished");
  g_assert_true (session.bench->has_passed);
  assert_output (&session, "z y ");
}

static void
test_retrying_what_an_inline_include_deferred (void)
{
  g_auto (Session) session =
      session_new ("steps:\n  a: {include: {steps: {z: {defer: true, test: false}}}}\n");
  workbench_start (session.bench);
  assert_at (&session, "a/z failed");
  for (guint i = 0; i < 2; i++)
    {
      g_autofree char *text = g_strdup_printf (
          "steps:\n  new: {test: true}\n  a: {include: {steps: {z: {defer: true, test: %u == 1}}}}\n",
          i);
      workbench_write (session.bench, "book.yml", text);
      COMMAND (&session, RETRY);
      assert_at (&session, i == 0 ? "a/z failed" : "finished");
    }
  g_assert_true (session.bench->has_passed);
}

static void
set_flag_cb (gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

static void
test_a_pause_uses_up_no_timeout (void)
{
  g_auto (Session) session = session_new ("steps:\n  a: {timeout: 500ms, include: child.yml}\n");
  workbench_write (session.bench, "child.yml", "steps:\n  x: {test: false}\n");
  workbench_start (session.bench);
  assert_at (&session, "a/x failed");
  gboolean is_past_the_timeout = FALSE;
  g_timeout_add_once (550, set_flag_cb, &is_past_the_timeout);
  while (!is_past_the_timeout)
    g_main_context_iteration (NULL, TRUE);

  workbench_write (
      session.bench, "child.yml",
      "steps:\n  x: {dump: \"'x'\"}\n  y: {loop: {count: 2, interval: 1h}, test: true}\n");
  runn_debugger_set_pauses_on_failure (session.debugger, FALSE);
  COMMAND (&session, RETRY);
  g_assert_false (workbench_wait (session.bench));
  assert_output (&session, "x ");
}

static void
test_skip_takes_no_other_step (void)
{
  static const char *const edits[] = { "steps:\n  b: {dump: \"'b'\"}\n",
                                       "steps:\n  b: {dump: \"'b'\"}\n  a: {test: false}\n",
                                       "steps:\n  a: {defer: true, test: false}\n"
                                       "  b: {dump: \"'b'\"}\n" };
  for (gsize i = 0; i < 2 * G_N_ELEMENTS (edits); i++)
    {
      g_auto (Session) session = session_new ("steps:\n  a: {test: false}\n");
      if (i % 2 == 0)
        runn_debugger_interrupt (session.debugger);
      workbench_start (session.bench);
      assert_at (&session, i % 2 == 0 ? "a" : "a failed");
      workbench_write (session.bench, "book.yml", edits[i / 2]);
      COMMAND (&session, SKIP);
      assert_at (&session, "finished");
      g_assert_true (session.bench->has_passed);
      assert_output (&session, "b ");
    }
}

static void
test_a_removed_var_is_gone (void)
{
  g_auto (Session) session =
      session_new ("vars: {old: 1, kept: 2}\nsteps:\n  a: {dump: keys(vars), test: false}\n");
  workbench_start (session.bench);
  assert_at (&session, "a failed");
  workbench_write (session.bench, "book.yml",
                   "vars: {new: 1, kept: 2}\nsteps:\n  a: {test: vars.old == 1}\n");
  COMMAND (&session, RETRY);
  assert_at (&session, "a failed");
}

static void
test_a_new_deferred_step_cleans_up (void)
{
  g_auto (Session) session = session_new ("steps:\n  a: {test: true}\n");
  runn_debugger_set_holds_at_end (session.debugger, TRUE);
  workbench_start (session.bench);
  assert_at (&session, "end");
  workbench_write (session.bench, "book.yml",
                   "steps:\n  a: {test: true}\n"
                   "  y: {defer: true, dump: \"'y'\"}\n"
                   "  b: {dump: \"'b'\"}\n"
                   "  z: {defer: true, dump: \"'z'\"}\n");
  COMMAND (&session, SEND, .line = 4);
  COMMAND (&session, CLEAN_UP);
  g_assert_true (workbench_wait (session.bench));
  assert_output (&session, "b z y ");
}

static void
test_sending_leaves_no_new_step_out (void)
{
  g_auto (Session) session = session_new ("steps:\n  a: {test: true}\n");
  runn_debugger_set_holds_at_end (session.debugger, TRUE);
  workbench_start (session.bench);
  assert_at (&session, "end");
  workbench_write (session.bench, "book.yml",
                   "steps:\n  a: {test: true}\n  unsent: {test: false}\n  b: {test: true}\n");
  COMMAND (&session, SEND, .line = 4);
  COMMAND (&session, CONTINUE);
  assert_at (&session, "unsent failed");
}

static void
test_running_from_a_new_step_of_a_looped_runbook (void)
{
  g_auto (Session) session = session_new ("loop: 1\nsteps:\n  a: {test: true}\n");
  runn_debugger_set_holds_at_end (session.debugger, TRUE);
  workbench_start (session.bench);
  assert_at (&session, "end");
  workbench_write (session.bench, "book.yml",
                   "loop: 1\nsteps:\n  a: {test: true}\n  b: {dump: \"'b'\"}\n");
  COMMAND (&session, RUN_FROM, .line = 4);
  assert_at (&session, "end");
  assert_output (&session, "b ");
}

static void
test_a_secret_follows_the_running_include (void)
{
  static const char *const edits[] = {
    "secrets: [steps.login.token]\nsteps:\n  login: {include: child.yml}\n",
    "secrets: ['steps[1].token']\nsteps:\n  - test: true\n  - include: child.yml\n"
  };
  for (gsize i = 0; i < G_N_ELEMENTS (edits); i++)
    {
      g_auto (Session) session = session_new ("steps:\n  a: {include: child.yml}\n");
      workbench_write (session.bench, "child.yml",
                       "steps:\n  x: {bind: {token: \"'open' + 'sesame'\"}}\n  y: {dump: token}\n");
      add_breakpoint (&session, "child.yml", 2, NULL);
      workbench_start (session.bench);
      assert_at (&session, "a/x");
      workbench_write (session.bench, "book.yml", edits[i]);
      COMMAND (&session, CONTINUE);
      g_assert_true (workbench_wait (session.bench));
      assert_output (&session, "***** ");
    }
}

static void
test_an_include_keeps_its_runners_for_deferred_steps (void)
{
  g_auto (Session) session =
      session_new ("steps:\n  gone: {defer: true, test: true}\n  a: {include: child.yml}\n");
  workbench_write (session.bench, "child.yml",
                   "runners: {db: 'sqlite://:memory:'}\nsteps:\n"
                   "  x: {db: {query: CREATE TABLE t (n)}}\n"
                   "  z: {defer: true, db: {query: DROP TABLE t}}\n");
  add_breakpoint (&session, "child.yml", 3, NULL);
  workbench_start (session.bench);
  assert_at (&session, "a/x");
  workbench_write (session.bench, "book.yml", "steps:\n  a: {include: child.yml}\n");
  COMMAND (&session, CONTINUE);
  assert_at (&session, "finished");
  g_assert_true (session.bench->has_passed);
}

static void
test_a_var_that_is_given_outlasts_its_default (void)
{
  g_auto (Session) session =
      session_new ("steps:\n  a: {include: {path: child.yml, vars: {id: 2}}}\n");
  workbench_write (session.bench, "child.yml", "vars: {id: 1}\nsteps:\n  x: {test: false}\n");
  workbench_start (session.bench);
  assert_at (&session, "a/x failed");
  workbench_write (session.bench, "child.yml", "steps:\n  x: {dump: vars.id}\n");
  COMMAND (&session, RETRY);
  assert_at (&session, "finished");
  assert_output (&session, "2 ");
}

static char *
dup_run_path (void)
{
  g_autofree char *name = g_uuid_string_random ();
  return g_strconcat (g_get_tmp_dir (), "/", name, RUNN_RUN_FILE_SUFFIX, NULL);
}

static void
test_recording_what_a_rewound_include_deferred (void)
{
  g_autofree char *path = dup_run_path ();
  g_auto (Session) session = session_new (
      "steps:\n  a: {include: {steps: {z: {defer: true, test: true}}}}\n  b: {test: false}\n");
  RunnRunWriter *writer = recording_start (session.bench, path);
  workbench_start (session.bench);
  assert_at (&session, "b failed");
  COMMAND (&session, RUN_FROM, .line = 2);
  assert_at (&session, "b failed");
  COMMAND (&session, SKIP);
  g_assert_true (workbench_wait (session.bench));

  g_autoptr (RunnRunFile) file = recording_finish (writer, path);
  guint clean_ups = 0;
  for (guint i = 0; i < file->events->len; i++)
    clean_ups += runn_event_get_kind (file->events->pdata[i]) == RUNN_EVENT_STEP_FINISHED &&
                 runn_event_get_trail (file->events->pdata[i])->step->defer;
  g_assert_cmpuint (clean_ups, ==, 2);
  g_assert_no_errno (g_unlink (path));
}

/* A runbook under random edits: each step is `key: body`, on a line of its own. */
typedef struct
{
  const char *name;
  GPtrArray *steps;
  gboolean is_list;
  gboolean loops;
  guint next_key;
} Draft;

static char *
new_step (Draft *draft, GRand *random)
{
  static const char *const bodies[] = {
    "{test: true}",
    "{test: false}",
    "{bind: {'n[]': 1}, dump: previous}",
    "{defer: true, test: true}",
    "{defer: true, test: false}",
    "{force: true, test: len(steps) > 1}",
    "{loop: 2, test: i == 0}",
    "{db: {query: SELECT 1}}",
    "{defer: true, db: {query: SELECT 1}}",
    "{include: {steps: [{test: true}, {test: false}, {defer: true, test: false}]}}",
    "{loop: 2, include: {steps: {p: {include: {steps: [{test: false}]}}}}}",
    /* Only the root has these. */
    "{include: child.yml}",
    "{loop: 2, timeout: 1h, include: child.yml}",
    "{defer: true, include: child.yml}",
  };
  gint32 count = G_N_ELEMENTS (bodies) - (g_str_equal (draft->name, "book.yml") ? 0 : 3);
  return g_strdup_printf ("s%u: %s", draft->next_key++,
                          bodies[g_rand_int_range (random, 0, count)]);
}

static void
edit (Draft *draft, GRand *random)
{
  gint32 length = (gint32) draft->steps->len;
  gint32 at = g_rand_int_range (random, 0, MAX (length, 1));
  gint32 choice = length == 0 ? 0 : g_rand_int_range (random, 0, 8);
  if (choice <= 1)
    g_ptr_array_insert (draft->steps, MIN (at + choice, length), new_step (draft, random));
  else if (choice <= 3)
    g_ptr_array_remove_index (draft->steps, at);
  else if (choice == 4)
    draft->is_list = !draft->is_list;
  else if (choice == 5)
    g_ptr_array_add (draft->steps, g_ptr_array_steal_index (draft->steps, at));
  else
    {
      g_autofree char *old = draft->steps->pdata[at];
      g_autofree char *other = new_step (draft, random);
      const char *key = choice == 6 ? old : other;
      draft->steps->pdata[at] = g_strdup_printf ("%.*s%s", (int) strcspn (key, ":"), key,
                                                 strchr (choice == 6 ? other : old, ':'));
    }
}

static void
save (Session *session, const Draft *draft)
{
  g_autoptr (GString) text = g_string_new (draft->loops ? "loop: 2\n" : "desc: once\n");
  g_string_append (text, "runners: {db: 'sqlite://:memory:'}\nsecrets: [n]\nsteps:\n");
  for (guint i = 0; i < draft->steps->len; i++)
    {
      const char *step = draft->steps->pdata[i];
      g_string_append_printf (text, draft->is_list ? "  - %s\n" : "  %s\n",
                              draft->is_list ? strchr (step, '{') : step);
    }
  workbench_write (session->bench, draft->name, text->str);
}

static void
assert_nested (GPtrArray *events)
{
  g_autoptr (GPtrArray) open = g_ptr_array_new ();
  for (guint i = 0; i < events->len; i++)
    {
      RunnEventKind kind = runn_event_get_kind (events->pdata[i]);
      RunnTrail *trail = runn_event_get_trail (events->pdata[i]);
      if (kind == RUNN_EVENT_BOOK_STARTED || kind == RUNN_EVENT_STEP_STARTED ||
          kind == RUNN_EVENT_ROUND_STARTED)
        g_ptr_array_add (open, trail);
      else if (kind <= RUNN_EVENT_ROUND_FINISHED)
        g_assert_true (open->len > 0 && g_ptr_array_steal_index (open, open->len - 1) == trail);
    }
  g_assert_cmpuint (open->len, ==, 0);
}

/* Whether a step of the root has failed, and was not gone back over. */
static gboolean
has_standing_failure (GPtrArray *events)
{
  guint64 first = G_MAXUINT64;
  for (guint i = 0; i < events->len; i++)
    {
      RunnEventKind kind = runn_event_get_kind (events->pdata[i]);
      const RunnTrail *trail = runn_event_get_trail (events->pdata[i]);
      if (kind == RUNN_EVENT_REWOUND && trail->serial <= first)
        first = G_MAXUINT64;
      else if (kind == RUNN_EVENT_STEP_FINISHED && !trail->is_sent &&
               trail->parent->root_id != NULL &&
               runn_event_get_outcome (events->pdata[i]) == RUNN_OUTCOME_FAILURE)
        first = MIN (first, trail->serial);
    }
  return first != G_MAXUINT64;
}

static void
play (GRand *random, const char *path)
{
  static const char *const texts[] = { "test: false", "", "include: child.yml", "defer: true" };
  g_auto (Session) session = session_new ("");
  Draft drafts[] = { { .name = "book.yml" }, { .name = "child.yml" } };
  for (guint i = 0; i < G_N_ELEMENTS (drafts); i++)
    {
      drafts[i].steps = g_ptr_array_new_with_free_func (g_free);
      drafts[i].is_list = g_rand_boolean (random);
      drafts[i].loops = g_rand_int_range (random, 0, 4) == 0;
      while (drafts[i].steps->len < 4)
        g_ptr_array_add (drafts[i].steps, new_step (&drafts[i], random));
      save (&session, &drafts[i]);
    }
  RunnRunWriter *writer = recording_start (session.bench, path);
  RunnResults *results = runn_results_new (session.bench->suite, "/",
                                           g_rand_boolean (random) ? RUNN_RESULTS_PAYLOADS : 0);
  runn_debugger_set_holds_at_end (session.debugger, TRUE);
  runn_debugger_interrupt (session.debugger);
  workbench_start (session.bench);

  for (guint i = 0; g_free (wait_for_pause (&session)), !session.bench->has_finished; i++)
    {
      Draft *draft = &drafts[g_rand_boolean (random)];
      RunnDebugAction kind = g_rand_int_range (random, 0, RUNN_DEBUG_SET + 1);
      for (gint32 edits = g_rand_int_range (random, -2, 3); edits > 0; edits--)
        edit (draft, random);
      save (&session, draft);
      if (kind == RUNN_DEBUG_QUIT || i >= COMMANDS)
        kind = i >= COMMANDS ? RUNN_DEBUG_QUIT : RUNN_DEBUG_STEP_INTO;
      try_command (&session, (RunnDebugCommand){ .kind = kind,
                                                 .file = draft->name,
                                                 .line = g_rand_int_range (random, 5, 10),
                                                 .name = "n",
                                                 .text = texts[g_rand_int_range (random, 0, 4)],
                                                 .then_pauses = g_rand_boolean (random) });
    }

  assert_nested (session.bench->events);
  if (has_standing_failure (session.bench->events))
    g_assert_false (session.bench->has_passed);

  g_autoptr (RunnRunFile) file = recording_finish (writer, path);
  g_autoptr (RunnComparison) comparison = runn_comparison_new (file->events, file->events, 0);
  assert_nested (file->events);
  g_assert_cmpuint (comparison->n_different, ==, 0);
  g_assert_cmpuint (file->summary->counts[RUNN_OUTCOME_FAILURE], ==, !session.bench->has_passed);
  g_assert_cmpuint (results->counts[RUNN_OUTCOME_FAILURE], ==, !session.bench->has_passed);
  g_assert_no_errno (g_unlink (path));
  runn_results_free (results);
  g_ptr_array_unref (drafts[0].steps);
  g_ptr_array_unref (drafts[1].steps);
}

static void
test_random_commands_and_edits (void)
{
  g_autofree char *path = dup_run_path ();
  for (guint32 seed = 0; seed < (g_test_thorough () ? 20 * ROUNDS : ROUNDS); seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_test_message ("seed %u", seed);
      play (random, path);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/edits/later-rounds", test_later_rounds_include_the_new_text);
  g_test_add_func ("/edits/deferred-by-include", test_retrying_what_an_include_deferred);
  g_test_add_func ("/edits/deferred-by-inline", test_retrying_what_an_inline_include_deferred);
  g_test_add_func ("/edits/timeout", test_a_pause_uses_up_no_timeout);
  g_test_add_func ("/edits/skip", test_skip_takes_no_other_step);
  g_test_add_func ("/edits/removed-var", test_a_removed_var_is_gone);
  g_test_add_func ("/edits/new-deferred", test_a_new_deferred_step_cleans_up);
  g_test_add_func ("/edits/looped-runbook", test_running_from_a_new_step_of_a_looped_runbook);
  g_test_add_func ("/edits/secret", test_a_secret_follows_the_running_include);
  g_test_add_func ("/edits/runners", test_an_include_keeps_its_runners_for_deferred_steps);
  g_test_add_func ("/edits/given-var", test_a_var_that_is_given_outlasts_its_default);
  g_test_add_func ("/edits/unsent", test_sending_leaves_no_new_step_out);
  g_test_add_func ("/edits/recording", test_recording_what_a_rewound_include_deferred);
  g_test_add_func ("/edits/random", test_random_commands_and_edits);
  return g_test_run ();
}

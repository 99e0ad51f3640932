#include "config.h"

#include "runn-results.h"

#include "runn-excerpt.h"

guint
runn_result_count_children (const RunnResult *self)
{
  return self->children != NULL ? self->children->len : 0;
}

RunnResult *
runn_result_get_root (RunnResult *self)
{
  while (self->parent != NULL)
    self = self->parent;
  return self;
}

const RunnLoop *
runn_result_get_loop (const RunnResult *self)
{
  if (self->trail->kind == RUNN_TRAIL_ROUND)
    return NULL;
  return self->trail->step != NULL ? self->trail->step->loop : self->trail->book->loop;
}

RunnResult *
runn_result_get_last_round (RunnResult *self)
{
  for (guint i = runn_result_count_children (self); i > 0; i--)
    {
      RunnResult *child = self->children->pdata[i - 1];
      if (child->trail->kind == RUNN_TRAIL_ROUND)
        return child;
    }
  return self;
}

RunnProblem *
runn_result_dup_problem (const RunnResult *self)
{
  return self->event != NULL ? runn_event_dup_problem (self->event, RUNN_MASK_AS_STARS) : NULL;
}

static void
free_result (RunnResults *self, RunnResult *result)
{
  if (result->children != NULL)
    {
      g_hash_table_remove (self->parents, result->trail);
      for (guint i = 0; i < result->children->len; i++)
        free_result (self, result->children->pdata[i]);
      g_ptr_array_unref (result->children);
    }
  g_clear_pointer (&result->event, runn_event_unref);
  runn_trail_unref (result->trail);
  g_free (result);
}

/* Only FINISHED events are heard, so a result comes to be when it or its first child ends. */
static RunnResult *
ensure_result (RunnResults *self, RunnTrail *trail)
{
  RunnResult *result = g_hash_table_lookup (self->parents, trail);
  if (result != NULL)
    return result;

  result = g_new0 (RunnResult, 1);
  result->trail = runn_trail_ref (trail);
  if (trail->parent == NULL)
    return result;

  RunnResult *parent = result->parent = ensure_result (self, trail->parent);
  if (parent->children == NULL)
    {
      parent->children = g_ptr_array_new ();
      g_hash_table_insert (self->parents, parent->trail, parent);
    }
  g_ptr_array_add (parent->children, result);
  return result;
}

static void
drop_payloads (RunnResult *result)
{
  g_clear_pointer (&result->event, runn_event_unref);
  for (guint i = 0; i < runn_result_count_children (result); i++)
    drop_payloads (result->children->pdata[i]);
}

/* Now that @round has ended, the one before it is no longer its loop's last. */
static void
retire_previous_round (RunnResults *self, RunnResult *round)
{
  RunnResult *owner = round->parent;
  guint count = owner->children->len;
  RunnResult *previous = count > 1 ? owner->children->pdata[count - 2] : NULL;

  if (previous == NULL || previous->trail->kind != RUNN_TRAIL_ROUND)
    return;
  if (previous->outcome == RUNN_OUTCOME_FAILURE &&
      runn_result_get_loop (owner)->until.expr == NULL &&
      owner->failed_rounds <= RUNN_RESULTS_FAILED_ROUNDS)
    return;

  if (previous->awaits_deferred || (self->flags & RUNN_RESULTS_PROFILE) != 0)
    {
      previous->is_spare = TRUE;
      drop_payloads (previous);
    }
  else
    free_result (self, g_ptr_array_remove_index (owner->children, count - 2));
}

/* An included runbook's deferred steps join it long after it has ended, so it must be kept. */
static void
hold_for_deferred_steps (RunnResult *book)
{
  GPtrArray *steps = book->trail->book->steps;
  gboolean has_deferred = FALSE;

  for (guint i = 0; i < steps->len && !has_deferred; i++)
    has_deferred = ((RunnStep *) steps->pdata[i])->defer;
  if (!has_deferred)
    return;

  for (RunnResult *result = book; result->parent->parent != NULL; result = result->parent)
    result->awaits_deferred = TRUE;
}

static const char *
get_written_runner_type (const RunnStep *step)
{
  switch (step->kind)
    {
    case RUNN_STEP_RUNNER:
      return step->runner_kind != NULL ? step->runner_kind->name : NULL;
    case RUNN_STEP_INCLUDE:
      return "include";
    case RUNN_STEP_DEFINE:
      return "runner";
    default:
      return step->dump != NULL ? "dump" : step->bind != NULL ? "bind" : "test";
    }
}

static void
finished_cb (RunnSuite *suite, RunnEvent *event, RunnResults *self)
{
  RunnTrail *trail = runn_event_get_trail (event);
  if (runn_trail_is_out_of_turn (trail))
    return;

  RunnResult *result = ensure_result (self, trail);
  self->stopped_at = runn_event_get_run_time (event);
  result->is_finished = TRUE;
  result->outcome = runn_event_get_outcome (event);
  result->skip = runn_event_get_skip (event);
  result->elapsed = runn_event_get_elapsed (event);
  result->started_at = self->stopped_at - result->elapsed;
  if (result->outcome != RUNN_OUTCOME_SUCCESS || (self->flags & RUNN_RESULTS_PAYLOADS) != 0)
    result->event = runn_event_ref (event);
  if (trail->step != NULL)
    {
      const char *type = runn_event_get_runner_type (event);
      result->runner_type = type != NULL ? type : get_written_runner_type (trail->step);
    }

  if (result->parent == NULL)
    {
      g_ptr_array_add (self->roots, result);
      self->counts[result->outcome]++;
    }
  else if (trail->kind == RUNN_TRAIL_ROUND)
    {
      retire_previous_round (self, result);
      result->parent->failed_rounds += result->outcome == RUNN_OUTCOME_FAILURE;
    }
  else if (trail->kind == RUNN_TRAIL_BOOK)
    hold_for_deferred_steps (result);

  if (self->watch != NULL)
    self->watch (result, self->user_data);
}

static void
drop_since (RunnResults *self, RunnResult *result, guint64 serial)
{
  for (guint i = runn_result_count_children (result); i > 0; i--)
    {
      RunnResult *child = result->children->pdata[i - 1];
      if (child->trail->serial >= serial)
        free_result (self, g_ptr_array_remove_index (result->children, i - 1));
      else
        drop_since (self, child, serial);
    }
}

static void
rewound_cb (RunnSuite *suite, RunnEvent *event, RunnResults *self)
{
  RunnTrail *trail = runn_event_get_trail (event);
  RunnResult *parent = g_hash_table_lookup (self->parents, trail->parent);
  if (parent != NULL)
    drop_since (self, runn_result_get_root (parent), trail->serial);
}

RunnResult *
runn_results_find (RunnResults *self, const RunnTrail *trail)
{
  RunnResult *parent = g_hash_table_lookup (self->parents, trail->parent);
  for (guint i = parent != NULL ? parent->children->len : 0; i > 0; i--)
    if (((RunnResult *) parent->children->pdata[i - 1])->trail == trail)
      return parent->children->pdata[i - 1];
  return NULL;
}

static void
warning_cb (RunnSuite *suite, RunnEvent *event, RunnResults *self)
{

  g_ptr_array_add (self->warnings, runn_event_ref (event));
}

static char *
find_repository (const char *directory)
{
  g_autofree char *folder = g_build_filename (directory, "/", NULL);

  for (char *slash = strrchr (folder, '/'); slash != NULL; slash = strrchr (folder, '/'))
    {
      slash[1] = '\0';
      g_autofree char *marker = g_strconcat (folder, ".git", NULL);
      if (g_file_test (marker, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&folder);
      slash[0] = '\0';
    }
  return NULL;
}

RunnResults *
runn_results_new (RunnSuite *suite, const char *directory, RunnResultsFlags flags)
{
  RunnResults *self = g_new0 (RunnResults, 1);

  self->mask = runn_suite_get_mask (suite);
  self->flags = flags;
  self->roots = g_ptr_array_new ();
  self->warnings = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_event_unref);
  self->started_at = self->stopped_at = g_get_real_time () * 1000;
  self->suite = g_object_ref (suite);
  self->parents = g_hash_table_new (NULL, NULL);
  self->directory = g_strdup (directory);
  self->repository = find_repository (directory);

  g_signal_connect (suite, "event::book-finished", G_CALLBACK (finished_cb), self);
  g_signal_connect (suite, "event::step-finished", G_CALLBACK (finished_cb), self);
  g_signal_connect (suite, "event::round-finished", G_CALLBACK (finished_cb), self);
  g_signal_connect (suite, "event::rewound", G_CALLBACK (rewound_cb), self);
  g_signal_connect (suite, "event::warning", G_CALLBACK (warning_cb), self);
  return self;
}

void
runn_results_free (RunnResults *self)
{
  g_signal_handlers_disconnect_by_data (self->suite, self);
  for (guint i = 0; i < self->roots->len; i++)
    free_result (self, self->roots->pdata[i]);
  g_ptr_array_unref (self->roots);
  g_ptr_array_unref (self->warnings);
  g_hash_table_unref (self->parents);
  g_object_unref (self->suite);
  g_free (self->directory);
  g_free (self->repository);
  g_free (self);
}

char *
runn_results_mask (RunnResults *self, const char *text)
{
  return runn_mask_text (self->mask, text, RUNN_MASK_AS_STARS);
}

static char *
dup_path_within (const char *repository, const char *directory, const char *path)
{
  g_autofree char *file = g_canonicalize_filename (path, directory);
  gboolean is_inside = repository != NULL && g_str_has_prefix (file, repository);

  return g_strdup (is_inside ? file + strlen (repository) : path);
}

char *
runn_results_dup_path (RunnResults *self, const char *path)
{
  g_autofree char *shown = dup_path_within (self->repository, self->directory, path);
  return runn_results_mask (self, shown);
}

char *
runn_dup_repository_path (const char *path)
{
  g_autofree char *directory = g_get_current_dir ();
  g_autofree char *repository = find_repository (directory);
  return dup_path_within (repository, directory, path);
}

char *
runn_results_dup_title (RunnResults *self, const RunnTrail *trail)
{
  if (trail->kind == RUNN_TRAIL_ROUND)
    return g_strdup_printf ("Round %" G_GUINT64_FORMAT, trail->round);
  if (trail->step == NULL && !trail->book->has_desc)
    return runn_results_mask (self, trail->book->path);
  return runn_results_dup_heading (self, trail);
}

char *
runn_results_dup_heading (RunnResults *self, const RunnTrail *trail)
{
  const char *desc = trail->step != NULL ? trail->step->desc : trail->book->desc;
  const char *key =
      trail->step != NULL ? runn_value_get_string (trail->step->key) : trail->book->path;
  g_autofree char *title = desc != NULL && *desc != '\0' ? g_strdup_printf ("%s (%s)", desc, key)
                                                         : g_strdup_printf ("(%s)", key);
  return runn_results_mask (self, title);
}

char *
runn_results_describe_warning (RunnResults *self, guint index)
{
  g_autoptr (RunnProblem) problem =
      runn_event_dup_problem (self->warnings->pdata[index], RUNN_MASK_AS_STARS);

  if (problem->text == NULL)
    return g_strdup (problem->message);

  g_autofree char *place = runn_excerpt_dup_place (problem->text, problem->span, self->mask);
  return g_strconcat (place, ": ", problem->message, NULL);
}

char *
runn_results_dup_summary (RunnResults *self)
{
  guint failures = self->counts[RUNN_OUTCOME_FAILURE];

  return g_strdup_printf ("%u scenario%s, %u skipped, %u failure%s", self->roots->len,
                          self->roots->len == 1 ? "" : "s", self->counts[RUNN_OUTCOME_SKIPPED],
                          failures, failures == 1 ? "" : "s");
}

#include "config.h"

#include "runn-step-frame.h"

#include "runn-book-frame.h"
#include "runn-error.h"
#include "runn-vars.h"

const RunnRunnerDefinition *
runn_step_find_custom_runner (RunnPass *pass, const RunnStep *step)
{
  if (step->kind != RUNN_STEP_RUNNER || step->runner_kind != NULL)
    return NULL;
  const RunnRunnerDefinition *runner = runn_book_find_runner (pass->book, step->runner_key);
  gboolean is_replaced =
      pass->parent == NULL && runn_map_get (pass->suite->options.runners, step->runner_key) != NULL;
  return runner != NULL && runner->is_custom && !is_replaced ? runner : NULL;
}

static const char *
get_reference (RunnStepFrame *self)
{
  if (self->step->include != NULL)
    return self->step->include->path;
  return runn_map_get_string (runn_step_find_custom_runner (self->pass, self->step)->definition,
                              "path");
}

static RunnBook *
load (RunnStepFrame *self, GError **error)
{
  RunnLoader *loader = self->pass->suite->loader;
  g_autofree char *path =
      runn_loader_resolve (loader, self->pass->book, get_reference (self), error);
  return path == NULL ? NULL : runn_loader_load (loader, path, error);
}

static RunnProgress
fail_to_start (RunnStepFrame *self, GError *error, gboolean is_fatal)
{
  RunnProgress progress = runn_step_frame_fail (self, "include", error, runn_step_frame_main_done);
  self->is_fatal |= is_fatal && progress != RUNN_WAIT;
  return progress;
}

/* A map of `include.vars` or `params`, expanded in the caller and with its files read. */
static RunnValue *
expand_parameters (RunnStepFrame *self,
                   const RunnTree *tree,
                   const char *directory,
                   RunnValue *template_data,
                   GError **error)
{
  g_autoptr (RunnValue) expanded = runn_tree_expand (tree, &self->frame.eval, error);
  if (expanded == NULL)
    return NULL;
  if (runn_value_is (expanded, RUNN_VALUE_MAP))
    return runn_vars_read_files (expanded, self->pass->suite->loader, directory, template_data,
                                 tree, error);
  runn_set_error_at (error, RUNN_ERROR_INVALID, tree->text, tree->node->span,
                     "this must be a map, not %s", runn_value_describe_kind (expanded));
  return NULL;
}

/* `parent` as the included runbook's own `vars` and `runners` see it. */
static RunnValue *
describe_caller (RunnStepFrame *self, RunnValue *parent, GError **error)
{
  g_autoptr (RunnValue) with_previous =
      runn_map_with (parent, "previous", runn_value_ref (self->previous));
  g_autoptr (RunnValue) caller =
      runn_map_with (with_previous, "included", runn_value_bool (self->pass->parent != NULL));
  const RunnRunnerDefinition *custom = runn_step_find_custom_runner (self->pass, self->step);
  if (custom == NULL)
    return g_steal_pointer (&caller);

  RunnValue *nodes = runn_tree_expand (&self->step->arguments, &self->frame.eval, error);
  if (nodes == NULL)
    return NULL;
  runn_value_replace (&caller, runn_map_with (caller, "nodes", nodes));
  RunnValue *params =
      expand_parameters (self, &custom->tree, self->pass->book->directory, caller, error);
  return params == NULL ? NULL : runn_map_with (caller, "params", params);
}

static RunnValue *
read_own_vars (RunnStepFrame *self, RunnValue *caller, GError **error)
{
  RunnBook *book = self->included;
  RunnFrame *frame = &self->frame;
  RunnView outer = frame->view;
  frame->view = (RunnView){ .pass = self->pass, .parent = caller, .hides_store = TRUE };
  g_autoptr (RunnValue) vars = runn_tree_expand (&book->vars_tree, &frame->eval, error);
  frame->view = outer;
  if (vars == NULL)
    return NULL;
  g_autoptr (RunnValue) template_data =
      runn_map_new (RUNN_ROLE_NONE, "parent", runn_value_ref (caller), NULL);
  return runn_vars_read_files (vars, self->pass->suite->loader, book->directory, template_data,
                               &book->vars_tree, error);
}

static RunnValue *
read_vars (RunnStepFrame *self, RunnValue *caller, GError **error)
{
  g_autoptr (RunnValue) own = read_own_vars (self, caller, error);
  if (own == NULL || self->step->include == NULL)
    return g_steal_pointer (&own);
  g_autoptr (RunnValue) given = expand_parameters (self, &self->step->include->vars,
                                                   self->included->directory, caller, error);
  return given == NULL ? NULL : runn_vars_with_all (own, given);
}

static RunnProgress
end_include (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  const RunnBookFrame *child = (RunnBookFrame *) frame->returned;
  runn_step_frame_set_record (self, runn_pass_to_record (child->pass));
  if (child->frame.outcome != RUNN_OUTCOME_FAILURE)
    {
      runn_value_replace (&self->pass->store.cookies, runn_value_ref (child->pass->store.cookies));
      return runn_frame_go_to (frame,
                               child->has_quit ? runn_step_frame_quit : runn_step_frame_main_done);
    }

  /* The innermost cause only, or a deep chain would repeat itself at every level. */
  const RunnProblem *problem = &child->frame.finding->problem;
  g_autoptr (GError) error = g_error_new_literal (RUNN_ERROR, RUNN_ERROR_FAILED, problem->cause);
  RunnProgress progress = fail_to_start (self, error, child->is_fatal);
  frame->finding->problem.is_summary = !self->has_timed_out;
  return progress;
}

static RunnProgress
start_include (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  g_autoptr (GError) error = NULL;
  /* It may be the first to want standard input, as `parent.runn.stdin`. */
  runn_suite_get_runn (self->pass->suite, self->included);
  g_autoptr (RunnValue) parent = runn_view_to_map (&frame->view);
  g_autoptr (RunnValue) caller =
      runn_run_check_depth (frame->run, &error) ? describe_caller (self, parent, &error) : NULL;
  g_autoptr (RunnValue) vars = caller == NULL ? NULL : read_vars (self, caller, &error);
  if (vars == NULL)
    return fail_to_start (self, error, FALSE);

  RunnSwitches switches = self->pass->switches;
  switches.skip_test |= self->step->include != NULL && self->step->include->skip_test;
  switches.force |= self->step->include != NULL && self->step->include->force;
  runn_book_frame_push (frame->run, &(RunnBookStart){ .book = self->included,
                                                      .vars = vars,
                                                      .switches = switches,
                                                      .cancellable = frame->cancellable,
                                                      .trail = self->round,
                                                      .caller = self->pass,
                                                      .parent = parent,
                                                      .parent_at_load = caller });
  return runn_frame_go_to (frame, end_include);
}

static RunnProgress
take_loaded (RunnStepFrame *self, RunnBook *book_take, GError *error)
{
  self->included = book_take;
  return book_take == NULL ? fail_to_start (self, error, TRUE)
                           : runn_frame_go_to (&self->frame, start_include);
}

static void
load_in_thread (GTask *task, gpointer source, gpointer step_frame, GCancellable *cancellable)
{
  GError *error = NULL;
  RunnBook *book = load (step_frame, &error);
  if (book == NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, book, (GDestroyNotify) runn_book_unref);
}

static void
fetched_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  RunnStepFrame *self = user_data;
  g_autoptr (GError) error = NULL;
  RunnBook *book = g_task_propagate_pointer (G_TASK (result), &error);
  take_loaded (self, book, error);
  runn_run_resume (self->frame.run);
}

static gboolean
is_inline_include (const RunnStep *step)
{
  return step != NULL && step->include != NULL && step->include->book != NULL;
}

RunnProgress
runn_step_frame_include (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  if (self->included != NULL)
    return runn_frame_go_to (frame, start_include);
  const RunnStep *present = runn_step_frame_get_present_step (self);
  if (is_inline_include (self->step))
    return take_loaded (
        self, runn_book_ref ((is_inline_include (present) ? present : self->step)->include->book),
        NULL);

  if (runn_loader_may_fetch (self->pass->suite->loader, self->pass->book, get_reference (self)))
    {
      g_autoptr (GTask) task = g_task_new (NULL, frame->cancellable, fetched_cb, self);
      g_task_set_task_data (task, self, NULL);
      g_task_run_in_thread (task, load_in_thread);
      return RUNN_WAIT;
    }
  g_autoptr (GError) error = NULL;
  RunnBook *book = load (self, &error);
  return take_loaded (self, book, error);
}

static RunnStepFrame *
find_including_step (RunnStepFrame *step)
{
  return step->pass->has_ended ? NULL : (RunnStepFrame *) step->pass->including;
}

static gboolean
has_callers_with_secrets (RunnStepFrame *step)
{
  while ((step = find_including_step (step)) != NULL)
    if (step->pass->book->secrets->len > 0)
      return TRUE;
  return FALSE;
}

/* A caller's `secrets: [steps.login.token]` must hold in the included runbook's own output too, so
 * it is evaluated as if the include ended here. */
void
runn_step_frame_note_callers_secrets (RunnStepFrame *self)
{
  if (!has_callers_with_secrets (self))
    return;

  g_autoptr (RunnValue) record = runn_pass_to_record (self->pass);
  for (RunnStepFrame *caller = self; (caller = find_including_step (caller)) != NULL;)
    {
      RunnStore *store = &caller->pass->store;
      g_auto (RunnStore) real = { 0 };
      runn_store_assign (&real, store);
      const RunnStep *present = runn_step_frame_get_present_step (caller);
      if (present != NULL)
        runn_records_set (&store->steps, present->index, present->key, record);

      RunnView view = caller->frame.view;
      view.current = record;
      runn_view_foresee_names (&view, present != NULL ? present : caller->step);
      runn_view_note_secrets (&view);
      runn_value_replace (&record, runn_pass_to_record (caller->pass));
      runn_store_assign (store, &real);
    }
}

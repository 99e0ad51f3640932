#include "config.h"

#include "runn-book-frame.h"

#include "runn-error.h"

static gboolean
add_option_runners (RunnPass *pass, GError **error)
{
  RunnValue *runners = pass->suite->options.runners;
  for (gsize i = 0; i < runn_value_get_length (runners); i++)
    if (runn_pass_add_runner (pass, runn_value_get_string (runn_map_get_key (runners, i)),
                              runn_map_get_value (runners, i), error) == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
is_grouped (const RunnRunnerDefinition *runner)
{
  return runner->kind != NULL && runner->kind->group != NULL;
}

static gboolean
is_an_option (RunnSuite *suite, const RunnRunnerDefinition *runner)
{
  return runn_map_lookup (suite->options.runners, runner->name) != NULL;
}

static RunnSlot *
add_runner (RunnPass *pass, const RunnRunnerDefinition *runner, RunnEval *eval, GError **error)
{
  g_autoptr (RunnValue) definition = is_grouped (runner)
                                         ? runn_value_ref (runner->definition)
                                         : runn_tree_expand (&runner->tree, eval, error);
  RunnSlot *slot =
      definition == NULL
          ? NULL
          : runn_pass_add_runner (pass, runn_value_get_string (runner->name), definition, error);
  if (slot == NULL)
    runn_error_place (error, runner->text, runner->span);
  return slot;
}

gboolean
runn_book_check_runners (RunnSuite *suite, RunnBook *book, RunnValue *vars, GError **error)
{
  g_auto (RunnStore) store = { 0 };
  runn_store_init (&store, vars, book->has_named_steps);
  g_autoptr (RunnTrail) trail = runn_trail_new ((RunnTrail){ .book = book });
  g_autoptr (RunnPass) pass = runn_pass_new (suite, trail, &store, NULL);
  runn_view_note_secrets (&(RunnView){ .pass = pass });
  if (!add_option_runners (pass, error))
    return FALSE;

  /* One with an `if` may be a helper that counts on its caller, and is about to be skipped. */
  if (book->condition.expr != NULL)
    return TRUE;
  for (guint i = 0; i < book->runners->len; i++)
    {
      const RunnRunnerDefinition *runner = book->runners->pdata[i];
      gboolean is_known = !runner->is_custom && (is_grouped (runner) ||
                                                 runn_template_is_constant (runner->tree.template));
      if (is_known && !is_an_option (suite, runner) &&
          add_runner (pass, runner, NULL, error) == NULL)
        return FALSE;
    }
  return runn_pass_check_runner_names (pass, error);
}

static void
opened_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  RunnBookFrame *self = user_data;
  const RunnRunnerDefinition *runner = self->opening;
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnValue) description =
      runn_runner_open_finish (RUNN_RUNNER (source), result, &error);
  if (description == NULL)
    {
      runn_error_place (&error, runner->text, runner->span);
      runn_frame_fail (&self->frame, self->pass->trail, "runner definition", error);
    }
  else
    runn_pass_describe_runner (self->pass, runner->name, description);
  runn_run_resume (self->frame.run);
}

/* Goes through the definitions twice: first for those that others may refer to. */
static const RunnRunnerDefinition *
find_next (RunnBookFrame *self)
{
  GPtrArray *runners = self->start.book->runners;
  for (; self->next_runner < 2 * runners->len; self->next_runner++)
    {
      const RunnRunnerDefinition *runner = runners->pdata[self->next_runner % runners->len];
      gboolean is_replaced = self->start.caller == NULL && is_an_option (self->pass->suite, runner);
      if (!runner->is_custom && !is_replaced &&
          is_grouped (runner) == (self->next_runner < runners->len))
        return runner;
    }
  return NULL;
}

RunnProgress
runn_book_frame_open_runners (RunnBookFrame *self, RunnPhaseFunc then)
{
  RunnFrame *frame = &self->frame;
  RunnPass *pass = self->pass;
  g_autoptr (GError) error = NULL;
  if (frame->outcome == RUNN_OUTCOME_FAILURE)
    return runn_frame_go_to (frame, then);

  const RunnRunnerDefinition *runner = find_next (self);
  if (runner == NULL)
    {
      if ((self->start.caller == NULL && !add_option_runners (pass, &error)) ||
          !runn_pass_check_runner_names (pass, &error))
        runn_frame_fail (frame, pass->trail, "runner definition", error);
      return runn_frame_go_to (frame, then);
    }

  frame->view.parent = self->start.parent_at_load;
  RunnSlot *slot = add_runner (pass, runner, &frame->eval, &error);
  frame->view.parent = NULL;
  if (runn_frame_ask (frame, error))
    return RUNN_WAIT;
  if (slot == NULL)
    {
      runn_frame_fail (frame, pass->trail, "runner definition", error);
      return runn_frame_go_to (frame, then);
    }

  if (is_an_option (pass->suite, runner))
    {
      g_autofree char *message = g_strdup_printf (
          "--runner does not replace `%s` here, as an included runbook declares it itself",
          runn_value_get_string (runner->name));
      runn_frame_warn (frame, runn_finding_new (NULL, message, runner->text, runner->span));
    }
  self->next_runner++;
  self->opening = runner;
  runn_frame_go_to (frame, frame->phase);
  runn_runner_open_async (slot->runner, frame->cancellable, opened_cb, self);
  return RUNN_WAIT;
}

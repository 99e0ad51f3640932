#include "config.h"

#include "runn-book-frame.h"

#include "runn-error.h"

static gboolean
add_option_runners (RunnPass *pass, GError **error)
{
  RunnValue *runners = pass->suite->options.runners;
  gboolean is_new;
  for (gsize i = 0; i < runn_value_get_length (runners); i++)
    if (runn_pass_add_runner (pass, runn_value_get_string (runn_map_get_key (runners, i)),
                              runn_map_get_value (runners, i), &is_new, error) == NULL)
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
add_runner (RunnPass *pass,
            const RunnRunnerDefinition *runner,
            RunnEval *eval,
            gboolean *is_new,
            GError **error)
{
  g_autoptr (RunnValue) definition = is_grouped (runner)
                                         ? runn_value_ref (runner->definition)
                                         : runn_tree_expand (&runner->tree, eval, error);
  RunnSlot *slot = definition == NULL
                       ? NULL
                       : runn_pass_add_runner (pass, runn_value_get_string (runner->name),
                                               definition, is_new, error);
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
  g_autoptr (RunnPass) pass = runn_pass_new (suite, trail, book, &store, NULL);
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
      gboolean is_new;
      if (is_known && !is_an_option (suite, runner) &&
          add_runner (pass, runner, NULL, &is_new, error) == NULL)
        return FALSE;
    }
  return runn_pass_check_runner_names (pass, error);
}

typedef struct
{
  RunnFrame frame;
  RunnBookFrame *book;
  guint next;
  const RunnRunnerDefinition *opening;
} OpeningFrame;

static void
opened_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  OpeningFrame *self = user_data;
  const RunnRunnerDefinition *runner = self->opening;
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnValue) description =
      runn_runner_open_finish (RUNN_RUNNER (source), result, &error);
  if (description != NULL)
    runn_pass_describe_runner (self->book->pass, runner->name, description);
  else
    {
      g_hash_table_remove (self->book->pass->slots, runn_value_get_string (runner->name));
      runn_error_place (&error, runner->text, runner->span);
      runn_frame_fail (&self->frame, self->frame.trail, "runner definition", error);
    }
  runn_run_resume (self->frame.run);
}

/* Goes through the definitions twice: first for those that others may refer to. */
static const RunnRunnerDefinition *
find_next (OpeningFrame *self)
{
  RunnPass *pass = self->book->pass;
  GPtrArray *runners = pass->book->runners;
  for (; self->next < 2 * runners->len; self->next++)
    {
      const RunnRunnerDefinition *runner = runners->pdata[self->next % runners->len];
      gboolean is_replaced = pass->parent == NULL && is_an_option (pass->suite, runner);
      if (!runner->is_custom && !is_replaced && is_grouped (runner) == (self->next < runners->len))
        return runner;
    }
  return NULL;
}

static RunnProgress
finish_opening (OpeningFrame *self)
{
  RunnPass *pass = self->book->pass;
  g_autoptr (GError) error = NULL;
  /* A step that is still being written must not hold up those before it. */
  if ((pass->parent == NULL && !add_option_runners (pass, &error)) ||
      (!pass->has_stale_runners && !runn_pass_check_runner_names (pass, &error)))
    runn_frame_fail (&self->frame, self->frame.trail, "runner definition", error);
  else
    pass->has_stale_runners = FALSE;
  return RUNN_DONE;
}

static RunnProgress
open_next (RunnFrame *frame)
{
  OpeningFrame *self = (OpeningFrame *) frame;
  RunnPass *pass = self->book->pass;
  if (frame->outcome == RUNN_OUTCOME_FAILURE)
    return RUNN_DONE;
  const RunnRunnerDefinition *runner = find_next (self);
  if (runner == NULL)
    return finish_opening (self);

  g_autoptr (GError) error = NULL;
  gboolean is_new;
  RunnSlot *slot = add_runner (pass, runner, &frame->eval, &is_new, &error);
  if (runn_frame_ask (frame, error))
    return RUNN_WAIT;
  if (slot == NULL)
    {
      runn_frame_fail (frame, frame->trail, "runner definition", error);
      return RUNN_DONE;
    }

  if (is_an_option (pass->suite, runner))
    {
      g_autofree char *message = g_strdup_printf (
          "--runner does not replace `%s` here, as an included runbook declares it itself",
          runn_value_get_string (runner->name));
      runn_frame_warn (&self->book->frame,
                       runn_finding_new (NULL, message, runner->text, runner->span));
    }
  self->next++;
  self->opening = runner;
  runn_frame_go_to (frame, open_next);
  if (!is_new || !runn_runner_opens (slot->runner))
    return RUNN_GO_ON;
  runn_runner_open_async (slot->runner, frame->cancellable, opened_cb, self);
  return RUNN_WAIT;
}

void
runn_opening_frame_push (RunnRun *run, RunnBookFrame *book)
{
  OpeningFrame *self =
      runn_run_push (run, sizeof (OpeningFrame), runn_trail_ref (book->pass->trail),
                     book->frame.cancellable, open_next, NULL);
  self->book = book;
  self->frame.view = (RunnView){ .pass = book->pass, .parent = book->start.parent_at_load };
  if (book->pass->has_stale_runners && book->start.caller != NULL)
    runn_pass_inherit (book->pass, book->start.caller);
}

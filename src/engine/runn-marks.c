#include "config.h"

#include "runn-book-frame.h"

#include "runn-step-frame.h"

static void
mark_clear (gpointer data)
{
  RunnMark *mark = data;
  runn_pass_unref (mark->pass);
  runn_trail_unref (mark->trail);
  runn_value_unref (mark->names);
  runn_value_unref (mark->cookies);
  g_clear_pointer (&mark->failure, runn_finding_unref);
}

GArray *
runn_marks_new (void)
{
  GArray *marks = g_array_new (FALSE, FALSE, sizeof (RunnMark));
  g_array_set_clear_func (marks, mark_clear);
  return marks;
}

void
runn_book_frame_mark (RunnBookFrame *self, RunnPass *pass, RunnTrail *trail)
{
  if (pass->suite->options.debugger == NULL)
    return;
  RunnMark mark = { .pass = runn_pass_ref (pass),
                    .trail = runn_trail_ref (trail),
                    .index = trail->step->index,
                    .resume_at = trail->step->index,
                    .is_deferred = self->has_begun_deferred,
                    .names = runn_value_ref (pass->store.names),
                    .cookies = runn_value_ref (pass->store.cookies),
                    .failure = self->frame.outcome == RUNN_OUTCOME_FAILURE
                                   ? runn_finding_ref (self->frame.finding)
                                   : NULL };
  g_array_append_val (self->marks, mark);
}

const RunnStep *
runn_book_frame_get_running_step (RunnBookFrame *self)
{
  const RunnMark *mark = &g_array_index (self->marks, RunnMark, self->marks->len - 1);
  return mark->is_gone ? NULL : mark->pass->book->steps->pdata[mark->index];
}

void
runn_book_frame_plan_skip (RunnBookFrame *self, RunnPass *pass, guint index)
{
  RunnDeferred step = { pass, index };
  g_array_append_val (self->to_skip, step);
}

/* What included runbooks deferred stays, as it cleans up after what they really did. */
static void
undo_steps (RunnPass *pass, guint from)
{
  runn_pass_forget_records (pass, from);
  GArray *queue = pass->root->deferred;
  for (guint i = queue->len; i > 0; i--)
    if (g_array_index (queue, RunnDeferred, i - 1).pass == pass &&
        g_array_index (queue, RunnDeferred, i - 1).index >= from)
      g_array_remove_index (queue, i - 1);

  for (guint i = from; i < pass->book->steps->len; i++)
    {
      const RunnStep *step = pass->book->steps->pdata[i];
      if (step->kind == RUNN_STEP_DEFINE && step->arguments.node->kind == RUNN_YAML_MAP &&
          step->arguments.node->length > 0)
        g_hash_table_remove (pass->slots,
                             runn_value_get_string (step->arguments.node->keys[0]->value));
    }
}

static void
go_back (RunnBookFrame *self, const RunnRewind *rewind)
{
  const RunnMark *mark = &g_array_index (self->marks, RunnMark, rewind->mark);
  RunnPass *pass = mark->pass;
  runn_frame_emit (&self->frame, (RunnEvent){ .kind = RUNN_EVENT_REWOUND, .trail = mark->trail });
  runn_value_replace (&pass->store.names, runn_value_ref (mark->names));
  runn_value_replace (&pass->store.cookies, runn_value_ref (mark->cookies));
  runn_frame_forget_outcome (&self->frame);
  if (mark->failure != NULL)
    runn_frame_fail_with (&self->frame, runn_finding_ref (mark->failure));
  if (rewind->skips && !mark->is_gone)
    runn_book_frame_plan_skip (self, pass, mark->index);
  self->has_paused = rewind->from != NULL || (!rewind->skips && !mark->is_gone);

  if (!mark->is_deferred)
    {
      self->next_step = rewind->from != NULL ? rewind->from->index : mark->resume_at;
      undo_steps (pass, self->next_step);
    }
  else if (!mark->is_gone)
    {
      RunnDeferred deferred = { runn_pass_ref (pass), mark->index };
      g_array_append_val (self->pass->deferred, deferred);
    }
  g_array_set_size (self->marks, rewind->mark);
}

void
runn_book_frame_rewind (RunnBookFrame *self)
{
  RunnRewind rewind = self->frame.run->rewind;
  self->frame.run->rewind = (RunnRewind){ 0 };
  self->has_paused = TRUE;
  if (rewind.mark < self->marks->len)
    {
      go_back (self, &rewind);
      return;
    }

  /* A step that has not been reached: those before it are passed over. */
  for (; self->next_step < rewind.from->index; self->next_step++)
    {
      g_autoptr (RunnTrail) trail =
          runn_step_new_trail (self->pass, self->pass->book->steps->pdata[self->next_step]);
      runn_book_frame_mark (self, self->pass, trail);
      runn_step_skip (&self->frame, self->pass, trail, RUNN_SKIP_CONDITION);
    }
  self->next_step = rewind.from->index;
  undo_steps (self->pass, self->next_step);
}

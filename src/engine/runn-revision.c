#include "config.h"

#include "runn-debugger-private.h"

#include "runn-step-frame.h"
#include "runn-step-matching.h"
#include "runn-vars.h"

/* What is to become of one running runbook, or of one that has ended and left deferred steps. */
typedef struct
{
  RunnPass *pass;
  RunnBookFrame *frame; /* that takes its steps */
  RunnBook *book;
  int *matches;
  RunnValue *vars;
} Revision;

static void
revision_clear (gpointer data)
{
  Revision *revision = data;
  g_clear_pointer (&revision->book, runn_book_unref);
  g_clear_pointer (&revision->vars, runn_value_unref);
  g_free (revision->matches);
}

static const RunnTrail *
find_book_trail (const RunnTrail *trail)
{
  while (trail->kind != RUNN_TRAIL_BOOK)
    trail = trail->parent;
  return trail;
}

/* The present text of @old, which the runbook of @trail is or was revised to. */
static RunnBook *
load_again (const RunnTrail *trail, RunnBook *old, RunnLoader *loader, GError **error)
{
  const RunnTrail *including = find_book_trail (trail)->parent;
  if (!old->is_inline || including == NULL)
    return (including == NULL ? runn_loader_load_root : runn_loader_load) (loader, old->path,
                                                                           error);
  if (including->is_ad_hoc)
    return runn_book_ref (old);

  g_autoptr (RunnBook) caller = load_again (including, including->book, loader, error);
  if (caller == NULL)
    return NULL;
  const RunnStep *step = runn_book_find_again (including->book, including->step, caller);
  /* If the step that holds it is gone, what is running of it goes on as it was. */
  gboolean is_there = step != NULL && step->include != NULL && step->include->book != NULL;
  return runn_book_ref (is_there ? step->include->book : old);
}

/* Whether the including step or an option sets that var. */
static gboolean
is_given (RunnPass *pass, const char *name)
{
  const RunnTrail *including = find_book_trail (pass->trail)->parent;
  if (pass->parent != NULL)
    return including->step->include != NULL &&
           runn_yaml_node_get (including->step->include->vars.node, name) != NULL;

  RunnValue *options = pass->suite->options.vars;
  for (gsize i = 0; i < runn_value_get_length (options); i++)
    {
      const char *path = runn_value_get_string (runn_list_get (runn_list_get (options, i), 0));
      if (g_str_has_prefix (path, name) && strcspn (path, ".") == strlen (name))
        return TRUE;
    }
  return FALSE;
}

static RunnValue *
drop_removed_vars (RunnPass *pass, const RunnBook *book)
{
  g_auto (RunnBuilder) kept = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (pass->store.vars); i++)
    {
      RunnValue *name = runn_map_get_key (pass->store.vars, i);
      if (runn_map_lookup (pass->book->vars, name) == NULL ||
          runn_map_lookup (book->vars, name) != NULL ||
          is_given (pass, runn_value_get_string (name)))
        runn_builder_put_entry (&kept, name,
                                runn_value_ref (runn_map_get_value (pass->store.vars, i)));
    }
  return runn_builder_end_map (&kept);
}

/* Only the vars whose text has changed, so that those set by a caller, an option or hand stay. */
static RunnValue *
revise_vars (const Revision *revision, RunnLoader *loader, GError **error)
{
  RunnPass *pass = revision->pass;
  RunnBook *book = revision->book;
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (book->vars); i++)
    {
      RunnValue *old = runn_map_lookup (pass->book->vars, runn_map_get_key (book->vars, i));
      if (old == NULL || !runn_value_equal (old, runn_map_get_value (book->vars, i)))
        runn_builder_put_entry (&builder, runn_map_get_key (book->vars, i),
                                runn_value_ref (runn_map_get_value (book->vars, i)));
    }
  g_autoptr (RunnValue) changed = runn_builder_end_map (&builder);

  if (pass->parent != NULL)
    {
      g_autoptr (RunnTemplate) template = runn_template_new (changed, RUNN_TEMPLATE_TREE);
      RunnView view = { .pass = pass,
                        .parent = pass == revision->frame->pass
                                      ? revision->frame->start.parent_at_load
                                      : NULL,
                        .hides_store = TRUE };
      g_auto (RunnEval) eval = runn_view_new_eval (&view);
      runn_value_replace (
          &changed, runn_tree_expand (&(RunnTree){ template, book->text, book->vars_tree.node },
                                      &eval, error));
    }
  g_autoptr (RunnValue) read =
      changed == NULL
          ? NULL
          : runn_vars_read_files (changed, loader, book->directory, NULL, &book->vars_tree, error);
  g_autoptr (RunnValue) kept = drop_removed_vars (pass, book);
  return read == NULL ? NULL : runn_vars_with_all (kept, read);
}

static gboolean
prepare (RunnPass *pass,
         RunnBookFrame *frame,
         GArray *revisions,
         RunnLoader *loader,
         GError **error)
{
  Revision revision = { .pass = pass, .frame = frame };
  /* A runbook that an included one needs is a root too. */
  revision.book = pass->parent == NULL ? runn_loader_load_root (loader, pass->book->path, error)
                                       : load_again (pass->trail, pass->book, loader, error);
  if (revision.book != NULL)
    revision.matches = runn_book_match_steps (
        pass->book, pass == frame->pass ? frame->next_step : 0, revision.book, error);
  if (revision.matches != NULL)
    revision.vars = revise_vars (&revision, loader, error);
  g_array_append_val (revisions, revision);
  return revision.vars != NULL;
}

/* The index that follows the nearest earlier step which is still there. */
static guint
follow (const int *matches, guint index)
{
  while (index > 0 && matches[index - 1] < 0)
    index--;
  return index == 0 ? 0 : matches[index - 1] + 1;
}

static void
move_records (RunnPass *pass, const RunnBook *old, RunnValue *records, const int *matches)
{
  for (guint i = 0; i < old->steps->len && runn_records_get (records, i) != NULL; i++)
    if (matches[i] >= 0)
      runn_pass_record (pass, pass->book->steps->pdata[matches[i]], runn_records_get (records, i));
}

static void
move_steps (GArray *queue, RunnPass *pass, const int *matches)
{
  for (guint i = queue->len; i > 0; i--)
    {
      RunnDeferred *deferred = &g_array_index (queue, RunnDeferred, i - 1);
      if (deferred->pass == pass && matches[deferred->index] < 0)
        g_array_remove_index (queue, i - 1);
      else if (deferred->pass == pass)
        deferred->index = matches[deferred->index];
    }
}

static void
apply (const Revision *revision)
{
  RunnBookFrame *frame = revision->frame;
  RunnPass *pass = revision->pass;
  g_autoptr (RunnBook) old = pass->book;
  g_autoptr (RunnValue) records = runn_value_ref (pass->store.steps);
  pass->book = runn_book_ref (revision->book);
  pass->has_stale_runners = TRUE;
  runn_value_replace (&pass->store.vars, runn_value_ref (revision->vars));
  runn_pass_forget_records (pass, 0);
  move_records (pass, old, records, revision->matches);
  move_steps (pass->root->deferred, pass, revision->matches);
  move_steps (frame->to_skip, pass, revision->matches);

  for (guint i = 0; i < frame->marks->len; i++)
    {
      RunnMark *mark = &g_array_index (frame->marks, RunnMark, i);
      if (mark->pass == pass)
        {
          mark->resume_at = follow (revision->matches, mark->resume_at);
          mark->is_gone = mark->is_gone || revision->matches[mark->index] < 0;
          mark->index = mark->is_gone ? mark->resume_at : (guint) revision->matches[mark->index];
        }
    }
  if (pass == frame->pass)
    frame->next_step = follow (revision->matches, frame->next_step);
  /* New steps in front of one that is running get records, so that its own has the right place. */
  if (pass == frame->pass && frame->next_step > runn_value_get_length (pass->store.steps) + 1)
    runn_pass_record (pass, pass->book->steps->pdata[frame->next_step - 2],
                      pass->suite->outcome_records[RUNN_OUTCOME_SKIPPED]);
  runn_view_note_secrets (&(RunnView){ .pass = pass });
}

gboolean
runn_run_revise (RunnRun *run, RunnLoader *loader, GError **error)
{
  g_autoptr (GArray) revisions = g_array_new (FALSE, FALSE, sizeof (Revision));
  g_array_set_clear_func (revisions, revision_clear);
  RunnBookFrame *nearest = runn_frame_find_book (run->top);
  RunnPass *at_hand = run->top->view.pass;
  if (at_hand != nearest->pass && !prepare (at_hand, nearest, revisions, loader, error))
    return FALSE;
  for (RunnBookFrame *book = nearest; book != NULL; book = runn_frame_find_book (book->frame.below))
    if (!prepare (book->pass, book, revisions, loader, error))
      return FALSE;

  for (guint i = revisions->len; i > 0; i--)
    apply (&g_array_index (revisions, Revision, i - 1));
  /* A loop loads its runbook once. */
  for (RunnStepFrame *step = runn_frame_find_step (run->top); step != NULL;
       step = runn_frame_find_step (step->frame.below))
    g_clear_pointer (&step->included, runn_book_unref);
  g_autoptr (RunnLoader) old = run->suite->loader;
  run->suite->loader = runn_loader_ref (loader);
  return TRUE;
}

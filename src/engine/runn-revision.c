#include "config.h"

#include "runn-debugger-private.h"

#include "runn-step-matching.h"
#include "runn-vars.h"

/* What is to become of one running runbook. */
typedef struct
{
  RunnBookFrame *frame;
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

/* @caller is the revision of the runbook below, if any. */
static RunnBook *
load_again (RunnBookFrame *frame, const Revision *caller, RunnLoader *loader, GError **error)
{
  RunnBook *old = frame->pass->book;
  if (!old->is_inline || caller == NULL)
    return (frame->start.caller == NULL ? runn_loader_load_root
                                        : runn_loader_load) (loader, old->path, error);

  GPtrArray *steps = caller->frame->pass->book->steps;
  for (guint i = 0; i < steps->len; i++)
    {
      const RunnInclude *before = ((RunnStep *) steps->pdata[i])->include;
      const RunnInclude *after =
          caller->matches[i] < 0
              ? NULL
              : ((RunnStep *) caller->book->steps->pdata[caller->matches[i]])->include;
      if (before != NULL && before->book == old && after != NULL && after->book != NULL)
        return runn_book_ref (after->book);
    }
  /* The step that holds it is gone, and what is running of it goes on as it was. */
  return runn_book_ref (old);
}

/* Only the vars whose text has changed, so that those set by a caller, an option or hand stay. */
static RunnValue *
revise_vars (RunnBookFrame *frame, RunnBook *book, RunnLoader *loader, GError **error)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (book->vars); i++)
    {
      RunnValue *old = runn_map_lookup (frame->pass->book->vars, runn_map_get_key (book->vars, i));
      if (old == NULL || !runn_value_equal (old, runn_map_get_value (book->vars, i)))
        runn_builder_put_entry (&builder, runn_map_get_key (book->vars, i),
                                runn_value_ref (runn_map_get_value (book->vars, i)));
    }
  g_autoptr (RunnValue) changed = runn_builder_end_map (&builder);

  if (frame->start.caller != NULL)
    {
      g_autoptr (RunnTemplate) template = runn_template_new (changed, RUNN_TEMPLATE_TREE);
      RunnView view = { .pass = frame->pass,
                        .parent = frame->start.parent_at_load,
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
  return read == NULL ? NULL : runn_vars_with_all (frame->pass->store.vars, read);
}

static gboolean
prepare (RunnBookFrame *frame, GArray *revisions, RunnLoader *loader, GError **error)
{
  RunnBookFrame *below = runn_frame_find_book (frame->frame.below);
  if (below != NULL && !prepare (below, revisions, loader, error))
    return FALSE;

  Revision revision = { .frame = frame };
  revision.book = load_again (
      frame, below == NULL ? NULL : &g_array_index (revisions, Revision, revisions->len - 1),
      loader, error);
  if (revision.book != NULL)
    revision.matches =
        runn_book_match_steps (frame->pass->book, frame->next_step, revision.book, error);
  if (revision.matches != NULL)
    revision.vars = revise_vars (frame, revision.book, loader, error);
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
move_deferred_steps (RunnPass *pass, const int *matches)
{
  GArray *queue = pass->root->deferred;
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
  RunnPass *pass = frame->pass;
  g_autoptr (RunnBook) old = pass->book;
  g_autoptr (RunnValue) records = runn_value_ref (pass->store.steps);
  pass->book = runn_book_ref (revision->book);
  pass->has_stale_runners = TRUE;
  runn_value_replace (&pass->store.vars, runn_value_ref (revision->vars));
  runn_pass_forget_records (pass, 0);
  move_records (pass, old, records, revision->matches);
  move_deferred_steps (pass, revision->matches);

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
  frame->next_step = follow (revision->matches, frame->next_step);
  runn_view_note_secrets (&(RunnView){ .pass = pass });
}

gboolean
runn_run_revise (RunnRun *run, RunnLoader *loader, GError **error)
{
  g_autoptr (GArray) revisions = g_array_new (FALSE, FALSE, sizeof (Revision));
  g_array_set_clear_func (revisions, revision_clear);
  if (!prepare (runn_frame_find_book (run->top), revisions, loader, error))
    return FALSE;

  for (guint i = 0; i < revisions->len; i++)
    apply (&g_array_index (revisions, Revision, i));
  g_autoptr (RunnLoader) old = run->suite->loader;
  run->suite->loader = runn_loader_ref (loader);
  return TRUE;
}

#include "config.h"

#include "runn-refactor-private.h"

#include <glib/gi18n.h>

#define NOWHERE (-1)

/* A step leaves the index @from and arrives at @to. A new one comes from nowhere, and a deleted one
 * goes there. */
typedef struct
{
  int from;
  int to;
  gboolean is_copy;            /* of the step before @to */
  const RunnOutlineBook *book; /* after the change */
} Shift;

static int
shift_index (int index, int from, int to)
{
  if (index == from)
    return to;
  index -= from != NOWHERE && index > from;
  return index + (to != NOWHERE && index >= to);
}

static int
find_old_index (const Shift *self, int index)
{
  return self->is_copy && index == self->to ? index - 1 : shift_index (index, self->to, self->from);
}

/* The step, by its new index, that a reference meant before the change. */
static int
find_meant_step (const Shift *self, const RunnReference *reference)
{
  int count = (int) self->book->steps->length;
  int old_count = count + (self->to == NOWHERE) - (self->from == NOWHERE);
  int old_holder = reference->holder < 0 ? NOWHERE : find_old_index (self, reference->holder);
  int old = reference->index;
  if (old < 0)
    old += reference->lead < 0 ? old_count : old_holder + reference->lead;
  gboolean is_in_new_step = reference->holder >= 0 && old_holder == NOWHERE;
  gboolean floats = reference->index < 0 && reference->site->role == RUNN_SITE_SECRET;
  if (old < 0 || old >= old_count || is_in_new_step || floats)
    return NOWHERE;
  return old == old_holder ? reference->holder : shift_index (old, self->from, self->to);
}

static char *
write_step_path (const RunnReference *reference, int step)
{
  const RunnYamlNode *steps = reference->book->steps;
  if (steps->kind == RUNN_YAML_LIST)
    return g_strdup_printf ("steps[%d]", step);
  const char *name = runn_value_get_string (steps->keys[step]->value);
  char quote = reference->site->node->style == RUNN_YAML_SINGLE_QUOTED ? '"' : '\'';
  return runn_refactor_is_word (name) ? g_strconcat ("steps.", name, NULL)
                                      : g_strdup_printf ("steps[%c%s%c]", quote, name, quote);
}

static char *
retarget_cb (const RunnReference *reference, gconstpointer user_data)
{
  const Shift *shift = user_data;
  if (reference->kind != RUNN_REFERENT_STEP || reference->book != shift->book ||
      reference->form == RUNN_REFERENCE_DEFINITION || reference->form == RUNN_REFERENCE_COMPUTED)
    return NULL;
  if (reference->form == RUNN_REFERENCE_NAME)
    return shift->is_copy && reference->holder == shift->to && reference->step == shift->to - 1
               ? g_strdup (runn_value_get_string (shift->book->steps->keys[shift->to]->value))
               : NULL;

  int meant = find_meant_step (shift, reference);
  if (meant == NOWHERE || meant == reference->step)
    return NULL;
  if (reference->form == RUNN_REFERENCE_PREVIOUS)
    return write_step_path (reference, meant);
  int end =
      reference->lead < 0 ? (int) shift->book->steps->length : reference->holder + reference->lead;
  return g_strdup_printf ("%d", reference->index < 0 && meant < end ? meant - end : meant);
}

static gboolean
check_references (const RunnOutline *outline,
                  const RunnOutlineBook *book,
                  const Shift *shift,
                  GError **error)
{
  guint first_changed = MIN ((guint) shift->from, (guint) shift->to);
  if (book->steps == NULL || first_changed >= book->steps->length)
    return TRUE;
  g_autoptr (GArray) references = runn_references_collect (outline);
  for (guint i = 0; i < references->len; i++)
    {
      const RunnReference *reference = &g_array_index (references, RunnReference, i);
      gboolean is_deleted = shift->to == NOWHERE && reference->holder == shift->from;
      if (reference->kind != RUNN_REFERENT_STEP || reference->book != book ||
          reference->form == RUNN_REFERENCE_DEFINITION || is_deleted)
        continue;
      guint line;
      runn_text_locate (runn_yaml_get_text (outline->yaml), reference->span.start, &line, NULL);
      if (shift->to == NOWHERE && reference->step == shift->from)
        return runn_refactor_refuse (outline, reference->span, error,
                                     _("line %u still refers to this step"), line) != NULL;
      if (reference->form == RUNN_REFERENCE_COMPUTED &&
          (reference->lead < 0 || (guint) reference->holder >= first_changed))
        return runn_refactor_refuse (
            outline, reference->span, error,
            _("line %u computes the index of a step, which cannot be kept right; edit the text instead"),
               line) != NULL;
    }
  gboolean goes_by_name = book->steps->kind == RUNN_YAML_MAP && shift->to != NOWHERE;
  return (goes_by_name || runn_refactor_check_syntax (outline, "steps", error)) &&
         runn_refactor_check_syntax (outline, "previous", error);
}

/* Follows @edit_take, which makes the @shift, with the changes of references that it calls for. */
static RunnEdit *
keep_references (const RunnOutline *outline,
                 const RunnOutlineBook *book,
                 Shift shift,
                 RunnEdit *edit_take,
                 GError **error)
{
  g_auto (RunnEditChain) chain = runn_edit_chain_begin (outline->yaml);
  if (!runn_edit_chain_add (&chain, edit_take, error) ||
      !check_references (outline, book, &shift, error))
    return NULL;

  g_autoptr (RunnOutline) changed = runn_outline_new (chain.yaml);
  g_autoptr (GArray) references = runn_references_collect (changed);
  g_autoptr (RunnEdit) edit = runn_edit_new ();
  shift.book = runn_refactor_find_book (changed, book->path, error);
  if (shift.book == NULL ||
      !runn_refactor_rewrite (changed, references, retarget_cb, &shift, edit, error) ||
      !runn_edit_chain_add (&chain, g_steal_pointer (&edit), error))
    return NULL;
  return runn_edit_chain_end (&chain);
}

RunnEdit *
runn_refactor_add_step (RunnYaml *yaml,
                        RunnValue *book_path,
                        int position,
                        const char *name,
                        RunnValue *step,
                        GError **error)
{
  g_autoptr (RunnOutline) outline = runn_outline_new (yaml);
  const RunnOutlineBook *book = runn_refactor_find_book (outline, book_path, error);
  if (book == NULL)
    return NULL;
  const RunnYamlNode *steps = book->steps;
  g_autofree char *key = steps != NULL && steps->kind == RUNN_YAML_MAP
                             ? runn_refactor_find_free_key (steps, name != NULL ? name : "step")
                             : NULL;
  g_autoptr (RunnValue) path = runn_edit_path_with_key (book->path, "steps");
  Shift shift = { .from = NOWHERE,
                  .to = (int) MIN ((guint) position, steps != NULL ? steps->length : 0) };
  return keep_references (outline, book, shift,
                          runn_edit_insert (yaml, path, shift.to, key, step, error), error);
}

static char *
name_copy (const RunnYamlNode *steps, guint step)
{
  if (steps->kind != RUNN_YAML_MAP)
    return NULL;
  g_autofree char *base =
      g_strconcat (runn_value_get_string (steps->keys[step]->value), "_copy", NULL);
  return runn_refactor_find_free_key (steps, base);
}

static RunnEdit *
shift_step (RunnYaml *yaml, RunnValue *book_path, guint step, Shift shift, GError **error)
{
  g_autoptr (RunnOutline) outline = runn_outline_new (yaml);
  const RunnOutlineBook *book = runn_refactor_find_book (outline, book_path, error);
  g_autoptr (RunnValue) path =
      book != NULL ? runn_refactor_find_step (outline, book, step, error) : NULL;
  if (path == NULL)
    return NULL;
  if (shift.is_copy)
    {
      g_autofree char *key = name_copy (book->steps, step);
      return keep_references (outline, book, shift, runn_edit_duplicate (yaml, path, key, error),
                              error);
    }
  if (shift.to == NOWHERE)
    return keep_references (outline, book, shift, runn_edit_remove (yaml, path, error), error);
  shift.to = MIN (shift.to, (int) book->steps->length - 1);
  if (shift.to == shift.from)
    return runn_edit_new ();
  return keep_references (outline, book, shift, runn_edit_move (yaml, path, shift.to, error),
                          error);
}

RunnEdit *
runn_refactor_duplicate_step (RunnYaml *yaml, RunnValue *book, guint step, GError **error)
{
  return shift_step (yaml, book, step,
                     (Shift){ .from = NOWHERE, .to = (int) (step + 1), .is_copy = TRUE }, error);
}

RunnEdit *
runn_refactor_delete_step (RunnYaml *yaml, RunnValue *book, guint step, GError **error)
{
  return shift_step (yaml, book, step, (Shift){ .from = (int) step, .to = NOWHERE }, error);
}

RunnEdit *
runn_refactor_move_step (RunnYaml *yaml,
                         RunnValue *book,
                         guint step,
                         guint position,
                         GError **error)
{
  return shift_step (yaml, book, step,
                     (Shift){ .from = (int) step, .to = (int) MIN (position, G_MAXINT) }, error);
}

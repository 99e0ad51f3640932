#include "config.h"

#include "runn-plan-private.h"

#include "runn-error.h"

#define MAX_NEEDS_DEPTH 10

typedef struct
{
  RunnLoader *loader;
  GPtrArray *loaded;   /* RunnCandidates */
  GHashTable *by_file; /* the same, lent */
} Candidates;

static void
candidate_free (gpointer data)
{
  RunnCandidate *self = data;

  runn_book_unref (self->book);
  g_free (self->id);
  g_clear_pointer (&self->needs, g_ptr_array_unref);
  g_free (self);
}

static void
candidates_clear (Candidates *self)
{
  g_hash_table_unref (self->by_file);
  g_ptr_array_unref (self->loaded);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Candidates, candidates_clear)

static RunnCandidate *
load_candidate (Candidates *self, const char *path, GError **error)
{
  g_autoptr (RunnBook) book = runn_loader_load_root (self->loader, path, error);
  if (book == NULL)
    return NULL;

  RunnCandidate *candidate = g_hash_table_lookup (self->by_file, book->file);
  if (candidate != NULL)
    return candidate;

  candidate = g_new0 (RunnCandidate, 1);
  candidate->book = g_steal_pointer (&book);
  g_ptr_array_add (self->loaded, candidate);
  g_hash_table_insert (self->by_file, candidate->book->file, candidate);
  return candidate;
}

static gboolean
load_needs (Candidates *self, RunnCandidate *candidate, guint above, GError **error);

/* @above counts the runbooks in the chain that led to @from. */
static RunnCandidate *
load_need (Candidates *self, RunnBook *from, const RunnNeed *need, guint above, GError **error)
{
  g_autofree char *path = runn_loader_resolve (self->loader, from, need->path, error);
  RunnCandidate *needed = path != NULL ? load_candidate (self, path, error) : NULL;

  if (needed == NULL)
    return NULL;
  if (needed->is_loading)
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                   "`needs` goes round in a cycle: %s already waits for %s", needed->book->path,
                   from->path);
      return NULL;
    }
  if (above + 1 + needed->depth > MAX_NEEDS_DEPTH)
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_LIMIT, "`needs` is nested more than %d deep",
                   MAX_NEEDS_DEPTH);
      return NULL;
    }
  return load_needs (self, needed, above + 1, error) ? needed : NULL;
}

static gboolean
load_needs (Candidates *self, RunnCandidate *candidate, guint above, GError **error)
{
  RunnBook *book = candidate->book;

  if (candidate->needs != NULL)
    return TRUE;

  candidate->needs = g_ptr_array_new ();
  candidate->is_loading = TRUE;
  for (guint i = 0; i < book->needs->len; i++)
    {
      const RunnNeed *need = book->needs->pdata[i];
      RunnCandidate *needed = load_need (self, book, need, above, error);
      if (needed == NULL)
        {
          runn_error_place (error, book->text, need->span);
          return FALSE;
        }
      g_ptr_array_add (candidate->needs, needed);
      candidate->depth = MAX (candidate->depth, needed->depth + 1);
    }
  candidate->is_loading = FALSE;
  return TRUE;
}

/* The last @count components of @file, the last one first. */
static char *
reverse_tail (const char *file, guint count)
{
  GString *tail = g_string_new (NULL);
  const char *end = file + strlen (file);

  for (guint i = 0; i < count && end > file; i++)
    {
      const char *slash = memrchr (file, '/', end - file);
      if (i > 0)
        g_string_append_c (tail, '/');
      g_string_append_len (tail, slash + 1, end - slash - 1);
      end = slash;
    }
  return g_string_free (tail, FALSE);
}

static gboolean
try_ids (GPtrArray *loaded, guint components)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < loaded->len; i++)
    {
      RunnCandidate *candidate = loaded->pdata[i];
      g_autofree char *tail = reverse_tail (candidate->book->file, components);

      g_free (candidate->id);
      candidate->id = g_compute_checksum_for_string (G_CHECKSUM_SHA1, tail, -1);
      if (!g_hash_table_add (seen, candidate->id))
        return FALSE;
    }
  return TRUE;
}

static void
assign_ids (GPtrArray *loaded)
{
  /* The files are distinct, so their whole paths at the latest tell them apart. */
  guint components = 1;

  while (!try_ids (loaded, components))
    components++;
}

static void
entry_free (gpointer data)
{
  RunnPlanEntry *self = data;

  runn_book_unref (self->book);
  g_free (self->id);
  g_free (self->needs);
  g_free (self);
}

static void
add_entry (RunnPlan *plan, RunnCandidate *candidate)
{
  RunnPlanEntry *entry = g_new0 (RunnPlanEntry, 1);

  entry->book = runn_book_ref (candidate->book);
  entry->id = g_strdup (candidate->id);
  entry->needs = g_new (guint, candidate->needs->len);
  for (guint i = 0; i < candidate->needs->len; i++)
    {
      RunnCandidate *needed = candidate->needs->pdata[i];
      if (!needed->is_planned)
        {
          add_entry (plan, needed);
          needed->is_only_needed = TRUE;
        }
      entry->needs[i] = needed->entry;
    }

  if (!candidate->is_planned)
    candidate->entry = plan->entries->len;
  candidate->is_planned = TRUE;
  g_ptr_array_add (plan->entries, entry);
}

static gboolean
load_all (Candidates *self, GPtrArray *paths, GPtrArray *chosen, GError **error)
{
  for (guint i = 0; i < paths->len; i++)
    if (load_candidate (self, paths->pdata[i], error) == NULL)
      return FALSE;

  g_ptr_array_extend (chosen, self->loaded, NULL, NULL);
  for (guint i = 0; i < chosen->len; i++)
    if (!load_needs (self, chosen->pdata[i], 0, error))
      return FALSE;

  assign_ids (self->loaded);
  return TRUE;
}

RunnPlan *
runn_plan_new (RunnLoader *loader, GPtrArray *paths, const RunnSelection *selection, GError **error)
{
  static const RunnSelection everything = { 0 };
  g_auto (Candidates) candidates = {
    .loader = loader,
    .loaded = g_ptr_array_new_with_free_func (candidate_free),
    .by_file = g_hash_table_new (g_str_hash, g_str_equal),
  };
  g_autoptr (GPtrArray) chosen = g_ptr_array_new ();
  g_autoptr (RunnPlan) self = g_atomic_rc_box_new0 (RunnPlan);

  self->entries = g_ptr_array_new_with_free_func (entry_free);
  self->left_out = g_ptr_array_new_with_free_func (g_free);
  if (!load_all (&candidates, paths, chosen, error) ||
      !runn_plan_select (self, loader, candidates.loaded, chosen,
                         selection != NULL ? selection : &everything, error))
    return NULL;

  for (guint i = 0; i < chosen->len; i++)
    {
      RunnCandidate *candidate = chosen->pdata[i];
      if (!candidate->is_only_needed)
        add_entry (self, candidate);
      candidate->is_only_needed = FALSE;
    }
  return g_steal_pointer (&self);
}

RunnPlan *
runn_plan_ref (RunnPlan *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
plan_clear (gpointer data)
{
  RunnPlan *self = data;

  g_ptr_array_unref (self->entries);
  g_ptr_array_unref (self->left_out);
}

void
runn_plan_unref (RunnPlan *self)
{
  g_atomic_rc_box_release_full (self, plan_clear);
}

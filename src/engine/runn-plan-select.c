#include "config.h"

#include "runn-plan-private.h"

#include "runn-error.h"

static gboolean
is_empty (const char *const *list)
{
  return list == NULL || list[0] == NULL;
}

static void
replace_items (GPtrArray *chosen, GPtrArray *items)
{
  g_ptr_array_set_size (chosen, 0);
  g_ptr_array_extend (chosen, items, NULL, NULL);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(RunnCandidate *const *) a)->book->path,
                 (*(RunnCandidate *const *) b)->book->path);
}

typedef gboolean (*Filter) (const RunnBook *book, gpointer data);

static void
keep_matching (RunnPlan *plan, GPtrArray *chosen, Filter filter, gpointer data, const char *wanted)
{
  guint kept = 0;

  for (guint i = 0; i < chosen->len; i++)
    {
      RunnCandidate *candidate = chosen->pdata[i];
      if (filter (candidate->book, data))
        chosen->pdata[kept++] = candidate;
      else
        g_ptr_array_add (plan->left_out, g_strdup_printf ("Skip %s because it does not match %s",
                                                          candidate->book->path, wanted));
    }
  g_ptr_array_set_size (chosen, (int) kept);
}

static gboolean
path_matches (const RunnBook *book, gpointer regex)
{
  g_autofree char *path = g_utf8_make_valid (book->path, -1);
  return g_regex_match (regex, path, 0, NULL);
}

static gboolean
filter_by_path (RunnPlan *plan, GPtrArray *chosen, const char *pattern, GError **error)
{
  if (pattern == NULL || *pattern == '\0')
    return TRUE;

  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, error);
  if (regex == NULL)
    return FALSE;
  keep_matching (plan, chosen, path_matches, regex, pattern);
  return TRUE;
}

static gboolean
labels_match (const RunnBook *book, gpointer data)
{
  GPtrArray *conditions = data;

  for (guint i = 0; i < conditions->len; i++)
    if (runn_label_condition_holds (conditions->pdata[i], book->labels))
      return TRUE;
  return FALSE;
}

static gboolean
filter_by_labels (RunnPlan *plan, GPtrArray *chosen, const char *const *texts, GError **error)
{
  if (is_empty (texts))
    return TRUE;

  g_autoptr (GPtrArray) conditions = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  for (const char *const *text = texts; *text != NULL; text++)
    {
      GStrv words = runn_label_condition_parse (*text, error);
      if (words == NULL)
        return FALSE;
      g_ptr_array_add (conditions, words);
    }

  g_autofree char *wanted = g_strjoinv (" or ", (char **) texts);
  keep_matching (plan, chosen, labels_match, conditions, wanted);
  return TRUE;
}

static gboolean
refuse_ids (const char *problem, const char *const *prefixes, GError **error)
{
  g_autofree char *list = g_strjoinv (" ", (char **) prefixes);
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "%s: %s", problem, list);
  return FALSE;
}

static gboolean
pick_by_ids (GPtrArray *chosen, const char *const *prefixes, GError **error)
{
  if (is_empty (prefixes))
    return TRUE;

  g_autoptr (GPtrArray) picked = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  for (const char *const *prefix = prefixes; *prefix != NULL; prefix++)
    for (guint i = 0; i < chosen->len; i++)
      {
        RunnCandidate *candidate = chosen->pdata[i];
        if (!g_str_has_prefix (candidate->id, *prefix))
          continue;
        if (!g_hash_table_add (seen, candidate))
          return refuse_ids ("two ID prefixes name the same runbook", prefixes, error);
        g_ptr_array_add (picked, candidate);
      }
  if (picked->len == 0)
    return refuse_ids ("no runbook has the ID prefix", prefixes, error);
  replace_items (chosen, picked);
  return TRUE;
}

/* Adds the files that @book includes to @files. One that cannot be loaded fails its step later. */
static void
collect_includes (RunnLoader *loader, const RunnBook *book, gboolean is_deep, GHashTable *files)
{
  for (guint i = 0; i < book->steps->len; i++)
    {
      const RunnInclude *include = ((RunnStep *) book->steps->pdata[i])->include;
      if (include == NULL)
        continue;
      if (include->path == NULL)
        {
          collect_includes (loader, include->book, is_deep, files);
          continue;
        }

      g_autofree char *path = runn_loader_resolve (loader, book, include->path, NULL);
      g_autoptr (RunnBook) child = path != NULL ? runn_loader_load (loader, path, NULL) : NULL;
      if (child != NULL && g_hash_table_add (files, g_strdup (child->file)) && is_deep)
        collect_includes (loader, child, is_deep, files);
    }
}

static void
skip_included (RunnLoader *loader, GPtrArray *loaded, GPtrArray *chosen)
{
  g_autoptr (GHashTable) included = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) dropped = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) kept = g_ptr_array_new ();

  for (guint i = 0; i < loaded->len; i++)
    collect_includes (loader, ((RunnCandidate *) loaded->pdata[i])->book, TRUE, included);
  for (guint i = 0; i < chosen->len; i++)
    {
      RunnCandidate *candidate = chosen->pdata[i];
      if (g_hash_table_contains (included, candidate->book->file))
        continue;
      collect_includes (loader, candidate->book, FALSE, dropped);
      g_ptr_array_add (kept, candidate);
    }
  for (guint i = 0; i < chosen->len; i++)
    {
      RunnCandidate *candidate = chosen->pdata[i];
      if (g_hash_table_contains (included, candidate->book->file) &&
          !g_hash_table_contains (dropped, candidate->book->file))
        g_ptr_array_add (kept, candidate);
    }
  replace_items (chosen, kept);
}

static void
shuffle (GPtrArray *chosen, GRand *generator)
{
  for (guint left = chosen->len; left > 1; left--)
    {
      int pick = g_rand_int_range (generator, 0, (int) left);
      gpointer last = chosen->pdata[left - 1];
      chosen->pdata[left - 1] = chosen->pdata[pick];
      chosen->pdata[pick] = last;
    }
}

static void
shuffle_with_seed (GPtrArray *chosen, guint64 seed)
{
  const guint32 halves[] = { (guint32) seed, (guint32) (seed >> 32) };
  g_autoptr (GRand) generator = g_rand_new_with_seed_array (halves, G_N_ELEMENTS (halves));
  shuffle (chosen, generator);
}

static gboolean
keep_shard (GPtrArray *chosen, guint count, guint index, GError **error)
{
  if (count == 0)
    return TRUE;
  if (index >= count)
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                   "there is no shard %u: with %u shards, the index is from 0 to %u", index, count,
                   count - 1);
      return FALSE;
    }

  guint kept = 0;
  for (guint64 i = index; i < chosen->len; i += count)
    chosen->pdata[kept++] = chosen->pdata[i];
  g_ptr_array_set_size (chosen, (int) kept);
  return TRUE;
}

static void
keep_sample (GPtrArray *chosen, guint size)
{
  if (size == 0 || size >= chosen->len)
    return;

  g_autoptr (GRand) generator = g_rand_new ();
  shuffle (chosen, generator);
  g_ptr_array_set_size (chosen, (int) size);
}

static void
draw_at_random (GPtrArray *chosen, guint count)
{
  if (count == 0 || chosen->len == 0)
    return;

  g_autoptr (GPtrArray) drawn = g_ptr_array_sized_new (count);
  for (guint i = 0; i < count; i++)
    g_ptr_array_add (drawn, chosen->pdata[g_random_int_range (0, (int) chosen->len)]);
  replace_items (chosen, drawn);
}

gboolean
runn_plan_select (RunnPlan *plan,
                  RunnLoader *loader,
                  GPtrArray *loaded,
                  GPtrArray *chosen,
                  const RunnSelection *selection,
                  GError **error)
{
  g_ptr_array_sort (chosen, compare_paths);
  if (!filter_by_path (plan, chosen, selection->path_regex, error) ||
      !filter_by_labels (plan, chosen, selection->labels, error) ||
      !pick_by_ids (chosen, selection->ids, error))
    return FALSE;
  if (selection->skip_included)
    skip_included (loader, loaded, chosen);
  plan->selected = chosen->len;

  if (selection->shuffle)
    shuffle_with_seed (chosen, (guint64) selection->shuffle_seed);
  if (!keep_shard (chosen, selection->shard_count, selection->shard_index, error))
    return FALSE;
  keep_sample (chosen, selection->sample);
  draw_at_random (chosen, selection->random);
  return TRUE;
}

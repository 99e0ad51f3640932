#include "config.h"

#include "runn-search.h"

#define MAX_HITS 50

enum
{
  SCORE_LETTERS = 100, /* less the gaps between them */
  SCORE_WHOLE = 200,
  SCORE_WORD_START = 30,
  SCORE_OWN_NAME = 300, /* rather than the name of its folder or file */
  SCORE_FILE = 20,
};

typedef struct
{
  int score;
  guint order;
  const RunnDigest *file;
  const RunnStepDigest *step; /* nullable */
} Candidate;

typedef struct
{
  RunnDigest *root;
  GStrv words;
  GArray *candidates;
} Query;

static void
query_free (gpointer data)
{
  Query *query = data;
  runn_digest_unref (query->root);
  g_strfreev (query->words);
  g_array_unref (query->candidates);
  g_free (query);
}

static char *
fold (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *normal =
      g_str_is_ascii (valid) ? NULL : g_utf8_normalize (valid, -1, G_NORMALIZE_ALL_COMPOSE);
  return normal ? g_utf8_casefold (normal, -1) : g_ascii_strdown (valid, -1);
}

static gboolean
starts_word (const char *text, const char *at)
{
  return at == text || strchr (" /-_.", at[-1]) != NULL;
}

/* 0 if @text lacks the letters. */
static int
score_word (const char *word, const char *text)
{
  const char *whole = strstr (text, word);
  if (whole != NULL)
    return SCORE_WHOLE + SCORE_WORD_START * (starts_word (text, whole) + (whole == text));
  int score = SCORE_LETTERS;
  for (const char *from = text; *word != '\0'; word = g_utf8_next_char (word))
    {
      const char *at = g_utf8_strchr (from, -1, g_utf8_get_char (word));
      if (at == NULL)
        return 0;
      score -= at == from || starts_word (text, at) ? 0 : (int) MIN (at - from, 5) + 5;
      from = g_utf8_next_char (at);
    }
  return MAX (score, 1);
}

/* A step needs a word of its own, or every step of a matching file would be listed. */
static void
consider (Query *query,
          const RunnDigest *file,
          const RunnStepDigest *step,
          const char *name,
          const char *place)
{
  int score = step ? 0 : SCORE_FILE;
  gboolean is_named = step == NULL;
  for (char **word = query->words; *word != NULL; word++)
    {
      if (**word == '\0')
        continue;
      int own = score_word (*word, name);
      int around = score_word (*word, place);
      if (own == 0 && around == 0)
        return;
      score += MAX (own >= SCORE_WHOLE ? own + SCORE_OWN_NAME : own * 2, around);
      is_named |= own > 0;
    }
  if (query->words[0] != NULL)
    score -= (int) MIN (strlen (name), SCORE_FILE * 2) / 2;
  Candidate candidate = { score, query->candidates->len, file, step };
  if (is_named)
    g_array_append_val (query->candidates, candidate);
}

static void
consider_file (Query *query, const RunnDigest *file)
{
  g_autofree char *place = fold (runn_path_skip_directory (file->path, query->root->path));
  const char *slash = strrchr (place, G_DIR_SEPARATOR);
  consider (query, file, NULL, slash ? slash + 1 : place, place);
  for (guint i = 0; query->words[0] != NULL && i < file->steps->len; i++)
    {
      const RunnStepDigest *step = &g_array_index (file->steps, RunnStepDigest, i);
      g_autofree char *names =
          g_strjoin (" ", step->name, g_str_equal (step->name, step->key) ? NULL : step->key, NULL);
      g_autofree char *name = fold (names);
      consider (query, file, step, name, place);
    }
}

static void
consider_folder (Query *query, const RunnDigest *folder, GCancellable *cancellable)
{
  for (guint i = 0; i < folder->children->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const RunnDigest *child = folder->children->pdata[i];
      if (child->children != NULL)
        consider_folder (query, child, cancellable);
      else
        consider_file (query, child);
    }
}

static int
compare_candidates (gconstpointer first, gconstpointer second)
{
  const Candidate *a = first, *b = second;
  return a->score != b->score ? b->score - a->score : (int) a->order - (int) b->order;
}

static void
search_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  Query *query = data;
  consider_folder (query, query->root, cancellable);
  g_array_sort (query->candidates, compare_candidates);
  GPtrArray *hits = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < MIN (query->candidates->len, MAX_HITS); i++)
    {
      const Candidate *best = &g_array_index (query->candidates, Candidate, i);
      const char *path = best->file->path;
      char *text = best->step ? g_strdup (best->step->name) : g_filename_display_basename (path);
      g_ptr_array_add (hits,
                       runn_hit_new (path, best->step ? best->step->first_line : 0, 0, text, NULL));
    }
  g_task_return_pointer (task, hits, (GDestroyNotify) g_ptr_array_unref);
}

void
runn_search_names_async (RunnDigest *root,
                         const char *query,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  g_autofree char *folded = g_strstrip (fold (query));
  Query data = { runn_digest_ref (root), g_strsplit (folded, " ", -1),
                 g_array_new (FALSE, FALSE, sizeof (Candidate)) };
  g_task_set_task_data (task, g_memdup2 (&data, sizeof data), query_free);
  g_task_run_in_thread (task, search_in_thread);
}

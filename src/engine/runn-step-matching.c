#include "config.h"

#include "runn-step-matching.h"

#include "runn-error.h"
#include "runn-json.h"

#define UNMATCHED (-1)

typedef gboolean (*Likeness) (const RunnStepPrint *a, const RunnStepPrint *b);

typedef struct
{
  const RunnStepPrint *before;
  const RunnStepPrint *after;
  int before_count;
  int after_count;
  int *matches;       /* the pairs that are in order */
  int *moves;         /* and those that are not */
  gboolean *is_taken; /* for each step of @after */
} Matching;

static guint64
hash_value (RunnValue *value)
{
  g_autofree char *json = runn_json_to_string (value, RUNN_JSON_SORT_KEYS);
  g_autofree char *hex = g_compute_checksum_for_string (G_CHECKSUM_MD5, json, -1);
  return g_ascii_strtoull (hex + strlen (hex) / 2, NULL, 16);
}

GArray *
runn_book_dup_prints (const RunnBook *book)
{
  GArray *prints = g_array_sized_new (FALSE, FALSE, sizeof (RunnStepPrint), book->steps->len);
  for (guint i = 0; i < book->steps->len; i++)
    {
      const RunnStep *step = book->steps->pdata[i];
      RunnValue *request =
          step->runner_key ? runn_map_get (step->node->value, step->runner_key) : NULL;
      RunnStepPrint print = { .key = book->has_named_steps ? hash_value (step->key) : 0,
                              .content = hash_value (step->node->value),
                              .request = request ? hash_value (request) : 0,
                              .runner = step->runner_key ? g_str_hash (step->runner_key) : 0 };
      g_array_append_val (prints, print);
    }
  return prints;
}

static gboolean
have_one_key (const RunnStepPrint *a, const RunnStepPrint *b)
{
  return a->key == b->key;
}

static gboolean
are_equal (const RunnStepPrint *a, const RunnStepPrint *b)
{
  return a->content == b->content;
}

static gboolean
use_one_runner (const RunnStepPrint *a, const RunnStepPrint *b)
{
  return a->runner == b->runner;
}

static gboolean
send_the_same (const RunnStepPrint *a, const RunnStepPrint *b)
{
  return a->request != 0 && use_one_runner (a, b) && a->request == b->request;
}

static gboolean
are_steps (const RunnStepPrint *a, const RunnStepPrint *b)
{
  return TRUE;
}

/* Gives step @i the first free one from @start to @end that is like it. */
static void
find_partner (Matching *self, int *pairs, int i, int start, int end, Likeness are_alike)
{
  for (int j = start; j < end && self->matches[i] == UNMATCHED && self->moves[i] == UNMATCHED; j++)
    if (!self->is_taken[j] && are_alike (&self->before[i], &self->after[j]))
      {
        pairs[i] = j;
        self->is_taken[j] = TRUE;
      }
}

/* Pairs steps that are alike, in order, within the gaps between the pairs made so far. */
static void
match_gaps (Matching *self, Likeness are_alike)
{
  int first_free = 0;
  int next_pair = 0;
  for (int i = 0; i < self->before_count; i++)
    {
      while (next_pair < self->before_count &&
             (next_pair < i || self->matches[next_pair] == UNMATCHED))
        next_pair++;
      int end = next_pair < self->before_count ? self->matches[next_pair] : self->after_count;
      find_partner (self, self->matches, i, first_free, end, are_alike);
      first_free = MAX (first_free, self->matches[i] + 1);
    }
}

/* Of equal steps, an edit of one must not shift the others. */
static void
match_unchanged_ends (Matching *self, Likeness are_same)
{
  int shorter = MIN (self->before_count, self->after_count);
  int head = 0;
  for (; head < shorter && are_same (&self->before[head], &self->after[head]); head++)
    find_partner (self, self->matches, head, head, head + 1, are_steps);
  for (int i = self->before_count - 1, j = self->after_count - 1;
       MIN (i, j) >= head && are_same (&self->before[i], &self->after[j]); i--, j--)
    find_partner (self, self->matches, i, j, j + 1, are_steps);
}

static void
match_all (Matching *self)
{
  gboolean are_named = self->before_count > 0 && self->before[0].key != 0 &&
                       self->after_count > 0 && self->after[0].key != 0;
  Likeness are_same = are_named ? have_one_key : are_equal;
  match_unchanged_ends (self, are_same);
  match_gaps (self, are_same);
  for (int i = 0; i < self->before_count; i++)
    find_partner (self, self->moves, i, 0, self->after_count, are_same);

  match_gaps (self, are_equal);
  match_gaps (self, send_the_same);
  /* In a map, a step with another key and another request is another step. */
  if (!are_named)
    {
      match_gaps (self, use_one_runner);
      match_gaps (self, are_steps);
    }
}

/* The new index of a step that has moved from, or in among, the first @count. */
static int
find_moved_step (const Matching *self, int count)
{
  int last_finished = UNMATCHED;
  for (int i = 0; i < MIN (count, self->before_count); i++)
    last_finished = MAX (last_finished, self->matches[i]);
  for (int i = 0; i < self->before_count; i++)
    if (self->moves[i] != UNMATCHED && (i < count || self->moves[i] < last_finished))
      return self->moves[i];
  return UNMATCHED;
}

static int *
match (const GArray *before, const GArray *after, guint count, int *moved)
{
  int *matches = g_new (int, before->len + 1);
  g_autofree int *moves = g_new (int, before->len + 1);
  g_autofree gboolean *is_taken = g_new0 (gboolean, after->len + 1);
  for (guint i = 0; i < before->len; i++)
    matches[i] = moves[i] = UNMATCHED;
  Matching matching = { (const RunnStepPrint *) before->data,
                        (const RunnStepPrint *) after->data,
                        (int) before->len,
                        (int) after->len,
                        matches,
                        moves,
                        is_taken };
  match_all (&matching);
  *moved = find_moved_step (&matching, (int) count);
  for (guint i = 0; i < before->len; i++)
    matches[i] = MAX (matches[i], moves[i]);
  return matches;
}

int *
runn_prints_match (const GArray *before, const GArray *after)
{
  int moved;
  return match (before, after, 0, &moved);
}

int *
runn_book_match_steps (const RunnBook *before, guint count, const RunnBook *after, GError **error)
{
  g_autoptr (GArray) old_prints = runn_book_dup_prints (before);
  g_autoptr (GArray) new_prints = runn_book_dup_prints (after);
  int moved;
  g_autofree int *matches = match (old_prints, new_prints, count, &moved);
  if (moved == UNMATCHED)
    return g_steal_pointer (&matches);
  const RunnStep *step = after->steps->pdata[moved];
  runn_set_error_at (
      error, RUNN_ERROR_INVALID, step->text, step->span,
      "steps that have already run are now in another order; undo that, or start the run again");
  return NULL;
}

const RunnStep *
runn_book_find_again (const RunnBook *before, const RunnStep *step, const RunnBook *after)
{
  g_autofree int *matches = runn_book_match_steps (before, 0, after, NULL);
  return matches[step->index] == UNMATCHED ? NULL : after->steps->pdata[matches[step->index]];
}

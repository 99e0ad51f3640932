#include "config.h"

#include "runn-debugger-private.h"

#include "runn-error.h"

#define UNMATCHED (-1)

typedef gboolean (*Likeness) (const RunnStep *a, const RunnStep *b);

typedef struct
{
  RunnStep **before;
  RunnStep **after;
  int before_count;
  int after_count;
  int *matches;
} Matching;

static gboolean
have_one_key (const RunnStep *a, const RunnStep *b)
{
  return runn_value_equal (a->key, b->key);
}

static gboolean
are_equal (const RunnStep *a, const RunnStep *b)
{
  return runn_value_equal (a->node->value, b->node->value);
}

static gboolean
send_the_same (const RunnStep *a, const RunnStep *b)
{
  return a->runner_key != NULL && g_strcmp0 (a->runner_key, b->runner_key) == 0 &&
         runn_value_equal (runn_map_get (a->node->value, a->runner_key),
                           runn_map_get (b->node->value, b->runner_key));
}

static gboolean
use_one_runner (const RunnStep *a, const RunnStep *b)
{
  return g_strcmp0 (a->runner_key, b->runner_key) == 0;
}

static gboolean
are_steps (const RunnStep *a, const RunnStep *b)
{
  return TRUE;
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
      for (int j = first_free; j < end && self->matches[i] == UNMATCHED; j++)
        if (are_alike (self->before[i], self->after[j]))
          self->matches[i] = j;
      first_free = MAX (first_free, self->matches[i] + 1);
    }
}

/* Of equal steps, an edit of one must not shift the others. */
static void
match_unchanged_ends (Matching *self, Likeness are_same)
{
  int shorter = MIN (self->before_count, self->after_count);
  int head = 0;
  for (; head < shorter && are_same (self->before[head], self->after[head]); head++)
    self->matches[head] = head;
  for (int back = 1; back <= shorter - head && are_same (self->before[self->before_count - back],
                                                         self->after[self->after_count - back]);
       back++)
    self->matches[self->before_count - back] = self->after_count - back;
}

/* A step that is left over on both sides is out of order. */
static const RunnStep *
find_moved_step (const Matching *self, guint count, Likeness are_same)
{
  g_autofree gboolean *is_taken = g_new0 (gboolean, self->after_count + 1);
  int last_finished = UNMATCHED;
  for (int i = 0; i < self->before_count; i++)
    if (self->matches[i] != UNMATCHED)
      {
        is_taken[self->matches[i]] = TRUE;
        last_finished = i < (int) count ? self->matches[i] : last_finished;
      }

  for (int i = 0; i < self->before_count; i++)
    for (int j = 0; j < self->after_count && self->matches[i] == UNMATCHED; j++)
      if (!is_taken[j] && (i < (int) count || j < last_finished) &&
          are_same (self->before[i], self->after[j]))
        return self->after[j];
  return NULL;
}

int *
runn_book_match_steps (const RunnBook *before, guint count, const RunnBook *after, GError **error)
{
  g_autofree int *matches = g_new (int, before->steps->len + 1);
  Matching matching = { (RunnStep **) before->steps->pdata, (RunnStep **) after->steps->pdata,
                        (int) before->steps->len, (int) after->steps->len, matches };
  for (guint i = 0; i < before->steps->len; i++)
    matches[i] = UNMATCHED;

  Likeness are_same = before->has_named_steps && after->has_named_steps ? have_one_key : are_equal;
  match_unchanged_ends (&matching, are_same);
  match_gaps (&matching, are_same);
  const RunnStep *moved = find_moved_step (&matching, count, are_same);
  if (moved != NULL)
    {
      runn_set_error_at (
          error, RUNN_ERROR_INVALID, moved->text, moved->span,
          "steps that have already run are now in another order; undo that, or start the run again");
      return NULL;
    }

  match_gaps (&matching, are_equal);
  match_gaps (&matching, send_the_same);
  /* In a map, a step with another key and another request is another step. */
  if (are_same == are_equal)
    {
      match_gaps (&matching, use_one_runner);
      match_gaps (&matching, are_steps);
    }
  return g_steal_pointer (&matches);
}

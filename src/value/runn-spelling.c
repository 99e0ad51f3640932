#include "config.h"

#include "runn-spelling.h"

#define LONGEST_WORD 48

/* FALSE if the word is too long to be worth comparing. */
static gboolean
fold (const char *word, char folded[static LONGEST_WORD], guint *length)
{
  *length = 0;
  for (; *word != '\0' && *length < LONGEST_WORD; word++)
    if (*word != '_' && *word != '-')
      folded[(*length)++] = g_ascii_tolower (*word);
  return *word == '\0';
}

guint
runn_spelling_distance (const char *word, const char *candidate)
{
  char a[LONGEST_WORD], b[LONGEST_WORD];
  guint a_length, b_length;
  if (!fold (word, a, &a_length) || !fold (candidate, b, &b_length))
    return G_MAXUINT;
  guint longer = MAX (a_length, b_length);
  guint allowed = longer < 4 ? 0 : longer < 9 ? 1 : 2;
  if (longer - MIN (a_length, b_length) > allowed)
    return G_MAXUINT;

  /* Insertions, deletions, substitutions and swaps of neighbours. */
  guint8 cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
  for (guint i = 0; i <= a_length; i++)
    for (guint j = 0; j <= b_length; j++)
      {
        guint best = i + j;
        if (i > 0 && j > 0)
          best = MIN (MIN (cost[i - 1][j], cost[i][j - 1]) + 1,
                      cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
          best = MIN (best, cost[i - 2][j - 2] + 1U);
        cost[i][j] = best;
      }
  return cost[a_length][b_length] <= allowed ? cost[a_length][b_length] : G_MAXUINT;
}

const char *
runn_spelling_suggest (const char *word, const char *const *candidates)
{
  const char *best = NULL;
  guint best_distance = G_MAXUINT;
  for (; *candidates != NULL; candidates++)
    {
      guint distance = runn_spelling_distance (word, *candidates);
      if (distance < best_distance)
        {
          best = *candidates;
          best_distance = distance;
        }
    }
  return best;
}

#include "config.h"

#include "runn-rounds.h"

#include <math.h>

#include "runn-error.h"

#define DEFAULT_COUNT 3
#define DEFAULT_MULTIPLIER 1.5
#define LONGEST_DELAY 1e18
#define NAMED_ROUNDS 10

static gboolean
read_count (RunnValue *value, guint64 *count)
{
  gint64 written;
  if (runn_value_is (value, RUNN_VALUE_STRING) &&
      g_ascii_string_to_signed (runn_value_get_string (value), 10, G_MININT64, G_MAXINT64, &written,
                                NULL))
    *count = MAX (written, 0);
  else if (runn_value_is_number (value) && !isnan (runn_value_get_double (value)))
    *count = (guint64) CLAMP (runn_value_get_double (value), 0, 0x1p63);
  else
    return FALSE;
  return TRUE;
}

gboolean
runn_rounds_begin (RunnRounds *self, const RunnLoop *loop, RunnEval *eval, GError **error)
{
  self->loop = loop;
  self->count = DEFAULT_COUNT;
  if (loop->count.expr == NULL)
    return TRUE;

  g_autoptr (RunnValue) count = runn_code_evaluate (&loop->count, eval, error);
  return count != NULL &&
         (read_count (count, &self->count) ||
          runn_set_error_at (error, RUNN_ERROR_EVAL, loop->text, loop->count.node->span,
                             "the loop's count is %s, not a number",
                             runn_value_describe_kind (count)));
}

gboolean
runn_rounds_check (RunnRounds *self, RunnEval *eval, gboolean explains, GError **error)
{
  const RunnCode *until = &self->loop->until;
  if (until->expr == NULL)
    return TRUE;
  g_autoptr (RunnValue) value = runn_code_evaluate (until, eval, error);
  if (value == NULL)
    return FALSE;

  self->has_held = runn_value_is_true (value);
  g_clear_pointer (&self->explanation, runn_explanation_free);
  if (self->has_held ? explains : self->index + 1 == self->count)
    self->explanation = runn_expr_explain (until->expr, eval);
  return TRUE;
}

static double
next_delay (const RunnRounds *self)
{
  const RunnLoop *loop = self->loop;
  if (loop->interval >= 0)
    return (double) loop->interval;

  double delay = self->index == 0
                     ? (double) loop->min_interval
                     : self->delay * (loop->multiplier > 1 ? loop->multiplier : DEFAULT_MULTIPLIER);
  delay = MIN (delay, loop->max_interval > 0 ? (double) loop->max_interval : LONGEST_DELAY);
  if (loop->jitter > 0 && loop->jitter < 1)
    delay *= g_random_double_range (1 - loop->jitter, 1 + loop->jitter);
  return delay;
}

gboolean
runn_rounds_advance (RunnRounds *self, gboolean has_failed, gint64 *next_at)
{
  self->has_last_failed = has_failed;
  if (has_failed && ++self->failures <= NAMED_ROUNDS)
    {
      if (self->failed_rounds == NULL)
        self->failed_rounds = g_string_new (NULL);
      g_string_append_printf (self->failed_rounds, "%s%" G_GUINT64_FORMAT,
                              self->failures > 1 ? ", " : "", self->index);
    }
  if (self->has_held || self->index + 1 >= self->count)
    return FALSE;

  self->delay = next_delay (self);
  *next_at = self->started_at + (gint64) (self->delay / 1000);
  self->index++;
  return TRUE;
}

static char *
describe_failure (const RunnRounds *self, const RunnFinding *last)
{
  if (self->loop->until.expr == NULL)
    return g_strdup_printf (
        "%" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " rounds failed, at i = %s%s", self->failures,
        self->count, self->failed_rounds->str, self->failures > NAMED_ROUNDS ? "…" : "");
  if (self->has_held)
    return g_strdup_printf ("its last round failed, at i = %" G_GUINT64_FORMAT, self->index);
  return g_strdup_printf ("`until` did not hold in %" G_GUINT64_FORMAT " round%s%s%s", self->count,
                          self->count == 1 ? "" : "s",
                          last != NULL ? ", and the last one failed: " : "",
                          last != NULL ? last->problem.cause : "");
}

RunnFinding *
runn_rounds_judge (RunnRounds *self, RunnTrail *trail, const RunnFinding *last)
{
  const RunnCode *until = &self->loop->until;
  if (until->expr == NULL ? self->failures == 0 : self->has_held && !self->has_last_failed)
    return NULL;

  g_autofree char *name = runn_trail_dup_name (trail);
  g_autofree char *context = g_strconcat ("loop failed on ", name, NULL);
  g_autofree char *cause = describe_failure (self, last);
  gboolean is_summary = until->expr == NULL || self->has_held;
  RunnFinding *finding = runn_finding_new (context, cause, self->loop->text,
                                           is_summary ? self->loop->span : until->node->span);
  finding->problem.is_summary = is_summary;
  if (!is_summary)
    {
      finding->problem.condition = g_strdup (runn_expr_get_source (until->expr));
      finding->explanation = g_steal_pointer (&self->explanation);
    }
  return finding;
}

void
runn_rounds_clear (RunnRounds *self)
{
  if (self->failed_rounds != NULL)
    g_string_free (self->failed_rounds, TRUE);
  g_clear_pointer (&self->explanation, runn_explanation_free);
  *self = (RunnRounds){ 0 };
}

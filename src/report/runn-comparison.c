#include "config.h"

#include "runn-comparison.h"

#include "runn-diff.h"

/* What differs between any two runs: UUIDs, ULIDs, ISO, HTTP and Unix times, and loopback ports. */
#define VOLATILE_TEXT                                                                              \
  "\\b[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\\b|\\b[0-7][0-9A-HJKMNP-TV-Z]{25}\\b"  \
  "|\\b\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[+-]\\d\\d:?\\d\\d)?"              \
  "|\\b[A-Z][a-z]{2}, \\d\\d[ -][A-Z][a-z]{2}[ -]\\d{4} \\d\\d:\\d\\d:\\d\\d GMT"                  \
  "|\\b(1[5-9]|2\\d)\\d{8}(\\d{3})?\\b"                                                            \
  "|(?<=127\\.0\\.0\\.1:|localhost:|\\[::1\\]:)\\d+"
#define VOLATILE_HEADER                                                                            \
  "^(date|age|etag|expires|last-modified|content-length|server-timing|cf-ray|traceparent|"         \
  "tracestate|x-runtime|x-response-time|x-runn-trace|.*(request|correlation|trace)-?id)$"

/* Seconds or milliseconds since 1970 that are this near to the step's own time are a time. */
#define NEAR_SECONDS (2 * 24 * 3600)

typedef struct
{
  GRegex *text; /* both NULL if nothing is ignored */
  GRegex *header;
  double now; /* seconds */
} Ignorer;

static void
change_free (gpointer data)
{
  RunnChange *change = data;
  g_free (change->path);
  runn_value_replace (&change->before, NULL);
  runn_value_replace (&change->after, NULL);
  g_free (change);
}

static void
pair_free (gpointer data)
{
  RunnStepPair *pair = data;
  g_free (pair->runbook);
  g_free (pair->title);
  g_clear_pointer (&pair->before, runn_event_unref);
  g_clear_pointer (&pair->after, runn_event_unref);
  g_ptr_array_unref (pair->changes);
  g_free (pair);
}

static gboolean
is_near (double seconds, double now)
{
  return ABS (seconds - now) < NEAR_SECONDS;
}

static RunnValue *blur (const Ignorer *self, RunnValue *value);

/* A request's path is a key. Keys that come to read the same are numbered, so that none is lost. */
static RunnValue *
blur_key (const Ignorer *self, RunnValue *key, guint *blurred_count)
{
  g_autoptr (RunnValue) blurred = blur (self, key);
  const char *text = runn_value_get_string (blurred);
  if (g_str_equal (text, runn_value_get_string (key)) || ++*blurred_count == 1)
    return g_steal_pointer (&blurred);
  return runn_value_new_string_take (g_strdup_printf ("%s (%u)", text, *blurred_count));
}

static RunnValue *
blur_map (const Ignorer *self, RunnValue *map, gboolean has_headers)
{
  g_auto (RunnBuilder) entries = RUNN_BUILDER_INIT;
  guint blurred_count = 0;
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    {
      RunnValue *key = runn_map_get_key (map, i);
      RunnValue *value = runn_map_get_value (map, i);
      const char *name = runn_value_get_string (key);
      if (runn_map_hides (map, value) ||
          (has_headers && g_regex_match (self->header, name, 0, NULL)))
        continue;
      gboolean is_headers = runn_value_is (value, RUNN_VALUE_MAP) && g_str_equal (name, "headers");
      g_autoptr (RunnValue) blurred = blur_key (self, key, &blurred_count);
      runn_builder_put_entry (&entries, blurred,
                              is_headers ? blur_map (self, value, TRUE) : blur (self, value));
    }
  return runn_builder_end_map (&entries);
}

/* @value with `…` for each ID and time. */
static RunnValue *
blur (const Ignorer *self, RunnValue *value)
{
  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  const char *text =
      runn_value_is (value, RUNN_VALUE_STRING) ? runn_value_get_string (value) : NULL;
  double number = runn_value_is_number (value) ? runn_value_get_double (value) : 0;

  if (runn_value_is (value, RUNN_VALUE_TIME) || runn_value_is (value, RUNN_VALUE_DURATION) ||
      is_near (number, self->now) || is_near (number / 1000, self->now))
    return runn_value_new_string ("…", -1);
  if (text != NULL && g_utf8_validate_len (text, runn_value_get_length (value), NULL))
    {
      char *blurred = g_regex_replace_literal (self->text, text, -1, 0, "…", 0, NULL);
      return blurred != NULL ? runn_value_new_string_take (blurred) : runn_value_ref (value);
    }
  if (runn_value_is (value, RUNN_VALUE_MAP))
    return blur_map (self, value, FALSE);
  if (!runn_value_is (value, RUNN_VALUE_LIST))
    return runn_value_ref (value);
  for (gsize i = 0; i < runn_value_get_length (value); i++)
    runn_builder_add (&items, blur (self, runn_list_get (value, i)));
  return runn_builder_end_list (&items);
}

static RunnValue *
without (RunnValue *map, const char *key)
{
  g_auto (RunnBuilder) entries = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    if (!g_str_equal (runn_value_get_string (runn_map_get_key (map, i)), key))
      runn_builder_put_entry (&entries, runn_map_get_key (map, i),
                              runn_value_ref (runn_map_get_value (map, i)));
  return runn_builder_end_map (&entries);
}

/* A parsed body tells the same as its text, and more exactly. */
static RunnValue *
dup_current (RunnEvent *event)
{
  g_autoptr (RunnValue) whole = runn_event_dup_record (event, RUNN_MASK_AS_DOTS);
  g_autoptr (RunnValue) record =
      runn_value_is (whole, RUNN_VALUE_MAP) ? without (whole, "outcome") : runn_value_empty_map ();
  RunnValue *reply = runn_map_get (record, "res");
  if (runn_value_is_nothing (runn_map_get (reply, "body")))
    return g_steal_pointer (&record);
  return runn_map_with (record, "res", without (reply, "rawBody"));
}

/* An include or a loop has only its outcome, as its steps and rounds are pairs of their own. */
static RunnValue *
describe (RunnEvent *event, Ignorer ignorer)
{
  const RunnTrail *trail = runn_event_get_trail (event);
  gboolean is_leaf = g_strcmp0 (runn_event_get_runner_type (event), "include") != 0 &&
                     (trail->kind == RUNN_TRAIL_ROUND || trail->step->loop == NULL);
  const char *outcome = runn_outcome_get_name (runn_event_get_outcome (event));
  g_autoptr (RunnProblem) problem = runn_event_dup_problem (event, RUNN_MASK_AS_DOTS);

  /* clang-format off */
  g_autoptr (RunnValue) facts = runn_map_new (RUNN_ROLE_NONE,
      "outcome", runn_value_new_string (outcome, -1),
      "problem", problem != NULL && !problem->is_summary ? runn_value_new_string (problem->cause, -1) : NULL,
      "request", is_leaf ? runn_event_dup_arguments (event, RUNN_MASK_AS_DOTS) : NULL,
      "current", is_leaf ? dup_current (event) : NULL,
      NULL);
  /* clang-format on */
  ignorer.now = (double) runn_event_get_time (event) / 1e9;
  return ignorer.text != NULL ? blur (&ignorer, facts) : g_steal_pointer (&facts);
}

static void
find_changes (RunnStepPair *pair, const Ignorer *ignorer)
{
  g_autoptr (RunnValue) before = describe (pair->before, *ignorer);
  g_autoptr (RunnValue) after = describe (pair->after, *ignorer);
  g_autoptr (GArray) differences = runn_diff (before, after, NULL, RUNN_COMPARISON_MAX_CHANGES);

  for (guint i = 0; i < differences->len; i++)
    {
      const RunnDifference *difference = &g_array_index (differences, RunnDifference, i);
      RunnChange change = { g_strdup (difference->path + (*difference->path == '.')),
                            runn_value_ref_if_set (difference->left),
                            runn_value_ref_if_set (difference->right) };
      g_ptr_array_add (pair->changes, g_memdup2 (&change, sizeof change));
    }
}

static const RunnTrail *
get_root (const RunnTrail *trail)
{
  while (trail->parent != NULL)
    trail = trail->parent;
  return trail;
}

/* A listed step is known by its description or else its summary, and not by its position, so that
 * one new step does not make all the later ones differ. */
static void
append_identity (GString *out, const RunnTrail *trail, RunnMask *mask)
{
  if (trail->parent != NULL)
    append_identity (out, trail->parent, mask);

  g_autofree char *badge = NULL;
  g_autofree char *line = NULL;
  if (trail->parent == NULL)
    line = g_strdup (trail->book->path);
  else if (trail->kind == RUNN_TRAIL_ROUND)
    line = g_strdup_printf ("%" G_GUINT64_FORMAT, trail->round);
  else if (trail->kind == RUNN_TRAIL_STEP && trail->book->has_named_steps)
    line = g_strdup (runn_value_get_string (trail->step->key));
  else if (trail->kind == RUNN_TRAIL_STEP && trail->step->desc != NULL)
    line = g_strdup (trail->step->desc);
  else if (trail->kind == RUNN_TRAIL_STEP)
    runn_step_summarize (trail->step, &badge, &line);
  g_autofree char *masked = runn_mask_text (mask, line != NULL ? line : "", RUNN_MASK_AS_DOTS);
  g_string_append_printf (out, "%s %s\n", badge != NULL ? badge : "", masked);
}

static void
append_step (GString *out, const RunnTrail *trail)
{
  const char *key = runn_value_get_string (trail->step->key);
  g_autofree char *badge = NULL;
  g_autofree char *line = NULL;
  if (trail->step->desc == NULL && !trail->book->has_named_steps)
    runn_step_summarize (trail->step, &badge, &line);
  const char *name = trail->step->desc != NULL ? trail->step->desc : line;
  if (name != NULL && *name != '\0')
    g_string_append_printf (out, "%s (%s)", name, key);
  else
    g_string_append (out, key);
}

static void
append_title (GString *out, const RunnTrail *trail)
{
  if (trail->parent == NULL)
    return;
  append_title (out, trail->parent);
  if (trail->kind == RUNN_TRAIL_BOOK)
    return;

  g_string_append (out, out->len > 0 ? " › " : "");
  if (trail->kind == RUNN_TRAIL_ROUND)
    g_string_append_printf (out, "Round %" G_GUINT64_FORMAT, trail->round);
  else
    append_step (out, trail);
}

static RunnStepPair *
pair_new (RunnEvent *event)
{
  const RunnTrail *trail = runn_event_get_trail (event);
  RunnMask *mask = runn_event_get_mask (event);
  RunnStepPair *pair = g_new0 (RunnStepPair, 1);
  g_autoptr (GString) title = g_string_new (NULL);

  append_title (title, trail);
  pair->runbook = runn_mask_text (mask, get_root (trail)->book->path, RUNN_MASK_AS_DOTS);
  pair->title = runn_mask_text (mask, title->str, RUNN_MASK_AS_DOTS);
  pair->changes = g_ptr_array_new_with_free_func (change_free);
  return pair;
}

/* The FINISHED events of steps and their rounds that count. */
static GPtrArray *
select_steps (GPtrArray *events)
{
  GPtrArray *steps = g_ptr_array_new ();
  for (guint i = 0; i < events->len; i++)
    {
      RunnEventKind kind = runn_event_get_kind (events->pdata[i]);
      const RunnTrail *trail = runn_event_get_trail (events->pdata[i]);
      while (kind == RUNN_EVENT_REWOUND && steps->len > 0 &&
             runn_event_get_trail (steps->pdata[steps->len - 1])->serial >= trail->serial)
        g_ptr_array_remove_index (steps, steps->len - 1);
      if ((kind == RUNN_EVENT_STEP_FINISHED || kind == RUNN_EVENT_ROUND_FINISHED) &&
          trail->step != NULL && !runn_trail_is_out_of_turn (trail))
        g_ptr_array_add (steps, events->pdata[i]);
    }
  return steps;
}

static char *
dup_identity (RunnEvent *event)
{
  GString *identity = g_string_new (NULL);
  append_identity (identity, runn_event_get_trail (event), runn_event_get_mask (event));
  return g_string_free (identity, FALSE);
}

/* For each of @after, its position in @before or else -1. Steps that are alike pair in order. */
static gint *
match_steps (GPtrArray *before, GPtrArray *after)
{
  g_autoptr (GHashTable) waiting =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_queue_free);
  gint *partners = g_new (gint, after->len);

  for (guint i = 0; i < before->len; i++)
    {
      g_autofree char *identity = dup_identity (before->pdata[i]);
      GQueue *queue = g_hash_table_lookup (waiting, identity);
      if (queue == NULL)
        g_hash_table_insert (waiting, g_steal_pointer (&identity), queue = g_queue_new ());
      g_queue_push_tail (queue, GUINT_TO_POINTER (i + 1));
    }
  for (guint i = 0; i < after->len; i++)
    {
      g_autofree char *identity = dup_identity (after->pdata[i]);
      GQueue *queue = g_hash_table_lookup (waiting, identity);
      partners[i] = queue == NULL ? -1 : GPOINTER_TO_INT (g_queue_pop_head (queue)) - 1;
    }
  return partners;
}

static void
add_pair (RunnComparison *self, RunnEvent *before, RunnEvent *after, const Ignorer *ignorer)
{
  RunnStepPair *pair = pair_new (after != NULL ? after : before);
  pair->before = before != NULL ? runn_event_ref (before) : NULL;
  pair->after = after != NULL ? runn_event_ref (after) : NULL;
  if (before != NULL && after != NULL)
    find_changes (pair, ignorer);
  pair->differs = before == NULL || after == NULL || pair->changes->len > 0;
  if (pair->differs && self->n_different++ == 0)
    self->first_difference = (int) self->pairs->len;
  g_ptr_array_add (self->pairs, pair);
}

static void
add_pairs (RunnComparison *self, GPtrArray *before, GPtrArray *after, const Ignorer *ignorer)
{
  g_autofree gint *partners = match_steps (before, after);
  g_autofree gboolean *is_paired = g_new0 (gboolean, before->len);
  gint next = 0;

  for (guint i = 0; i < after->len; i++)
    if (partners[i] >= 0)
      is_paired[partners[i]] = TRUE;
  for (guint i = 0; i <= after->len; i++)
    {
      gint partner = i < after->len ? partners[i] : (gint) before->len;
      for (; next < partner; next++)
        if (!is_paired[next])
          add_pair (self, before->pdata[next], NULL, ignorer);
      if (i < after->len)
        add_pair (self, partner >= 0 ? before->pdata[partner] : NULL, after->pdata[i], ignorer);
    }
}

RunnComparison *
runn_comparison_new (GPtrArray *before, GPtrArray *after, RunnCompareFlags flags)
{
  gboolean ignores = (flags & RUNN_COMPARE_IGNORING_IDS_AND_TIMES) != 0;
  g_autoptr (GRegex) text = ignores ? g_regex_new (VOLATILE_TEXT, G_REGEX_RAW, 0, NULL) : NULL;
  g_autoptr (GRegex) header =
      ignores ? g_regex_new (VOLATILE_HEADER, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL) : NULL;
  g_autoptr (GPtrArray) steps_before = select_steps (before);
  g_autoptr (GPtrArray) steps_after = select_steps (after);
  RunnComparison *self = g_new0 (RunnComparison, 1);

  self->pairs = g_ptr_array_new_with_free_func (pair_free);
  self->first_difference = -1;
  add_pairs (self, steps_before, steps_after, &(Ignorer){ .text = text, .header = header });
  return self;
}

void
runn_comparison_free (RunnComparison *self)
{
  g_ptr_array_unref (self->pairs);
  g_free (self);
}

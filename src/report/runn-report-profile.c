#include "config.h"

#include "runn-reports.h"

#include "runn-duration.h"
#include "runn-format.h"
#include "runn-json.h"

#define ROOT_ID_LENGTH 20

static char *
dup_random_id (void)
{
  g_autofree char *seed = g_uuid_string_random ();
  return g_compute_checksum_for_string (G_CHECKSUM_SHA1, seed, -1);
}

static void
append_text (GString *out, RunnResults *results, const char *key, const char *text)
{
  if (text == NULL || *text == '\0')
    return;

  g_autofree char *masked = runn_results_mask (results, text);
  g_string_append_printf (out, ",\"%s\":", key);
  runn_json_write_string (out, masked, strlen (masked), RUNN_JSON_ESCAPE_HTML);
}

static void
append_book_id (GString *out, const RunnTrail *book, const char *included_id)
{
  if (book->root_id != NULL)
    g_string_append_printf (out, ",\"id\":\"%s\"", book->root_id);
  else
    g_string_append_printf (out, ",\"id\":\"r-%s\"", included_id);
}

/* @included_id belongs to the included runbook that @result is, or is a round of. */
static void
append_id (GString *out, RunnResults *results, const RunnResult *result, const char *included_id)
{
  static const char *const types[] = { "runbook", "step", "loop" };
  const RunnTrail *trail = result->trail;
  const RunnStep *step = trail->step;
  gboolean is_round = trail->kind == RUNN_TRAIL_ROUND;

  g_string_append_printf (out, "{\"type\":\"%s\"", types[trail->kind]);
  if (!is_round)
    append_text (out, results, "desc", step != NULL ? step->desc : trail->book->desc);
  if (step == NULL)
    append_book_id (out, is_round ? trail->parent : trail, included_id);
  if (trail->kind == RUNN_TRAIL_BOOK)
    append_text (out, results, "path", trail->book->path);
  if (step != NULL)
    {
      g_string_append_printf (out, ",\"step_index\":%u", step->index);
      append_text (out, results, "step_key", runn_value_get_string (step->key));
      append_text (out, results, "step_runner_type", is_round ? NULL : result->runner_type);
      append_text (out, results, "step_runner_key", step->runner_key);
    }
  if (is_round)
    g_string_append_printf (out, ",\"loop_index\":%" G_GUINT64_FORMAT, trail->round);
  g_string_append_c (out, '}');
}

static void
append_time (GString *out, const char *key, gint64 time)
{
  g_string_append_printf (out, ",\"%s\":\"", key);
  runn_format_time (out, (RunnTime){ time / RUNN_SECOND, (gint32) (time % RUNN_SECOND), NULL });
  g_string_append_c (out, '"');
}

static void
append_times (GString *out, gint64 started_at, gint64 elapsed)
{
  append_time (out, "started_at", started_at);
  append_time (out, "stopped_at", started_at + elapsed);
  g_string_append_printf (out, ",\"elapsed\":%" G_GINT64_FORMAT, elapsed);
}

static void
append_breakdown (GString *out, RunnResults *results, GPtrArray *items, const char *included_id)
{
  gboolean is_open = FALSE;

  for (guint i = 0; items != NULL && i < items->len; i++)
    {
      const RunnResult *result = items->pdata[i];
      if (result->skip == RUNN_SKIP_NOT_REACHED)
        continue;

      gboolean is_included = result->trail->kind == RUNN_TRAIL_BOOK && result->parent != NULL;
      g_autofree char *own_id = is_included ? dup_random_id () : NULL;
      const char *id = is_included ? own_id : included_id;

      g_string_append (out, is_open ? ",{\"id\":" : ",\"breakdown\":[{\"id\":");
      is_open = TRUE;
      append_id (out, results, result, id);
      append_times (out, result->started_at, result->elapsed);
      append_breakdown (out, results, result->children, id);
      g_string_append_c (out, '}');
    }
  if (is_open)
    g_string_append_c (out, ']');
}

void
runn_report_write_profile (RunnResults *results, GString *out)
{
  g_autofree char *id = dup_random_id ();

  g_string_append_printf (out, "{\"id\":\"%.*s\"", ROOT_ID_LENGTH, id);
  append_times (out, results->started_at, results->stopped_at - results->started_at);
  append_breakdown (out, results, results->roots, "");
  g_string_append (out, "}\n");
}

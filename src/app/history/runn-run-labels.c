#include "config.h"

#include "runn-run-labels.h"

#include <glib/gi18n.h>

#include "runn-display.h"

static GDateTime *
dup_start (const RunnRunInfo *run)
{
  return g_date_time_new_from_unix_local (run->started_at / 1000 / G_USEC_PER_SEC);
}

char *
runn_run_info_dup_time (const RunnRunInfo *run)
{
  g_autoptr (GDateTime) start = dup_start (run);
  /* Translators: the time of a run, such as "2 Jan 2027, 14:05:09"; see g_date_time_format(). */
  return g_date_time_format (start, _("%-d %b %Y, %H:%M:%S"));
}

char *
runn_run_info_dup_file_name (const RunnRunInfo *run)
{
  g_autoptr (GDateTime) start = dup_start (run);
  return g_date_time_format (start, "run-%Y-%m-%d-%H%M%S" RUNN_RUN_FILE_SUFFIX);
}

char *
runn_run_info_dup_targets (const RunnRunInfo *run)
{
  guint count = g_strv_length (run->targets);
  g_autofree char *first = g_filename_display_name (count > 0 ? run->targets[0] : "");
  if (count <= 1)
    return g_steal_pointer (&first);
  return g_strdup_printf (ngettext ("%s and %u more", "%s and %u more", count - 1), first,
                          count - 1);
}

char *
runn_run_info_dup_verdict (const RunnRunInfo *run)
{
  return runn_format_counts (run->counts[RUNN_OUTCOME_FAILURE], run->counts[RUNN_OUTCOME_SUCCESS],
                             run->counts[RUNN_OUTCOME_SKIPPED]);
}

RunnStatus
runn_run_info_get_status (const RunnRunInfo *run)
{
  if (run->counts[RUNN_OUTCOME_FAILURE] > 0)
    return RUNN_STATUS_FAILED;
  return run->counts[RUNN_OUTCOME_SUCCESS] > 0 ? RUNN_STATUS_PASSED : RUNN_STATUS_SKIPPED;
}

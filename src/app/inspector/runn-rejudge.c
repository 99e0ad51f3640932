#include "config.h"

#include "runn-rejudge.h"

#include "runn-result-edits.h"

RunnRejudgement *
runn_rejudgement_new (RunnEvent *event, RunnSnapshot *snapshot_take)
{
  RunnRejudgement *self = g_new0 (RunnRejudgement, 1);
  self->event = runn_event_ref (event);
  self->snapshot = snapshot_take;
  return self;
}

static RunnYaml *
read_runbook (RunnRejudgement *self)
{
  const char *path = runn_event_get_trail (self->event)->book->file;
  GBytes *unsaved = g_hash_table_lookup (self->snapshot->unsaved, path);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GBytes) contents =
      unsaved ? g_bytes_ref (unsaved) : g_file_load_bytes (file, NULL, NULL, NULL);
  g_autoptr (RunnText) text = contents ? runn_text_new (path, contents) : NULL;
  g_autoptr (GError) error = NULL;
  return text ? runn_yaml_read (text, NULL, NULL, &error) : NULL;
}

void
runn_rejudgement_make (gpointer data, GCancellable *cancellable)
{
  RunnRejudgement *self = data;
  g_autoptr (RunnYaml) yaml = read_runbook (self);
  if (yaml == NULL)
    return;
  g_autoptr (RunnSource) source = runn_snapshot_create_source (self->snapshot);
  g_autoptr (RunnLoader) loader = runn_snapshot_create_loader (self->snapshot, source);
  self->is_readable = TRUE;
  self->source =
      runn_result_dup_edited_test (self->event, yaml, runn_loader_get_environment (loader));
  if (self->source != NULL)
    self->evaluation = runn_event_evaluate (self->event, self->source, loader, RUNN_MASK_AS_DOTS);
}

void
runn_rejudgement_free (gpointer data)
{
  RunnRejudgement *self = data;
  runn_event_unref (self->event);
  runn_snapshot_free (self->snapshot);
  g_free (self->source);
  g_clear_pointer (&self->evaluation, runn_evaluation_free);
  g_free (self);
}

#include "config.h"

#include "runn-head-diff.h"

#include "runn-folder-secrets.h"

typedef struct
{
  RunnText *text;
  RunnSnapshot *snapshot;
} Question;

static void
question_free (gpointer data)
{
  Question *question = data;
  runn_text_unref (question->text);
  g_clear_pointer (&question->snapshot, runn_snapshot_free);
  g_free (question);
}

void
runn_head_diff_free (RunnHeadDiff *self)
{
  g_clear_pointer (&self->head, runn_text_unref);
  runn_text_unref (self->text);
  g_clear_pointer (&self->hunks, g_array_unref);
  g_free (self->patch);
  g_free (self);
}

/* A hunk's heading loses the line that it quotes, which may be cut off within a secret. */
static char *
mask_patch (RunnHeadDiff *self, const char *patch, const RunnSnapshot *snapshot)
{
  g_autoptr (RunnFolderSecrets) secrets = runn_folder_secrets_new (snapshot, NULL);
  gboolean are_known = runn_folder_secrets_learn (secrets, self->head);
  are_known &= runn_folder_secrets_learn (secrets, self->text);
  g_auto (GStrv) lines = g_strsplit (patch, "\n", -1);
  gboolean is_in_hunk = FALSE;
  for (char **line = lines; *line != NULL; line++)
    if (g_str_has_prefix (*line, "@@"))
      {
        is_in_hunk = TRUE;
        strstr (*line, " @@")[strlen (" @@")] = '\0';
      }
    else if (is_in_hunk && strspn (*line, " +-") > 0)
      {
        g_autofree char *written = *line;
        g_autofree char *masked = runn_folder_secrets_hide (secrets, written + 1, are_known);
        *line = g_strdup_printf ("%c%s", written[0], masked);
      }
  return g_strjoinv ("\n", lines);
}

static gboolean
compare (RunnHeadDiff *self, const RunnSnapshot *snapshot, GError **error)
{
  const char *path = runn_text_get_path (self->text);
  self->head = runn_changes_read_head (path, error);
  if (self->head == NULL)
    {
      self->hunks = g_array_new (FALSE, FALSE, sizeof (RunnHunk));
      return *error == NULL;
    }
  self->hunks = runn_changes_find_hunks (self->head, self->text, error);
  if (self->hunks == NULL || snapshot == NULL)
    return self->hunks != NULL;

  g_autofree char *patch = runn_changes_write_diff (
      self->head, self->text, runn_path_skip_directory (path, snapshot->directory), error);
  if (patch == NULL)
    return FALSE;
  self->patch = mask_patch (self, patch, snapshot);
  return TRUE;
}

static void
compare_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  const Question *question = data;
  g_autoptr (RunnHeadDiff) self = g_new0 (RunnHeadDiff, 1);
  GError *error = NULL;
  self->text = runn_text_ref (question->text);
  if (compare (self, question->snapshot, &error))
    g_task_return_pointer (task, g_steal_pointer (&self), (GDestroyNotify) runn_head_diff_free);
  else
    g_task_return_error (task, error);
}

void
runn_head_diff_async (RunnText *text,
                      RunnSnapshot *snapshot_take,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Question question = { runn_text_ref (text), snapshot_take };
  g_task_set_task_data (task, g_memdup2 (&question, sizeof question), question_free);
  g_task_run_in_thread (task, compare_in_thread);
}

RunnHeadDiff *
runn_head_diff_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

const RunnHunk *
runn_head_diff_find_hunk (const RunnHeadDiff *self, guint line)
{
  const RunnHunk *removal = NULL;
  for (guint i = 0; i < self->hunks->len; i++)
    {
      const RunnHunk *hunk = &g_array_index (self->hunks, RunnHunk, i);
      if (line >= hunk->new_line && line < hunk->new_line + hunk->new_count)
        return hunk;
      if (hunk->new_count == 0 && (line == hunk->new_line || line + 1 == hunk->new_line))
        removal = hunk;
    }
  return removal;
}

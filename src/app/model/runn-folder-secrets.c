#include "config.h"

#include "runn-folder-secrets.h"

#include "runn-written-secrets.h"

static RunnYaml *
read_yaml (RunnText *text)
{
  g_autoptr (GError) error = NULL;
  return runn_yaml_read (text, NULL, NULL, &error);
}

/* Spares most files the parsing. */
static gboolean
may_list_secrets (RunnText *text)
{
  const char *data = runn_text_get_data (text);
  return strstr (data, "secrets") != NULL || strstr (data, "include") != NULL;
}

RunnFolderSecrets *
runn_folder_secrets_new (const RunnSnapshot *snapshot, GCancellable *cancellable)
{
  g_autoptr (RunnSource) source = runn_snapshot_create_source (snapshot);
  g_autoptr (GPtrArray) paths = runn_snapshot_list_files (snapshot, cancellable);
  RunnFolderSecrets *self = g_new (RunnFolderSecrets, 1);
  *self = (RunnFolderSecrets){ runn_snapshot_create_loader (snapshot, source), runn_mask_new () };
  for (guint i = 0; i < paths->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const char *path = paths->pdata[i];
      g_autoptr (RunnText) text =
          runn_is_yaml_name (path) ? runn_snapshot_read_text (snapshot, path) : NULL;
      g_autoptr (RunnYaml) yaml = text && may_list_secrets (text) ? read_yaml (text) : NULL;
      if (yaml != NULL)
        runn_written_secrets_add (self->mask, yaml, self->loader);
    }
  return self;
}

void
runn_folder_secrets_free (RunnFolderSecrets *self)
{
  runn_loader_unref (self->loader);
  runn_mask_unref (self->mask);
  g_free (self);
}

gboolean
runn_folder_secrets_learn (RunnFolderSecrets *self, RunnText *text)
{
  if (!runn_is_yaml_name (runn_text_get_path (text)))
    return TRUE;
  g_autoptr (RunnYaml) yaml = read_yaml (text);
  if (yaml == NULL)
    return !may_list_secrets (text) &&
           !g_regex_match_simple ("authorization|://[^/\\s]*@", runn_text_get_data (text),
                                  G_REGEX_CASELESS | G_REGEX_RAW, 0);
  runn_written_secrets_add (self->mask, yaml, self->loader);
  runn_written_secrets_add_spellings (self->mask, yaml);
  return TRUE;
}

static char *
keep_key (const char *line)
{
  gsize start = strspn (line, " \t-");
  gsize end = start + strspn (line + start, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-");
  gboolean has_key = line[end] == ':' && (line[end + 1] == ' ' || line[end + 1] == '\0');
  gsize kept = has_key ? end + 1 + strspn (line + end + 1, " ") : start;
  return g_strdup_printf ("%.*s%s", (int) kept, line, line[kept] != '\0' ? RUNN_MASK_DOTS : "");
}

char *
runn_folder_secrets_hide (RunnFolderSecrets *self, const char *line, gboolean are_known)
{
  g_autofree char *ended = g_strconcat (line, "\n", NULL);
  g_autofree char *masked = runn_mask_text (self->mask, ended, RUNN_MASK_AS_DOTS);
  masked[strcspn (masked, "\n")] = '\0';
  return are_known ? g_steal_pointer (&masked) : keep_key (masked);
}

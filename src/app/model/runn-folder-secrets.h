#pragma once

#include "runn-scan.h"

G_BEGIN_DECLS

/* For showing lines of a folder's files outside of the editor. These calls block. */
typedef struct
{
  RunnLoader *loader;
  RunnMask *mask;
} RunnFolderSecrets;

/* Starts with the secrets that any runbook of the folder lists. @cancellable may be NULL. */
RunnFolderSecrets *runn_folder_secrets_new (const RunnSnapshot *snapshot,
                                            GCancellable *cancellable);
void runn_folder_secrets_free (RunnFolderSecrets *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnFolderSecrets, runn_folder_secrets_free)

/* Learns the secrets of a text that is to be shown. FALSE if it is broken YAML that may hold some.
 */
gboolean runn_folder_secrets_learn (RunnFolderSecrets *self, RunnText *text);
/* Masks a line of such a text. Unless its secrets are known, no more than a key is left. */
char *runn_folder_secrets_hide (RunnFolderSecrets *self, const char *line, gboolean are_known);

G_END_DECLS

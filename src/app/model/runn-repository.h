#pragma once

#include <gio/gio.h>

#include "runn-changes.h"

G_BEGIN_DECLS

/* What git says of the YAML files in a folder. It reads on another thread, and only when a file or
 * the repository has changed. Its one signal is "changed", after each such reading in a repository.
 */
#define RUNN_TYPE_REPOSITORY (runn_repository_get_type ())
G_DECLARE_FINAL_TYPE (RunnRepository, runn_repository, RUNN, REPOSITORY, GObject)

RunnRepository *runn_repository_new (const char *directory); /* for NULL, none exists */
void runn_repository_refresh (RunnRepository *self);         /* soon */
gboolean runn_repository_exists (RunnRepository *self);
/* A folder that holds any change is RUNN_FILE_MODIFIED. */
RunnFileState runn_repository_get_state (RunnRepository *self, const char *path);

G_END_DECLS

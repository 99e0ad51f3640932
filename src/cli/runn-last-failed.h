#pragma once

#include "runn-console.h"
#include "runn-results.h"

G_BEGIN_DECLS

/* The runbooks that failed when they were last run from a folder, kept beside its history. */

/* Narrows @paths to those. If none has failed they all stay; with no @has_patterns, they are added.
 */
gboolean runn_last_failed_select (RunnLoader *loader,
                                  GPtrArray *paths,
                                  gboolean has_patterns,
                                  RunnConsole *console,
                                  GError **error);
/* Writes only if the list changes, and is silent if it cannot. */
void runn_last_failed_update (RunnResults *results, const char *directory);

G_END_DECLS

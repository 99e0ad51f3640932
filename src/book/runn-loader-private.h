#pragma once

#include "runn-book-private.h"

G_BEGIN_DECLS

struct _RunnLoader
{
  RunnSource *source;
  const RunnRunnerKind *const *kinds;
  char *directory;
  char *real_directory; /* with links resolved */
  RunnValue *environment;
  RunnScopes scopes;
  GStrv overlays;
  GStrv underlays;
  GStrv api_documents;

  GMutex mutex;      /* for the caches below */
  GHashTable *books; /* by absolute path */
  GHashTable *roots; /* likewise, with their layers */
  GHashTable *exprs; /* by source */
};

/* Follows links as far as the absolute @path exists. */
char *runn_path_resolve_links (const char *path);
gboolean runn_path_is_remote (const char *reference);
/* Checks the scopes for reading the absolute @file. */
gboolean runn_loader_check_read (RunnLoader *self, const char *file, GError **error);

G_END_DECLS

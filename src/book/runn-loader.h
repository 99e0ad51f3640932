#pragma once

#include "runn-book.h"
#include "runn-source.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_SCOPE_READ_PARENT = 1 << 0,
  RUNN_SCOPE_READ_REMOTE = 1 << 1,
  RUNN_SCOPE_RUN_EXEC = 1 << 2,
  RUNN_SCOPE_RUN_AGENT = 1 << 3,
} RunnScopes;

/* Grants `read:parent`, or revokes `!read:parent`. */
gboolean runn_scopes_apply (RunnScopes *scopes, const char *name, GError **error);

typedef struct
{
  RunnSource *source;
  const RunnRunnerKind *const *kinds;
  const char *directory;          /* the working directory; NULL for the process's */
  const char *const *environment; /* NAME=value; NULL for the process's */
  RunnScopes scopes;
  const char *const *overlays; /* paths, applied by runn_loader_load_root(); nullable */
  const char *const *underlays;
  const char *const *api_documents; /* `[runner:]location`, for runners with none; nullable */
} RunnLoaderOptions;

/* Reads runbooks and their files within the scopes, each runbook once: make a new loader to see
 * changes. Safe to share between threads. It starts no program and connects only to fetch. */
typedef struct _RunnLoader RunnLoader;

RunnLoader *runn_loader_new (const RunnLoaderOptions *options);
RunnLoader *runn_loader_ref (RunnLoader *self);
void runn_loader_unref (RunnLoader *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnLoader, runn_loader_unref)

/* NAME=value entries as a RUNN_ROLE_ENV map. */
RunnValue *runn_loader_read_environment (const char *const *entries);

const char *runn_loader_get_directory (RunnLoader *self);
RunnValue *runn_loader_get_environment (RunnLoader *self); /* a RUNN_ROLE_ENV map */
const RunnRunnerKind *const *runn_loader_get_kinds (RunnLoader *self);
const char *const *runn_loader_get_api_documents (RunnLoader *self);
/* A RUNN_ERROR_SCOPE that names the scope, unless it is granted. @what is like "an exec step". */
gboolean runn_loader_require (RunnLoader *self, RunnScopes scope, const char *what, GError **error);

/* The paths that patterns name, each file once. A pattern is a `:` list of paths, globs and remote
 * locations. */
GPtrArray *runn_loader_find (RunnLoader *self, const char *const *patterns, GError **error);

/* A runbook as it is; and with the overlays and underlays, for running it directly. */
RunnBook *runn_loader_load (RunnLoader *self, const char *path, GError **error);
RunnBook *runn_loader_load_root (RunnLoader *self, const char *path, GError **error);
/* The same for a text that need not be saved; the result is not kept. */
RunnBook *runn_loader_load_text (RunnLoader *self, RunnText *text, GError **error);

/* A runbook from @text as if it were the absolute @file. It is not kept. */
RunnBook *runn_loader_parse (RunnLoader *self, RunnText *text, const char *file, GError **error);

/* The path, fit for loading, of a file that @from refers to: an include, a need, a certificate.
 * Drops `file://`, fetches a remote location, and checks the scopes. */
char *
runn_loader_resolve (RunnLoader *self, const RunnBook *from, const char *reference, GError **error);
/* The absolute @file, relative to the working directory if it is inside. Points into @file. */
const char *runn_loader_shorten (RunnLoader *self, const char *file);
/* Resolves and reads. A missing file is G_FILE_ERROR_NOENT. */
GBytes *
runn_loader_read (RunnLoader *self, const RunnBook *from, const char *reference, GError **error);
/* Reads a @path that is absolute or relative to the working directory, if the scopes allow it. */
GBytes *runn_loader_read_path (RunnLoader *self, const char *path, GError **error);

/* For file(): the same as a string, and null if the file is missing. */
RunnValue *runn_loader_read_text (RunnLoader *self,
                                  const RunnBook *from,
                                  const char *reference,
                                  GError **error);
/* Whether resolving or reading that reference may wait for the network. */
gboolean runn_loader_may_fetch (RunnLoader *self, const RunnBook *from, const char *reference);
/* The absolute path of a file that @from wants to write, if the scopes allow it. */
char *runn_loader_resolve_output (RunnLoader *self,
                                  const RunnBook *from,
                                  const char *reference,
                                  GError **error);

G_END_DECLS

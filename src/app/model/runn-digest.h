#pragma once

#include "runn-loader.h"
#include "runn-mask.h"
#include "runn-notice.h"

G_BEGIN_DECLS

typedef struct _RunnDigest RunnDigest;

/* What a list shows of a step. */
typedef struct
{
  char *key;
  char *name;
  char *badge;
  char *detail;
  guint first_line; /* from 1 */
  guint last_line;
  RunnDigest *inner; /* of its inline include, within a file's digest; else NULL */
} RunnStepDigest;

void runn_step_digest_init (RunnStepDigest *self,
                            const RunnBook *book,
                            const RunnStep *step,
                            RunnMask *mask);
void runn_step_digest_clear (RunnStepDigest *self);

/* The little that is kept of a folder or a YAML file. Immutable once it is shared. */
struct _RunnDigest
{
  char *path;          /* absolute */
  char *sort_key;      /* of its name */
  GPtrArray *children; /* a folder's RunnDigests, sorted; NULL for a file */

  gint64 time;         /* monotonic; when it was made */
  char *stamp;         /* tells whether the file has changed; NULL for unsaved text */
  gboolean is_runbook; /* FALSE for other YAML, such as an OpenAPI document */
  gboolean is_broken;
  char *desc;         /* nullable */
  GArray *steps;      /* RunnStepDigest */
  GArray *prints;     /* RunnStepPrint */
  GPtrArray *notices; /* RunnNotice */
};

RunnDigest *runn_digest_new_folder (const char *path);
RunnDigest *runn_digest_new_broken (const char *path);
RunnDigest *runn_digest_new_for_book (RunnLoader *loader, RunnBook *book, const char *path);
/* Blocks, and never fails: what goes wrong becomes a notice. */
RunnDigest *runn_digest_load (RunnLoader *loader, RunnSource *source, const char *path);
RunnDigest *runn_digest_ref (RunnDigest *self);
void runn_digest_unref (RunnDigest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnDigest, runn_digest_unref)

/* Folders first, then by name as a file manager sorts. */
int runn_digest_compare (const RunnDigest *a, const RunnDigest *b);
void runn_digest_sort_children (RunnDigest *self);
gboolean runn_digest_has_same_steps (const RunnDigest *a, const RunnDigest *b);
/* The index of the step that holds @line, or -1. */
int runn_digest_find_step (const RunnDigest *self, guint line);

/* @path without @directory, if it lies inside; else @path itself. */
const char *runn_path_skip_directory (const char *path, const char *directory);
/* Whether @path is @directory or lies inside. */
gboolean runn_path_is_within (const char *path, const char *directory);

G_END_DECLS

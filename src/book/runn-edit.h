#pragma once

#include "runn-yaml.h"

G_BEGIN_DECLS

typedef struct
{
  RunnSpan span;
  char *text;
} RunnReplacement;

/* One undoable change of one revision of a text: replacements that do not overlap, sorted by their
 * start. Insertions at one offset keep the order in which they were added. */
typedef struct
{
  GArray *replacements; /* RunnReplacement */
} RunnEdit;

RunnEdit *runn_edit_new (void);
void runn_edit_free (RunnEdit *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnEdit, runn_edit_free)

void runn_edit_replace (RunnEdit *self, RunnSpan span, const char *text);
RunnText *runn_edit_apply (const RunnEdit *self, RunnText *text);
/* The smallest edit that turns @before into @after; it folds several edits into one. */
RunnEdit *runn_edit_new_between (RunnText *before, RunnText *after);

/* The smallest edits of a YAML document that was read with no substitution. They keep comments,
 * anchors, quoting, indentation and line ends, in block and in flow style, and refuse with a clear
 * error what would change another place through an alias.
 *
 * A @path is a list of keys (strings) and indexes (integers) from the root. */

/* Sets or adds a value, making the maps on the way. */
RunnEdit *runn_edit_set (RunnYaml *yaml, RunnValue *path, RunnValue *value, GError **error);
/* Adds to the list or map at @path before @position, or at its end if that is -1. @key is NULL for
 * a list. The list or map is made if it is missing or null. */
RunnEdit *runn_edit_insert (RunnYaml *yaml,
                            RunnValue *path,
                            int position,
                            const char *key,
                            RunnValue *value,
                            GError **error);
RunnEdit *runn_edit_remove (RunnYaml *yaml, RunnValue *path, GError **error);
RunnEdit *runn_edit_rename_key (RunnYaml *yaml, RunnValue *path, const char *key, GError **error);

G_END_DECLS

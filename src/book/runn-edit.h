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

/* Several edits, each of the result of the one before, as one edit of the first text:
 * `g_auto (RunnEditChain) chain = runn_edit_chain_begin (yaml);`. */
typedef struct
{
  RunnYaml *yaml; /* the document so far */
  RunnText *original;
  RunnEdit *edit;
} RunnEditChain;

RunnEditChain runn_edit_chain_begin (RunnYaml *yaml);
/* Takes an edit of self->yaml and reads the result. FALSE for NULL, so that a call that may fail
 * can be its argument. */
gboolean runn_edit_chain_add (RunnEditChain *self, RunnEdit *edit_take, GError **error);
RunnEdit *runn_edit_chain_end (RunnEditChain *self);
void runn_edit_chain_clear (RunnEditChain *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnEditChain, runn_edit_chain_clear)

/* The smallest edits of a YAML document that was read with no substitution. They keep comments,
 * anchors, quoting, indentation and line ends, in block and in flow style, and refuse with a clear
 * error what would change another place through an alias. A change below an alias or a merged key
 * gives that place a copy of its own. The comment lines right above an entry belong to it.
 *
 * A @path is a list of keys (strings) and indexes (integers) from the root. */

/* Makes a path of NULL-terminated keys. */
RunnValue *runn_edit_path_new (const char *first_key, ...) G_GNUC_NULL_TERMINATED;
RunnValue *runn_edit_path_with_key (RunnValue *path, const char *key);
RunnValue *runn_edit_path_with_index (RunnValue *path, guint index);
/* The node at @path, or NULL. */
const RunnYamlNode *runn_edit_path_find (RunnYaml *yaml, RunnValue *path);

/* Sets or adds a value, making the maps on the way. A new top-level key goes in its conventional
 * place in a runbook, and any other at the end of its map. */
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
/* Moves an entry, as text, within its list or map, so that it then has the index @position. */
RunnEdit *runn_edit_move (RunnYaml *yaml, RunnValue *path, guint position, GError **error);
/* Copies an entry's text, less its anchors, to right after it. @key is NULL in a list. */
RunnEdit *runn_edit_duplicate (RunnYaml *yaml, RunnValue *path, const char *key, GError **error);

G_END_DECLS

#pragma once

#include "runn-edit.h"

G_BEGIN_DECLS

/* Changes of a runbook that keep its references right. Each takes a document that was read with no
 * substitution, and gives one edit of its text or a refusal that says where the trouble is.
 *
 * @book is the path of an inline include (RunnOutlineBook.path), or NULL for the text's own. */

/* Renames the step, var, bound name or runner that is defined or used at @offset. */
RunnEdit *runn_refactor_rename (RunnYaml *yaml, guint offset, const char *name, GError **error);

/* `steps[2]`, `steps[-1]` and `previous` go on meaning the step that they meant. A @position of -1
 * is the end. @name counts only where steps have names, and is numbered if it is taken. */
RunnEdit *runn_refactor_add_step (RunnYaml *yaml,
                                  RunnValue *book,
                                  int position,
                                  const char *name,
                                  RunnValue *step,
                                  GError **error);
RunnEdit *
runn_refactor_duplicate_step (RunnYaml *yaml, RunnValue *book, guint step, GError **error);
/* Refuses while something else refers to the step. */
RunnEdit *runn_refactor_delete_step (RunnYaml *yaml, RunnValue *book, guint step, GError **error);
/* The step then has the index @position. */
RunnEdit *runn_refactor_move_step (RunnYaml *yaml,
                                   RunnValue *book,
                                   guint step,
                                   guint position,
                                   GError **error);

typedef enum
{
  RUNN_STARTER_REQUEST,
  RUNN_STARTER_QUERY,
  RUNN_STARTER_COMMAND,
  RUNN_STARTER_TEST,
  RUNN_STARTER_BIND,
  RUNN_STARTER_INCLUDE,
  RUNN_STARTER_DUMP,
  RUNN_STARTER_CALL,
  RUNN_STARTER_BROWSE,
  RUNN_STARTER_REMOTE,
} RunnStarter;

/* An example of the address of the runner that such a step would add; NULL if it needs none. */
const char *runn_refactor_suggest_address (RunnYaml *yaml, RunnValue *book, RunnStarter starter);
/* Adds a step to fill in, and a runner for it if the runbook has none of that kind. NULL for its
 * @address takes the example. */
RunnEdit *runn_refactor_add_starter (RunnYaml *yaml,
                                     RunnValue *book,
                                     int position,
                                     RunnStarter starter,
                                     const char *address,
                                     GError **error);

/* Makes the step's test require @condition too. The edit is empty if it does already. */
RunnEdit *runn_refactor_add_condition (RunnYaml *yaml,
                                       RunnValue *book,
                                       guint step,
                                       const char *condition,
                                       GError **error);
RunnEdit *runn_refactor_bind (RunnYaml *yaml,
                              RunnValue *book,
                              guint step,
                              const char *name,
                              const char *expression,
                              GError **error);

/* An expression such as `current.res.headers["X-Id"][0]`, from @root and a list of keys and
 * indexes. */
char *runn_refactor_write_path (const char *root, RunnValue *path);
/* An expression whose value equals @value. */
char *runn_refactor_write_literal (RunnValue *value);

G_END_DECLS

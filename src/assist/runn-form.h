#pragma once

#include "runn-edit.h"

G_BEGIN_DECLS

/* A step, or a runbook's own settings, as the rows of a form. It follows the schema, and stands for
 * one revision of a document that was read with no substitution. */
typedef struct _RunnForm RunnForm;
typedef struct _RunnFormPlace RunnFormPlace;

typedef enum
{
  RUNN_FORM_HEADING,
  RUNN_FORM_FOLD, /* shows or hides the rows that name it */
  RUNN_FORM_LINE,
  RUNN_FORM_TEXT,    /* of several lines */
  RUNN_FORM_SWITCH,  /* its text is "true" or "false" */
  RUNN_FORM_CHOICE,  /* its name is one of its choices */
  RUNN_FORM_REQUEST, /* the same, and its text is a path */
  RUNN_FORM_PAIR,    /* a row of a table; the last one is blank, and adds a row */
  RUNN_FORM_ITEM,    /* the same with no name */
} RunnFormKind;

typedef struct _RunnFormRow RunnFormRow;
struct _RunnFormRow
{
  RunnFormKind kind;
  char *id;         /* stays the same while the row is edited */
  const char *fold; /* the ID of its fold, or NULL */
  const char *title;
  const char *help; /* nullable */
  char *name;       /* neither is masked, nor NULL */
  char *text;
  char *name_example; /* both nullable */
  char *example;
  GStrv choices;
  gboolean is_set; /* it is written in the runbook */

  /* private */
  const RunnFormPlace *place;
  guint index;
  gboolean (*change) (const RunnFormRow *row,
                      RunnEditChain *chain,
                      const char *name,
                      const char *text,
                      GError **error);
};

/* A @step that does not exist, such as -1, gives the runbook's own form. */
RunnForm *runn_form_new (RunnYaml *yaml, int step);
RunnForm *runn_form_ref (RunnForm *self);
void runn_form_unref (RunnForm *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnForm, runn_form_unref)

RunnYaml *runn_form_get_yaml (RunnForm *self);
GPtrArray *runn_form_get_rows (RunnForm *self);
const RunnFormRow *runn_form_find_row (RunnForm *self, const char *id); /* nullable */

/* The smallest edit that gives a row this name and text. NULL for both removes a table's row. */
RunnEdit *runn_form_change (RunnForm *self,
                            const RunnFormRow *row,
                            const char *name,
                            const char *text,
                            GError **error);

G_END_DECLS

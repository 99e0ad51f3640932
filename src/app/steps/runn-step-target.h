#pragma once

#include "runn-step-cursor.h"
#include "runn-window.h"

G_BEGIN_DECLS

/* What a step command works on, as it was when the command was given. */
typedef struct
{
  RunnWindow *window;
  RunnEditorPage *page; /* NULL if no runbook is open: then @yaml is empty, and an edit makes one */
  RunnYaml *yaml;
  int step; /* or -1 */
} RunnStepTarget;

/* NULL if the open runbook cannot be read, which the user is told. */
RunnStepTarget *runn_step_target_new (RunnWindow *window);
/* The same, and also if no step is chosen. */
RunnStepTarget *runn_step_target_new_for_step (RunnWindow *window);
void runn_step_target_free (RunnStepTarget *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnStepTarget, runn_step_target_free)

/* Where a new step goes: after the chosen one, or else last. */
guint runn_step_target_get_next_position (const RunnStepTarget *self);
/* Makes the edit and shows @step. @variables (nullable) are for the project's runs. If @edit_take
 * is NULL, the user is shown @refusal. */
gboolean runn_step_target_apply (const RunnStepTarget *self,
                                 RunnEdit *edit_take,
                                 int step,
                                 RunnValue *variables,
                                 GError *const *refusal);
/* Makes the runbook that was waiting for a folder to be opened, if any. */
void runn_step_target_resume (RunnWindow *window);

/* An error as a masked sentence. @project is nullable. */
char *runn_dup_refusal (RunnProject *project, const GError *error);
/* Tells which of @variables last only while the folder is open. */
char *runn_describe_lifted (RunnValue *variables);

G_END_DECLS

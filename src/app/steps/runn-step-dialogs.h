#pragma once

#include "runn-step-target.h"

G_BEGIN_DECLS

/* Asks for the kind of step, and then for an address if it needs a new runner. */
void runn_add_step_dialog_show (RunnStepTarget *target_take);
/* Renames a step with its references; one in a list gets a description. */
void runn_rename_step_dialog_show (RunnStepTarget *target_take);

/* A question whose answer is one line. While @accept refuses, it is asked again with the reason. */
typedef struct
{
  const char *heading;
  const char *body;
  const char *label;
  const char *button;
  gboolean (*accept) (RunnStepTarget *target, const char *text, int detail, GError **error);
} RunnStepQuestion;

/* @question must be static, with its texts still to be translated. */
void runn_step_question_ask (const RunnStepQuestion *question,
                             RunnStepTarget *target_take,
                             const char *text,
                             int detail);

G_END_DECLS
